// Whole quotients and remainders of floats. They are exact, so FMA changes only the speed.

BODY T NAME(trunc_divide)(T x, T y) { return NAME(trunc)(x / y); }

BODY bool NAME(suits_quick_floor_divide)(T x, T y) {
    T size = NAME(abs)(y), limit = size * BY_WIDTH(0x1p21f, 0x1p50);
    return HAS_FMA & (NAME(abs)(x) < limit) & (size < INFINITE);
}

// floor(x / y) is one too large where the division rounded up to a whole number.
BODY T NAME(quick_floor_divide)(T x, T y) {
    T whole = NAME(floor)(x / y);
    return whole - NAME(pick)(NAME(flip_sign)(MUL_ADD(-whole, y, x), NAME(to_bits)(y)) < 0, 1, 0);
}

BODY T NAME(floor_divide)(T x, T y) {
    if (NAME(suits_quick_floor_divide)(x, y)) return NAME(quick_floor_divide)(x, y);
    if (y == 0) return x / y;
    T rest = LIBM(fmod)(x, y);
    T nearly_whole = (x - rest) / y - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
    T whole = NAME(floor)(nearly_whole);
    if (nearly_whole - whole > K(0.5)) whole += 1;
    return whole == 0 ? NAME(copysign)(0, x / y) : whole;
}

BODY bool NAME(suits_quick_remainder)(T x, T y) { return NAME(suits_quick_floor_divide)(x, y); }

BODY T NAME(quick_remainder)(T x, T y) {
    return NAME(copysign)(MUL_ADD(-NAME(quick_floor_divide)(x, y), y, x), y);
}

BODY T NAME(remainder)(T x, T y) {
    if (NAME(suits_quick_remainder)(x, y)) return NAME(quick_remainder)(x, y);
    T rest = LIBM(fmod)(x, y);
    if (rest == 0) return NAME(copysign)(0, y);
    return (rest < 0) != (y < 0) ? rest + y : rest;
}
