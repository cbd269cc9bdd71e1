#include "kernels/rows/row_loops.h"

#include "kernels/vector.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { SUM_LANES = 16 }; // partial sums per row; fixed, since it decides the rounding

// Never 0. The C library's hypot would make the wheel need glibc 2.35.
static double hypotenuse(double a, double b) {
    double longer = (a > b ? a : b) + DBL_MIN, ratio = (a > b ? b : a) / longer;
    return longer * sqrt(1 + ratio * ratio);
}

#define Real float
#define TYPED(name) name##_float32
#include "kernels/rows/row_loops.inc"

#define Real double
#define TYPED(name) name##_float64
#include "kernels/rows/row_loops.inc"

const RowKernels THIS_SET(row_kernels) = {&loops_float32, &loops_float64};
