// Contiguous elementwise and cast loops. None can fail, or reads past its `count` elements.
#pragma once

#include "kernels/dispatch.h"
#include "ops/op.h"

// Which operands are `count` elements long; the others are one element.
typedef enum {
    ALL_VECTORS,
    FIRST_VECTOR,
    SECOND_VECTOR, // of two operands only
} Form;

// The form for operands of which those with a bit set are vectors. Where there is none to match,
// it is ALL_VECTORS, and the others have to be expanded.
static inline Form form_for(unsigned vectors, int arity) {
    if (vectors == 1 && arity > 1) return FIRST_VECTOR;
    return vectors == 2 && arity == 2 ? SECOND_VECTOR : ALL_VECTORS;
}

typedef void (*Loop)(int64_t count, void *out, const void *const in[], Form form);

#define DEFINE_LOOP(loop, map, body)                                                               \
    static void loop(int64_t count, void *out, const void *const in[], Form form) {                \
        map(body, count, out, in, form);                                                           \
    }

// Indexed by op, and null where the op has no body for the element type.
typedef Loop OpLoops[OP_COUNT];

// By the operands' dtype, then by op or, for casts, by the result's dtype.
typedef struct {
    const Loop *by_dtype[DTYPE_COUNT];
} LoopFamily;

DECLARE_KERNELS(LoopFamily, integer_loops);
DECLARE_KERNELS(LoopFamily, float_loops);
DECLARE_KERNELS(LoopFamily, half_loops);
DECLARE_KERNELS(LoopFamily, cast_loops);
extern const LoopFamily complex_loops;

// `dtype` is one that the op has a body for.
static inline Loop op_loop(Op op, DType dtype) {
    switch (dtype_kind(dtype)) {
    case KIND_FLOAT: return KERNELS(float_loops)->by_dtype[dtype][op];
    case KIND_COMPLEX: return complex_loops.by_dtype[dtype][op];
    default: return KERNELS(integer_loops)->by_dtype[dtype][op];
    }
}

// A loop whose vectors and result are of a 16-bit float dtype, and whose scalar is a float32.
// Null for most ops.
static inline Loop half_loop(Op op, DType dtype) {
    return dtype_is_half(dtype) ? KERNELS(half_loops)->by_dtype[dtype][op] : NULL;
}

static inline Loop cast_loop(DType from, DType to) {
    return KERNELS(cast_loops)->by_dtype[from][to];
}

static inline void cast_items(int64_t count, void *out, DType to, const void *in, DType from) {
    cast_loop(from, to)(count, out, &in, ALL_VECTORS);
}
