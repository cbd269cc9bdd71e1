// Activation functions of floats.

BODY T NAME(hardtanh)(T x, T low, T high) { return NAME(clip)(x, low, high); }
BODY T NAME(relu6)(T x) { return NAME(within)(x, 0, 6); }
BODY T NAME(leaky_relu)(T x, T slope) { return NAME(pick)(x > 0, x, slope * x); }
BODY T NAME(hardswish)(T x) { return x * (NAME(relu6)(x + 3) / 6); }
BODY T NAME(hardsigmoid)(T x, T slope, T offset) { return NAME(within)(slope * x + offset, 0, 1); }
BODY T NAME(hardshrink)(T x, T limit) { return NAME(pick)(NAME(abs)(x) <= limit, 0, x); }
BODY T NAME(softshrink)(T x, T limit) { return x - NAME(clip)(x, -limit, limit); }
BODY T NAME(softsign)(T x) { return x / (1 + NAME(abs)(x)); }
BODY T NAME(thresholded_relu)(T x, T limit, T value) { return NAME(pick)(x <= limit, value, x); }
BODY T NAME(celu)(T x, T alpha) { return NAME(pick)(x >= 0, x, alpha * NAME(expm1)(x / alpha)); }

// Within 1.1 ULP; worst at -0.284578174.
BODY T NAME(elu)(T x, T alpha) { return NAME(pick)(x >= 0, x, alpha * NAME(expm1_of_negative)(x)); }

// Within 2.3 ULP; worst at -0.312804341.
BODY T NAME(selu)(T x, T scale, T alpha) { return scale * NAME(elu)(x, alpha); }

// Within 3.2 ULP; worst at -3.45355654.
BODY T NAME(softplus)(T x, T beta, T threshold) {
    T scaled = beta * x;
    T smooth = NAME(relu)(scaled) + NAME(softplus_of_negative)(-NAME(abs)(scaled));
    return NAME(pick)(scaled > threshold, x, smooth / beta);
}

// Below this, x * sigmoid(x) rounds to 0; above the next, sigmoid(x) rounds to 1.
#define GATE_CLOSED BY_WIDTH(-112.0f, -756.0)
#define GATE_OPEN 40

// Results are still subnormal numbers where exp(-x) has overflowed, so it is held this much
// smaller.
#define HEADROOM BY_WIDTH(64, 128)
#define SHRUNK BY_WIDTH(0x1p-64f, 0x1p-128)

// sigmoid(x + nudge) * (lifted ? 2^HEADROOM : 1). With c = r / tanh(r / 2), exp(r) is
// (c + r) / (c - r), and that division merges with sigmoid's own.
BODY T NAME(gate)(T x, T nudge, bool lifted) {
    NAME(Exponent) parts = NAME(split_exponent)(-x, EXPONENT_BIAS - HEADROOM);
    T r = parts.rest - nudge;
    T c = MUL_ADD(NAME(sigmoid_polynomial)(r * r), r * r, 2);
    T shrunk = (c - r) * SHRUNK;
    return NAME(pick)(lifted, c - r, shrunk) /
           MUL_ADD(NAME(power_of_two)(parts.biased), c + r, shrunk);
}

// x * sigmoid(argument + nudge), where x and the argument have one sign.
BODY T NAME(gated)(T x, T argument, T nudge) {
    bool lifted = x < -1; // a subnormal gate would have too few digits
    return NAME(at_least)(x, GATE_CLOSED) * NAME(pick)(lifted, SHRUNK, 1) *
           NAME(gate)(argument, nudge, lifted);
}

// Within 2.5 ULP; worst at -1.95091498.
BODY T NAME(sigmoid)(T x) { return NAME(gate)(NAME(within)(x, GATE_CLOSED, GATE_OPEN), 0, 0); }

// Within 3.4 ULP; worst at -1.87257922.
BODY T NAME(silu)(T x) { return NAME(gated)(x, NAME(within)(x, GATE_CLOSED, GATE_OPEN), 0); }

// x * sigmoid(x (a + b x^2)). In the negative tail, exp turns the argument's absolute error into a
// relative one, so each step's rounding error is carried along.
// Within 3.6 ULP; worst at -2.74870658.
BODY T NAME(gelu_tanh)(T x) {
    T a = NAME(GELU_LINEAR_HIGH), b = NAME(GELU_CUBIC_HIGH);
    T bounded = NAME(within)(x, BY_WIDTH(-11.0f, -21.75), K(7.25));
    T square = bounded * bounded, slope = MUL_ADD(b, square, a), argument = bounded * slope;
    T slope_error = NAME(product_error)(b, square, slope - a) +
                    MUL_ADD(NAME(GELU_CUBIC_LOW), square, NAME(GELU_LINEAR_LOW));
    slope_error = MUL_ADD(b, NAME(product_error)(bounded, bounded, square), slope_error);
    return NAME(gated)(
        x, argument, MUL_ADD(bounded, slope_error, NAME(product_error)(bounded, slope, argument)));
}

// relu(x) minus the tail, |x| times the normal distribution's CDF at -|x|. Going through erf would
// leave a negative x with no correct digits.
// Within 3.3 ULP; worst at -0.0320158824.
BODY T NAME(gelu)(T x) {
    T size = NAME(at_most)(NAME(abs)(x), BY_WIDTH(15, 39));
    T sum = size + 2, ratio = size / sum, centred = ratio - K(0.5);
    T halved = K(-0.5) * size, square = halved * size;
    // The rounding errors of the sum and the square join the exponent.
    T errors = MUL_ADD(size - (sum - 2), MUL_ADD(centred, K(0.5), K(-0.25)),
                       NAME(product_error)(halved, size, square));
    T correction = NAME(gelu_polynomial)(centred);
    T rounded = MUL_ADD(square + correction, LOG2_E, ROUNDER + (EXPONENT_BIAS + HEADROOM - 1));
    T n = rounded - (ROUNDER + (EXPONENT_BIAS + HEADROOM - 1));
    T rest =
        MUL_ADD(n, -NAME(LN_2_HIGH), square) + correction + MUL_ADD(n, -NAME(LN_2_LOW), errors);
    T tail = MUL_ADD(NAME(expm1_near_zero)(rest), ratio, ratio) *
             NAME(power_of_two)(NAME(to_bits)(rounded));
    return NAME(copysign)(MUL_ADD(tail, -SHRUNK, NAME(at_least)(x, 0)), x);
}

// With e = exp(x) and d = e^2 + 2 e + 2, tanh(softplus(x)) is both 1 - 2 / d and
// e (1 - (e^2 + e) / d). Each is used where its fraction is small, which damps the rounding.
// Within 3.5 ULP; worst at -0.222039044.
BODY T NAME(mish)(T x) {
    NAME(Exponent)
    parts = NAME(split_exponent)(NAME(within)(x, GATE_CLOSED, 20), EXPONENT_BIAS + HEADROOM);
    T scale = NAME(power_of_two)(parts.biased);
    T lifted = MUL_ADD(NAME(expm1_near_zero)(parts.rest), scale, scale), e = lifted * SHRUNK;
    bool negative = x < 0;
    T fraction = NAME(pick)(negative, MUL_ADD(e, e, e), 2) / MUL_ADD(e, e + 2, 2);
    T whole = NAME(pick)(negative, lifted, 1);
    T gate = MUL_ADD(-whole, fraction, whole);
    return NAME(at_least)(x, GATE_CLOSED) * gate * NAME(pick)(negative, SHRUNK, 1);
}

#undef GATE_CLOSED
#undef GATE_OPEN
#undef HEADROOM
#undef SHRUNK
