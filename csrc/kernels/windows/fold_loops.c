#include "kernels/windows/fold_loops.h"

#include "kernels/windows/fold_lanes.h"

#include <float.h>
#include <math.h>

// Calls a function with `fold`, or the commonest numbers of taps, as a constant first argument.
#define BY_FOLD(fold, function, ...)                                                               \
    ((fold) == FOLD_MAXIMUM ? function(FOLD_MAXIMUM, __VA_ARGS__)                                  \
     : (fold) == FOLD_MEAN  ? function(FOLD_MEAN, __VA_ARGS__)                                     \
                            : function(FOLD_BLEND, __VA_ARGS__))
#define BY_LENGTH(length, function, ...)                                                           \
    ((length) == 2   ? function(2, __VA_ARGS__)                                                    \
     : (length) == 3 ? function(3, __VA_ARGS__)                                                    \
     : (length) == 1 ? function(1, __VA_ARGS__)                                                    \
                     : function(length, __VA_ARGS__))

#define Real float
#define Vector Floats
#define Integers Ints
#define LENGTH LANES
#define LIMIT(name) FLT_##name
#define TYPED(name) name##_float32
#include "kernels/windows/fold_loops.inc"

#define Real double
#define Vector double
#define Integers int32_t
#define LENGTH 1
#define LIMIT(name) DBL_##name
#define TYPED(name) name##_float64
#include "kernels/windows/fold_loops.inc"

const FoldKernels THIS_SET(fold_kernels) = {&loops_float32, &loops_float64};
