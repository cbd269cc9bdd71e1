#include "kernels/rows/row_loops.h"

#include "kernels/vector.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { SUM_LANES = 16 }; // partial sums per row; fixed, since it decides the rounding

#define Real float
#define TYPED(name) name##_float32
#include "kernels/rows/row_loops.inc"

#define Real double
#define TYPED(name) name##_float64
#include "kernels/rows/row_loops.inc"

const RowKernels THIS_SET(row_kernels) = {&loops_float32, &loops_float64};
