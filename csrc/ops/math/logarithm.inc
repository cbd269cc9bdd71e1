// The logarithms and the functions that are made of them.

// x = 2^n (1 + fraction), where n is whole and 1 + fraction is between sqrt(1/2) and sqrt(2).
typedef struct {
    T n, fraction;
} NAME(Logarithm);

BODY bool NAME(is_positive_normal)(T x) { return (x >= SMALLEST_NORMAL) & (x < INFINITE); }

BODY NAME(Logarithm) NAME(split_normal)(T x) {
    BITS lowest = NAME(to_bits)(K(0.707106781186547524401));
    BITS shifted = NAME(to_bits)(x) + (NAME(to_bits)(1) - lowest);
    BITS mantissa = shifted & (NAME(to_bits)(SMALLEST_NORMAL) - 1);
    T rounded = NAME(from_bits)(shifted >> MANTISSA_BITS | NAME(to_bits)(ROUNDER));
    NAME(Logarithm)
    parts = {rounded - (ROUNDER + EXPONENT_BIAS), NAME(from_bits)(mantissa + lowest) - 1};
    return parts;
}

// What n must be for the logarithm of 0, infinity, NaN or a negative number.
BODY T NAME(n_or_special)(T n, T x) {
    T positive = NAME(pick)(x < INFINITE, n, x);
    return NAME(pick)(x < 0, NOT_A_NUMBER, NAME(pick)(x == 0, -INFINITE, positive));
}

BODY NAME(Logarithm) NAME(split_any)(T x) {
    bool subnormal = x < SMALLEST_NORMAL;
    NAME(Logarithm) parts = NAME(split_normal)(x * NAME(pick)(subnormal, K(0x1p64), 1));
    parts.n = NAME(n_or_special)(parts.n - NAME(pick)(subnormal, 64, 0), x);
    return parts;
}

// With s = x / (2 + x), 1 + x is (1 + s) / (1 - s). Writing 2 s as x - s x keeps the first term
// exact.
BODY T NAME(log1p_near_zero)(T x) {
    T s = x / (2 + x);
    return MUL_ADD(MUL_ADD(NAME(log_polynomial)(s * s), s * s, -x), s, x);
}

BODY T NAME(finish_log)(NAME(Logarithm) parts) {
    return MUL_ADD(parts.n, LN_2, NAME(log1p_near_zero)(parts.fraction));
}

BODY T NAME(finish_log2)(NAME(Logarithm) parts) {
    return MUL_ADD(NAME(log1p_near_zero)(parts.fraction), LOG2_E, parts.n);
}

// The constant comes in two parts so that powers of ten give whole numbers.
BODY T NAME(finish_log10)(NAME(Logarithm) parts) {
    T small = MUL_ADD(NAME(log1p_near_zero)(parts.fraction), LOG10_E, parts.n * NAME(LOG10_2_LOW));
    return MUL_ADD(parts.n, NAME(LOG10_2_HIGH), small);
}

// Within 1.1 ULP; worst at 6.742967e-07.
BODY T NAME(log)(T x) { return NAME(finish_log)(NAME(split_any)(x)); }

// Within 1.9 ULP; worst at 1.40595067.
BODY T NAME(log2)(T x) { return NAME(finish_log2)(NAME(split_any)(x)); }

// Within 2.1 ULP; worst at 1.32233322.
BODY T NAME(log10)(T x) { return NAME(finish_log10)(NAME(split_any)(x)); }

BODY bool NAME(suits_quick_log)(T x) { return NAME(is_positive_normal)(x); }
BODY bool NAME(suits_quick_log2)(T x) { return NAME(is_positive_normal)(x); }
BODY bool NAME(suits_quick_log10)(T x) { return NAME(is_positive_normal)(x); }
BODY T NAME(quick_log)(T x) { return NAME(finish_log)(NAME(split_normal)(x)); }
BODY T NAME(quick_log2)(T x) { return NAME(finish_log2)(NAME(split_normal)(x)); }
BODY T NAME(quick_log10)(T x) { return NAME(finish_log10)(NAME(split_normal)(x)); }

// log(1 + x) + doublings * ln(2)
BODY T NAME(log1p_doubled)(T x, T doublings) {
    T sum = 1 + x;
    NAME(Logarithm) parts = NAME(split_normal)(sum);
    // What rounding took from the sum goes back into the fraction.
    T inverse_scale = NAME(power_of_two)(NAME(to_bits)(ROUNDER + EXPONENT_BIAS - parts.n));
    parts.fraction += NAME(pick)(sum < 1 / NEGLIGIBLE, (x - (sum - 1)) * inverse_scale, 0);
    parts.n = NAME(n_or_special)(parts.n + doublings, sum);
    return NAME(finish_log)(parts);
}

// Within 1.6 ULP; worst at 0.414345592.
BODY T NAME(log1p)(T x) { return NAME(copysign)(NAME(log1p_doubled)(x, 0), x); }

// log(1 + exp(x)) for x <= 0
BODY T NAME(softplus_of_negative)(T x) {
    T power = NAME(exp)(x);
    bool doubles = power > K(0.4142);
    T fraction = NAME(pick)(doubles, MUL_ADD(power, K(0.5), K(-0.5)), power);
    return NAME(log1p_near_zero)(fraction) + NAME(pick)(doubles, LN_2, 0);
}

BODY T NAME(logaddexp)(T x, T y) {
    T gap = NAME(pick)(x == y, 0, NAME(abs)(x - y)); // equal infinities have no difference
    return NAME(larger)(x, y) + NAME(softplus_of_negative)(-gap);
}

// For a huge x, asinh and acosh are log(2 x), and the square would overflow.
BODY T NAME(log1p_or_log_twice)(T argument, T x) {
    bool huge = x > 1 / NEGLIGIBLE;
    return NAME(log1p_doubled)(NAME(pick)(huge, x, argument), NAME(pick)(huge, 1, 0));
}

// Within 2.0 ULP; worst at 0.356498897.
BODY T NAME(asinh)(T x) {
    T size = NAME(abs)(x);
    T argument = size + size * size / (1 + NAME(sqrt)(MUL_ADD(size, size, 1)));
    return NAME(signed_like)(NAME(log1p_or_log_twice)(argument, size), x);
}

// Within 2.1 ULP; worst at 1.02927911.
BODY T NAME(acosh)(T x) {
    T excess = NAME(pick)(x < 1, NOT_A_NUMBER, x - 1);
    return NAME(log1p_or_log_twice)(excess + NAME(sqrt)(MUL_ADD(excess, excess, excess + excess)),
                                    x);
}

// Within 2.2 ULP; worst at 0.172406167.
BODY T NAME(atanh)(T x) {
    T size = NAME(abs)(x);
    T argument = NAME(pick)(size > 1, NOT_A_NUMBER, (size + size) / (1 - size));
    return NAME(signed_like)(K(0.5) * NAME(log1p_doubled)(argument, 0), x);
}

// log(x / (1 - x)), which around 1/2 is taken from that ratio's distance to 1.
BODY T NAME(logit)(T x) {
    return NAME(pick)(x > K(0.25), NAME(log1p)((2 * x - 1) / (1 - x)), NAME(log)(x / (1 - x)));
}

BODY T NAME(logit_clipped)(T x, T eps) { return NAME(logit)(NAME(clip)(x, eps, 1 - eps)); }

// erfinv(x) / x is smooth in w = -log(1 - x^2), and towards the ends nearly linear in its root.
BODY T NAME(erfinv)(T x) {
    T w = -NAME(log)((1 - x) * (1 + x)), root = NAME(sqrt)(w);
    T ratio = NAME(erfinv_outer_polynomial)(root - K(3.25));
#if BY_WIDTH(0, 1) // float32 has no number so near to 1
    ratio = NAME(pick)(w < 16, ratio, NAME(erfinv_last_polynomial)(root - 5));
#endif
    ratio = NAME(pick)(w < K(6.25), NAME(erfinv_polynomial)(w - K(3.125)), ratio);
    return x * NAME(pick)(w == INFINITE, w, ratio);
}
