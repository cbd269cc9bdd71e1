// Roots and transcendental functions of complex numbers. On a branch cut, the sign of a zero part
// picks the side, as in C99. The inverse functions follow W. Kahan, "Branch Cuts for Complex
// Elementary Functions" (1987).

// From here on, adding 1 to a square changes nothing; squares of smaller numbers are finite.
#define FAR BY_WIDTH(0x1p14f, 0x1p28)

BODY T NAME(times_i)(T x) { return NAME(of)(-x.imag, x.real); }
BODY T NAME(over_i)(T x) { return NAME(of)(x.imag, -x.real); }

// x * y, where a zero y wins even over an infinite x.
BODY REAL PART(strong_zero_product)(REAL x, REAL y) {
    return y == 0 ? y * PART(copysign)(1, x) : x * y;
}

BODY T NAME(sqrt)(T x) {
    if (!NAME(is_true)(x)) return NAME(of)(0, x.imag);
    if (PART(isinf)(x.imag)) return NAME(of)(INFINITE, x.imag);
    REAL scale = NAME(larger_part)(x) > 1 ? K(0.5) : FAR; // away from overflow and subnormals
    T scaled = NAME(times)(x, scale * scale);
    REAL larger = PART(sqrt)(K(0.5) * (PART(abs)(scaled.real) + NAME(abs)(scaled))) / scale;
    REAL smaller = PART(abs)(x.imag) / (2 * larger);
    if (x.real < 0) return NAME(of)(smaller, PART(copysign)(larger, x.imag));
    return NAME(of)(larger, PART(copysign)(smaller, x.imag));
}

BODY T NAME(hypot)(T x, T y) {
    REAL size = PART(maximum)(NAME(larger_part)(x), NAME(larger_part)(y));
    if (size == 0 || !PART(isfinite)(size)) size = 1;
    T sum = NAME(add)(NAME(square)(NAME(over)(x, size)), NAME(square)(NAME(over)(y, size)));
    return NAME(times)(NAME(sqrt)(sum), size);
}

BODY T NAME(exp)(T x) {
    if (x.imag == 0) return NAME(of)(LIBM(exp)(x.real), x.imag);
    if (x.real == -INFINITE && !PART(isfinite)(x.imag)) return NAME(of)(0, 0);
    T turn = NAME(of)(LIBM(cos)(x.imag), LIBM(sin)(x.imag));
    if (x.real < 64) return NAME(times)(turn, LIBM(exp)(x.real));
    REAL root = LIBM(exp)(K(0.5) * x.real); // a part may be finite although the modulus is not
    return NAME(times)(NAME(times)(turn, root), root);
}

BODY T NAME(expm1)(T x) {
    if (!(PART(abs)(x.real) < 1)) return NAME(plus)(NAME(exp)(x), -1);
    REAL half_sine = LIBM(sin)(K(0.5) * x.imag);
    return NAME(of)(LIBM(expm1)(x.real) * LIBM(cos)(x.imag) - 2 * half_sine * half_sine,
                    LIBM(exp)(x.real) * LIBM(sin)(x.imag));
}

BODY REAL NAME(log_abs)(T x) {
    REAL larger = NAME(larger_part)(x);
    REAL smaller = PART(minimum)(PART(abs)(x.real), PART(abs)(x.imag));
    if (larger > FAR) return LIBM(log)(NAME(abs)(NAME(times)(x, K(0.5)))) + LN_2;
    if (larger < 1 / FAR)
        return LIBM(log)(NAME(abs)(NAME(times)(x, FAR * FAR))) - BY_WIDTH(28, 56) * LN_2;
    if (!(larger > K(0.5) && larger < 2)) return LIBM(log)(NAME(abs)(x));
    return K(0.5) * LIBM(log1p)((larger - 1) * (larger + 1) + smaller * smaller);
}

BODY T NAME(log)(T x) { return NAME(of)(NAME(log_abs)(x), NAME(angle)(x)); }
BODY T NAME(log2)(T x) { return NAME(times)(NAME(log)(x), LOG2_E); }
BODY T NAME(log10)(T x) { return NAME(times)(NAME(log)(x), LOG10_E); }

BODY T NAME(log1p)(T x) {
    T sum = NAME(plus)(x, 1);
    if (!(NAME(larger_part)(x) < K(0.5))) return NAME(log)(sum);
    return NAME(of)(K(0.5) * LIBM(log1p)(x.real * (2 + x.real) + x.imag * x.imag),
                    NAME(angle)(sum));
}

BODY T NAME(pow)(T x, T y) {
    // Multiplying keeps small whole powers exact: i * i is -1.
    if (y.imag == 0 && PART(abs)(y.real) <= 64 && y.real == PART(trunc)(y.real)) {
        if (y.real == 0) return NAME(of)(1, 0);
        if (y.real < 0) x = NAME(reciprocal)(x);
        T power = x;
        for (int n = (int)PART(abs)(y.real) - 1; n != 0; n >>= 1, x = NAME(square)(x))
            if (n & 1) power = NAME(multiply)(power, x);
        return power;
    }
    if (!NAME(is_true)(x) && y.real > 0) return NAME(of)(0, 0);
    return NAME(exp)(NAME(multiply)(y, NAME(log)(x)));
}

BODY T NAME(sinh)(T x) {
    if (PART(abs)(x.real) > 64) {
        REAL side = PART(copysign)(1, x.real);
        REAL root = LIBM(exp)(K(0.5) * PART(abs)(x.real)), halved = K(0.5) * root;
        return NAME(of)(side * LIBM(cos)(x.imag) * halved * root,
                        x.imag == 0 ? x.imag : LIBM(sin)(x.imag) * halved * root);
    }
    return NAME(of)(LIBM(sinh)(x.real) * LIBM(cos)(x.imag),
                    PART(strong_zero_product)(LIBM(cosh)(x.real), LIBM(sin)(x.imag)));
}

BODY T NAME(cosh)(T x) {
    if (PART(abs)(x.real) > 64) return NAME(times)(NAME(sinh)(x), PART(copysign)(1, x.real));
    return NAME(of)(LIBM(cosh)(x.real) * LIBM(cos)(x.imag),
                    PART(strong_zero_product)(LIBM(sinh)(x.real), LIBM(sin)(x.imag)));
}

BODY T NAME(tanh)(T x) {
    if (x.imag == 0) return NAME(of)(LIBM(tanh)(x.real), x.imag);
    REAL sine = LIBM(sin)(x.imag), cosine = LIBM(cos)(x.imag);
    if (PART(abs)(x.real) > 22) {
        REAL decay = LIBM(exp)(-2 * PART(abs)(x.real));
        return NAME(of)(PART(copysign)(1, x.real),
                        PART(strong_zero_product)(4 * sine * cosine, decay));
    }
    REAL stretch = LIBM(sinh)(x.real);
    T numerator = NAME(of)(stretch * LIBM(cosh)(x.real), sine * cosine);
    return NAME(over)(numerator, stretch * stretch + cosine * cosine);
}

BODY T NAME(sin)(T x) { return NAME(over_i)(NAME(sinh)(NAME(times_i)(x))); }
BODY T NAME(cos)(T x) { return NAME(cosh)(NAME(times_i)(x)); }
BODY T NAME(tan)(T x) { return NAME(over_i)(NAME(tanh)(NAME(times_i)(x))); }

BODY T NAME(acos)(T x) {
    if (NAME(larger_part)(x) > FAR)
        return NAME(of)(PART(abs)(NAME(angle)(x)),
                        PART(copysign)(NAME(log_abs)(x) + LN_2, -x.imag));
    T below = NAME(sqrt)(NAME(plus)(NAME(neg)(x), 1)), above = NAME(sqrt)(NAME(plus)(x, 1));
    return NAME(of)(2 * PART(atan2)(below.real, above.real),
                    LIBM(asinh)(above.real * below.imag - above.imag * below.real));
}

BODY T NAME(asin)(T x) {
    if (NAME(larger_part)(x) > FAR)
        return NAME(of)(PART(atan2)(x.real, PART(abs)(x.imag)),
                        PART(copysign)(NAME(log_abs)(x) + LN_2, x.imag));
    T below = NAME(sqrt)(NAME(plus)(NAME(neg)(x), 1)), above = NAME(sqrt)(NAME(plus)(x, 1));
    return NAME(of)(PART(atan2)(x.real, below.real * above.real - below.imag * above.imag),
                    LIBM(asinh)(below.real * above.imag - below.imag * above.real));
}

BODY T NAME(acosh)(T x) {
    T turned = NAME(acos)(x);
    return NAME(of)(PART(abs)(turned.imag), PART(copysign)(turned.real, x.imag));
}

BODY T NAME(atanh)(T x) {
    if (NAME(isinf)(x)) return NAME(of)(PART(copysign)(0, x.real), PART(copysign)(PI / 2, x.imag));
    if (NAME(larger_part)(x) > FAR * FAR)
        return NAME(of)(NAME(reciprocal)(x).real, PART(copysign)(PI / 2, x.imag));
    REAL size = PART(abs)(x.real), gap = 1 - size;
    REAL real = gap == 0
                    ? K(0.5) * (NAME(log_abs)(NAME(of)(2, x.imag)) - LIBM(log)(PART(abs)(x.imag)))
                    : K(0.25) * LIBM(log1p)(4 * size / (gap * gap + x.imag * x.imag));
    return NAME(of)(PART(copysign)(real, x.real),
                    K(0.5) * PART(atan2)(2 * x.imag, gap * (1 + size) - x.imag * x.imag));
}

BODY T NAME(asinh)(T x) { return NAME(over_i)(NAME(asin)(NAME(times_i)(x))); }
BODY T NAME(atan)(T x) { return NAME(over_i)(NAME(atanh)(NAME(times_i)(x))); }

BODY T NAME(sigmoid)(T x) {
    if (x.real > 0) return NAME(reciprocal)(NAME(plus)(NAME(exp)(NAME(neg)(x)), 1));
    T power = NAME(exp)(x);
    return NAME(divide)(power, NAME(plus)(power, 1));
}

BODY T NAME(silu)(T x) { return NAME(multiply)(x, NAME(sigmoid)(x)); }

BODY T NAME(softplus)(T x, T beta, T threshold) {
    T scaled = NAME(times)(x, beta.real);
    if (scaled.real > threshold.real) return x;
    return NAME(over)(NAME(log1p)(NAME(exp)(scaled)), beta.real);
}

#undef FAR
