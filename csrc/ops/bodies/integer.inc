// The ops on integers. Overflow wraps. Takes T and UNSIGNED, and undefines them.

#define WIDTH ((int)sizeof(T) * 8)
#define IS_SIGNED ((T)(-1) < 1)
// Unsigned, and too wide for C to promote to int, so that its overflow is defined.
#define WRAPPING(x) ((UNSIGNED)(x) + 0U)

BODY T NAME(add)(T x, T y) { return (T)(WRAPPING(x) + WRAPPING(y)); }
BODY T NAME(subtract)(T x, T y) { return (T)(WRAPPING(x) - WRAPPING(y)); }
BODY T NAME(multiply)(T x, T y) { return (T)(WRAPPING(x) * WRAPPING(y)); }
BODY T NAME(neg)(T x) { return NAME(subtract)(0, x); }

BODY Bool NAME(isnan)(T x) { return 0; }
BODY Bool NAME(isinf)(T x) { return 0; }
BODY Bool NAME(isfinite)(T x) { return 1; }

#include "ops/bodies/ordered.inc"

BODY Bool NAME(is_negative)(T x) { return NAME(less_than)(x, 0); }
BODY Bool NAME(signbit)(T x) { return NAME(is_negative)(x); }
BODY T NAME(abs)(T x) { return NAME(is_negative)(x) ? NAME(neg)(x) : x; }
BODY T NAME(sign)(T x) { return (T)((x > 0) - NAME(is_negative)(x)); }
BODY T NAME(copysign)(T x, T y) { return NAME(is_negative)(x ^ y) ? NAME(neg)(x) : x; }

BODY T NAME(floor)(T x) { return x; }
BODY T NAME(ceil)(T x) { return x; }
BODY T NAME(trunc)(T x) { return x; }
BODY T NAME(round)(T x) { return x; }
BODY T NAME(frac)(T x) { return 0; }
BODY T NAME(nan_to_num)(T x, T for_nan, T for_plus_infinity, T for_minus_infinity) { return x; }

// Any value for a zero divisor: the caller reports it.
BODY T NAME(trunc_divide)(T x, T y) {
    Bool negates = IS_SIGNED && y == (T)(-1); // MIN / -1 would trap
    T divisor = (y == 0) | negates ? 1 : y;
    T quotient;
    // Vector units divide only floats. With this many bits to spare, rounding cannot carry a
    // quotient across a whole number.
    if (WIDTH <= 16) quotient = (T)(Int32)((Float32)x / (Float32)divisor);
#if HAS_FLOAT64
    else if (WIDTH == 32)
        quotient = (T)((Float64)x / (Float64)divisor);
#endif
    else
        quotient = (T)(x / divisor);
    return negates ? NAME(neg)(x) : quotient;
}

BODY T NAME(floor_divide)(T x, T y) {
    T quotient = NAME(trunc_divide)(x, y);
    Bool rounded_up = (NAME(multiply)(quotient, y) != x) & NAME(is_negative)(x ^ y);
    return NAME(subtract)(quotient, rounded_up);
}

BODY T NAME(remainder)(T x, T y) {
    T rest = NAME(subtract)(x, NAME(multiply)(NAME(trunc_divide)(x, y), y));
    return (rest != 0) & NAME(is_negative)(x ^ y) ? NAME(add)(rest, y) : rest;
}

// A negative power is truncated, so only 1 and -1 give anything but 0.
BODY T NAME(pow)(T x, T y) {
    if (NAME(is_negative)(y)) return NAME(abs)(x) != 1 ? 0 : y & 1 ? x : 1;
    T power = 1;
    for (; y != 0; y >>= 1, x = NAME(square)(x))
        if (y & 1) power = NAME(multiply)(power, x);
    return power;
}

COLD_BODY T NAME(gcd)(T x, T y) {
    UNSIGNED divisor = (UNSIGNED)NAME(abs)(x), rest = (UNSIGNED)NAME(abs)(y);
    while (rest != 0) {
        UNSIGNED next = (UNSIGNED)(divisor % rest);
        divisor = rest;
        rest = next;
    }
    return (T)divisor;
}

COLD_BODY T NAME(lcm)(T x, T y) {
    UNSIGNED divisor = (UNSIGNED)NAME(gcd)(x, y);
    return divisor ? NAME(multiply)((T)((UNSIGNED)NAME(abs)(x) / divisor), NAME(abs)(y)) : 0;
}

BODY T NAME(bitwise_and)(T x, T y) { return x & y; }
BODY T NAME(bitwise_or)(T x, T y) { return x | y; }
BODY T NAME(bitwise_xor)(T x, T y) { return x ^ y; }
BODY T NAME(bitwise_not)(T x) { return (T)~x; }

// A negative or too wide a count shifts every bit out.
BODY T NAME(bitwise_left_shift)(T x, T y) {
    return (UNSIGNED)y < WIDTH ? (T)(WRAPPING(x) << (y & (WIDTH - 1))) : 0;
}

BODY T NAME(logical_right_shift)(T x, T y) {
    return (UNSIGNED)y < WIDTH ? (T)(WRAPPING(x) >> (y & (WIDTH - 1))) : 0;
}

BODY T NAME(bitwise_right_shift)(T x, T y) {
    if (!IS_SIGNED) return NAME(logical_right_shift)(x, y);
    return (T)(x >> ((UNSIGNED)y < WIDTH ? y : WIDTH - 1));
}

#undef WIDTH
#undef IS_SIGNED
#undef WRAPPING
#undef UNSIGNED
#undef T
