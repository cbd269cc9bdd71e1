// Arithmetic on complex numbers. PART(op) is the op on their REAL parts.

BODY T NAME(of)(REAL real, REAL imag) { return PART(complex)(real, imag); }
BODY REAL NAME(real)(T x) { return x.real; }
BODY REAL NAME(imag)(T x) { return x.imag; }
BODY T NAME(conj)(T x) { return NAME(of)(x.real, -x.imag); }
BODY T NAME(neg)(T x) { return NAME(of)(-x.real, -x.imag); }
BODY T NAME(round)(T x) { return NAME(of)(PART(round)(x.real), PART(round)(x.imag)); }
BODY REAL NAME(abs)(T x) { return PART(hypot)(x.real, x.imag); }
BODY REAL NAME(angle)(T x) { return PART(atan2)(x.imag, x.real); }

BODY T NAME(plus)(T x, REAL y) { return NAME(of)(x.real + y, x.imag); }
BODY T NAME(times)(T x, REAL y) { return NAME(of)(x.real * y, x.imag * y); }
BODY T NAME(over)(T x, REAL y) { return NAME(of)(x.real / y, x.imag / y); }
BODY REAL NAME(larger_part)(T x) { return PART(maximum)(PART(abs)(x.real), PART(abs)(x.imag)); }

BODY T NAME(add)(T x, T y) { return NAME(of)(x.real + y.real, x.imag + y.imag); }
BODY T NAME(subtract)(T x, T y) { return NAME(of)(x.real - y.real, x.imag - y.imag); }

BODY T NAME(multiply)(T x, T y) {
    return NAME(of)(x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real);
}

// Smith's method, which divides through by the divisor's larger part instead of squaring it.
BODY T NAME(divide)(T x, T y) {
    if (y.real == 0 && y.imag == 0) return NAME(over)(x, 0);
    if (PART(abs)(y.real) < PART(abs)(y.imag)) {
        x = NAME(of)(x.imag, -x.real);
        y = NAME(of)(y.imag, -y.real);
    }
    // Each sum below can double its terms.
    REAL x_scale = NAME(larger_part)(x) > BY_WIDTH(0x1p126f, 0x1p1022) ? K(0.5) : 1;
    REAL y_scale = PART(abs)(y.real) > BY_WIDTH(0x1p126f, 0x1p1022) ? K(0.5) : 1;
    x = NAME(times)(x, x_scale);
    y = NAME(times)(y, y_scale);
    REAL ratio = y.imag / y.real;
    T numerator = NAME(of)(x.real + x.imag * ratio, x.imag - x.real * ratio);
    return NAME(times)(NAME(over)(numerator, y.real + y.imag * ratio), y_scale / x_scale);
}

BODY T NAME(square)(T x) { return NAME(multiply)(x, x); }
BODY T NAME(reciprocal)(T x) { return NAME(divide)(NAME(of)(1, 0), x); }
BODY T NAME(scale)(T x, T scale, T bias) { return NAME(add)(NAME(multiply)(x, scale), bias); }
BODY T NAME(scale_biased)(T x, T scale, T bias) {
    return NAME(multiply)(NAME(add)(x, bias), scale);
}

// What is left after taking away the nearest multiple of y with whole parts.
BODY T NAME(remainder)(T x, T y) {
    T quotient = NAME(divide)(x, y);
    T whole = NAME(of)(LIBM(round)(quotient.real), LIBM(round)(quotient.imag));
    return NAME(subtract)(x, NAME(multiply)(whole, y));
}

BODY Bool NAME(is_true)(T x) { return (x.real != 0) | (x.imag != 0); }

#include "ops/bodies/logic.inc"

BODY T NAME(where)(Bool condition, T x, T y) {
    return NAME(of)(condition ? x.real : y.real, condition ? x.imag : y.imag);
}

BODY T NAME(sign)(T x) { return NAME(is_true)(x) ? NAME(over)(x, NAME(abs)(x)) : NAME(of)(0, 0); }

BODY Bool NAME(isreal)(T z) { return z.imag == 0; }
BODY Bool NAME(isnan)(T x) { return PART(isnan)(x.real) | PART(isnan)(x.imag); }
BODY Bool NAME(isinf)(T x) { return PART(isinf)(x.real) | PART(isinf)(x.imag); }
BODY Bool NAME(isfinite)(T x) { return PART(isfinite)(x.real) & PART(isfinite)(x.imag); }

// The real parts decide the order, and the imaginary parts break ties.
BODY Bool NAME(equal)(T x, T y) { return (x.real == y.real) & (x.imag == y.imag); }
BODY Bool NAME(not_equal)(T x, T y) { return !NAME(equal)(x, y); }
BODY Bool NAME(less_than)(T x, T y) { return x.real == y.real ? x.imag < y.imag : x.real < y.real; }
BODY Bool NAME(less_equal)(T x, T y) { return NAME(less_than)(x, y) | NAME(equal)(x, y); }
BODY Bool NAME(greater_than)(T x, T y) { return NAME(less_than)(y, x); }
BODY Bool NAME(greater_equal)(T x, T y) { return NAME(less_equal)(y, x); }

BODY Bool NAME(isclose)(T x, T y, T rtol, T atol) {
    Bool within = NAME(abs)(NAME(subtract)(x, y)) <= atol.real + rtol.real * NAME(abs)(y);
    return NAME(equal)(x, y) | (within & NAME(isfinite)(x) & NAME(isfinite)(y));
}

BODY Bool NAME(isclose_or_nan)(T x, T y, T rtol, T atol) {
    return NAME(isclose)(x, y, rtol, atol) | (NAME(isnan)(x) & NAME(isnan)(y));
}

BODY T NAME(hardswish)(T x) {
    T gate = NAME(plus)(x, 3);
    if (NAME(less_than)(gate, NAME(of)(0, 0))) gate = NAME(of)(0, 0);
    if (NAME(greater_than)(gate, NAME(of)(6, 0))) gate = NAME(of)(6, 0);
    return NAME(over)(NAME(multiply)(x, gate), 6);
}
