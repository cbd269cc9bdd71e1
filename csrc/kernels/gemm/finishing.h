// Applies a Finish to vectors in registers. The caller has added the residual.
#pragma once

#include "kernels/gemm/finish.h"
#include "kernels/vector.h"

// load_some, as a plain load where `lanes` is known to be all of them.
ALWAYS_INLINE Floats load_part(const float *from, int64_t lanes) {
    return __builtin_constant_p(lanes) && lanes == LANES ? load_floats(from)
                                                         : load_some(from, lanes);
}

ALWAYS_INLINE Floats clamped(Floats x, float low, float high) {
    return smaller_floats(splat(high), larger_floats(splat(low), x));
}

#define FOR_VALUES UNROLLED for (Floats *x = values; x < values + count; x++)

ALWAYS_INLINE void finish_vectors(const Finish *how, Floats values[], int count) {
    if (how->shaping == SHAPE_CLAMP) {
        FOR_VALUES *x = clamped(*x, how->low, how->high);
    } else if (how->shaping == SHAPE_HARDSWISH) {
        FOR_VALUES *x *= clamped(mul_add(*x, splat(1.0F / 6), splat(0.5F)), 0, 1);
    }
    if (how->scales) FOR_VALUES *x = mul_add(*x, splat(how->scale), splat(how->shift));
}
