#include "kernels/gemm/finish_loops.h"

#include "kernels/vector.h"

ALWAYS_INLINE Floats finish_vector(Shaping shaping, const Finish *how, Floats x) {
    if (shaping != SHAPE_NONE) {
        Floats ramp =
            shaping == SHAPE_CLAMP ? x : mul_add(x, splat(how->slope), splat(how->offset));
        ramp = smaller_floats(splat(how->high), larger_floats(splat(how->low), ramp));
        x = shaping == SHAPE_GATE ? x * ramp : ramp;
    }
    return how->scales ? mul_add(x, splat(how->scale), splat(how->shift)) : x;
}

ALWAYS_INLINE void finish_row(Shaping shaping, const Finish *how, float *values,
                              const float *residual, int64_t count) {
    int64_t rest = count % LANES, whole = count - rest;
#pragma GCC unroll 4
    for (int64_t i = 0; i < whole; i += LANES) {
        Floats x = load_floats(values + i);
        if (how->adds_residual) x += load_floats(residual + i);
        store_floats(values + i, finish_vector(shaping, how, x));
    }
    if (rest == 0) return;
    Floats x = load_some(values + whole, rest);
    if (how->adds_residual) x += load_some(residual + whole, rest);
    store_some(values + whole, finish_vector(shaping, how, x), rest);
}

static void finish(const Finish *shared, float *values, const float *residual, int64_t rows,
                   int64_t columns, int64_t stride) {
    Finish how = *shared; // which no store can change
    for (int64_t at = 0; rows > 0; rows--, at += stride) {
        const float *added = how.adds_residual ? residual + at : NULL;
        switch (how.shaping) {
        case SHAPE_NONE: finish_row(SHAPE_NONE, &how, values + at, added, columns); break;
        case SHAPE_CLAMP: finish_row(SHAPE_CLAMP, &how, values + at, added, columns); break;
        case SHAPE_RAMP: finish_row(SHAPE_RAMP, &how, values + at, added, columns); break;
        case SHAPE_GATE: finish_row(SHAPE_GATE, &how, values + at, added, columns); break;
        }
    }
}

const FinishLoops THIS_SET(finish_loops) = {finish};
