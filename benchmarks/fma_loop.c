// Nothing but multiply-adds, in enough independent chains to keep every unit busy.
#include "kernels/vector.h"

enum { CHAINS = 12 };

// Returns the floating-point operations done. `sink` keeps the compiler from dropping them.
double multiply_and_add(int64_t rounds, float *sink) {
    Floats sums[CHAINS], factor = splat(*sink), total = splat(0);
    UNROLLED for (int i = 0; i < CHAINS; i++) sums[i] = splat((float)i);
    for (int64_t round = 0; round < rounds; round++) {
        UNROLLED for (int i = 0; i < CHAINS; i++) sums[i] = mul_add(sums[i], factor, factor);
    }
    UNROLLED for (int i = 0; i < CHAINS; i++) total += sums[i];
    *sink = total[0];
    return 2.0 * CHAINS * VECTOR_BYTES / sizeof(float) * (double)rounds;
}
