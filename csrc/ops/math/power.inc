// pow and hypot.

// Scaled so that the larger square neither overflows nor underflows.
BODY T NAME(hypot)(T x, T y) {
    T size = NAME(abs)(x) + NAME(abs)(y);
    T scale = NAME(pick)(size < BY_WIDTH(0x1p-50f, 0x1p-500), BY_WIDTH(0x1p100f, 0x1p700), 1);
    scale = NAME(pick)(size > BY_WIDTH(0x1p50f, 0x1p500), BY_WIDTH(0x1p-70f, 0x1p-600), scale);
    T inverse = NAME(from_bits)(2 * NAME(to_bits)(1) - NAME(to_bits)(scale));
    T result = NAME(sqrt)(NAME(square)(x * scale) + NAME(square)(y * scale)) * inverse;
    return NAME(pick)(NAME(isinf)(x) | NAME(isinf)(y), INFINITE, result);
}

#if BY_WIDTH(HAS_FLOAT64, 0)

// exp(y log|x|) in float64, which leaves only the last rounding, with the special cases of C99.
BODY Float32 pow_Float32(Float32 x, Float32 y) {
    Float32 size = abs_Float32(x);
    bool whole = y == round_Float32(y), odd = whole & (y != 2 * round_Float32(0.5f * y));
    // Zero and infinity pass for 2^-1023 and 2^1024, which a small power would give away.
    bool ordinary = (size > 0) & (size < INFINITE);
    Float32 power = y * pick_Float32(ordinary, 1, INFINITE);
    Float64 exponent = power * quick_log_Float64(size);
    Float32 result = (Float32)exp_Float64(exponent);
    result = signed_like_Float32(result, pick_Float32(odd, x, 0));
    result = pick_Float32((size == 1) & isinf_Float32(y), 1, result);
    result = pick_Float32(isnan_Float32(x) | isnan_Float32(y) | ((x < 0) & ordinary & !whole),
                          NOT_A_NUMBER, result);
    return pick_Float32((x == 1) | (y == 0), 1, result);
}

#else

BODY T NAME(pow)(T x, T y) { return LIBM(pow)(x, y); }

#endif
