#include "kernels/gemm/finish_loops.h"

#include "kernels/gemm/finishing.h"

enum { GROUP = 4 }; // vectors whose chains of arithmetic overlap

#define FOR_GROUP UNROLLED for (int v = 0; v < vectors; v++)

ALWAYS_INLINE void finish_group(int vectors, const Finish *how, float *values, int64_t at,
                                int64_t lanes) {
    Floats x[GROUP];
    FOR_GROUP x[v] = load_part(values + at + v * LANES, lanes);
    if (how->residual) FOR_GROUP x[v] += load_part(how->residual + at + v * LANES, lanes);
    finish_vectors(how, x, vectors);
    FOR_GROUP store_some(values + at + v * LANES, x[v], lanes);
}

ALWAYS_INLINE void evaluate(int vectors, const float terms[], int count, Floats x[]) {
    Floats sums[GROUP];
    FOR_GROUP sums[v] = splat(terms[0]);
    UNROLLED for (int i = 1; i < count; i++) FOR_GROUP sums[v] =
        mul_add(sums[v], x[v], splat(terms[i]));
    FOR_GROUP x[v] = sums[v];
}

// relu(x) - t 2^P(t), where t is |x| and 2^P(t) is the normal distribution's tail beyond it.
ALWAYS_INLINE void gelu_group(int vectors, const Finish *unused, float *values, int64_t at,
                              int64_t lanes) {
    // Minimax fits: of the tail's logarithm, for the least error in gelu; and of 2^x within 1/2.
    static const float tail[] = {2.50378525e-05F, -0.000699197408F, 0.00785391126F, -0.0530704819F,
                                 -0.459013939F,   -1.15112889F,     -0.999999523F};
    static const float power[] = {0.00132764946F, 0.00967554934F, 0.0555071346F,
                                  0.240221202F,   0.693146944F,   1.00000012F};
    const float rounder = 0x1.8p23F, farthest = 12;
    Floats t[GROUP], y[GROUP], whole[GROUP];
    FOR_GROUP {
        Floats size = (Floats)((Ints)load_part(values + at + v * LANES, lanes) & INT32_MAX);
        y[v] = t[v] = smaller_floats(size, splat(farthest));
    }
    evaluate(vectors, tail, COUNT_OF(tail), y);
    FOR_GROUP whole[v] = y[v] + rounder;
    FOR_GROUP y[v] -= whole[v] - rounder;
    evaluate(vectors, power, COUNT_OF(power), y);
    FOR_GROUP {
        float *place = values + at + v * LANES;
        Floats beyond = (Floats)((Ints)y[v] + (Ints)whole[v] * (1 << 23));
        Floats relu = larger_floats(splat(0), load_part(place, lanes));
        store_some(place, mul_add(-t[v], beyond, relu), lanes);
    }
}

#define FOR_ALL_GROUPS(group, how)                                                                 \
    for (int64_t start = 0; rows > 0; rows--, start += stride) {                                   \
        int64_t at = start, end = start + columns;                                                 \
        for (; at + GROUP * LANES <= end; at += GROUP * LANES)                                     \
            group(GROUP, how, values, at, LANES);                                                  \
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
