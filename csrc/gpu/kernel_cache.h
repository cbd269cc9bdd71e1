// One device's compiled kernels, found by what their source depends on.
#pragma once

#include "gpu/program/schedule.h"
#include "gpu/runtime.h"

typedef struct {
    size_t length; // of `bytes`
    uint8_t bytes[sizeof(Schedule) + MAX_NODES * (4 + MAX_OPERANDS * sizeof(int16_t))];
} KernelKey;

// A kernel's size is bounded by MAX_NODES, so a limit on their number bounds their bytes.
enum { KERNEL_BUCKETS = 512, MOST_KERNELS = 2048 };

typedef struct {
    int64_t count;
    struct CachedKernel *buckets[KERNEL_BUCKETS];
} KernelCache;

void make_kernel_key(KernelKey *key, const Program *program, const Schedule *schedule);

// `text` is static, and `definitions` fits in a key.
void make_text_key(KernelKey *key, const char *definitions, const char *text);

// Null if there is none.
void *kernel_cache_find(const KernelCache *cache, const KernelKey *key);
Status kernel_cache_add(KernelCache *cache, const KernelKey *key, void *kernel);

// Discards every kernel. None of them may still be queued.
void kernel_cache_clear(KernelCache *cache, const Runtime *runtime, void *session);
