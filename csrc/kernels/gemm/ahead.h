// Memory that will be needed next, and that a loop asks for a few lines at a time as it computes.
// Weights are read once per call, from far away; this hides that wait behind the arithmetic.
#pragma once

#include "kernels/gemm/matrix.h"

typedef struct {
    uintptr_t row; // an address that may lie outside any object, as a prefetch's may
    int64_t done, row_bytes, stride, rows_left;
} Ahead;

// The first `rows` by `columns` of a matrix. There is no point unless rows or columns lack gaps.
static inline Ahead ahead_over(Matrix matrix, int64_t rows, int64_t columns) {
    int64_t size = matrix_item_size(matrix);
    uintptr_t first = (uintptr_t)matrix.data;
    if (matrix.column_stride == 1 && matrix.row_stride == columns)
        return (Ahead){first, 0, rows * columns * size, 0, 1};
    int64_t slack = (int64_t)(first % CACHE_LINE);
    if (matrix.column_stride == 1)
        return (Ahead){first, 0, columns * size + slack, matrix.row_stride * size, rows};
    if (matrix.row_stride == 1)
        return (Ahead){first, 0, rows * size + slack, matrix.column_stride * size, columns};
    return (Ahead){0};
}

static inline int64_t lines_ahead(const Ahead *ahead) {
    return ahead->rows_left * divide_up(ahead->row_bytes, CACHE_LINE) - ahead->done / CACHE_LINE;
}

// Into the second-level cache.
ALWAYS_INLINE void fetch_ahead(Ahead *ahead, int64_t lines) {
    for (; lines > 0 && ahead->rows_left > 0; lines--) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)(ahead->row + (uintptr_t)ahead->done), 0, 2);
        if ((ahead->done += CACHE_LINE) < ahead->row_bytes) continue;
        ahead->done = 0;
        ahead->row += (uintptr_t)ahead->stride;
        ahead->rows_left--;
    }
}
