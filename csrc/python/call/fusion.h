// The C half of fuse. While a thread is fusing, its casts, gathers and elementwise ops compute
// nothing: they add to one program, and return deferred tensors that stand for its nodes.
#pragma once

#include "python/call/function.h"

#include "core/program.h"
#include "python/objects/tensor.h"

// What a traced function has asked of its tensors, and may therefore depend on.
typedef enum { TYPES = 1, SIZES = 2 } Facts; // TYPES: dtype, rank and place

typedef struct {
    Program program;
    Storage *storage; // of this fusion's deferred tensors; their offset is a node's number
    PyObject *tracer; // told of each call while tracing; null when a trace is replayed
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

void release_nothing(void *owner);

static inline bool is_deferred(const View *view) {
    return view->storage->release_owner == release_nothing;
}

// Whether an op on this view is to be computed now.
static inline bool is_eager(const View *view) { return !current_fusion() && !is_deferred(view); }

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

// A tensor's view, for its dtype or shape alone.
static inline const View *describe_tensor(PyObject *tensor, Facts facts) {
    Fusion *fusion = current_fusion();
    if (fusion) fusion->facts_read |= facts;
    return tensor_view(tensor);
}

static inline void note_value_read(void) {
    Fusion *fusion = current_fusion();
    if (fusion) fusion->reads_values = true;
}

bool is_traced_float(PyObject *object);

// The node for a deferred tensor, or a load of any other.
Status fusion_operand(Fusion *fusion, const View *view, Value *value);

Status defer(Fusion *fusion, const Value *value, const Shape *shape, PyObject **tensor);

// Whether the one index of a gather from `source` is deferred, and can be part of the same pass.
bool can_stay_deferred(PyObject *index, const View *source);

// Inside fuse, any other deferred index takes a pass of its own.
Status compute_if_deferred(PyObject *index);

Status record_call(Fusion *fusion, const Call *call, Mismatch mismatch);
