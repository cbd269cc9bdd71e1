#include "kernels/elementwise/loops.h"
#include "ops/bodies.h"

#define COLUMN(bools, ints, floats, complexes) bools
#define T Bool
#include "kernels/elementwise/op_loops.inc"
#undef COLUMN

#define COLUMN(bools, ints, floats, complexes) ints
#define T UInt8
#include "kernels/elementwise/op_loops.inc"
#define T Int8
#include "kernels/elementwise/op_loops.inc"
#define T Int16
#include "kernels/elementwise/op_loops.inc"
#define T Int32
#include "kernels/elementwise/op_loops.inc"
#define T Int64
#include "kernels/elementwise/op_loops.inc"

const LoopFamily THIS_SET(integer_loops) = {{
    [DTYPE_BOOL] = loops_Bool,
    [DTYPE_UINT8] = loops_UInt8,
    [DTYPE_INT8] = loops_Int8,
    [DTYPE_INT16] = loops_Int16,
    [DTYPE_INT32] = loops_Int32,
    [DTYPE_INT64] = loops_Int64,
}};
