// One device's memory. Freed buffers are kept for reuse, up to a limit, because a driver takes
// longer to allocate one than a kernel takes to fill it. The queue runs in order, so a buffer can
// be handed out again while work on its old contents is pending.
#pragma once

#include "base/allocator.h"
#include "gpu/runtime.h"

enum { MOST_CACHED_BUFFERS = 256 };

// The `memory` of a storage on a GPU.
typedef struct {
    void *handle; // the runtime's
    size_t capacity;
} Buffer;

typedef struct {
    const Runtime *runtime;
    const Hardware *hardware;
    void *session;
    CacheStats stats;
    int count;
    Buffer *cached[MOST_CACHED_BUFFERS]; // oldest first
} BufferCache;

// `bytes` is at most the hardware's largest buffer.
Status buffer_take(BufferCache *cache, size_t bytes, Buffer **buffer);
void buffer_give_back(BufferCache *cache, Buffer *buffer);

// Frees the oldest cached buffers until at most `bytes` remain.
void buffer_cache_shrink(BufferCache *cache, size_t bytes);
