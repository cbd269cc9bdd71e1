// Integer division: finding a zero divisor, and dividing many numbers by one.
#pragma once

#include "kernels/block.h"
#include "kernels/elementwise/loops.h"

typedef struct {
    bool (*has_zero[SIZE_CLASSES])(int64_t count, const void *divisors);
    // Replacements for the FIRST_VECTOR form of these ops' loops, by dtype.
    Loop floor_divide[DTYPE_COUNT], remainder[DTYPE_COUNT];
} DivisorLoops;

DECLARE_KERNELS(DivisorLoops, divisor_loops);

static inline bool has_zero(int64_t count, const void *divisors, int64_t item_size) {
    return KERNELS(divisor_loops)->has_zero[size_class(item_size)](count, divisors);
}
