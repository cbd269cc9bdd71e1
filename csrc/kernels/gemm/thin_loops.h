// Products of a few rows. Each element of b is used so seldom that packing it would take longer
// than the product, so these read it where it lies, in its own dtype.
#pragma once

#include "kernels/dispatch.h"
#include "kernels/gemm/matrix.h"

enum { THIN_ROWS = 4 };

typedef struct {
    // For a b whose rows lack gaps. The bits are those of tile_loops.
    void (*weigh_rows)(const BlockProduct *product);
    // For a b whose columns lack gaps. The order of addition depends on the vector's width.
    void (*dot_columns)(const BlockProduct *product);
} ThinLoops;

DECLARE_KERNELS(ThinLoops, thin_loops);
