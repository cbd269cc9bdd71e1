// The exponential function and the functions that are made of it.

// exp is 0 below the first of these, and sinh is infinite above the second.
#define EXP_LOWEST BY_WIDTH(-104.0f, -746.0)
#define EXP_HIGHEST BY_WIDTH(89.5f, 710.5)

// x - n step ln(2), where step is a power of two.
BODY T NAME(minus_ln_2s)(T x, T n, T step) {
    return MUL_ADD(n, -step * NAME(LN_2_LOW), MUL_ADD(n, -step * NAME(LN_2_HIGH), x));
}

// exp(x) = 2^n exp(rest), where n is whole and |rest| <= ln(2) / 2.
typedef struct {
    BITS biased; // n plus the bias that the caller chose, in the low bits
    T rest;
} NAME(Exponent);

BODY NAME(Exponent) NAME(split_exponent)(T x, int bias) {
    T rounded = MUL_ADD(x, LOG2_E, ROUNDER + (T)bias);
    T n = rounded - (ROUNDER + (T)bias);
    NAME(Exponent) parts = {NAME(to_bits)(rounded), NAME(minus_ln_2s)(x, n, 1)};
    return parts;
}

BODY T NAME(expm1_near_zero)(T x) { return MUL_ADD(NAME(expm1_polynomial)(x), x * x, x); }

// exp(x) = 2^n 2^n exp(rest). Two factors reach overflow and the subnormals, which one cannot.
// Within 2.0 ULP; worst at -32.5797272.
BODY T NAME(exp)(T x) {
    T bounded = NAME(within)(x, EXP_LOWEST, EXP_HIGHEST);
    T rounded = MUL_ADD(bounded, LOG2_E / 2, ROUNDER + EXPONENT_BIAS);
    T rest = NAME(minus_ln_2s)(bounded, rounded - (ROUNDER + EXPONENT_BIAS), 2);
    T scale = NAME(power_of_two)(NAME(to_bits)(rounded));
    return MUL_ADD(MUL_ADD(NAME(exp_polynomial)(rest), rest, 1), rest, 1) * scale * scale;
}

// expm1(x) / 2^halvings, for x between -EXP_HIGHEST / 2 and where 2^(n - halvings) overflows.
BODY T NAME(scaled_expm1)(T x, int halvings) {
    NAME(Exponent) parts = NAME(split_exponent)(x, EXPONENT_BIAS - halvings);
    T scale = NAME(power_of_two)(parts.biased);
    return MUL_ADD(NAME(expm1_near_zero)(parts.rest), scale, scale - 1 / (T)(1 << halvings));
}

BODY T NAME(expm1_of_negative)(T x) { return NAME(scaled_expm1)(NAME(at_least)(x, -40), 0); }

// Within 1.7 ULP; worst at 0.394517332.
BODY T NAME(expm1)(T x) {
    T result = 4 * NAME(scaled_expm1)(NAME(within)(x, -40, EXP_HIGHEST), 2);
    return NAME(pick)(NAME(abs)(x) < NEGLIGIBLE, x, result);
}

// expm1(|x|) / 2
BODY T NAME(half_growth)(T x) {
    return 2 * NAME(scaled_expm1)(NAME(at_most)(NAME(abs)(x), EXP_HIGHEST), 2);
}

// Within 2.4 ULP; worst at 0.123991385.
BODY T NAME(sinh)(T x) {
    T halved = NAME(half_growth)(x), finite = NAME(at_most)(halved, 1 / NEGLIGIBLE);
    T result = NAME(signed_like)(MUL_ADD(finite / (finite + K(0.5)), K(0.5), halved), x);
    return NAME(pick)(NAME(abs)(x) < NEGLIGIBLE, x, result);
}

// Within 1.6 ULP; worst at 17.0775166.
BODY T NAME(cosh)(T x) {
    T halved = NAME(half_growth)(x) + K(0.5);
    return halved + K(0.25) / halved;
}

// With |x| = n ln(2) / 2 + r and c = r / tanh(r), exp(2 |x|) is 2^n (c + r) / (c - r). Putting that
// into (exp(2 |x|) - 1) / (exp(2 |x|) + 1) leaves a short polynomial and one division.
// Within 2.7 ULP; worst at 0.177548304.
BODY T NAME(tanh)(T x) {
    T size = NAME(at_most)(NAME(abs)(x), 20);
    T rounded = MUL_ADD(size, 2 * LOG2_E, ROUNDER + (EXPONENT_BIAS - 1));
    T r = MUL_ADD(rounded - (ROUNDER + (EXPONENT_BIAS - 1)), -LN_2 / 2, size);
    T c = MUL_ADD(NAME(tanh_polynomial)(r * r), r * r, 1);
    T numerator = MUL_ADD(NAME(power_of_two)(NAME(to_bits)(rounded)) - K(0.5), c + r, r);
    return NAME(signed_like)(numerator / (numerator + (c - r)), x);
}

BODY T NAME(stanh)(T x, T scale_a, T scale_b) { return scale_b * NAME(tanh)(scale_a * x); }

// x 2^y, which is exact for a whole y.
BODY T NAME(ldexp)(T x, T y) {
    if (!NAME(isfinite)(y)) return x * NAME(exp)(y);
    T whole = NAME(floor)(y);
    return LIBM(ldexp)(x, (int)NAME(within)(whole, -4096, 4096)) * NAME(exp)((y - whole) * LN_2);
}

// 1 - exp(log(erfc(|x|))), whose exponent is smooth enough for one polynomial.
// Within 2.2 ULP; worst at 0.224375993.
BODY T NAME(erf)(T x) {
    T size = NAME(at_most)(NAME(abs)(x), BY_WIDTH(4, 6));
    T exponent = MUL_ADD(NAME(erf_polynomial)(size), size, size);
    return NAME(copysign)(NAME(scaled_expm1)(-exponent, 0), x);
}

#undef EXP_LOWEST
#undef EXP_HIGHEST
