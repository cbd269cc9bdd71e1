// Conversions between float32 and the floats that are held as their bits. None branches, and the
// float16 ones give the bits of the x86 and Arm instructions, NaN payloads included.
#pragma once

#include "ops/prelude.h"

enum { FLOAT32_INFINITY = 0x7F800000, FLOAT32_QUIET = 0x00400000 };

BODY UInt32 sign_of(Float32 x) { return to_bits_Float32(x) >> 31; }

BODY Float32 with_sign(UInt32 magnitude, UInt32 sign) {
    return from_bits_Float32(magnitude | sign << 31);
}

// Ties go to even.
BODY UInt32 shift_right_rounding(UInt32 bits, int count) {
    return (bits + ((1U << (count - 1)) - 1) + (bits >> count & 1)) >> count;
}

// The float32 whose last place is worth the format's smallest subnormal.
BODY UInt32 subnormal_ruler(int mantissa_bits, int bias) {
    return (UInt32)(127 + 24 - bias - mantissa_bits) << 23;
}

// The bits of min(|x|, limit) in a format with this mantissa and exponent bias.
BODY UInt32 narrow_magnitude(Float32 x, Float32 limit, int mantissa_bits, int bias) {
    Float32 size = LIBM_Float32(fabs)(x) < limit ? LIBM_Float32(fabs)(x) : limit;
    UInt32 ruler = subnormal_ruler(mantissa_bits, bias);
    UInt32 subnormal = to_bits_Float32(size + from_bits_Float32(ruler)) - ruler;
    UInt32 rebiased = to_bits_Float32(size) - ((UInt32)(127 - bias) << 23);
    return (Int32)rebiased < 1 << 23 ? subnormal
                                     : shift_right_rounding(rebiased, 23 - mantissa_bits);
}

// The float32 bits of a finite magnitude in such a format.
BODY UInt32 widen_magnitude(UInt32 magnitude, int mantissa_bits, int bias) {
    UInt32 ruler = subnormal_ruler(mantissa_bits, bias);
    UInt32 subnormal =
        to_bits_Float32(from_bits_Float32(ruler + magnitude) - from_bits_Float32(ruler));
    UInt32 normal = (magnitude << (23 - mantissa_bits)) + ((UInt32)(127 - bias) << 23);
    return subnormal ^ ((subnormal ^ normal) & ((Int32)magnitude < 1 << mantissa_bits ? 0 : ~0U));
}

BODY Float32 widen_BFloat16(BFloat16 x) { return from_bits_Float32((UInt32)x << 16); }

BODY BFloat16 narrow_to_BFloat16(Float32 x) {
    UInt32 bits = to_bits_Float32(x);
    return (BFloat16)((x != x ? bits | FLOAT32_QUIET : bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

BODY Float32 widen_Float16(Float16 x) {
    Int32 magnitude = x & 0x7FFF;
    UInt32 special =
        (magnitude >= 0x7C00 ? FLOAT32_INFINITY : 0) | (magnitude > 0x7C00 ? FLOAT32_QUIET : 0);
    return with_sign(widen_magnitude(magnitude, 10, 15) | special, x >> 15);
}

BODY Float16 narrow_to_Float16(Float32 x) {
    UInt32 payload = x != x ? (to_bits_Float32(x) | FLOAT32_QUIET) >> 13 & 0x3FF : 0;
    return (Float16)(sign_of(x) << 15 | narrow_magnitude(x, 65536.0f, 10, 15) | payload);
}

// The float8 formats saturate. Infinity stays itself in e5m2, where it follows the largest number.
BODY Float32 widen_Float8E5M2(Float8E5M2 x) { return widen_Float16((Float16)(x << 8)); }

BODY Float8E5M2 narrow_to_Float8E5M2(Float32 x) {
    UInt32 is_infinite = (to_bits_Float32(x) & 0x7FFFFFFF) == FLOAT32_INFINITY;
    UInt32 magnitude = narrow_magnitude(x, 57344.0f, 2, 15) + is_infinite;
    return (Float8E5M2)(sign_of(x) << 7 | magnitude | (x != x ? 0x7F : 0));
}

BODY Float32 widen_Float8E4M3(Float8E4M3 x) {
    UInt32 magnitude = x & 0x7F;
    UInt32 special = magnitude == 0x7F ? FLOAT32_INFINITY | FLOAT32_QUIET : 0;
    return with_sign(widen_magnitude(magnitude, 3, 7) | special, x >> 7);
}

BODY Float8E4M3 narrow_to_Float8E4M3(Float32 x) {
    return (Float8E4M3)(sign_of(x) << 7 | narrow_magnitude(x, 448.0f, 3, 7) | (x != x ? 0x7F : 0));
}
