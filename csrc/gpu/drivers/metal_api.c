#include "gpu/drivers/metal_api.h"

#include "base/library.h"

MetalApi metal;

Status metal_load(void) {
    static const char override[] = "PADDLE_LITE_MINI_METAL";
    static const char *const framework[] = {"/System/Library/Frameworks/Metal.framework/Metal",
                                            NULL};
    static const char *const runtime[] = {"/usr/lib/libobjc.A.dylib", NULL};
    SEL (*register_name)(const char *name);
    // MTLCreateSystemDefaultDevice would need CoreGraphics too.
    const Symbol devices = {"MTLCopyAllDevices", (void *)&metal.copy_all_devices};
    const Symbol symbols[] = {
        {"objc_getClass", (void *)&metal.find_class},
        {"objc_autoreleasePoolPush", (void *)&metal.push_pool},
        {"objc_autoreleasePoolPop", (void *)&metal.pop_pool},
        {"objc_msgSend", (void *)&metal.send},
        {"sel_registerName", (void *)&register_name},
    };
    TRY(library_load(override, framework, &devices, 1));
    TRY(library_load(override, runtime, symbols, COUNT_OF(symbols)));
#define REGISTER(result, name, selector, ...) metal.selectors.name = register_name(selector);
    METAL_METHODS(REGISTER)
    return OK;
}

const char *metal_reason(id error) {
    const char *text = SEND(SEND(error, description), text);
    return text ? text : "it gives no reason";
}
