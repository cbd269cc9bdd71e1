// Loops that normalise rows of float32 or float64. `void *` means elements of the table's dtype.
// Sums use a fixed order, so results do not depend on the instruction set.
#pragma once

#include "base/dtype.h"
#include "kernels/dispatch.h"

typedef struct {
    // The passes of a softmax. Each takes `rows` rows of `width` elements.
    void (*subtract_maximum)(int64_t rows, int64_t width, void *out, const void *in);
    void (*divide_by_sum)(int64_t rows, int64_t width, void *values);
    void (*subtract_log_sum)(int64_t rows, int64_t width, void *values, const void *summands);

    // Gives one row mean 0 and variance 1, then applies `weight` and `bias` unless they are null.
    void (*standardize)(int64_t width, void *out, const void *in, const void *weight,
                        const void *bias, double epsilon);
} RowLoops;

typedef struct {
    const RowLoops *float32, *float64;
} RowKernels;

DECLARE_KERNELS(RowKernels, row_kernels);

static inline const RowLoops *row_loops(DType dtype) {
    const RowKernels *kernels = KERNELS(row_kernels);
    return dtype == DTYPE_FLOAT64 ? kernels->float64 : kernels->float32;
}
