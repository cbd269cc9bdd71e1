// A Device that runs programs as kernels, through any runtime.
//
// The interpreter's lock guards all of its state. It is dropped only around a runtime's calls that
// wait, which touch none of that state.
#pragma once

#include "core/device.h"
#include "gpu/buffer_cache.h"
#include "gpu/kernel_cache.h"

typedef struct {
    Device device; // first, so that a Device other than the host's is a Gpu
    const Runtime *runtime;
    Hardware hardware;
    void *session; // null until the first allocation
    BufferCache buffers;
    KernelCache kernels;
    struct FaultBuffer *spare_faults;
} Gpu;

// It is named `kind:index`. The driver is not called before the device is used.
void gpu_initialize(Gpu *gpu, const Runtime *runtime, const Hardware *hardware, const char *kind,
                    int index);

// Fails in a process that has inherited a driver through fork.
Status gpu_check_process(void);

Status gpu_set_cache_limit(Gpu *gpu, size_t bytes);
Status gpu_empty_cache(Gpu *gpu);
