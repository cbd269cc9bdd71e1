#include "gpu/kernel_cache.h"

#include <stdlib.h>
#include <string.h>

typedef struct CachedKernel {
    struct CachedKernel *next;
    void *kernel;
    size_t length;
    uint8_t key[];
} CachedKernel;

static void append(KernelKey *key, const void *data, size_t bytes) {
    memcpy(key->bytes + key->length, data, bytes);
    key->length += bytes;
}

void make_kernel_key(KernelKey *key, const Program *program, const Schedule *schedule) {
    key->length = 0;
    append(key, schedule, sizeof *schedule);
    for (const Node *node = program->nodes; node < program->nodes + program->node_count; node++) {
        uint8_t subject = node_has_view(node) ? node->view : node->op;
        uint8_t head[] = {node->kind, node->dtype, subject, node->source_count};
        append(key, head, sizeof head);
        append(key, node->sources, node->source_count * sizeof node->sources[0]);
    }
}

void make_text_key(KernelKey *key, const char *definitions, const char *text) {
    key->length = 0;
    append(key, (const void *)&text, sizeof text);
    append(key, definitions, strlen(definitions));
}

// FNV-1a.
static int bucket_of(const KernelKey *key) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < key->length; i++) hash = (hash ^ key->bytes[i]) * 16777619U;
    return (int)((hash ^ hash >> 16) % KERNEL_BUCKETS);
}

void *kernel_cache_find(const KernelCache *cache, const KernelKey *key) {
    for (const CachedKernel *entry = cache->buckets[bucket_of(key)]; entry; entry = entry->next)
        if (entry->length == key->length && memcmp(entry->key, key->bytes, key->length) == 0)
            return entry->kernel;
    return NULL;
}

Status kernel_cache_add(KernelCache *cache, const KernelKey *key, void *kernel) {
    CachedKernel **bucket = &cache->buckets[bucket_of(key)];
    CachedKernel *entry = malloc(sizeof *entry + key->length);
    if (!entry) return fail(MEMORY_ERROR, "cannot allocate a kernel");
    *entry = (CachedKernel){*bucket, kernel, key->length};
    memcpy(entry->key, key->bytes, key->length);
    *bucket = entry;
    cache->count++;
    return OK;
}

void kernel_cache_clear(KernelCache *cache, const Runtime *runtime, void *session) {
    for (int i = 0; i < KERNEL_BUCKETS; i++) {
        while (cache->buckets[i]) {
            CachedKernel *entry = cache->buckets[i];
            cache->buckets[i] = entry->next;
            runtime->discard(session, entry->kernel);
            free(entry);
        }
    }
    cache->count = 0;
}
