// Copies of a matrix of any strides and dtype as rows of float32.
#pragma once

#include "kernels/dispatch.h"
#include "kernels/gemm/matrix.h"

typedef void (*PackLoop)(int64_t rows, int64_t columns, float *to, int64_t to_stride, Matrix from);

typedef struct {
    PackLoop copy; // writes the matrix and nothing else
    PackLoop pack; // fills up each row's last vector with zeros
} PackLoops;

DECLARE_KERNELS(PackLoops, pack_loops);
