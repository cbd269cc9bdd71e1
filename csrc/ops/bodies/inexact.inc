// The ops on the float type of one width, and on the complex type that is made of it.

#define REAL BY_WIDTH(Float32, Float64)
#define COMPLEX BY_WIDTH(Complex64, Complex128)
#define BITS BY_WIDTH(UInt32, UInt64)
#define LIBM(name) BY_WIDTH(LIBM_Float32, LIBM_Float64)(name)
#define MUL_ADD BY_WIDTH(mul_add_Float32, mul_add_Float64)
#define K(literal) BY_WIDTH(literal##f, literal) // a constant of type REAL

#define SIGN_BIT ((BITS)1 << BY_WIDTH(31, 63))
#define MANTISSA_BITS BY_WIDTH(23, 52)
#define EXPONENT_BIAS BY_WIDTH(127, 1023)
#define INFINITE BY_WIDTH(from_bits_Float32(0x7F800000), from_bits_Float64((UInt64)0x7FF << 52))
#define NOT_A_NUMBER BY_WIDTH(from_bits_Float32(0x7FC00000), from_bits_Float64((UInt64)0xFFF << 51))
#define SMALLEST_NORMAL BY_WIDTH(0x1p-126f, 0x1p-1022)
#define NEGLIGIBLE BY_WIDTH(0x1p-25f, 0x1p-54) // beside 1
#define PI K(3.14159265358979323846)
#define LN_2 K(0.693147180559945309417)
#define LOG2_E K(1.44269504088896340736)
#define LOG10_E K(0.434294481903251827651)

#define T REAL
#include "ops/bodies/floating.inc"
#include "ops/math/bits.inc"
#include "ops/math/modulo.inc"
#include "ops/math/exponential.inc"
#include "ops/math/logarithm.inc"
#include "ops/math/power.inc"
#include "ops/math/trigonometry.inc"
#include "ops/math/special.inc"
#include "ops/bodies/activation.inc"
#undef T

#define T COMPLEX
#define PART(op) JOIN(op##_, REAL)
#include "ops/bodies/complex_arithmetic.inc"
#include "ops/bodies/complex_transcendental.inc"
#undef PART
#undef T

#undef REAL
#undef COMPLEX
#undef BITS
#undef LIBM
#undef K
#undef SIGN_BIT
#undef MANTISSA_BITS
#undef EXPONENT_BIAS
#undef INFINITE
#undef PI
#undef LN_2
#undef LOG2_E
#undef LOG10_E
#undef MUL_ADD
#undef NOT_A_NUMBER
#undef SMALLEST_NORMAL
#undef NEGLIGIBLE
#undef ROUNDER
