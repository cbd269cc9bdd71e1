"""Each pass leaves the steps that it promises, and the result that the plain graph gives."""

import numpy as np
import pytest
from dense import ALGORITHMS, normal
from sketches import Sketch, assert_near, engine_of, run, small_network

import paddle_lite_mini as paddle
from paddle_lite_mini._graph.graph import Value

pytestmark = pytest.mark.kernels

IMAGES = normal(2, 16, 9, 11)
ROWS = normal(2, 7, 40)


def steps_after_passes(build, *arrays):
    optimized = engine_of(build, *arrays)
    expected = run(engine_of(build, *arrays, optimize=False), *arrays)
    for actual, plain in zip(run(optimized, *arrays), expected, strict=True):
        assert_near(actual, plain)
    return list(optimized.ops[:-1])


def test_constants_are_folded():
    def build(g, x):
        sizes = g("concat", [2], g.multiply(np.array([8]), 2), [-1], axis=0)
        ones = g(
            "full", g("slice", sizes, [0], [2], None, axes=[0], dropped=[]), 1, dtype="float32"
        )
        return g("reshape", x, sizes), g.exp(ones)

    assert steps_after_passes(build, IMAGES) == ["reshape"]


def test_a_large_fill_and_an_impure_call_are_not_folded():
    def build(g, x):
        drawn = g("call", normal(3), function=lambda y: y + 1, is_pure=False)
        return g("full", [1000, 1000], 2.0, dtype="float32"), drawn

    assert steps_after_passes(build, IMAGES) == ["call", "full"]


MORE_CONVOLUTIONS = {
    "stem": ((2, 3, 33, 70), (16, 3, 3, 3), {"stride": 2, "padding": 1}),
    "of one channel": ((2, 1, 9, 9), (5, 1, 5, 5), {"padding": 4}),
    "padded beyond its taps": ((1, 4, 5, 5), (9, 4, 1, 1), {"padding": 2}),
    "strided pointwise": ((3, 600, 7, 7), (130, 600, 1, 1), {"stride": 2}),
    "dilated in groups": (
        (2, 32, 9, 10),
        (36, 8, 3, 3),
        {"groups": 4, "dilation": 2, "padding": 3},
    ),
    "narrow groups": ((2, 32, 9, 10), (32, 4, 3, 3), {"groups": 8}),
    "depthwise with a multiplier": ((1, 8, 9, 10), (16, 1, 3, 3), {"groups": 8}),
    "depthwise of one pixel": ((3, 20, 1, 1), (20, 1, 3, 3), {"groups": 20, "padding": 1}),
    "depthwise, wide": ((1, 40, 9, 31), (40, 1, 5, 5), {"groups": 40, "padding": 2}),
    "depthwise, dilated": ((1, 17, 9, 31), (17, 1, 3, 3), {"groups": 17, "dilation": 2}),
    "deep": ((1, 300, 7, 7), (290, 300, 3, 3), {"padding": 1}),
    "of a signal": ((2, 12, 50), (20, 12, 5), {"padding": 2}),
    "of a volume": ((1, 4, 5, 6, 7), (8, 4, 3, 3, 3), {"padding": 1}),
}


@pytest.mark.parametrize("name", ALGORITHMS | MORE_CONVOLUTIONS)
def test_a_convolution_takes_in_all_that_follows_it(name):
    x, weight, options = (ALGORITHMS | MORE_CONVOLUTIONS)[name]
    x, weight = normal(*x), normal(*weight)
    (plain,) = run(engine_of(lambda g, x: g.conv(x, weight, **options), x, optimize=False), x)

    def build(g, x, residual):
        y = g.batch_norm(g.conv(x, weight, normal(len(weight)), **options), len(weight))
        y = g.hardswish(g.add(residual, g.scale(y, 0.25, 1.0)))
        return g.add(g.multiply(np.float32([3]), y), np.float32([-1]))

    arrays = x, normal(*plain.shape)
    assert steps_after_passes(build, *arrays) == ["conv"]
    engine = engine_of(build, *arrays)
    np.testing.assert_array_equal(run(engine, *arrays, threads=1), run(engine, *arrays))


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("name", ["winograd", "direct", "depthwise"])
def test_an_extreme_value_reaches_the_same_outputs(name, value):
    x, weight, options = ALGORITHMS[name]
    x, weight = normal(*x), normal(*weight)
    x[0, 1, 4, 4] = value

    def build(g, x):
        return g.relu(g.conv(x, weight, **options))

    fused, plain = (run(engine_of(build, x, optimize=on), x)[0] for on in (True, False))
    np.testing.assert_array_equal(np.isfinite(fused), np.isfinite(plain))


@pytest.mark.parametrize(
    "activation",
    [
        ("relu",),
        ("relu6",),
        ("clip", -1.0, 2.0),
        ("hardsigmoid", 0.2, 0.5),
        ("leaky_relu", 0.1),
        ("gelu",),
        ("silu",),
        ("tanh",),
    ],
    ids=str,
)
@pytest.mark.parametrize("shape", [(1, 40, 70), (40, 70, 1), (53, 900, 301)], ids=str)
def test_a_product_takes_in_its_bias_residual_and_activation(activation, shape):
    rows, depth, columns = shape

    def build(g, x, residual):
        y = g.add(g.matmul(x, normal(columns, depth) / depth**0.5, True), normal(columns))
        return getattr(g, activation[0])(g.add(y, residual), *activation[1:])

    assert steps_after_passes(build, normal(rows, depth), normal(rows, columns)) == ["linear"]


@pytest.mark.parametrize("shape", [(2, 16, 1, 1), (11,), (3, 2, 16, 9, 11), ()], ids=str)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_residual_may_broadcast(shape, dtype):
    def build(g, x, other):
        convolved = g.relu(g.add(g.conv(x, normal(16, 16, 1, 1)), other))
        return convolved, g.relu(g.add(g.matmul(x, normal(11, 11)), other))

    other = np.asarray(normal(*shape, dtype=dtype))
    assert steps_after_passes(build, IMAGES, other) == ["conv", "linear"]


def test_a_result_with_two_readers_is_kept():
    def build(g, x):
        y = g.conv(x, normal(16, 16, 1, 1))
        return y, g.relu(g.multiply(y, 2.0))

    assert steps_after_passes(build, IMAGES) == ["conv", "program"]


def test_a_constant_along_another_axis_is_not_taken_for_a_bias():
    x = normal(1, 16, 16, 16)
    steps = steps_after_passes(lambda g, x: g.add(g.conv(x, normal(16, 16, 1, 1)), normal(16)), x)
    assert steps == ["conv", "program"]


@pytest.mark.parametrize(
    ("kernel", "stride", "padding", "groups", "first"),
    [(2, 2, 0, 1, "conv"), (4, 2, 1, 1, "conv_transpose"), (2, 2, 0, 4, "conv_transpose")],
)
def test_a_transposed_convolution_with_bias_and_batch_norm(kernel, stride, padding, groups, first):
    def build(g, x):
        sweep = {"strides": (stride,) * 2, "dilations": (1, 1), "padding": (padding,) * 4}
        weight = normal(16, 12 // groups, kernel, kernel)
        y = g(
            "conv_transpose", x, weight, None, None, groups=groups, output_padding=(0, 0), **sweep
        )
        return g.relu(g.batch_norm(g.add(y, normal(1, 12, 1, 1)), 12))

    steps = steps_after_passes(build, IMAGES)
    assert steps[0] == first
    assert "program" not in steps
    assert steps_after_passes(build, IMAGES[:0]) == steps


@pytest.mark.parametrize("gate", [("sigmoid",), ("hardsigmoid", 1 / 6, 0.5)], ids=str)
def test_an_activation_that_is_spelled_out_joins_the_epilogue(gate):
    def build(g, x):
        y = g.conv(x, normal(16, 16, 1, 1))
        return g.multiply(y, getattr(g, gate[0])(y, *gate[1:]))

    assert steps_after_passes(build, IMAGES) == ["conv"]


def test_a_chain_with_a_fork_is_one_program():
    def build(g, x, y):
        total = g.add(x, y)
        chosen = g.where(g.greater_than(total, 0), g.tanh(total), g.pow(total, 2))
        return g("cast", chosen, dtype="float64")

    assert steps_after_passes(build, ROWS, normal(40)) == ["program"]


def test_a_long_chain_is_cut_into_programs():
    def build(g, x):
        for k in range(100):
            x = g.add(g.sin(x), normal(40) * k / 100)
        return x

    assert set(steps_after_passes(build, ROWS)) == {"program"}


@pytest.mark.parametrize("divides", [True, False])
def test_a_layer_norm_that_is_spelled_out(divides):
    def build(g, x):
        def mean(y):
            return g("reduce", y, [-1], how="mean", keeps_axes=True)

        centred = g.subtract(x, mean(x))
        variance = g.scale(mean(g.pow(centred, 2.0)), 1.0, 1e-3)
        y = (
            g.divide(centred, g.sqrt(variance))
            if divides
            else g.multiply(g.rsqrt(variance), centred)
        )
        return g.add(g.multiply(normal(40), y), normal(40, 1)[:, 0])

    assert steps_after_passes(build, ROWS) == ["layer_norm"]


@pytest.mark.parametrize("mask", [None, (2, 1, 1, 9), (7, 9)], ids=str)
@pytest.mark.parametrize("scales_query", [True, False])
def test_attention_is_fused(mask, scales_query):
    def build(g, query, key, value, *masks):
        scores = g.matmul(g.scale(query, 0.3, 0.0) if scales_query else query, key, True)
        scores = scores if scales_query else g.divide(scores, 3.0)
        scores = g.add(scores, *masks) if masks else scores
        return g.matmul(g("softmax", scores, axis=-1, logarithm=False), value)

    arrays = [normal(2, 3, 7, 8), normal(2, 3, 9, 8), normal(2, 3, 9, 5)]
    assert steps_after_passes(build, *arrays, *([normal(*mask)] if mask else [])) == ["attention"]


@pytest.mark.parametrize(
    ("heads", "queries"),
    [((1, 4, 4, 1), 3), ((4, 1, 4, 1), 3), ((1, 1, 4, 1), 3), ((1, 1, 1, 4), 3), ((4, 4, 1, 4), 1)],
)
def test_attention_broadcasts_as_its_products_did(heads, queries):
    def build(g, query, key, value, mask):
        scores = g.add(g.matmul(query, key, True), mask)
        return g.matmul(g("softmax", scores, axis=-1, logarithm=False), value)

    sizes = (queries, 8), (5, 8), (5, 6), (3, 5)
    arrays = [normal(2, count, *last) for count, last in zip(heads, sizes, strict=True)]
    assert steps_after_passes(build, *arrays) == ["attention"]


@pytest.mark.parametrize("divisor", [0.0, 1e-42, np.float32([1e-42, 1, 1, 1])], ids=str)
@pytest.mark.parametrize("between", ["relu", "neg", None])
def test_a_division_by_next_to_nothing_gives_no_nan(divisor, between):
    def build(g, x):
        y = g.matmul(x, normal(40, 4))
        return g.divide(g.subtract(getattr(g, between)(y) if between else y, 0.1), divisor)

    actual, plain = (run(engine_of(build, ROWS, optimize=on), ROWS)[0] for on in (True, False))
    np.testing.assert_allclose(actual, plain, rtol=1e-3, equal_nan=False)


def test_channels_stay_inside_through_other_steps():
    def build(g, x):
        y = g.conv(x, normal(16, 16, 1, 1))
        left, right = g("split", y, None, axis=1, results=2)
        joined = g("concat", g.conv(right, normal(8, 1, 1, 1), groups=8), left, axis=1)
        grouped = g("transpose", g("reshape", joined, [0, 2, 8, 9, 11]), order=(0, 2, 1, 3, 4))
        padded = g("pad", g("reshape", grouped, [0, 16, 9, 11]), [1, 0, -2, 3], value=0.5)
        large = g("resize", padded, None, np.float32([2]), how="nearest", alignment="edges")
        return g.conv(g("concat", large, large, axis=-1), normal(5, 16, 3, 3))

    assert steps_after_passes(build, IMAGES).count("conv") == 3


def test_a_whole_network():
    steps = steps_after_passes(small_network, normal(2, 3, 40, 52))
    assert steps.count("program") == 1


def test_a_layer_that_a_loop_does_not_affect_runs_once():
    def build(g, x):
        body = Sketch()
        state, count = body.graph.inputs = [Value(), Value()]
        weight = normal(40, 40) / 8
        following = body.tanh(body.add(body.matmul(x, weight), body.matmul(state, weight)))
        counted = body.add(count, 1)
        looped = body.giving((body.less_than(counted, 5), following, counted))
        return g("while", [True], x, [0], body=looped, results=2)[0]

    steps_after_passes(build, ROWS)
    times = engine_of(build, ROWS).profile([paddle.to_tensor(ROWS)])
    assert [step.count for step in times if step.op == "linear"] == [1, 5]
