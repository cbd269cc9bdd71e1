// The op table: one row per elementwise op. Define OP, then include this file.
//
// A row and a body named <op>_<element type> (see bodies.h) yield the enumerator, the loops, the
// GPU code, the fused instruction, the Python function with its method and in-place form, and the
// op's place in the generic tests. op.h explains the columns. A function's operands are the first
// parameters of its signature; python/functions/elementwise.c gives meaning to any others.

#define X_OUT "x, name=None, *, out=None"
#define XY_OUT "x, y, name=None, *, out=None"

// clang-format off
// name               arity  result   bool int  float  cplx cost flags
// signature, doc

// Arithmetic
OP(add,                  2, SAME,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   "x, y, name=None, *, alpha=1, out=None", "x + alpha * y.")
OP(subtract,             2, SAME,    NO,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   "x, y, name=None, *, alpha=1, out=None", "x - alpha * y.")
OP(multiply,             2, SAME,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   XY_OUT, "x * y.")
OP(divide,               2, SAME,    F32, F32, YES,   YES,   6, METHOD | IN_PLACE,
   "x, y, name=None, *, rounding_mode=None, out=None",
   "x / y, rounded to a whole number if rounding_mode is 'floor' or 'trunc'.")
OP(floor_divide,         2, SAME,    NO,  YES, QUICK, NO,   16, METHOD | IN_PLACE | DIVIDES,
   XY_OUT, "x / y, rounded down.")
OP(trunc_divide,         2, SAME,    NO,  YES, YES,   NO,   12, HIDDEN | DIVIDES,
   "x, y", "x / y, rounded towards zero.")
OP(remainder,            2, SAME,    NO,  YES, QUICK, YES,  16, METHOD | IN_PLACE | DIVIDES,
   XY_OUT, "x % y, with the sign of y.")
OP(pow,                  2, SAME,    NO,  YES, YES,   YES,  96, METHOD | IN_PLACE,
   XY_OUT, "x to the power y.")
OP(maximum,              2, SAME,    U8,  YES, YES,   NO,    1, METHOD,
   XY_OUT, "The larger of x and y; NaN if either is NaN.")
OP(minimum,              2, SAME,    U8,  YES, YES,   NO,    1, METHOD,
   XY_OUT, "The smaller of x and y; NaN if either is NaN.")
OP(fmax,                 2, SAME,    U8,  YES, YES,   NO,    1, METHOD,
   "x, y, name=None", "The larger of x and y, ignoring a NaN.")
OP(fmin,                 2, SAME,    U8,  YES, YES,   NO,    1, METHOD,
   "x, y, name=None", "The smaller of x and y, ignoring a NaN.")
OP(atan2,                2, SAME,    F64, F64, YES,   NO,   22, METHOD,
   "x, y, name=None", "The angle whose tangent is x / y, in the quadrant of the point (y, x).")
OP(hypot,                2, SAME,    F32, F32, YES,   YES,  24, METHOD | IN_PLACE,
   "x, y, name=None", "The square root of x * x + y * y, without early overflow.")
OP(copysign,             2, SAME,    U8,  YES, YES,   NO,    1, METHOD | IN_PLACE,
   "x, y, name=None", "The magnitude of x with the sign of y.")
OP(logaddexp,            2, SAME,    F32, F32, YES,   NO,   36, METHOD,
   "x, y, name=None", "log(exp(x) + exp(y)), without overflow.")
OP(heaviside,            2, SAME,    NO,  YES, YES,   NO,    1, METHOD,
   "x, y, name=None", "1 where x is positive, y where x is zero, and 0 elsewhere.")
OP(complex,              2, COMPLEX, NO,  NO,  YES,   NO,    2, 0,
   "real, imag, name=None, *, out=None", "The complex numbers with these parts.")
OP(abs,                  1, REAL,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   X_OUT, "The magnitude of x.")
OP(neg,                  1, SAME,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   "x, name=None", "-x.")
OP(sign,                 1, SAME,    U8,  YES, YES,   YES,   1, METHOD,
   X_OUT, "x / abs(x), and 0 where x is 0.")
OP(square,               1, SAME,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   X_OUT, "x * x.")
OP(cube,                 1, SAME,    NO,  NO,  YES,   NO,    2, HIDDEN,
   "x", "x * x * x.")
OP(sqrt,                 1, SAME,    F32, F32, YES,   YES,  10, METHOD | IN_PLACE,
   X_OUT, "The square root of x.")
OP(rsqrt,                1, SAME,    F32, F32, YES,   NO,   16, METHOD | IN_PLACE,
   X_OUT, "1 / sqrt(x).")
OP(reciprocal,           1, SAME,    F32, F32, YES,   YES,   6, METHOD | IN_PLACE,
   X_OUT, "1 / x.")
OP(gcd,                  2, SAME,    NO,  YES, NO,    NO,  200, METHOD | IN_PLACE,
   "x, y, name=None", "The greatest common divisor of x and y.")
OP(lcm,                  2, SAME,    NO,  YES, NO,    NO,  200, METHOD | IN_PLACE,
   "x, y, name=None", "The least common multiple of x and y.")
OP(ldexp,                2, SAME,    F32, F32, YES,   NO,  200, METHOD | IN_PLACE,
   "x, y, name=None", "x * 2^y.")
OP(nextafter,            2, SAME,    NO,  NO,  YES,   NO,    3, METHOD,
   "x, y, name=None", "The number next to x in the direction of y.")
OP(deg2rad,              1, SAME,    F32, F32, YES,   NO,    1, METHOD,
   "x, name=None", "Degrees as radians.")
OP(rad2deg,              1, SAME,    F32, F32, YES,   NO,    1, METHOD,
   "x, name=None", "Radians as degrees.")

// Comparisons and logic
OP(equal,                2, BOOL,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   XY_OUT, "x == y.")
OP(not_equal,            2, BOOL,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   XY_OUT, "x != y.")
OP(less_than,            2, BOOL,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   XY_OUT, "x < y.")
OP(less_equal,           2, BOOL,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   XY_OUT, "x <= y.")
OP(greater_than,         2, BOOL,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   XY_OUT, "x > y.")
OP(greater_equal,        2, BOOL,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   XY_OUT, "x >= y.")
OP(isclose,              4, BOOL,    F64, F64, YES,   YES,   4, METHOD,
   "x, y, rtol=1e-05, atol=1e-08, equal_nan=False, name=None",
   "x == y, or both are finite and abs(x - y) <= atol + rtol * abs(y).")
OP(isclose_or_nan,       4, BOOL,    F64, F64, YES,   YES,   4, HIDDEN,
   "x, y, rtol, atol", "isclose, or both are NaN.")
OP(isnan,                1, BOOL,    U8,  YES, YES,   YES,   1, METHOD,
   "x, name=None", "Whether x is NaN.")
OP(isinf,                1, BOOL,    U8,  YES, YES,   YES,   1, METHOD,
   "x, name=None", "Whether x is infinite.")
OP(isfinite,             1, BOOL,    U8,  YES, YES,   YES,   1, METHOD,
   "x, name=None", "Whether x is neither NaN nor infinite.")
OP(isposinf,             1, BOOL,    U8,  YES, YES,   NO,    1, METHOD,
   "x, name=None", "Whether x is infinite and positive.")
OP(isneginf,             1, BOOL,    U8,  YES, YES,   NO,    1, METHOD,
   "x, name=None", "Whether x is infinite and negative.")
OP(isreal,               1, BOOL,    U8,  YES, YES,   YES,   1, METHOD,
   "x, name=None", "Whether the imaginary part of x is 0.")
OP(signbit,              1, BOOL,    U8,  YES, YES,   NO,    1, METHOD,
   "x, name=None", "Whether x has a minus sign, as -0 has.")
OP(logical_and,          2, BOOL,    YES, YES, YES,   YES,   1, METHOD | IN_PLACE,
   XY_OUT, "Whether both x and y are non-zero.")
OP(logical_or,           2, BOOL,    YES, YES, YES,   YES,   1, METHOD | IN_PLACE,
   XY_OUT, "Whether x or y is non-zero.")
OP(logical_xor,          2, BOOL,    YES, YES, YES,   YES,   1, METHOD | IN_PLACE,
   XY_OUT, "Whether just one of x and y is non-zero.")
OP(logical_not,          1, BOOL,    YES, YES, YES,   YES,   1, METHOD | IN_PLACE,
   X_OUT, "Whether x is zero.")
OP(bitwise_and,          2, SAME,    YES, YES, NO,    NO,    1, METHOD | IN_PLACE,
   "x, y, out=None, name=None", "x & y.")
OP(bitwise_or,           2, SAME,    YES, YES, NO,    NO,    1, METHOD | IN_PLACE,
   "x, y, out=None, name=None", "x | y.")
OP(bitwise_xor,          2, SAME,    YES, YES, NO,    NO,    1, METHOD | IN_PLACE,
   "x, y, out=None, name=None", "x ^ y.")
OP(bitwise_not,          1, SAME,    YES, YES, NO,    NO,    1, METHOD | IN_PLACE,
   "x, out=None, name=None", "~x.")
OP(bitwise_left_shift,   2, SAME,    NO,  YES, NO,    NO,    2, METHOD | IN_PLACE,
   "x, y, is_arithmetic=True, out=None, name=None", "x << y.")
OP(bitwise_right_shift,  2, SAME,    NO,  YES, NO,    NO,    2, METHOD | IN_PLACE,
   "x, y, is_arithmetic=True, out=None, name=None",
   "x >> y, filling with the sign, or with zeros if not is_arithmetic.")
OP(logical_right_shift,  2, SAME,    NO,  YES, NO,    NO,    2, HIDDEN,
   "x, y", "x >> y, filling with zeros.")

// Transcendental functions
OP(exp,                  1, SAME,    F32, F32, YES,   YES,  12, METHOD | IN_PLACE,
   X_OUT, "e to the power x.")
OP(expm1,                1, SAME,    F32, F32, YES,   YES,  14, METHOD | IN_PLACE,
   X_OUT, "exp(x) - 1, accurate near 0.")
OP(log,                  1, SAME,    F32, F32, QUICK, YES,  14, METHOD | IN_PLACE,
   X_OUT, "The natural logarithm of x.")
OP(log2,                 1, SAME,    F32, F32, QUICK, YES,  14, METHOD | IN_PLACE,
   X_OUT, "The base-2 logarithm of x.")
OP(log10,                1, SAME,    F32, F32, QUICK, YES,  14, METHOD | IN_PLACE,
   X_OUT, "The base-10 logarithm of x.")
OP(log1p,                1, SAME,    F32, F32, YES,   YES,  28, METHOD | IN_PLACE,
   X_OUT, "log(1 + x), accurate near 0.")
OP(sin,                  1, SAME,    F32, F32, QUICK, YES,  20, METHOD | IN_PLACE,
   X_OUT, "The sine of x.")
OP(cos,                  1, SAME,    F32, F32, QUICK, YES,  20, METHOD | IN_PLACE,
   X_OUT, "The cosine of x.")
OP(tan,                  1, SAME,    F32, F32, QUICK, YES,  24, METHOD | IN_PLACE,
   X_OUT, "The tangent of x.")
OP(asin,                 1, SAME,    F32, F32, YES,   YES,  16, METHOD | IN_PLACE,
   X_OUT, "The inverse sine of x.")
OP(acos,                 1, SAME,    F32, F32, YES,   YES,  16, METHOD | IN_PLACE,
   X_OUT, "The inverse cosine of x.")
OP(atan,                 1, SAME,    F32, F32, YES,   YES,  18, METHOD | IN_PLACE,
   X_OUT, "The inverse tangent of x.")
OP(sinh,                 1, SAME,    F32, F32, YES,   YES,  20, METHOD | IN_PLACE,
   X_OUT, "The hyperbolic sine of x.")
OP(cosh,                 1, SAME,    F32, F32, YES,   YES,  16, METHOD | IN_PLACE,
   X_OUT, "The hyperbolic cosine of x.")
OP(tanh,                 1, SAME,    F32, F32, YES,   YES,  14, METHOD | IN_PLACE,
   X_OUT, "The hyperbolic tangent of x.")
OP(asinh,                1, SAME,    F32, F32, YES,   YES,  40, METHOD | IN_PLACE,
   X_OUT, "The inverse hyperbolic sine of x.")
OP(acosh,                1, SAME,    F32, F32, YES,   YES,  40, METHOD | IN_PLACE,
   X_OUT, "The inverse hyperbolic cosine of x.")
OP(atanh,                1, SAME,    F32, F32, YES,   YES,  36, METHOD | IN_PLACE,
   X_OUT, "The inverse hyperbolic tangent of x.")
OP(erf,                  1, SAME,    F32, F32, YES,   NO,   24, METHOD | IN_PLACE,
   X_OUT, "The error function of x.")
OP(erfinv,               1, SAME,    F32, F32, YES,   NO,   48, METHOD | IN_PLACE,
   "x, name=None", "The inverse of erf.")
OP(logit,                1, SAME,    F32, F32, YES,   NO,   48, METHOD | IN_PLACE,
   "x, eps=None, name=None", "log(x / (1 - x)), after clipping x to [eps, 1 - eps].")
OP(logit_clipped,        2, SAME,    F32, F32, YES,   NO,   48, HIDDEN,
   "x, eps", "logit with an eps.")
OP(stanh,                3, SAME,    F32, F32, YES,   NO,   16, METHOD,
   "x, scale_a=0.67, scale_b=1.7159, name=None", "scale_b * tanh(scale_a * x).")

// Special functions
OP(sinc,                 1, SAME,    F32, F32, YES,   NO,  200, METHOD | IN_PLACE,
   "x, name=None", "sin(pi x) / (pi x).")
OP(lgamma,               1, SAME,    F32, F32, YES,   NO,  500, METHOD | IN_PLACE,
   "x, name=None", "The logarithm of the gamma function's magnitude.")
OP(digamma,              1, SAME,    F32, F32, YES,   NO,  500, METHOD | IN_PLACE,
   "x, name=None", "The derivative of lgamma.")
OP(polygamma,            2, SAME,    F32, F32, YES,   NO,  900, METHOD | IN_PLACE,
   "x, n, name=None", "The nth derivative of digamma.")
OP(gammainc,             2, SAME,    F32, F32, YES,   NO,  900, METHOD | IN_PLACE,
   "x, y, name=None", "The share of the integral of gamma(x) that lies below y.")
OP(gammaincc,            2, SAME,    F32, F32, YES,   NO,  900, METHOD | IN_PLACE,
   "x, y, name=None", "1 - gammainc(x, y), accurate where that is small.")
OP(i0,                   1, SAME,    F32, F32, YES,   NO,  500, METHOD | IN_PLACE,
   "x, name=None", "The modified Bessel function of order 0.")
OP(i0e,                  1, SAME,    F32, F32, YES,   NO,  500, METHOD,
   "x, name=None", "i0(x) * exp(-abs(x)).")
OP(i1,                   1, SAME,    F32, F32, YES,   NO,  500, METHOD,
   "x, name=None", "The modified Bessel function of order 1.")
OP(i1e,                  1, SAME,    F32, F32, YES,   NO,  500, METHOD,
   "x, name=None", "i1(x) * exp(-abs(x)).")

// Rounding and parts
OP(floor,                1, SAME,    U8,  YES, YES,   NO,    1, METHOD | IN_PLACE,
   X_OUT, "x, rounded down.")
OP(ceil,                 1, SAME,    U8,  YES, YES,   NO,    1, METHOD | IN_PLACE,
   X_OUT, "x, rounded up.")
OP(trunc,                1, SAME,    U8,  YES, YES,   NO,    1, METHOD | IN_PLACE,
   "input, name=None", "input, rounded towards zero.")
OP(round,                1, SAME,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   "x, decimals=0, name=None, *, out=None", "x, rounded to that many decimals; ties go to even.")
OP(frac,                 1, SAME,    NO,  YES, YES,   NO,    1, METHOD | IN_PLACE,
   X_OUT, "x - trunc(x).")
OP(real,                 1, REAL,    U8,  YES, YES,   YES,   1, METHOD,
   "x, name=None", "The real part of x.")
OP(imag,                 1, REAL,    U8,  YES, YES,   YES,   1, METHOD,
   "x, name=None", "The imaginary part of x.")
OP(conj,                 1, SAME,    U8,  YES, YES,   YES,   1, METHOD,
   "x, name=None", "The complex conjugate of x.")
OP(angle,                1, REAL,    F32, F32, YES,   YES,  64, METHOD,
   "x, name=None", "The argument of x, in radians.")

// More than two operands
OP(where,                3, CHOSEN,  YES, YES, YES,   YES,   2, METHOD | IN_PLACE,
   "condition, x=None, y=None, name=None, *, out=None", "x where condition holds, and y elsewhere.")
OP(clip,                 3, SAME,    NO,  YES, YES,   NO,    1, METHOD | IN_PLACE,
   "x, min=None, max=None, name=None, *, out=None", "x, kept within [min, max].")
OP(scale,                3, SAME,    U8,  YES, YES,   YES,   1, METHOD | IN_PLACE,
   "x, scale=1.0, bias=0.0, bias_after_scale=True, act=None, name=None",
   "x * scale + bias in the dtype of x, then the activation named by act.")
OP(scale_biased,         3, SAME,    U8,  YES, YES,   YES,   1, HIDDEN,
   "x, scale, bias", "(x + bias) * scale.")
OP(lerp,                 3, SAME,    NO,  F32, YES,   NO,    2, METHOD | IN_PLACE,
   "x, y, weight, name=None", "x + weight * (y - x).")
OP(nan_to_num,           4, SAME,    U8,  YES, YES,   NO,    2, METHOD | IN_PLACE,
   "x, nan=0.0, posinf=None, neginf=None, name=None",
   "x with NaN and the infinities replaced; by default with 0 and the finite extremes.")

// Activations
OP(relu,                 1, SAME,    NO,  YES, YES,   NO,    1, IN_PLACE,
   "x, name=None", "max(x, 0).")
OP(relu6,                1, SAME,    NO,  F32, YES,   NO,    1, 0,
   "x, name=None", "x, kept within [0, 6].")
OP(leaky_relu,           2, SAME,    NO,  F32, YES,   NO,    1, IN_PLACE,
   "x, negative_slope=0.01, name=None", "x where it is positive, and negative_slope * x elsewhere.")
OP(elu,                  2, SAME,    NO,  F32, YES,   NO,   16, IN_PLACE,
   "x, alpha=1.0, name=None", "x where it is positive, and alpha * expm1(x) elsewhere.")
OP(selu,                 3, SAME,    NO,  F32, YES,   NO,   16, 0,
   "x, scale=1.0507009873554805, alpha=1.6732632423543772, name=None", "scale * elu(x, alpha).")
OP(gelu,                 1, SAME,    NO,  F32, YES,   NO,   40, 0,
   "x, approximate=False, name=None",
   "x times the normal distribution's CDF at x, or the tanh approximation of that.")
OP(gelu_tanh,            1, SAME,    NO,  F32, YES,   NO,   28, HIDDEN,
   "x", "The tanh approximation of gelu.")
OP(silu,                 1, SAME,    F32, F32, YES,   YES,  16, 0,
   "x, inplace=False, name=None", "x * sigmoid(x).")
OP(sigmoid,              1, SAME,    F32, F32, YES,   YES,  12, METHOD | IN_PLACE,
   X_OUT, "1 / (1 + exp(-x)).")
OP(hardsigmoid,          3, SAME,    NO,  F32, YES,   NO,    2, 0,
   "x, slope=0.1666667, offset=0.5, name=None", "slope * x + offset, kept within [0, 1].")
OP(hardswish,            1, SAME,    NO,  F32, YES,   YES,   6, 0,
   "x, name=None", "x * relu6(x + 3) / 6.")
OP(hardtanh,             3, SAME,    NO,  F32, YES,   NO,    1, IN_PLACE,
   "x, min=-1.0, max=1.0, name=None", "x, kept within [min, max].")
OP(celu,                 2, SAME,    NO,  F32, YES,   NO,   20, 0,
   "x, alpha=1.0, name=None", "x where it is positive, and alpha * expm1(x / alpha) elsewhere.")
OP(hardshrink,           2, SAME,    NO,  F32, YES,   NO,    1, 0,
   "x, threshold=0.5, name=None", "0 where |x| is at most threshold, and x elsewhere.")
OP(softshrink,           2, SAME,    NO,  F32, YES,   NO,    1, 0,
   "x, threshold=0.5, name=None", "x, moved towards 0 by threshold but not past it.")
OP(softsign,             1, SAME,    NO,  F32, YES,   NO,    4, 0,
   "x, name=None", "x / (1 + |x|).")
OP(thresholded_relu,     3, SAME,    NO,  F32, YES,   NO,    1, IN_PLACE,
   "x, threshold=1.0, value=0.0, name=None", "value where x is at most threshold, and x elsewhere.")
OP(mish,                 1, SAME,    NO,  F32, YES,   NO,   24, 0,
   "x, name=None", "x * tanh(softplus(x)).")
OP(softplus,             3, SAME,    NO,  F32, YES,   YES,  40, 0,
   "x, beta=1, threshold=20, name=None",
   "log1p(exp(beta * x)) / beta, or x where beta * x exceeds threshold.")
// clang-format on

#undef X_OUT
#undef XY_OUT
