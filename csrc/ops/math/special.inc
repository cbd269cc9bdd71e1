// The gamma and Bessel functions and their kin. They are sums of as many terms as an element needs,
// so their loops are scalar. Where there is float64, float32 is computed in it.

#if HAS_FLOAT64
#define WIDEST(function) function##_Float64
#else
#define WIDEST(function) function##_Float32
#endif

// From here on, the asymptotic series of the gamma functions are exact to the last bit.
#define FAR BY_WIDTH(4, 10)

// sin(pi x), which is 0 at whole numbers.
BODY T NAME(sin_pi)(T x) {
    T whole = NAME(round)(x), sine = NAME(quick_sin)(PI * (x - whole));
    return whole == 2 * NAME(round)(whole / 2) ? sine : -sine;
}

COLD_BODY T NAME(cardinal_sine)(T x) {
    if (NAME(isinf)(x)) return 0;
    return NAME(abs)(x) < NEGLIGIBLE ? 1 : NAME(sin_pi)(x) / PI / x;
}

// What Stirling's formula lacks of log(gamma(x)).
BODY T NAME(stirling_rest)(T x) {
    T r = 1 / (x * x), sum = (T)1 / 1188 - r * ((T)691 / 360360 - r / 156);
    sum = (T)1 / 1260 - r * ((T)1 / 1680 - r * sum);
    return ((T)1 / 12 - r * ((T)1 / 360 - r * sum)) / x;
}

COLD_BODY T NAME(stirling)(T x) {
    return (x - K(0.5)) * (NAME(log)(x) - 1) + (K(0.41893853320467274178) + NAME(stirling_rest)(x));
}

COLD_BODY T NAME(log_gamma)(T x) {
    if (NAME(isinf)(x)) return INFINITE;
    if (x == 1 || x == 2) return 0;
    if (x < -FAR) {
        T sine = NAME(abs)(NAME(sin_pi)(x));
        return sine == 0 ? INFINITE : NAME(log)(PI / sine) - NAME(stirling)(1 - x);
    }
    T product = 1;
    while (x < FAR) product *= x++;
    return NAME(stirling)(x) - NAME(log)(NAME(abs)(product));
}

COLD_BODY T NAME(psi)(T x) {
    T sum = 0;
    if (x < 0) {
        T rest = x - NAME(round)(x);
        if (rest == 0) return NOT_A_NUMBER;
        sum = -PI * NAME(sin_pi)(K(0.5) - NAME(abs)(rest)) / NAME(sin_pi)(rest);
        x = 1 - x;
    }
    while (x < FAR) sum -= 1 / x++;
    T r = 1 / (x * x), series = (T)1 / 132 - r * ((T)691 / 32760 - r / 12);
    series = (T)1 / 12 - r * ((T)1 / 120 - r * ((T)1 / 252 - r * ((T)1 / 240 - r * series)));
    return sum + (NAME(log)(x) - K(0.5) / x - r * series);
}

// The sum of (q + k)^-s over k from 0, for q > 0: the first terms, and then Euler and Maclaurin's.
COLD_BODY T NAME(hurwitz_zeta)(T s, T q) {
    T sum = 0;
    while (q < 2 * s + FAR) sum += LIBM(pow)(q++, -s);
    T r = 1 / (q * q), series = 1 / K(74724249600.0);
    series = series * (s + 11) * (s + 12) * r - 691 / K(1307674368000.0);
    series = series * (s + 9) * (s + 10) * r + 1 / K(47900160.0);
    series = series * (s + 7) * (s + 8) * r - 1 / K(1209600.0);
    series = series * (s + 5) * (s + 6) * r + 1 / K(30240.0);
    series = series * (s + 3) * (s + 4) * r - 1 / K(720.0);
    series = series * (s + 1) * (s + 2) * r + 1 / K(12.0);
    return sum + LIBM(pow)(q, 1 - s) * (1 / (s - 1) + (K(0.5) + series * s / q) / q);
}

COLD_BODY T NAME(psi_derivative)(T x, T n) {
    if (n == 0) return NAME(psi)(x);
    if (!(n > 0 && n <= 170) || n != NAME(round)(n)) return NOT_A_NUMBER; // 171! overflows
    T s = n + 1, sign = n == 2 * NAME(round)(n / 2) ? -1 : 1, factor = sign;
    for (int k = 2; k <= (int)n; k++) factor *= (T)k;
    if (!(x <= 0)) return factor * NAME(hurwitz_zeta)(s, x);
    if (x == NAME(floor)(x)) return sign * INFINITE;
    // The terms with a negative base mirror a stretch of those with a positive one.
    T mirrored = NAME(hurwitz_zeta)(s, NAME(ceil)(x) - x) - NAME(hurwitz_zeta)(s, 1 - x);
    return factor * (NAME(hurwitz_zeta)(s, x - NAME(floor)(x)) + sign * mirrored);
}

// x / a - 1 - log(x / a), without cancellation where x is near a.
COLD_BODY T NAME(log_deficit)(T a, T x) {
    T excess = (x - a) / a;
    if (NAME(abs)(excess) > K(0.25)) return excess - NAME(log)(x / a);
    T sum = 0;
    for (int k = 28; k >= 2; k--) sum = 1 / (T)k - excess * sum;
    return excess * excess * sum;
}

// x^a exp(-x) / gamma(a + 1)
COLD_BODY T NAME(poisson_term)(T a, T x) {
    if (a < FAR) return NAME(exp)(a * NAME(log)(x) - x - NAME(log_gamma)(a + 1));
    return NAME(exp)(-a * NAME(log_deficit)(a, x) - NAME(stirling_rest)(a)) /
           NAME(sqrt)(2 * PI * a);
}

// The first terms of Temme's expansion, for an `a` at which the sums below would be long.
COLD_BODY T NAME(gamma_tail_of_vast)(T a, T x, bool is_upper) {
    T deficit = NAME(log_deficit)(a, x), side = is_upper ? 1 : -1;
    T eta = NAME(copysign)(NAME(sqrt)(2 * deficit), x - a);
    T first = NAME(abs)(eta) > BY_WIDTH(0.1f, 1e-3)
                  ? a / (x - a) - 1 / eta
                  : ((T)1 / 12 - eta * ((T)2 / 135 - eta / 864)) * eta - (T)1 / 3;
    T terms = first - ((T)1 / 540 + NAME(within)(eta, -1, 1) / 288) / a;
    return LIBM(erfc)(side * eta * NAME(sqrt)(a / 2)) / 2 +
           side * terms * NAME(exp)(-a * deficit) / NAME(sqrt)(2 * PI * a);
}

// The share of gamma(a)'s integral that lies below x, or above it.
COLD_BODY T NAME(gamma_tail)(T a, T x, bool is_upper) {
    if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || a == INFINITE))) return NOT_A_NUMBER;
    if (x == 0 || a == INFINITE) return is_upper ? 1 : 0;
    if (a == 0 || x == INFINITE) return is_upper ? 0 : 1;
    if (a > BY_WIDTH(100, 100000)) return NAME(gamma_tail_of_vast)(a, x, is_upper);
    T scale = NAME(poisson_term)(a, x);
    if (x < a + 1) {
        T sum = 1, term = 1;
        for (int k = 1; term > NEGLIGIBLE * sum; k++) {
            term *= x / (a + (T)k);
            sum += term;
        }
        T lower = NAME(smaller)(scale * sum, 1);
        return is_upper ? 1 - lower : lower;
    }
    // Legendre's continued fraction, from a depth at which it has settled.
    T rest = 0;
    for (int k = 120 + (int)NAME(sqrt)(4 * a); k > 0; k--)
        rest = (T)k * (a - (T)k) / (x - a + (T)(2 * k + 1) + rest);
    T upper = scale * a / (x - a + 1 + rest);
    return is_upper ? upper : 1 - upper;
}

// exp(-|x|) times the modified Bessel function of order 0 or 1.
COLD_BODY T NAME(scaled_bessel)(T x, int order) {
    T size = NAME(abs)(x), sum = 1, term = 1;
    if (size < BY_WIDTH(10, 20)) {
        for (int k = 1; term > NEGLIGIBLE * sum; k++) {
            term *= size * size / (T)(4 * k * (k + order));
            sum += term;
        }
        return sum * NAME(exp)(-size) * (order ? x / 2 : 1);
    }
    for (int k = 1; k < 32 && NAME(abs)(term) > NEGLIGIBLE; k++) {
        term *= (T)((2 * k - 1) * (2 * k - 1) - 4 * order) / (T)(8 * k) / size;
        sum += term;
    }
    return NAME(copysign)(sum * K(0.39894228040143267794) / NAME(sqrt)(size), order ? x : 1);
}

// exp(|x|) comes in halves, since it overflows before the result does.
COLD_BODY T NAME(bessel)(T x, int order) {
    if (NAME(isinf)(x)) return order ? x : INFINITE;
    T root = NAME(exp)(NAME(abs)(x) / 2);
    return NAME(scaled_bessel)(x, order) * root * root;
}

BODY T NAME(sinc)(T x) { return (T)WIDEST(cardinal_sine)(x); }
BODY T NAME(lgamma)(T x) { return (T)WIDEST(log_gamma)(x); }
BODY T NAME(digamma)(T x) { return (T)WIDEST(psi)(x); }
BODY T NAME(polygamma)(T x, T n) { return (T)WIDEST(psi_derivative)(x, n); }
BODY T NAME(gammainc)(T a, T x) { return (T)WIDEST(gamma_tail)(a, x, false); }
BODY T NAME(gammaincc)(T a, T x) { return (T)WIDEST(gamma_tail)(a, x, true); }
BODY T NAME(i0)(T x) { return (T)WIDEST(bessel)(x, 0); }
BODY T NAME(i1)(T x) { return (T)WIDEST(bessel)(x, 1); }
BODY T NAME(i0e)(T x) { return (T)WIDEST(scaled_bessel)(x, 0); }
BODY T NAME(i1e)(T x) { return (T)WIDEST(scaled_bessel)(x, 1); }

#undef WIDEST
#undef FAR
