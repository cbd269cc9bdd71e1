// Arithmetic on a few vectors at once, so that their long chains of dependent steps overlap.
#pragma once

#include "kernels/vector.h"

typedef uint32_t Bits __attribute__((vector_size(VECTOR_BYTES)));

enum { GROUP = 4, GROUP_FLOATS = GROUP * LANES };

#define FOR_GROUP UNROLLED for (int v = 0; v < vectors; v++)

// The terms go from the highest power down.
ALWAYS_INLINE void evaluate_polynomial(int vectors, Floats x[], const float terms[], int count) {
    Floats sums[GROUP];
    FOR_GROUP sums[v] = splat(terms[0]);
    UNROLLED for (int i = 1; i < count; i++) FOR_GROUP sums[v] =
        mul_add(sums[v], x[v], splat(terms[i]));
    FOR_GROUP x[v] = sums[v];
}

// 2^x for x in [-126, 127], with a relative error under 3e-7. 0 gives 1, and a NaN stays one.
ALWAYS_INLINE void raise_two_to(int vectors, Floats x[]) {
    static const float minimax_within_a_half[] = {0.00132647494F, 0.00967152044F, 0.0555073358F,
                                                  0.240222424F,   0.693147004F,   1};
    const float rounder = 0x1.8p23F + 127; // leaves the biased exponent in the lowest bits
    Floats whole[GROUP];
    FOR_GROUP whole[v] = x[v] + rounder;
    FOR_GROUP x[v] -= whole[v] - rounder;
    evaluate_polynomial(vectors, x, minimax_within_a_half, COUNT_OF(minimax_within_a_half));
    FOR_GROUP x[v] *= (Floats)((Bits)whole[v] << 23);
}
