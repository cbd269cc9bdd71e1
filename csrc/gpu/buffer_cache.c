#include "gpu/buffer_cache.h"

#include <stdlib.h>

enum { SMALLEST_CAPACITY = 256 };

// One of eight sizes per doubling. With the cache off it is exact, for memory checkers to see.
static size_t capacity_for(const BufferCache *cache, size_t bytes) {
    if (cache->stats.limit_bytes == 0) return bytes ? bytes : 1;
    int64_t step = SMALLEST_CAPACITY;
    while (step * 16 < (int64_t)bytes) step *= 2;
    int64_t rounded = round_up(larger((int64_t)bytes, 1), step);
    return (size_t)smaller(rounded, (int64_t)cache->hardware->largest_buffer);
}

static Buffer *remove_cached(BufferCache *cache, int place) {
    Buffer *buffer = cache->cached[place];
    cache->count--;
    for (int i = place; i < cache->count; i++) cache->cached[i] = cache->cached[i + 1];
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a destroyed buffer has left the list
    cache->stats.cached_bytes -= buffer->capacity;
    return buffer;
}

static void destroy(const BufferCache *cache, Buffer *buffer) {
    cache->runtime->release(cache->session, buffer->handle);
    free(buffer);
}

void buffer_cache_shrink(BufferCache *cache, size_t bytes) {
    while (cache->stats.cached_bytes > bytes) destroy(cache, remove_cached(cache, 0));
}

// Drivers that allocate lazily promise more than they have, so the total is checked here.
static Status create(BufferCache *cache, size_t capacity, Buffer **result) {
    size_t needed = cache->stats.used_bytes + capacity, memory = cache->hardware->memory_bytes;
    if (needed > memory) return fail(MEMORY_ERROR, "the device is full");
    buffer_cache_shrink(cache, memory - needed);

    Buffer *buffer = malloc(sizeof *buffer);
    if (!buffer) return fail(MEMORY_ERROR, "cannot allocate a tensor");
    buffer->capacity = capacity;
    Status status = cache->runtime->allocate(cache->session, capacity, &buffer->handle);
    if (status == OK)
        *result = buffer;
    else
        free(buffer);
    return status;
}

Status buffer_take(BufferCache *cache, size_t bytes, Buffer **buffer) {
    size_t capacity = capacity_for(cache, bytes);
    int place = cache->count - 1;
    while (place >= 0 && cache->cached[place]->capacity != capacity) place--;
    if (place >= 0) {
        *buffer = remove_cached(cache, place);
        cache->stats.hits++;
    } else {
        TRY(create(cache, capacity, buffer));
        cache->stats.misses++;
    }
    cache->stats.used_bytes += capacity;
    return OK;
}

void buffer_give_back(BufferCache *cache, Buffer *buffer) {
    cache->stats.used_bytes -= buffer->capacity;
    if (buffer->capacity > cache->stats.limit_bytes) {
        destroy(cache, buffer);
        return;
    }
    buffer_cache_shrink(cache, cache->stats.limit_bytes - buffer->capacity);
    if (cache->count == MOST_CACHED_BUFFERS) destroy(cache, remove_cached(cache, 0));
    cache->cached[cache->count++] = buffer;
    cache->stats.cached_bytes += buffer->capacity;
}
