// The ways to combine many elements into one, and the dtypes that they work in.
#pragma once

#include "base/dtype.h"

// The greatest of bools is "any", and the least is "all".
typedef enum { REDUCE_SUM, REDUCE_PRODUCT, REDUCE_MAX, REDUCE_MIN, REDUCTION_COUNT } Reduction;

// A sum's bits depend on the order of its additions, so every device has this one. In each chunk,
// whole groups of REDUCE_LANES elements are added lane by lane; the upper half of the lanes is
// added to the lower until one is left; and the elements that remain are added to that one in turn.
// The chunks' sums are then summed in the same way.
enum { REDUCE_LANES = 32, REDUCE_CHUNK = 4096 };

static inline bool reduction_chooses(Reduction reduction) {
    return reduction == REDUCE_MAX || reduction == REDUCE_MIN;
}

// The dtype that elements are read in: int8, int16 and the narrow floats are widened first.
static inline DType reducible_dtype(DType dtype) {
    if (dtype == DTYPE_INT8 || dtype == DTYPE_INT16) return DTYPE_INT32;
    return dtype_is_half(dtype) || dtype_is_float8(dtype) ? DTYPE_FLOAT32 : dtype;
}

static inline DType total_dtype(Reduction reduction, DType dtype) {
    return !reduction_chooses(reduction) && dtype_kind(dtype) <= KIND_INT ? DTYPE_INT64 : dtype;
}
