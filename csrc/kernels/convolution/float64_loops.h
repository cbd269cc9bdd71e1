// A small float64 counterpart of gemm/tile_loops.h, so that direct convolution serves both dtypes.
#pragma once

#include "kernels/dispatch.h"

// c = a b + (c itself if `continues`, else the bias of each row, if there is one). Row k of b is at
// b + offsets[k], and is read up to 128 bytes past its last column.
typedef struct {
    int64_t rows, columns, depth;
    const double *a;
    int64_t a_stride;
    const double *b;
    const int32_t *offsets;
    double *c;
    int64_t c_stride;
    const double *bias;
    bool continues;
} Float64Product;

typedef struct {
    void (*multiply)(const Float64Product *product);
} Float64Loops;

DECLARE_KERNELS(Float64Loops, float64_loops);
