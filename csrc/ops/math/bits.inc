// What the approximations in this folder share: work on the bits of a float. Each states its worst
// error in float32, from scripts/sweep_accuracy.py.

// Adding this to a small number rounds it to a whole one, which the sum's low bits then hold.
#define ROUNDER BY_WIDTH(0x1.8p23f, 0x1.8p52)

// 2^(biased - EXPONENT_BIAS). Only the low bits of `biased` count.
BODY T NAME(power_of_two)(BITS biased) { return NAME(from_bits)(biased << MANTISSA_BITS); }

// x, negated if the sign bit is set in `bits`.
BODY T NAME(flip_sign)(T x, BITS bits) {
    return NAME(from_bits)(NAME(to_bits)(x) ^ (bits & SIGN_BIT));
}

// The magnitude, which must have no sign of its own, with the sign of x.
BODY T NAME(signed_like)(T magnitude, T x) { return NAME(flip_sign)(magnitude, NAME(to_bits)(x)); }

BODY T NAME(blend)(BITS mask, T x, T y) {
    return NAME(from_bits)((NAME(to_bits)(x) & mask) | (NAME(to_bits)(y) & ~mask));
}

// `where` without a branch, which gcc would thread through the code that follows. It cannot make
// the 64-bit mask with SSE2, the one instruction set without FMA.
BODY T NAME(pick)(bool condition, T x, T y) {
    if (BY_WIDTH(0, !HAS_FMA)) return NAME(where)(condition, x, y);
    return NAME(blend)(condition ? ~(BITS)0 : 0, x, y);
}

// These keep a NaN.
BODY T NAME(at_most)(T x, T limit) { return NAME(smaller)(OPAQUE(limit), x); }
BODY T NAME(at_least)(T x, T limit) { return NAME(larger)(OPAQUE(limit), x); }
BODY T NAME(within)(T x, T low, T high) { return NAME(at_most)(NAME(at_least)(x, low), high); }

BODY T NAME(upper_half)(T x) {
    return NAME(from_bits)(NAME(to_bits)(x) & ~(BITS)0 << (MANTISSA_BITS / 2 + 1));
}

// x * y - rounded, with no rounding of the product, where `rounded` is close to that product.
BODY T NAME(product_error)(T x, T y, T rounded) {
    if (HAS_FMA) return MUL_ADD(x, y, -rounded);
    T x_high = NAME(upper_half)(x), y_high = NAME(upper_half)(y);
    return x_high * y_high - rounded + x_high * (y - y_high) + (x - x_high) * y;
}
