#include "kernels/reduce/reduce_loops.h"

#include "ops/prelude.h"

#include <math.h>
#include <string.h>

// gcc turns a short loop into vector code only if it has not unrolled it first.
#if defined(__clang__)
#define KEEP_LOOP
#else
#define KEEP_LOOP _Pragma("GCC unroll 1")
#endif
#define FOR_LANES(count) for (int lane = 0; lane < (count); lane++)

#define HALVE(to, from, half, combine)                                                             \
    KEEP_LOOP FOR_LANES(half)(to)[lane] = combine((from)[lane], (from)[lane + (half)])

// Leaves the total of `lanes` in halves[0].
#define FOLD_LANES(halves, lanes, combine)                                                         \
    HALVE(halves, lanes, 16, combine);                                                             \
    HALVE(halves, halves, 8, combine);                                                             \
    HALVE(halves, halves, 4, combine);                                                             \
    HALVE(halves, halves, 2, combine);                                                             \
    HALVE(halves, halves, 1, combine)
_Static_assert(REDUCE_LANES == 32, "FOLD_LANES halves five times, and a lane has a bit of 32");

// A table, since not every instruction set can shift each lane by its own amount.
#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t LANE_BITS[REDUCE_LANES] = {
    FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
    FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28),
};

// The zeros are negative, since adding +0 would turn -0 into +0.
#define REAL_ARITHMETIC(T)                                                                         \
    static const T zero_##T = (T) - 0.0;                                                           \
    ALWAYS_INLINE T add_##T(T a, T b) { return a + b; }                                            \
    ALWAYS_INLINE T multiply_##T(T a, T b) { return a * b; }
REAL_ARITHMETIC(Int64)
REAL_ARITHMETIC(Float32)
REAL_ARITHMETIC(Float64)

#define COMPLEX_ARITHMETIC(T)                                                                      \
    static const T zero_##T = {-0.0F, -0.0F};                                                      \
    ALWAYS_INLINE T add_##T(T a, T b) { return (T){a.real + b.real, a.imag + b.imag}; }            \
    ALWAYS_INLINE T multiply_##T(T a, T b) {                                                       \
        return (T){a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};          \
    }
COMPLEX_ARITHMETIC(Complex64)
COMPLEX_ARITHMETIC(Complex128)

// `value`, or NaN if `other` is NaN. Setting every bit makes one, and costs less than a blend.
#define FLOAT_OR_NAN(T, Bits)                                                                      \
    ALWAYS_INLINE T or_nan_##T(T value, T other) {                                                 \
        Bits bits;                                                                                 \
        memcpy(&bits, &value, sizeof bits);                                                        \
        bits |= -(Bits)(other != other);                                                           \
        memcpy(&value, &bits, sizeof bits);                                                        \
        return value;                                                                              \
    }
FLOAT_OR_NAN(Float32, UInt32)
FLOAT_OR_NAN(Float64, UInt64)

#include "kernels/reduce/running_sums.inc"

#define OR_NAN(value, other) (value)

#define Item Bool
#define Wide Int64
#define LOWEST 0
#define HIGHEST 1
#define LOAD(item) ((Bool)((item) != 0))
#include "kernels/reduce/for_type.inc"

#define Item UInt8
#define Wide Int64
#define LOWEST 0
#define HIGHEST UINT8_MAX
#include "kernels/reduce/for_type.inc"

#define Item Int32
#define Wide Int64
#define LOWEST INT32_MIN
#define HIGHEST INT32_MAX
#include "kernels/reduce/for_type.inc"

#define Item Int64
#define Wide Int64
#define LOWEST INT64_MIN
#define HIGHEST INT64_MAX
#include "kernels/reduce/for_type.inc"

#undef OR_NAN
#define OR_NAN PASTE(or_nan_, Item)

#define Item Float32
#define Wide Float32
#define RUNNING_SUM running_sum_Float32
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#include "kernels/reduce/for_type.inc"

#define Item Float64
#define Wide Float64
#define RUNNING_SUM running_sum_Float64
#define LOWEST (-(double)INFINITY)
#define HIGHEST ((double)INFINITY)
#include "kernels/reduce/for_type.inc"

// clang warns of a loop that it is told to vectorise and cannot.
#undef VECTORIZE
#define VECTORIZE

#define Item Complex64
#define Wide Complex64
#define RUNNING_SUM running_sum_Complex64
#include "kernels/reduce/for_type.inc"

#define Item Complex128
#define Wide Complex128
#define RUNNING_SUM running_sum_Complex128
#include "kernels/reduce/for_type.inc"

const ReduceKernels THIS_SET(reduce_kernels) = {{
    [DTYPE_BOOL] = reducers_Bool,
    [DTYPE_UINT8] = reducers_UInt8,
    [DTYPE_INT32] = reducers_Int32,
    [DTYPE_INT64] = reducers_Int64,
    [DTYPE_FLOAT32] = reducers_Float32,
    [DTYPE_FLOAT64] = reducers_Float64,
    [DTYPE_COMPLEX64] = reducers_Complex64,
    [DTYPE_COMPLEX128] = reducers_Complex128,
}};
