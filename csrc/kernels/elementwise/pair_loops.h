// Two float32 arithmetic ops in one loop, which halves the loads and stores of a fused chain.
// Each op still rounds by itself.
#pragma once

#include "kernels/elementwise/loops.h"

// The operands are the inner op's two and the outer op's other one. None overlaps the output.
// The Form is the inner op's, plus these.
enum { INNER_FORM = 3, OTHER_IS_SCALAR = 4, OTHER_IS_FIRST = 8 };

enum { PAIRED_OPS = 4 };
_Static_assert(OP_add < 4 && OP_subtract < 4 && OP_multiply < 4 && OP_divide < 4,
               "the op table starts with the ops that pair");

typedef struct {
    Loop inner_outer[PAIRED_OPS][PAIRED_OPS];
} PairLoops;

DECLARE_KERNELS(PairLoops, pair_loops);
