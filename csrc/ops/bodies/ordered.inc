// The ops that read the same for integers and floats. They need isnan, isinf, add and multiply.

BODY Bool NAME(is_true)(T x) { return x != 0; }

#include "ops/bodies/logic.inc"

BODY Bool NAME(equal)(T x, T y) { return x == y; }
BODY Bool NAME(not_equal)(T x, T y) { return x != y; }
BODY Bool NAME(less_than)(T x, T y) { return x < y; }
BODY Bool NAME(less_equal)(T x, T y) { return x <= y; }
BODY Bool NAME(greater_than)(T x, T y) { return x > y; }
BODY Bool NAME(greater_equal)(T x, T y) { return x >= y; }
BODY Bool NAME(isposinf)(T x) { return NAME(isinf)(x) & NAME(greater_than)(x, 0); }
BODY Bool NAME(isneginf)(T x) { return NAME(isinf)(x) & NAME(less_than)(x, 0); }

// y where either is NaN, which is what x86 does in one instruction.
BODY T NAME(larger)(T x, T y) { return x > y ? x : y; }
BODY T NAME(smaller)(T x, T y) { return x < y ? x : y; }

BODY T NAME(where)(Bool condition, T x, T y) { return condition ? x : y; }
BODY T NAME(maximum)(T x, T y) { return NAME(where)(NAME(isnan)(x), x, NAME(larger)(x, y)); }
BODY T NAME(minimum)(T x, T y) { return NAME(where)(NAME(isnan)(x), x, NAME(smaller)(x, y)); }
BODY T NAME(fmax)(T x, T y) { return NAME(where)(NAME(isnan)(y), x, NAME(larger)(x, y)); }
BODY T NAME(fmin)(T x, T y) { return NAME(where)(NAME(isnan)(y), x, NAME(smaller)(x, y)); }
BODY T NAME(clip)(T x, T low, T high) { return NAME(minimum)(high, NAME(maximum)(low, x)); }
BODY T NAME(relu)(T x) { return NAME(larger)(0, x); }
BODY T NAME(heaviside)(T x, T y) { return x == 0 ? y : x > 0 ? (T)1 : (T)0; }

BODY T NAME(square)(T x) { return NAME(multiply)(x, x); }
BODY T NAME(scale)(T x, T scale, T bias) { return NAME(add)(NAME(multiply)(x, scale), bias); }
BODY T NAME(scale_biased)(T x, T scale, T bias) {
    return NAME(multiply)(NAME(add)(x, bias), scale);
}

BODY Bool NAME(isreal)(T x) { return 1; }
BODY T NAME(real)(T x) { return x; }
BODY T NAME(imag)(T x) { return 0; }
BODY T NAME(conj)(T x) { return x; }
