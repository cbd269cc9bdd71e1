// Transcendental functions of floats.

BODY T NAME(exp)(T x) { return LIBM(exp)(x); }
BODY T NAME(expm1)(T x) { return LIBM(expm1)(x); }
BODY T NAME(log)(T x) { return LIBM(log)(x); }
BODY T NAME(log2)(T x) { return LIBM(log2)(x); }
BODY T NAME(log10)(T x) { return LIBM(log10)(x); }
BODY T NAME(log1p)(T x) { return LIBM(log1p)(x); }
BODY T NAME(sin)(T x) { return LIBM(sin)(x); }
BODY T NAME(cos)(T x) { return LIBM(cos)(x); }
BODY T NAME(tan)(T x) { return LIBM(tan)(x); }
BODY T NAME(asin)(T x) { return LIBM(asin)(x); }
BODY T NAME(acos)(T x) { return LIBM(acos)(x); }
BODY T NAME(atan)(T x) { return LIBM(atan)(x); }
BODY T NAME(sinh)(T x) { return LIBM(sinh)(x); }
BODY T NAME(cosh)(T x) { return LIBM(cosh)(x); }
BODY T NAME(tanh)(T x) { return LIBM(tanh)(x); }
BODY T NAME(asinh)(T x) { return LIBM(asinh)(x); }
BODY T NAME(acosh)(T x) { return LIBM(acosh)(x); }
BODY T NAME(atanh)(T x) { return LIBM(atanh)(x); }
BODY T NAME(erf)(T x) { return LIBM(erf)(x); }
BODY T NAME(pow)(T x, T y) { return LIBM(pow)(x, y); }
BODY T NAME(atan2)(T x, T y) { return LIBM(atan2)(x, y); }
BODY T NAME(hypot)(T x, T y) { return LIBM(hypot)(x, y); }

BODY T NAME(logaddexp)(T x, T y) {
    T gap = x == y ? 0 : NAME(abs)(x - y); // equal infinities have no difference
    return NAME(larger)(x, y) + NAME(log1p)(NAME(exp)(-gap));
}
