// The circular functions and their inverses.

// x = n pi / 2 + rest, where n is whole and |rest| <= pi / 4.
typedef struct {
    BITS n;         // in the low bits
    T sine, cosine; // of the rest
} NAME(Angle);

// Larger angles need hundreds of bits of pi, which the math library has.
BODY bool NAME(is_modest_angle)(T x) {
    return NAME(abs)(x) < BY_WIDTH((HAS_FMA ? 0x1p15f : 0x1p13f), 0x1p23);
}

BODY NAME(Angle) NAME(split_angle)(T x) {
    T rounded = MUL_ADD(x, K(0.636619772367581343076), ROUNDER);
    T rest = NAME(minus_quarter_turns)(x, rounded - ROUNDER), square = rest * rest;
    NAME(Angle)
    parts = {NAME(to_bits)(rounded), MUL_ADD(NAME(sin_polynomial)(square), square * rest, rest),
             MUL_ADD(NAME(cos_polynomial)(square), square, 1)};
    return parts;
}

BODY T NAME(pick_odd)(BITS n, T x, T y) { return NAME(blend)(0 - (n & 1), x, y); }

BODY T NAME(sine_in_quadrant)(NAME(Angle) parts, BITS n) {
    return NAME(flip_sign)(NAME(pick_odd)(n, parts.cosine, parts.sine), n << BY_WIDTH(30, 62));
}

BODY T NAME(quick_sin)(T x) {
    NAME(Angle) parts = NAME(split_angle)(NAME(abs)(x));
    return NAME(flip_sign)(NAME(sine_in_quadrant)(parts, parts.n), NAME(to_bits)(x));
}

BODY T NAME(quick_cos)(T x) {
    NAME(Angle) parts = NAME(split_angle)(x);
    return NAME(sine_in_quadrant)(parts, parts.n + 1);
}

BODY T NAME(quick_tan)(T x) {
    NAME(Angle) parts = NAME(split_angle)(NAME(abs)(x));
    T ratio = NAME(pick_odd)(parts.n, -parts.cosine, parts.sine) /
              NAME(pick_odd)(parts.n, parts.sine, parts.cosine);
    return NAME(flip_sign)(ratio, NAME(to_bits)(x));
}

BODY bool NAME(suits_quick_sin)(T x) { return NAME(is_modest_angle)(x); }
BODY bool NAME(suits_quick_cos)(T x) { return NAME(is_modest_angle)(x); }
BODY bool NAME(suits_quick_tan)(T x) { return NAME(is_modest_angle)(x); }

// Within 2.4 ULP; worst at 4505.16895.
BODY T NAME(sin)(T x) { return NAME(is_modest_angle)(x) ? NAME(quick_sin)(x) : LIBM(sin)(x); }

// Within 2.4 ULP; worst at 2228.89746.
BODY T NAME(cos)(T x) { return NAME(is_modest_angle)(x) ? NAME(quick_cos)(x) : LIBM(cos)(x); }

// Within 3.6 ULP; worst at 1763.98865.
BODY T NAME(tan)(T x) { return NAME(is_modest_angle)(x) ? NAME(quick_tan)(x) : LIBM(tan)(x); }

// asin(size) up to 1/2, and acos(size) from there on.
BODY T NAME(smaller_arc)(T size) {
    bool small = size <= K(0.5);
    T square = NAME(pick)(small, size * size, MUL_ADD(size, K(-0.5), K(0.5)));
    T sine = NAME(pick)(small, size, 2 * NAME(sqrt)(square));
    return MUL_ADD(NAME(asin_polynomial)(square) * square, sine, sine);
}

// Within 2.5 ULP; worst at 0.500245988.
BODY T NAME(asin)(T x) {
    T size = NAME(abs)(x), arc = NAME(smaller_arc)(size);
    return NAME(signed_like)(NAME(pick)(size <= K(0.5), arc, PI / 2 - arc), x);
}

// Within 1.3 ULP; worst at -0.500880361.
BODY T NAME(acos)(T x) {
    T size = NAME(abs)(x), arc = NAME(signed_like)(NAME(smaller_arc)(size), x);
    return NAME(pick)(size <= K(0.5), PI / 2 - arc, NAME(pick)(x < 0, PI, 0) + arc);
}

// The angle of a point in the first quadrant, given its smaller coordinate over its larger.
BODY T NAME(first_quadrant_angle)(T ratio, bool steep) {
    T angle = MUL_ADD(NAME(atan_polynomial)(ratio * ratio) * (ratio * ratio), ratio, ratio);
    return NAME(pick)(steep, PI / 2 - angle, angle);
}

// Within 2.3 ULP; worst at 1.01694763.
BODY T NAME(atan)(T x) {
    T size = NAME(abs)(x);
    return NAME(signed_like)(NAME(first_quadrant_angle)(NAME(smaller)(1 / size, size), size > 1),
                             x);
}

BODY T NAME(atan2)(T rise, T run) {
    T height = NAME(abs)(rise), width = NAME(abs)(run);
    T ratio = NAME(smaller)(height, width) / NAME(larger)(width, height);
    ratio = NAME(pick)(height == width, NAME(pick)(width == 0, 0, 1), ratio); // 0 / 0, inf / inf
    T angle = NAME(first_quadrant_angle)(ratio, height > width);
    return NAME(signed_like)(NAME(pick)(NAME(copysign)(1, run) < 0, PI - angle, angle), rise);
}
