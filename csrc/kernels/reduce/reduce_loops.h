// Loops that reduce rows or columns of at most REDUCE_CHUNK elements. Strides count elements.
//
// `rows` follows the order of additions in ops/reduction.h, and cpu/primitives/reduce.c builds the
// same order from calls to `columns`.
#pragma once

#include "kernels/dispatch.h"
#include "ops/reduction.h"

// `count` contiguous runs of `length` elements, each `stride` after the last. Neither is 0.
typedef struct {
    const void *first;
    int64_t count, length, stride;
} Rows;

static inline Rows row_of(const void *first, int64_t length) { return (Rows){first, 1, length, 0}; }

typedef struct {
    // One total per row.
    void (*rows)(Rows rows, void *totals);
    // One total per column, taking the rows in turn. Unless `fresh`, it goes on from `totals`.
    void (*columns)(Rows rows, void *totals, bool fresh);
    // For sums and products: the totals of the columns so far, after each of any number of rows.
    void (*scan)(Rows rows, void *totals);

    // For max and min: the extreme of each row or column, and where it first occurs.
    // These pass over NaN, and give position 0 if nothing beats the worst value of the type.
    void (*search_rows)(Rows rows, void *extremes, int32_t positions[]);
    void (*search_columns)(Rows rows, void *extremes, int32_t positions[]);
} Reducer;

// By the dtype of the elements, then by reduction. int8, int16 and the narrow floats have none and
// are widened first. Complex numbers have no max or min.
typedef struct {
    const Reducer *by_dtype[DTYPE_COUNT];
} ReduceKernels;

DECLARE_KERNELS(ReduceKernels, reduce_kernels);

static inline const Reducer *reducer_for(Reduction reduction, DType dtype) {
    return &KERNELS(reduce_kernels)->by_dtype[dtype][reduction];
}
