// An OpenCL library that passes calls on to the system's, but claims to be a small GPU like
// Apple's and enforces that: no float64, no half arithmetic, groups of 256 and little memory.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

// Other programs hold the memory between what is claimed and what is free.
enum { GROUP = 256, LARGEST_BUFFER = 16 << 20, FREE_MEMORY = 96 << 20, CLAIMED_MEMORY = 128 << 20 };

// Tests read these to see what reached the driver.
_Atomic long launches, bytes_read, waits, compilations;
_Atomic long launches_before_read, launches_before_wait; // the last of each

static size_t allocated;

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info question, size_t size, void *answer,
                       size_t *used) {
    cl_int error = REAL(clGetDeviceInfo)(device, question, size, answer, used);
    if (error || !answer) return error;
    const char *version = getenv("DRIVER_VERSION");
    switch (question) {
    case CL_DEVICE_TYPE: *(cl_device_type *)answer = CL_DEVICE_TYPE_GPU; break;
    case CL_DEVICE_DOUBLE_FP_CONFIG: *(cl_device_fp_config *)answer = 0; break;
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: *(cl_ulong *)answer = LARGEST_BUFFER; break;
    case CL_DEVICE_GLOBAL_MEM_SIZE: *(cl_ulong *)answer = CLAIMED_MEMORY; break;
    case CL_DEVICE_MAX_PARAMETER_SIZE: *(size_t *)answer = 1024; break;
    case CL_DRIVER_VERSION:
        if (version) strncpy(answer, version, size);
        break;
#ifdef NVIDIA_MODEL
    case CL_DEVICE_VENDOR_ID: *(cl_uint *)answer = 0x10DE; break;
    case CL_DEVICE_NAME: strncpy(answer, NVIDIA_MODEL, size); break;
#endif
    default: break;
    }
    return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *error) {
    if (size > LARGEST_BUFFER || allocated + size > FREE_MEMORY) {
        *error = size > LARGEST_BUFFER ? CL_INVALID_BUFFER_SIZE : CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    allocated += size;
    return REAL(clCreateBuffer)(context, flags, size, host, error);
}

cl_int clReleaseMemObject(cl_mem buffer) {
    size_t size = 0;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    allocated -= size;
    return REAL(clReleaseMemObject)(buffer);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources,
                                     const size_t *lengths, cl_int *error) {
    if (count != 1 || lengths || strstr(sources[0], "cl_khr_fp16")) {
        *error = CL_INVALID_VALUE;
        return NULL;
    }
    compilations++;
    const char *parts[] = {"#undef cl_khr_fp64\n#define double this_device_has_no_double\n",
                           sources[0]};
    return REAL(clCreateProgramWithSource)(context, 2, parts, NULL, error);
}

// A device without float64 reads every literal as a float.
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *context) {
    char extended[512] = "-cl-single-precision-constant ";
    strncat(extended, options, sizeof extended - strlen(extended) - 1);
    return REAL(clBuildProgram)(program, count, devices, extended, notify, context);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *offsets, const size_t *sizes, const size_t *group,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    size_t items = 1;
    for (cl_uint axis = 0; group && axis < rank; axis++) items *= group[axis];
    if (items > GROUP) return CL_INVALID_WORK_GROUP_SIZE;
    launches++;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offsets, sizes, group, wait_count,
                                        wait_list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *to, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event) {
    bytes_read += (long)size;
    launches_before_read = launches;
    waits += blocking;
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, to, wait_count,
                                     wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *from, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event) {
    waits += blocking;
    return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, from, wait_count,
                                      wait_list, event);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    waits++;
    launches_before_wait = launches;
    return REAL(clWaitForEvents)(count, events);
}

cl_int clFinish(cl_command_queue queue) {
    waits++;
    return REAL(clFinish)(queue);
}
