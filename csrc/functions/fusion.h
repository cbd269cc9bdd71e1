// The C half of fuse. While a thread is fusing, its casts, gathers and elementwise ops compute
// nothing: they add to one program, and give deferred views that stand for its nodes.
#pragma once

#include "core/program.h"

// What a traced function has asked of its tensors, and may therefore depend on.
typedef enum { TYPES = 1, SIZES = 2 } Facts; // TYPES: dtype, rank and place

typedef struct {
    Program program;
    Storage *storage; // of this fusion's deferred views; their offset is a node's number
    void *tracer;     // whom the binding tells of each call; null when a trace is replayed
    Facts facts_read;
    bool reads_values;          // a call took a number, such as a size or an axis, from a tensor
    bool is_inside_call;        // of a FUSABLE function, which the replay will repeat
    bool is_covered[MAX_NODES]; // the node has run, or a copy of it stands in for it
} Fusion;

extern int fusing_threads;
extern _Thread_local Fusion *thread_fusion;

static inline Fusion *current_fusion(void) {
    return UNLIKELY(fusing_threads) ? thread_fusion : NULL;
}

// The calling thread fuses from the first of these to the second. If the first succeeds, the last
// must follow.
Status fusion_begin(Fusion *fusion, void *tracer);
void fusion_stop(void);
void fusion_release(Fusion *fusion);

// The owner's hook of deferred storage, by which it is known.
void release_nothing(void *owner);

static inline bool is_deferred(const View *view) {
    return view->storage->release_owner == release_nothing;
}

#define refuse_to_fuse(reason) fail(FUSE_ERROR, "this cannot be fused, because " reason)

// Fails unless the view's elements exist, and reading them now cannot leave a trace stale.
static inline Status check_readable(const View *view) {
    Fusion *fusion = current_fusion();
    if (fusion && fusion->is_inside_call && is_deferred(view))
        return refuse_to_fuse("it needs an intermediate value in memory; apply it to an argument");
    if (fusion && !fusion->is_inside_call)
        return refuse_to_fuse(
            "it is neither a cast, an elementwise op nor a gather of an argument");
    if (UNLIKELY(is_deferred(view)))
        return fail(FUSE_ERROR, "the tensor escaped from a fused function, and has no elements");
    return OK;
}

static inline void note_facts_read(Facts facts) {
    Fusion *fusion = current_fusion();
    if (fusion) fusion->facts_read |= facts;
}

static inline void note_value_read(void) {
    Fusion *fusion = current_fusion();
    if (fusion) fusion->reads_values = true;
}

// The node for a deferred view, or a load of any other.
Status fusion_operand(Fusion *fusion, const View *view, Value *value);

Status fusion_defer(Fusion *fusion, const Value *value, const Shape *shape, View *result);

// Whether the one index of a gather from `source` is deferred, and can be part of the same pass.
bool can_stay_deferred(const View *index, const View *source);

// Computes those of the views that this fusion deferred, in one pass per shape, and makes them
// ordinary. The others are left as they are.
Status fusion_compute(Fusion *fusion, View *const views[], int64_t count);

// A bad index or divisor is an error even if no result depends on it, as it is without fuse.
Status fusion_run_unused_checks(const Fusion *fusion);
