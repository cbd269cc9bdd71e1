// pow and hypot. For float32, working in float64 makes them exact but for the last rounding.

#if BY_WIDTH(HAS_FLOAT64, 0)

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

BODY Float32 hypot_Float32(Float32 x, Float32 y) {
    Float32 result = (Float32)sqrt_Float64((Float64)x * x + (Float64)y * y);
    return pick_Float32(isinf_Float32(x) | isinf_Float32(y), INFINITE, result);
}

#else

BODY T NAME(pow)(T x, T y) { return LIBM(pow)(x, y); }
BODY T NAME(hypot)(T x, T y) { return LIBM(hypot)(x, y); }

#endif
