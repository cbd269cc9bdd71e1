// The part of OpenCL 1.2 that the runtime uses, declared here so that the build needs no SDK.
// tests/gpu/check_opencl_api.c compares every line with the official headers.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef uint64_t cl_ulong;

// NOLINTBEGIN(bugprone-reserved-identifier): the standard's own names
typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_event *cl_event;
// NOLINTEND(bugprone-reserved-identifier)

// X(name without CL_, value)
#define OPENCL_CONSTANTS(X)                                                                        \
    X(COMPLETE, 0)                                                                                 \
    X(MEM_OBJECT_ALLOCATION_FAILURE, -4)                                                           \
    X(OUT_OF_HOST_MEMORY, -6)                                                                      \
    X(BUILD_PROGRAM_FAILURE, -11)                                                                  \
    X(INVALID_BUFFER_SIZE, -61)                                                                    \
    X(DEVICE_TYPE_CPU, 1 << 1)                                                                     \
    X(DEVICE_TYPE_GPU, 1 << 2)                                                                     \
    X(DEVICE_TYPE_ACCELERATOR, 1 << 3)                                                             \
    X(DEVICE_TYPE, 0x1000)                                                                         \
    X(DEVICE_VENDOR_ID, 0x1001)                                                                    \
    X(DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)                                                           \
    X(DEVICE_MAX_PARAMETER_SIZE, 0x1017)                                                           \
    X(DEVICE_SINGLE_FP_CONFIG, 0x101B)                                                             \
    X(DEVICE_GLOBAL_MEM_SIZE, 0x101F)                                                              \
    X(DEVICE_NAME, 0x102B)                                                                         \
    X(DRIVER_VERSION, 0x102D)                                                                      \
    X(DEVICE_VERSION, 0x102F)                                                                      \
    X(DEVICE_DOUBLE_FP_CONFIG, 0x1032)                                                             \
    X(FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 1 << 7)                                                    \
    X(MEM_READ_WRITE, 1 << 0)                                                                      \
    X(MEM_COPY_HOST_PTR, 1 << 5)                                                                   \
    X(PROGRAM_BINARY_SIZES, 0x1165)                                                                \
    X(PROGRAM_BINARIES, 0x1166)                                                                    \
    X(PROGRAM_BUILD_LOG, 0x1183)                                                                   \
    X(KERNEL_WORK_GROUP_SIZE, 0x11B0)

// X(result, name without cl, parameters...)
#define OPENCL_FUNCTIONS(X)                                                                        \
    X(cl_int, GetPlatformIDs, cl_uint, cl_platform_id *, cl_uint *)                                \
    X(cl_int, GetDeviceIDs, cl_platform_id, cl_ulong, cl_uint, cl_device_id *, cl_uint *)          \
    X(cl_int, GetDeviceInfo, cl_device_id, cl_uint, size_t, void *, size_t *)                      \
    X(cl_context, CreateContext, const intptr_t *, cl_uint, const cl_device_id *,                  \
      void (*)(const char *, const void *, size_t, void *), void *, cl_int *)                      \
    X(cl_int, ReleaseContext, cl_context)                                                          \
    X(cl_command_queue, CreateCommandQueue, cl_context, cl_device_id, cl_ulong, cl_int *)          \
    X(cl_mem, CreateBuffer, cl_context, cl_ulong, size_t, void *, cl_int *)                        \
    X(cl_int, ReleaseMemObject, cl_mem)                                                            \
    X(cl_int, EnqueueWriteBuffer, cl_command_queue, cl_mem, cl_uint, size_t, size_t, const void *, \
      cl_uint, const cl_event *, cl_event *)                                                       \
    X(cl_int, EnqueueReadBuffer, cl_command_queue, cl_mem, cl_uint, size_t, size_t, void *,        \
      cl_uint, const cl_event *, cl_event *)                                                       \
    X(cl_int, SetEventCallback, cl_event, cl_int, void (*)(cl_event, cl_int, void *), void *)      \
    X(cl_int, WaitForEvents, cl_uint, const cl_event *)                                            \
    X(cl_int, ReleaseEvent, cl_event)                                                              \
    X(cl_program, CreateProgramWithSource, cl_context, cl_uint, const char **, const size_t *,     \
      cl_int *)                                                                                    \
    X(cl_program, CreateProgramWithBinary, cl_context, cl_uint, const cl_device_id *,              \
      const size_t *, const unsigned char **, cl_int *, cl_int *)                                  \
    X(cl_int, BuildProgram, cl_program, cl_uint, const cl_device_id *, const char *,               \
      void (*)(cl_program, void *), void *)                                                        \
    X(cl_int, GetProgramInfo, cl_program, cl_uint, size_t, void *, size_t *)                       \
    X(cl_int, GetProgramBuildInfo, cl_program, cl_device_id, cl_uint, size_t, void *, size_t *)    \
    X(cl_int, ReleaseProgram, cl_program)                                                          \
    X(cl_kernel, CreateKernel, cl_program, const char *, cl_int *)                                 \
    X(cl_int, GetKernelWorkGroupInfo, cl_kernel, cl_device_id, cl_uint, size_t, void *, size_t *)  \
    X(cl_int, ReleaseKernel, cl_kernel)                                                            \
    X(cl_int, SetKernelArg, cl_kernel, cl_uint, size_t, const void *)                              \
    X(cl_int, EnqueueNDRangeKernel, cl_command_queue, cl_kernel, cl_uint, const size_t *,          \
      const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *)                       \
    X(cl_int, Flush, cl_command_queue)                                                             \
    X(cl_int, Finish, cl_command_queue)
