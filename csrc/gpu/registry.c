#include "gpu/registry.h"

#include "base/library.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_DEVICES = 32 }; // of each runtime

typedef struct {
    Gpu *first;
    int count;
    char problem[400]; // why there are none
} Group;

static struct {
    bool searched;
    int count, gpu_count;
    Group cuda, opencl;
    Gpu devices[2 * MAX_DEVICES];
} registry;

void finish_gpu_work(void) {
    for (Gpu *gpu = registry.devices; gpu < registry.devices + registry.count; gpu++)
        if (gpu->session && !library_is_inherited()) (void)gpu->runtime->synchronize(gpu->session);
}

static void add_group(Group *group, const Runtime *runtime) {
    Hardware found[MAX_DEVICES];
    int count;
    if (runtime->discover(found, MAX_DEVICES, &count) != OK) {
        (void)snprintf(group->problem, sizeof group->problem, "%s", failure_message());
        return;
    }
    group->first = &registry.devices[registry.count];
    for (int i = 0; i < count; i++) {
        if (found[i].is_nvidia && registry.cuda.count) found[i].is_gpu = false; // counted already
        gpu_initialize(&group->first[i], runtime, &found[i], found[i].is_gpu ? "gpu" : "opencl",
                       found[i].is_gpu ? registry.gpu_count++ : i);
    }
    group->count = count;
    registry.count += count;
}

static Status search(void) {
    if (registry.searched) return OK;
    TRY(gpu_check_process());
    registry.searched = true;
    add_group(&registry.cuda, &cuda_runtime);
    add_group(&registry.opencl, &opencl_runtime);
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
    return fail(VALUE_ERROR,
                "no GPU was found (CUDA: %s; OpenCL: %s); install the OpenCL driver from your "
                "GPU's maker, or NVIDIA's driver and NVRTC",
                registry.cuda.problem,
                registry.opencl.count ? "no device is a GPU, though 'opencl:0' can be used"
                                      : registry.opencl.problem);
}

Status find_opencl_device(int64_t index, Device **device) {
    TRY(search());
    const Group *opencl = &registry.opencl;
    if (!opencl->count)
        return fail(VALUE_ERROR,
                    "no OpenCL device was found (%s); install the OpenCL driver from your GPU's "
                    "maker, or PoCL (pocl-opencl-icd) to run on the CPU",
                    opencl->problem);
    if (index < 0 || index >= opencl->count)
        return fail(VALUE_ERROR, "there is no opencl:%" PRId64 "; the last device is opencl:%d",
                    index, opencl->count - 1);
    *device = &opencl->first[index].device;
    return OK;
}

Status list_gpus(Gpu **gpus, int *count) {
    TRY(search());
    *gpus = registry.devices;
    *count = registry.count;
    return OK;
}
