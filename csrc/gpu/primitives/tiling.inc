// The matrices of gemm_kernel.inc, and how their terms are split.
#pragma once

typedef struct {
    Index row, column;
} Steps;

typedef struct {
    Index rows, columns, depth;
    Index splits, split_depth, joins;
    Steps a, b, result, bias; // strides
    Index has_bias;
    Constants constants;
} Tiling;
