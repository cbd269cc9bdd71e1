#include "kernels/gemm/finish_loops.h"

#include "kernels/gemm/finishing.h"
#include "kernels/powers.h"

ALWAYS_INLINE void finish_group(int vectors, const Finish *how, float *values, int64_t at,
                                int64_t lanes) {
    Floats x[GROUP];
    FOR_GROUP x[v] = load_part(values + at + v * LANES, lanes);
    if (how->residual) FOR_GROUP x[v] += load_part(how->residual + at + v * LANES, lanes);
    finish_vectors(how, x, vectors);
    FOR_GROUP store_some(values + at + v * LANES, x[v], lanes);
}

// relu(x) - t 2^P(t), where t is |x| and 2^P(t) is the normal distribution's tail beyond it.
ALWAYS_INLINE void gelu_group(int vectors, const Finish *unused, float *values, int64_t at,
                              int64_t lanes) {
    // A minimax fit, for the least error in the result.
    static const float tail[] = {2.50378525e-05F, -0.000699197408F, 0.00785391126F, -0.0530704819F,
                                 -0.459013939F,   -1.15112889F,     -0.999999523F};
    const float farthest = 12;
    Floats t[GROUP], y[GROUP];
    FOR_GROUP {
        Floats size = (Floats)((Ints)load_part(values + at + v * LANES, lanes) & INT32_MAX);
        y[v] = t[v] = smaller_floats(size, splat(farthest));
    }
    evaluate_polynomial(vectors, y, tail, COUNT_OF(tail));
    raise_two_to(vectors, y);
    FOR_GROUP {
        float *place = values + at + v * LANES;
        Floats relu = larger_floats(splat(0), load_part(place, lanes));
        store_some(place, mul_add(-t[v], y[v], relu), lanes);
    }
}

#define FOR_ALL_GROUPS(group, how)                                                                 \
    for (int64_t start = 0; rows > 0; rows--, start += stride) {                                   \
        int64_t at = start, end = start + columns;                                                 \
        for (; at + GROUP_FLOATS <= end; at += GROUP_FLOATS) group(GROUP, how, values, at, LANES); \
        for (; at < end; at += LANES) group(1, how, values, at, smaller(end - at, LANES));         \
    }

static void finish(const Finish *shared, float *values, int64_t rows, int64_t columns,
                   int64_t stride) {
    Finish how = *shared; // which no store can change
    FOR_ALL_GROUPS(finish_group, &how)
}

static void gelu(float *values, int64_t rows, int64_t columns, int64_t stride) {
    FOR_ALL_GROUPS(gelu_group, NULL)
}

const FinishLoops THIS_SET(finish_loops) = {finish, gelu};
