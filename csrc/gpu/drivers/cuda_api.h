// The parts of CUDA's driver API and of NVRTC that the runtime uses, declared here so that the
// build needs no SDK. Every function returns 0 or an error's number.
#pragma once

#include <stddef.h>

typedef int CUdevice;
typedef void *CUdeviceptr; // an integer of this size in the SDK
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct NvrtcProgram *nvrtcProgram;

enum {
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CU_EVENT_DISABLE_TIMING = 2,
    CU_STREAM_NON_BLOCKING = 1,
};

// X(name without cu, the symbol's suffix, parameters...)
#define CUDA_FUNCTIONS(X)                                                                          \
    X(Init, "", unsigned)                                                                          \
    X(DriverGetVersion, "", int *)                                                                 \
    X(GetErrorString, "", int, const char **)                                                      \
    X(DeviceGetCount, "", int *)                                                                   \
    X(DeviceGet, "", CUdevice *, int)                                                              \
    X(DeviceGetName, "", char *, int, CUdevice)                                                    \
    X(DeviceGetAttribute, "", int *, int, CUdevice)                                                \
    X(DeviceTotalMem, "_v2", size_t *, CUdevice)                                                   \
    X(DevicePrimaryCtxRetain, "", CUcontext *, CUdevice)                                           \
    X(CtxPushCurrent, "_v2", CUcontext)                                                            \
    X(CtxPopCurrent, "_v2", CUcontext *)                                                           \
    X(StreamCreate, "", CUstream *, unsigned)                                                      \
    X(StreamSynchronize, "", CUstream)                                                             \
    X(EventCreate, "", CUevent *, unsigned)                                                        \
    X(EventRecord, "", CUevent, CUstream)                                                          \
    X(EventSynchronize, "", CUevent)                                                               \
    X(MemAlloc, "_v2", CUdeviceptr *, size_t)                                                      \
    X(MemAllocHost, "_v2", void **, size_t)                                                        \
    X(MemFree, "_v2", CUdeviceptr)                                                                 \
    X(MemcpyHtoDAsync, "_v2", CUdeviceptr, const void *, size_t, CUstream)                         \
    X(MemcpyDtoHAsync, "_v2", void *, CUdeviceptr, size_t, CUstream)                               \
    X(ModuleLoadData, "", CUmodule *, const void *)                                                \
    X(ModuleGetFunction, "", CUfunction *, CUmodule, const char *)                                 \
    X(ModuleUnload, "", CUmodule)                                                                  \
    X(LaunchKernel, "", CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,    \
      unsigned, CUstream, void **, void **)

// X(name without nvrtc, the symbol's suffix, parameters...)
#define NVRTC_FUNCTIONS(X)                                                                         \
    X(Version, "", int *, int *)                                                                   \
    X(CreateProgram, "", nvrtcProgram *, const char *, const char *, int, const char *const *,     \
      const char *const *)                                                                         \
    X(CompileProgram, "", nvrtcProgram, int, const char *const *)                                  \
    X(GetProgramLogSize, "", nvrtcProgram, size_t *)                                               \
    X(GetProgramLog, "", nvrtcProgram, char *)                                                     \
    X(GetCUBINSize, "", nvrtcProgram, size_t *)                                                    \
    X(GetCUBIN, "", nvrtcProgram, char *)                                                          \
    X(DestroyProgram, "", nvrtcProgram *)
