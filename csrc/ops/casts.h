// cast_<From>_to_<To> for every pair of element types. Floats round once, to nearest even. A float
// becomes an integer by truncating and saturating, with 0 for NaN; integers wrap.
#pragma once

#include "ops/narrow_floats.h"

#if HAS_FLOAT64
#define IF_FLOAT64(code) code
#else
#define IF_FLOAT64(code)
#endif

// As `x != 0`, gcc would turn a conversion of this into a branch.
BODY UInt8 zero_or_one(Bool x) { return (UInt8)(x | -x) >> 7; }

// A wide number reaches a narrow float by way of float32. That first step rounds to odd: its last
// bit records whether anything was lost, so the second step rounds as the exact value would.
BODY Float32 to_odd_Int32(Int32 x) {
    Int32 lost = (UInt32)x + (1U << 24) < 1U << 25 ? 0 : 0xFF;
    return (Float32)((x | ((x & lost) + lost)) & ~lost);
}

BODY Float32 to_odd_Int64(Int64 x) {
    Int64 size = x < 0 ? ~x : x;
    Int64 lost = size >> 52 ? 0x3FFFFFFFFFF : size >> 38 ? 0xFFFFFFF : size >> 24 ? 0x3FFF : 0;
    return (Float32)((x | ((x & lost) + lost)) & ~lost);
}

#if HAS_FLOAT64
BODY Float32 to_odd_Float64(Float64 x) {
    // Fifteen mantissa bits stay, which float32 holds wherever a bfloat16 is not yet zero.
    UInt64 bits = to_bits_Float64(x), lost = ((UInt64)1 << 37) - 1;
    return (Float32)from_bits_Float64((bits | ((bits & lost) + lost)) & ~lost);
}

// A number too large for float32 must saturate a float8, and not pass for infinity.
BODY Float64 finite_in_float32(Float64 x) {
    Float64 size = LIBM_Float64(fabs)(x), largest = 0x1.fffffffffffffp1023;
    return size > 0x1p100 && size <= largest ? LIBM_Float64(copysign)(0x1p100, x) : x;
}
#endif

// clang-format off
#define CAST(From, To, value) BODY To cast_##From##_to_##To(From x) { return value; }

// The ways to convert.
#define KEEP(From, To)              CAST(From, To, x)
#define CONVERT(From, To)           CAST(From, To, (To)x)
#define TEST(From, To)              CAST(From, To, x != 0)
#define NARROW(From, To)            CAST(From, To, narrow_to_##To((Float32)x))
#define NARROW_FROM_ODD(From, To)   CAST(From, To, narrow_to_##To(to_odd_##From(x)))
#define NARROW_FROM_FINITE(From, To) CAST(From, To, narrow_to_##To(to_odd_##From(finite_in_float32(x))))
#define THROUGH_UINT8(From, To)     CAST(From, To, cast_UInt8_to_##To(zero_or_one(x)))
#define THROUGH_FLOAT32(From, To)   CAST(From, To, cast_Float32_to_##To(widen_##From(x)))
#define REAL_FLOAT32(From, To)      CAST(From, To, cast_Float32_to_##To(x.real))
#define REAL_FLOAT64(From, To)      CAST(From, To, cast_Float64_to_##To(x.real))
#define TEST_PARTS(From, To)        CAST(From, To, (x.real != 0) | (x.imag != 0))
#define TO_COMPLEX(From, To, real, imag) BODY To cast_##From##_to_##To(From x) { To z = {real, imag}; return z; }

#define MAX_UInt8 0xFF
#define MAX_Int8 0x7F
#define MAX_Int16 0x7FFF
#define MAX_Int32 0x7FFFFFFF
#define MAX_Int64 0x7FFFFFFFFFFFFFFF
#define PRECISION_Float32 24
#define PRECISION_Float64 53

// The float may lack the low bits of the largest integer, so those are put in afterwards.
#define SATURATE(From, To)                                                                         \
    BODY To cast_##From##_to_##To(From x) {                                                        \
        To low_bits = (To)((Int64)MAX_##To >> PRECISION_##From);                                   \
        From highest = OPAQUE((From)(MAX_##To - low_bits));                                        \
        From lowest = OPAQUE((From)(To)~MAX_##To);                                                 \
        From bounded = x == x ? x : OPAQUE((From)0);                                               \
        bounded = bounded < highest ? bounded : highest;                                           \
        bounded = bounded > lowest ? bounded : lowest;                                             \
        return (To)bounded | (x > highest ? low_bits : 0);                                         \
    }

// A real type's casts to everything but the narrow floats.
#define FROM_REAL(From, to_bool, to_integer, to_float)                                             \
    TO_REALS(From, to_bool, to_integer, to_float)                                                  \
    TO_COMPLEX(From, Complex64, cast_##From##_to_Float32(x), 0)                                    \
    IF_FLOAT64(TO_COMPLEX(From, Complex128, cast_##From##_to_Float64(x), 0))

#define FROM_COMPLEX(From, to_real)                                                                \
    TO_REALS(From, TEST_PARTS, to_real, to_real)                                                   \
    TO_NARROW(From, to_real, to_real, to_real, to_real)                                            \
    TO_COMPLEX(From, Complex64, (Float32)x.real, (Float32)x.imag)                                  \
    IF_FLOAT64(TO_COMPLEX(From, Complex128, (Float64)x.real, (Float64)x.imag))

#define TO_REALS(From, to_bool, to_integer, to_float)                                              \
    to_bool(From, Bool) to_integer(From, UInt8) to_integer(From, Int8) to_integer(From, Int16)     \
    to_integer(From, Int32) to_integer(From, Int64)                                                \
    to_float(From, Float32) IF_FLOAT64(to_float(From, Float64))

#define TO_NARROW(From, to_e4m3, to_e5m2, to_float16, to_bfloat16)                                 \
    to_e4m3(From, Float8E4M3) to_e5m2(From, Float8E5M2)                                            \
    to_float16(From, Float16) to_bfloat16(From, BFloat16)

#define FROM_NUMBER(From, to_bool, to_integer, to_float, to_narrow)                                \
    FROM_REAL(From, to_bool, to_integer, to_float)                                                 \
    TO_NARROW(From, to_narrow, to_narrow, to_narrow, to_narrow)

#define FROM_NARROW(From, to_e4m3, to_e5m2, to_float16, to_bfloat16)                               \
    FROM_REAL(From, THROUGH_FLOAT32, THROUGH_FLOAT32, THROUGH_FLOAT32)                             \
    TO_NARROW(From, to_e4m3, to_e5m2, to_float16, to_bfloat16)

//          from     to bool  to integers    to floats      to narrow floats
FROM_NUMBER(UInt8,   TEST,    CONVERT,       CONVERT,       NARROW)
FROM_NUMBER(Int8,    TEST,    CONVERT,       CONVERT,       NARROW)
FROM_NUMBER(Int16,   TEST,    CONVERT,       CONVERT,       NARROW)
FROM_NUMBER(Int32,   TEST,    CONVERT,       CONVERT,       NARROW_FROM_ODD)
FROM_NUMBER(Int64,   TEST,    CONVERT,       CONVERT,       NARROW_FROM_ODD)
FROM_NUMBER(Bool,    TEST,    THROUGH_UINT8, THROUGH_UINT8, THROUGH_UINT8)
FROM_NUMBER(Float32, TEST,    SATURATE,      CONVERT,       NARROW)
FROM_COMPLEX(Complex64, REAL_FLOAT32)
#if HAS_FLOAT64
FROM_REAL(Float64,   TEST,    SATURATE,      CONVERT)
TO_NARROW(Float64, NARROW_FROM_ODD, NARROW_FROM_FINITE, NARROW_FROM_ODD, NARROW_FROM_ODD)
FROM_COMPLEX(Complex128, REAL_FLOAT64)
#endif

//          from        to Float8E4M3    to Float8E5M2    to Float16       to BFloat16
FROM_NARROW(Float8E4M3, KEEP,            THROUGH_FLOAT32, THROUGH_FLOAT32, THROUGH_FLOAT32)
FROM_NARROW(Float8E5M2, THROUGH_FLOAT32, KEEP,            THROUGH_FLOAT32, THROUGH_FLOAT32)
FROM_NARROW(Float16,    THROUGH_FLOAT32, THROUGH_FLOAT32, KEEP,            THROUGH_FLOAT32)
FROM_NARROW(BFloat16,   THROUGH_FLOAT32, THROUGH_FLOAT32, THROUGH_FLOAT32, KEEP)
// clang-format on

#undef IF_FLOAT64
#undef CAST
#undef KEEP
#undef CONVERT
#undef TEST
#undef SATURATE
#undef NARROW
#undef NARROW_FROM_ODD
#undef NARROW_FROM_FINITE
#undef THROUGH_UINT8
#undef THROUGH_FLOAT32
#undef REAL_FLOAT32
#undef REAL_FLOAT64
#undef TEST_PARTS
#undef TO_COMPLEX
#undef FROM_REAL
#undef FROM_COMPLEX
#undef TO_REALS
#undef TO_NARROW
#undef FROM_NUMBER
#undef FROM_NARROW
