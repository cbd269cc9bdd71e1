// The CUDA runtime: NVIDIA's driver API, with NVRTC as its compiler.
#include "base/library.h"
#include "gpu/drivers/cuda_api.h"
#include "gpu/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char dialect[] = "#define BODY static __device__ __forceinline__\n"
                              "#define KERNEL extern \"C\" __global__\n"
                              "#define GLOBAL\n"
                              "#define WORK_ITEM ((size_t)blockIdx.x * blockDim.x + threadIdx.x)\n"
                              "#define HIGH_PRODUCT __umulhi\n"
                              "#define LIBM_Float32(name) name##f\n"
                              "#define LIBM_Float64(name) name\n"
                              "typedef uint2 Bytes8;\n"
                              "typedef uint4 Bytes16;\n"
                              "BODY float widen_half(unsigned short bits) {\n"
                              "    float x;\n"
                              "    asm(\"cvt.f32.f16 %0, %1;\" : \"=f\"(x) : \"h\"(bits));\n"
                              "    return x;\n"
                              "}\n"
                              "BODY unsigned short narrow_to_half(float x) {\n"
                              "    unsigned short bits;\n"
                              "    asm(\"cvt.rn.f16.f32 %0, %1;\" : \"=h\"(bits) : \"f\"(x));\n"
                              "    return bits;\n"
                              "}\n";

static const char *const driver_files[] = {"libcuda.so.1", NULL};
static const char *const compiler_files[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so",
                                             NULL};

#define POINTER(name, suffix, ...) int (*(name))(__VA_ARGS__);
#define DRIVER_SYMBOL(name, suffix, ...) {"cu" #name suffix, (void *)&cu.name},
#define COMPILER_SYMBOL(name, suffix, ...) {"nvrtc" #name suffix, (void *)&nvrtc.name},

static struct {
    CUDA_FUNCTIONS(POINTER)
} cu;

static struct {
    NVRTC_FUNCTIONS(POINTER)
} nvrtc;

enum { ARGUMENT_BYTES = 4096 };

typedef struct {
    CUcontext context;
    CUstream stream;
    char architecture[32]; // the compiler's option
} Session;

typedef struct {
    CUmodule module;
    CUfunction function;
} Kernel;

static Status check(int error, const char *action) {
    if (!error) return OK;
    const char *reason = NULL;
    cu.GetErrorString(error, &reason);
    return fail(error == CUDA_ERROR_OUT_OF_MEMORY ? MEMORY_ERROR : RUNTIME_ERROR,
                "the CUDA driver cannot %s (%s)", action, reason ? reason : "unknown error");
}

static void leave_context(const Session *const *session) {
    CUcontext left;
    if (*session) cu.CtxPopCurrent(&left);
}

// Declares `session` and makes its context current until the end of the scope. The thread's own
// comes back after that, because other libraries take it to be their current device.
#define ENTER_SESSION(opened)                                                                      \
    const Session *const session = (opened);                                                       \
    const Session *const entered __attribute__((cleanup(leave_context), unused)) =                 \
        cu.CtxPushCurrent(session->context) ? NULL : session

static Status describe(int number, Hardware *hardware) {
    CUdevice device;
    *hardware = (Hardware){.is_gpu = true, .has_float64 = true, .is_nvidia = true};
    TRY(check(cu.DeviceGet(&device, number), "find a device"));
    TRY(check(cu.DeviceGetName(hardware->model, sizeof hardware->model, device), "name a device"));
    TRY(check(cu.DeviceTotalMem(&hardware->memory_bytes, device), "measure a device"));
    hardware->id.number = device;
    hardware->largest_buffer = hardware->memory_bytes;
    hardware->vector_bytes = GPU_VECTOR_BYTES;
    hardware->argument_bytes = ARGUMENT_BYTES;
    return OK;
}

static Status discover(Hardware found[], int capacity, int *count) {
    static const Symbol driver[] = {CUDA_FUNCTIONS(DRIVER_SYMBOL)};
    static const Symbol compiler[] = {NVRTC_FUNCTIONS(COMPILER_SYMBOL)};
    int listed;
    TRY(library_load("PADDLE_LITE_MINI_CUDA", driver_files, driver, COUNT_OF(driver)));
    TRY(library_load("PADDLE_LITE_MINI_NVRTC", compiler_files, compiler, COUNT_OF(compiler)));
    TRY(check(cu.Init(0), "start"));
    TRY(check(cu.DeviceGetCount(&listed), "list its devices"));
    for (*count = 0; *count < smaller(listed, capacity); ++*count)
        TRY(describe(*count, &found[*count]));
    return *count ? OK : fail(RUNTIME_ERROR, "the CUDA driver lists no device");
}

static Status create_stream(Session *opened) {
    ENTER_SESSION(opened);
    return check(cu.StreamCreate(&opened->stream, CU_STREAM_NON_BLOCKING), "create a stream");
}

static Status open_session(const Hardware *hardware, void **result) {
    Session session;
    CUdevice device = hardware->id.number;
    int major = 0, minor = 0;
    cu.DeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    cu.DeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    (void)snprintf(session.architecture, sizeof session.architecture, "-arch=sm_%d%d", major,
                   minor);
    TRY(check(cu.DevicePrimaryCtxRetain(&session.context, device), "create a context"));
    TRY(create_stream(&session));
    *result = malloc(sizeof session);
    if (!*result) return fail(MEMORY_ERROR, "cannot allocate a session");
    memcpy(*result, &session, sizeof session);
    return OK;
}

static Status synchronize(void *opened) {
    ENTER_SESSION(opened);
    return check(cu.StreamSynchronize(session->stream), "finish its work");
}

static Status allocate(void *opened, size_t bytes, void **buffer) {
    ENTER_SESSION(opened);
    return check(cu.MemAlloc(buffer, bytes), "allocate a buffer");
}

// Queued kernels may still use the buffer, and the driver does not promise to wait for them.
static void release(void *opened, void *buffer) {
    ENTER_SESSION(opened);
    cu.StreamSynchronize(session->stream);
    cu.MemFree(buffer);
}

// The driver is done with ordinary memory when the call returns, but not with pinned memory, which
// a tensor from another library may be. So small data is sent from a copy, and the rest is awaited.
static Status upload(void *opened, void *buffer, size_t offset, const void *from, size_t bytes) {
    ENTER_SESSION(opened);
    void *staging = bytes <= LARGEST_STAGED_UPLOAD ? malloc(bytes) : NULL;
    if (staging) from = memcpy(staging, from, bytes);
    int error = cu.MemcpyHtoDAsync((char *)buffer + offset, from, bytes, session->stream);
    if (!error && !staging) error = cu.StreamSynchronize(session->stream);
    free(staging);
    return check(error, "copy to the device");
}

static Status download(void *opened, void *buffer, size_t offset, void *to, size_t bytes) {
    ENTER_SESSION(opened);
    int error = cu.MemcpyDtoHAsync(to, (char *)buffer + offset, bytes, session->stream);
    return check(error ? error : cu.StreamSynchronize(session->stream), "copy from the device");
}

// Kernels can write to pinned host memory, which saves a copy after each one.
static Status allocate_faults(void *opened, void **buffer) {
    ENTER_SESSION(opened);
    TRY(check(cu.MemAllocHost(buffer, sizeof(Faults)), "allocate pinned memory"));
    *(Faults *)*buffer = (Faults){0};
    return OK;
}

static Status take_faults(void *opened, void *buffer, Faults *faults) {
    TRY(synchronize(opened));
    *faults = *(Faults *)buffer;
    *(Faults *)buffer = (Faults){0};
    return OK;
}

// The caller frees `*binary`.
static Status build(const Session *session, nvrtcProgram program, char **binary) {
    const char *const options[] = {session->architecture, "--fmad=false", "-w"};
    bool built = nvrtc.CompileProgram(program, COUNT_OF(options), options) == 0;
    size_t bytes = 0;
    (built ? nvrtc.GetCUBINSize : nvrtc.GetProgramLogSize)(program, &bytes);
    *binary = calloc(bytes + 1, 1);
    if (!*binary) return fail(MEMORY_ERROR, "cannot allocate a kernel");
    (built ? nvrtc.GetCUBIN : nvrtc.GetProgramLog)(program, *binary);
    return built ? OK : fail(RUNTIME_ERROR, "NVRTC cannot compile a kernel: %s", *binary);
}

static Status load(void *opened, const char *binary, void **result) {
    ENTER_SESSION(opened);
    Kernel kernel;
    TRY(check(cu.ModuleLoadData(&kernel.module, binary), "load a kernel"));
    int error = cu.ModuleGetFunction(&kernel.function, kernel.module, KERNEL_NAME);
    *result = error ? NULL : malloc(sizeof kernel);
    if (*result) {
        memcpy(*result, &kernel, sizeof kernel);
        return OK;
    }
    cu.ModuleUnload(kernel.module);
    return check(error ? error : CUDA_ERROR_OUT_OF_MEMORY, "load a kernel");
}

static Status compile(void *opened, const char *source, void **kernel) {
    nvrtcProgram program;
    char *binary = NULL;
    if (nvrtc.CreateProgram(&program, source, "kernel.cu", 0, NULL, NULL))
        return fail(RUNTIME_ERROR, "NVRTC cannot create a program");
    Status status = build(opened, program, &binary);
    nvrtc.DestroyProgram(&program);
    if (status == OK) status = load(opened, binary, kernel);
    free(binary);
    return status;
}

static void discard(void *opened, void *kernel) {
    ENTER_SESSION(opened);
    cu.ModuleUnload(((Kernel *)kernel)->module);
    free(kernel);
}

static Status launch(void *opened, void *kernel, const Arguments *arguments, int64_t items) {
    ENTER_SESSION(opened);
    void *values[MAX_ARGUMENTS];
    for (int i = 0; i < arguments->count; i++) values[i] = (void *)arguments->items[i].value;
    unsigned groups = (unsigned)divide_up(items, GROUP_SIZE);
    return check(cu.LaunchKernel(((Kernel *)kernel)->function, groups, 1, 1, GROUP_SIZE, 1, 1, 0,
                                 session->stream, values, NULL),
                 "queue a kernel");
}

const Runtime cuda_runtime = {
    .name = "CUDA",
    .dialect = dialect,
    .discover = discover,
    .open = open_session,
    .allocate = allocate,
    .release = release,
    .upload = upload,
    .download = download,
    .allocate_faults = allocate_faults,
    .take_faults = take_faults,
    .compile = compile,
    .discard = discard,
    .launch = launch,
    .synchronize = synchronize,
};
