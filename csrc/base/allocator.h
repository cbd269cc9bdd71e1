// Cache-line aligned host memory. Freed blocks are kept for reuse, up to a limit, because a fresh
// block costs a page fault per page, which is more than most kernels spend on it. Thread-safe.
#pragma once

#include "base/status.h"

Status memory_allocate(size_t bytes, void **block);

// `bytes` is the size that was asked for. A null block is ignored.
void memory_release(void *block, size_t bytes);

typedef struct {
    size_t used_bytes, cached_bytes, limit_bytes;
    uint64_t hits, misses;
} CacheStats;

CacheStats memory_cache_stats(void);
void memory_set_cache_limit(size_t bytes);

// Whether it held anything, so that an allocation elsewhere that failed is worth another try.
bool memory_empty_cache(void);
