// How a routine on the CPU divides its workspace. `prepare` reserves each part, and `execute` takes
// them in turn: first those that all threads share, and last the scratch that each has to itself.
#pragma once

#include "base/thread_pool.h"
#include "core/primitive.h"

static inline void reserve_workspace(Prepared *prepared, int64_t bytes) {
    int64_t most = INT64_MAX / 64; // so that a size past all memory is a MemoryError too
    prepared->workspace_bytes =
        smaller(prepared->workspace_bytes + round_up(smaller(bytes, most), CACHE_LINE), most);
}

// For as many threads as can work on `items` at once.
static inline void reserve_scratch(Prepared *prepared, int64_t items, int64_t bytes_each) {
    for (int64_t left = smaller(thread_count(), items); left > 0; left--)
        reserve_workspace(prepared, bytes_each);
}

typedef struct {
    char *next;
    int64_t bytes_left;
} Workspace;

static inline Workspace workspace_in(const View *memory) {
    return memory->storage ? (Workspace){view_data(memory), memory->shape.sizes[0]}
                           : (Workspace){0};
}

static inline void *workspace_take(Workspace *workspace, int64_t bytes) {
    char *part = workspace->next;
    if (bytes > 0) workspace->next += round_up(bytes, CACHE_LINE);
    workspace->bytes_left -= round_up(bytes, CACHE_LINE);
    return part;
}

typedef void (*ScratchTask)(void *context, int64_t begin, int64_t end, char *scratch);

// parallel_for, where each call of `task` has `bytes_each` of the workspace's rest to itself.
void parallel_for_in(Workspace rest, int64_t bytes_each, int64_t count, int64_t item_cost,
                     ScratchTask task, void *context);
