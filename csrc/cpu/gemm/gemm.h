// One float32 matrix product on one thread: what products, convolutions and attention are made of.
// It takes b a block at a time, packs that into panels that stay in the second-level cache, and
// runs all the rows of a past it.
#pragma once

#include "cpu/gemm/finish.h"
#include "kernels/gemm/tile_loops.h"

// c = finish(addend + a b). The rows and columns are not 0.
typedef struct {
    int64_t rows, columns, depth;
    Matrix a, b;
    const float *packed_b; // from pack_whole, in place of b; may be null
    float *c;
    int64_t c_stride;
    Addend addend;
    Finish finish;
} Gemm;

typedef enum { BY_TILES, BY_WEIGHING_ROWS, BY_DOTS } GemmLoop;

// How a product is run. It holds for any part of that product, so that the bits of an element do
// not depend on how the work is shared out.
typedef struct {
    GemmLoop loop;
    bool packs_a, packs_b;
    int64_t panel;                      // columns in a panel of b; parts start at a multiple
    int64_t block_columns, block_depth; // of b
    int64_t scratch_bytes;
} GemmPlan;

// Reads the sizes, strides and dtypes alone. `has_packed_b` says that packed_b will be set.
GemmPlan plan_gemm(const Gemm *gemm, bool has_packed_b);

// No plan for a b of this size or less needs more.
int64_t most_gemm_scratch(int64_t depth, int64_t columns);

Gemm gemm_part(const Gemm *gemm, int64_t row, int64_t rows, int64_t column, int64_t columns);

// `next` is the part that this thread will probably run after this one, or null.
void run_gemm(const Gemm *gemm, const GemmPlan *plan, const Gemm *next, char *scratch);

// In parallel_for's unit.
int64_t gemm_cost(int64_t rows, int64_t columns, int64_t depth);

// All of b as panels, for a b that is used again and again.
int64_t packed_floats(int64_t depth, int64_t columns);
void pack_whole(float *packed, Matrix b, int64_t depth, int64_t columns);

// Runs every row of a past a block of b that is ready. It packs those rows into `scratch` if they
// need it, and applies the product's finish if `is_last`.
typedef struct {
    int64_t first, depth; // its rows of b
    Matrix b;
    Panels panels;
    Ahead next;
} ReadyBlock;
void multiply_block(const Gemm *gemm, ReadyBlock *block, float *scratch);
int64_t block_scratch_bytes(Matrix a, int64_t depth);
