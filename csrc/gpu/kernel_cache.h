// One device's compiled kernels, found by what their source depends on.
#pragma once

#include "gpu/program/schedule.h"

typedef struct {
    size_t length; // of `bytes`
    uint8_t bytes[sizeof(Schedule) + MAX_NODES * (4 + MAX_OPERANDS * sizeof(int16_t))];
} KernelKey;

enum { KERNEL_BUCKETS = 512 };

typedef struct {
    int64_t count;
    struct CachedKernel *buckets[KERNEL_BUCKETS];
} KernelCache;

void make_kernel_key(KernelKey *key, const Program *program, const Schedule *schedule);

// Null if there is none.
void *kernel_cache_find(const KernelCache *cache, const KernelKey *key);
Status kernel_cache_add(KernelCache *cache, const KernelKey *key, void *kernel);
