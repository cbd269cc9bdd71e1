// Arithmetic on floats. Every step rounds as IEEE 754 says, so the bits are the same everywhere.

BODY T NAME(add)(T x, T y) { return x + y; }
BODY T NAME(subtract)(T x, T y) { return x - y; }
BODY T NAME(multiply)(T x, T y) { return x * y; }
BODY T NAME(divide)(T x, T y) { return x / y; }
BODY T NAME(neg)(T x) { return -x; }
BODY T NAME(abs)(T x) { return LIBM(fabs)(x); }
BODY T NAME(copysign)(T x, T y) { return LIBM(copysign)(x, y); }
BODY T NAME(cube)(T x) { return x * x * x; }
BODY T NAME(sqrt)(T x) { return LIBM(sqrt)(x); }
BODY T NAME(rsqrt)(T x) { return 1 / LIBM(sqrt)(x); }
BODY T NAME(reciprocal)(T x) { return 1 / x; }
BODY T NAME(sign)(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? 0 : x; }
// Ends that lie too far apart to subtract are halved first.
BODY T NAME(lerp)(T x, T y, T weight) {
    Bool is_far = NAME(abs)(y - x) == INFINITE;
    T part = is_far ? (T)0.5 : (T)1;
    return (x * part + weight * (y * part - x * part)) * (is_far ? (T)2 : (T)1);
}

BODY Bool NAME(isnan)(T x) { return x != x; }
BODY Bool NAME(isinf)(T x) { return NAME(abs)(x) == INFINITE; }
BODY Bool NAME(isfinite)(T x) { return NAME(abs)(x) < INFINITE; }

#include "ops/bodies/ordered.inc"

BODY Bool NAME(isclose)(T x, T y, T rtol, T atol) {
    Bool within = NAME(abs)(x - y) <= atol + rtol * NAME(abs)(y);
    return (x == y) | (within & NAME(isfinite)(x) & NAME(isfinite)(y));
}

BODY Bool NAME(isclose_or_nan)(T x, T y, T rtol, T atol) {
    return NAME(isclose)(x, y, rtol, atol) | (NAME(isnan)(x) & NAME(isnan)(y));
}

BODY T NAME(nan_to_num)(T x, T for_nan, T for_plus_infinity, T for_minus_infinity) {
    T replacement = x > 0 ? for_plus_infinity : x < 0 ? for_minus_infinity : for_nan;
    return NAME(isfinite)(x) ? x : replacement;
}

BODY T NAME(floor)(T x) { return LIBM(floor)(x); }
BODY T NAME(ceil)(T x) { return LIBM(ceil)(x); }
BODY T NAME(trunc)(T x) { return LIBM(trunc)(x); }
BODY T NAME(round)(T x) { return LIBM(rint)(x); }

BODY COMPLEX NAME(complex)(T real, T imag) {
    COMPLEX z = {real, imag};
    return z;
}

BODY T NAME(angle)(T x) { return x < 0 ? PI : x >= 0 ? 0 : x; }

BODY T NAME(frac)(T x) { return x - NAME(trunc)(x); }
BODY T NAME(deg2rad)(T x) { return x * K(0.0174532925199432957692); }
BODY T NAME(rad2deg)(T x) { return x * K(57.2957795130823208768); }
BODY Bool NAME(signbit)(T x) { return (Bool)(NAME(to_bits)(x) >> BY_WIDTH(31, 63)); }

BODY T NAME(nextafter)(T x, T y) {
    BITS bits = NAME(to_bits)(x), least = (NAME(to_bits)(y) & SIGN_BIT) + 1;
    T next = NAME(from_bits)(x == 0 ? least : (x < y) == (x > 0) ? bits + 1 : bits - 1);
    return x == y ? y : NAME(isnan)(x) | NAME(isnan)(y) ? x + y : next;
}
