#include "kernels/elementwise/loops.h"
#include "ops/bodies.h"

#define COLUMN(bools, ints, floats, complexes) floats

#define T Float32
#define Complex Complex64
#define Lane UInt32
#include "kernels/elementwise/quick_map.inc"
#include "kernels/elementwise/op_loops.inc"

#define T Float64
#define Complex Complex128
#define Lane UInt64
#include "kernels/elementwise/quick_map.inc"
#include "kernels/elementwise/op_loops.inc"

const LoopFamily THIS_SET(float_loops) = {{
    [DTYPE_FLOAT32] = loops_Float32,
    [DTYPE_FLOAT64] = loops_Float64,
}};
