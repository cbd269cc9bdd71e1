#include "gpu/registry.h"

#include "base/library.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_DEVICES = 32 };

static struct {
    bool searched;
    int count, gpu_count;
    Gpu devices[MAX_DEVICES];
    char problem[512]; // why there are none
} registry;

void finish_gpu_work(void) {
    for (Gpu *gpu = registry.devices; gpu < registry.devices + registry.count; gpu++)
        if (gpu->session && !library_is_inherited()) (void)gpu->runtime->synchronize(gpu->session);
}

static Status search(void) {
    if (registry.searched) return OK;
    TRY(gpu_check_process());
    registry.searched = true;
    Hardware found[MAX_DEVICES];
    if (opencl_runtime.discover(found, MAX_DEVICES, &registry.count) != OK)
        (void)snprintf(registry.problem, sizeof registry.problem, "%s", failure_message());
    for (int i = 0; i < registry.count; i++)
        gpu_initialize(&registry.devices[i], &opencl_runtime, &found[i],
                       found[i].is_gpu ? "gpu" : "opencl",
                       found[i].is_gpu ? registry.gpu_count++ : i);
    return OK;
}

Status find_gpu(int64_t index, Device **device) {
    TRY(search());
    for (Gpu *gpu = registry.devices; gpu < registry.devices + registry.count; gpu++) {
        if (!gpu->hardware.is_gpu || gpu->device.index != index) continue;
        *device = &gpu->device;
        return OK;
    }
    if (registry.gpu_count)
        return fail(VALUE_ERROR, "there is no gpu:%" PRId64 "; the last GPU is gpu:%d", index,
                    registry.gpu_count - 1);
    const char *remedy = "install the OpenCL driver from your GPU's maker";
    if (!registry.count)
        return fail(VALUE_ERROR, "no GPU was found: %s; %s", registry.problem, remedy);
    return fail(VALUE_ERROR,
                "no GPU was found: OpenCL lists only devices such as %s, which can be used as "
                "'opencl:0'; %s",
                registry.devices[0].hardware.model, remedy);
}

Status find_opencl_device(int64_t index, Device **device) {
    TRY(search());
    if (!registry.count)
        return fail(VALUE_ERROR,
                    "no OpenCL device was found: %s; install the OpenCL driver from your GPU's "
                    "maker, or PoCL (pocl-opencl-icd) to run on the CPU",
                    registry.problem);
    if (index < 0 || index >= registry.count)
        return fail(VALUE_ERROR, "there is no opencl:%" PRId64 "; the last device is opencl:%d",
                    index, registry.count - 1);
    *device = &registry.devices[index].device;
    return OK;
}

Status list_gpus(Gpu **gpus, int *count) {
    TRY(search());
    *gpus = registry.devices;
    *count = registry.count;
    return OK;
}
