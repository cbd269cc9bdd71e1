// What products and convolutions share in running gemm_kernel.inc.
#pragma once

#include "gpu/primitives/kernel.h"

#include "gpu/primitives/tiling.inc"

// `count` products, each of [rows, depth] and [depth, columns].
typedef struct {
    int64_t count, rows, columns, depth;
    bool is_short; // take tiles of 16 rows, not 64; a convolution would gather its patches for each
} Products;

// With the tile that suits the device. The routine adds IS_CONVOLUTION, A, B and the epilogue.
Definitions tiled_definitions(const Job *job, const View results[], Products products);

Status prepare_tiles(const Definitions *definitions, Products products, Prepared *prepared);

// `tiling` is among the operands' numbers, and lacks what `products` decides.
Status launch_tiles(const Prepared *prepared, Operands operands, Products products, Tiling *tiling);
