// What the loops of a float32 matrix product work on.
#pragma once

#include "base/dtype.h"
#include "kernels/gemm/finish.h"

// float32, float16 or bfloat16 elements at any strides, which count elements.
typedef struct {
    const char *data;
    int64_t row_stride, column_stride;
    DType dtype;
} Matrix;

static inline Matrix float_rows(const float *first, int64_t stride) {
    return (Matrix){(const char *)first, stride, 1, DTYPE_FLOAT32};
}

static inline int64_t matrix_item_size(Matrix matrix) {
    return matrix.dtype == DTYPE_FLOAT32 ? 4 : 2;
}

static inline Matrix matrix_from(Matrix matrix, int64_t row, int64_t column) {
    matrix.data +=
        (row * matrix.row_stride + column * matrix.column_stride) * matrix_item_size(matrix);
    return matrix;
}

static inline Matrix transposed(Matrix matrix) {
    return (Matrix){matrix.data, matrix.column_stride, matrix.row_stride, matrix.dtype};
}

static inline bool is_float_rows(Matrix matrix) {
    return matrix.dtype == DTYPE_FLOAT32 && matrix.column_stride == 1;
}

// What a product is added to: a matrix, or one value for each row, or nothing. A matrix with a
// stride of 0 is one value for each column.
typedef struct {
    const float *matrix;
    int64_t stride;
    const float *by_row;
} Addend;

static inline Addend addend_from(Addend addend, int64_t row, int64_t column) {
    if (addend.matrix) addend.matrix += row * addend.stride + column;
    if (addend.by_row) addend.by_row += row;
    return addend;
}

// An element's terms are added up in chains of this many, each from 0, and the chains are added to
// the addend in turn. So the depth can be cut at any multiple, and the bits stay the same.
enum { CHAIN = 256 };

// Rows of memory that the next product will read, and that are far from the core. It is only
// prefetched, so it may lie outside any object.
typedef struct {
    uintptr_t first;
    int64_t rows, bytes, stride; // the last two in bytes
} Upcoming;

// c = addend + a b, where a is [rows, depth] and b is [depth, columns]. None of the three is 0.
typedef struct {
    int64_t rows, columns, depth;
    const float *a;
    int64_t a_stride;
    Matrix b;
    float *c;
    int64_t c_stride;
    Addend addend;

    // Only tiles heed these.
    Finish finish;
    Upcoming upcoming;
} BlockProduct;
