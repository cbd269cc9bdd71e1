// Compiled for the baseline only: given FMA, gcc fuses complex products even with contraction
// off, and the result would depend on the instruction set.
#include "kernels/elementwise/loops.h"
#include "ops/bodies.h"

#define COLUMN(bools, ints, floats, complexes) complexes

#define T Complex64
#define Real Float32
#include "kernels/elementwise/op_loops.inc"

#define T Complex128
#define Real Float64
#include "kernels/elementwise/op_loops.inc"

const LoopFamily complex_loops = {{
    [DTYPE_COMPLEX64] = loops_Complex64,
    [DTYPE_COMPLEX128] = loops_Complex128,
}};
