// The heart of products and convolutions: a tile of the result stays in registers, while the
// elements of a are broadcast from where they lie and the rows of b stream past.
#pragma once

#include "kernels/dispatch.h"
#include "kernels/gemm/matrix.h"

enum {
    TILE_ROWS = 6,
    ROWS_AHEAD = 8, // of b, that are asked for early; a table of offsets has this many to spare
};

// Where the float32 rows of b are. They are read in whole vectors, also past the last column.
typedef struct {
    int64_t panel_stride;   // from a column to the one that is a panel further on
    const int32_t *offsets; // of each row, in place of b's row stride; may be null
} Panels;

typedef struct {
    int64_t lanes, panel; // floats in a vector, and columns in a tile
    int64_t block_floats; // as much of b as stays in the second-level cache of such a processor

    void (*multiply)(const BlockProduct *product, Panels panels);
} TileLoops;

DECLARE_KERNELS(TileLoops, tile_loops);
