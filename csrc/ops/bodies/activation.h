// Activation functions of floats.

BODY T NAME(hardtanh)(T x, T low, T high) { return NAME(clip)(x, low, high); }
BODY T NAME(relu6)(T x) { return NAME(smaller)(6, NAME(relu)(x)); }
BODY T NAME(leaky_relu)(T x, T slope) { return x > 0 ? x : slope * x; }
BODY T NAME(hardswish)(T x) { return x * NAME(relu6)(x + 3) / 6; }

BODY T NAME(hardsigmoid)(T x, T slope, T offset) {
    return NAME(smaller)(1, NAME(relu)(slope * x + offset));
}

BODY T NAME(elu)(T x, T alpha) { return NAME(where)(x > 0, x, alpha * NAME(expm1)(x)); }
BODY T NAME(selu)(T x, T scale, T alpha) { return scale * NAME(elu)(x, alpha); }
BODY T NAME(sigmoid)(T x) { return 1 / (1 + NAME(exp)(-x)); }
BODY T NAME(silu)(T x) { return x / (1 + NAME(exp)(-x)); }
BODY T NAME(gelu)(T x) { return K(0.5) * x * LIBM(erfc)(x * K(-0.707106781186547524401)); }

BODY T NAME(gelu_tanh)(T x) {
    return x * NAME(sigmoid)(K(1.59576912160573071176) * (x + K(0.044715) * x * x * x));
}

BODY T NAME(softplus)(T x, T beta, T threshold) {
    return NAME(where)(beta * x > threshold, x, NAME(logaddexp)(beta * x, 0) / beta);
}

BODY T NAME(mish)(T x) { return x * NAME(tanh)(NAME(logaddexp)(x, 0)); }
