"""Products, convolutions, attention and recurrent layers on a device."""

import copy

import numpy as np
import pytest
from arrays import HALVES, LAYOUTS, tensor
from dense import assert_close_to_sum, convolve, convolve_transposed, normal
from sketches import assert_near, engine_of, run
from window_cases import to_channels_first, to_channels_last

import paddle_lite_mini as paddle
import paddle_lite_mini.nn.functional as F
from paddle_lite_mini import nn

# x, weight and options.
CONVOLUTIONS = {
    "pointwise": ((2, 40, 7, 11), (70, 40, 1, 1), {}),
    "stem": ((2, 3, 19, 22), (16, 3, 7, 7), {"stride": 2, "padding": 3}),
    "dilated in groups": ((1, 6, 9, 10), (27, 2, 3, 2), {"groups": 3, "dilation": 2}),
    "padded beyond its taps": ((1, 4, 5, 5), (9, 4, 1, 1), {"padding": [2, 0, 1, 3]}),
    "split": ((1, 520, 4, 3), (10, 520, 3, 3), {"padding": 1}),
    "one long filter": ((1, 130, 4, 5), (1, 130, 3, 3), {}),
    "one very long filter": ((1, 7300, 3, 3), (1, 7300, 3, 3), {}),
    "depthwise": ((2, 37, 9, 12), (37, 1, 3, 3), {"groups": 37, "padding": 1}),
    "depthwise, doubled": ((2, 5, 14, 9), (10, 1, 5, 3), {"groups": 5, "stride": (2, 1)}),
    "few filters": ((2, 6, 8, 7), (6, 3, 2, 3), {"groups": 2, "dilation": 3, "padding": 2}),
    "signal": ((3, 5, 40), (9, 5, 4), {"stride": 3, "padding": 2}),
    "volume": ((1, 3, 5, 6, 7), (8, 3, 2, 3, 2), {"stride": (2, 1, 2), "padding": 1}),
    "depthwise volume": ((1, 3, 5, 6, 7), (3, 1, 3, 3, 3), {"groups": 3, "padding": 1}),
}
LAST = {1: "NLC", 2: "NHWC", 3: "NDHWC"}


def check_product(device, a, b, layouts=("contiguous", "contiguous")):
    result = tensor(a, layouts[0], device) @ tensor(b, layouts[1], device)
    assert result.place == paddle.Place(device)
    assert_close_to_sum(
        result.numpy(), a.astype("float64") @ b, abs(a) @ abs(b), (a.shape, b.shape)
    )


def check_convolution(device, shape, weight_shape, options, transposed=False, dtype="float32"):
    x, weight, axes = (
        normal(*shape, dtype=dtype),
        normal(*weight_shape, dtype=dtype),
        len(shape) - 2,
    )
    reference = convolve_transposed if transposed else convolve
    expected, magnitude = reference(x, weight, **options), reference(abs(x), abs(weight), **options)
    bias = normal(expected.shape[1], *(1,) * axes, dtype=dtype)
    function = getattr(F, f"conv{axes}d" + "_transpose" * transposed)
    rest = tensor(weight, place=device), tensor(bias.ravel(), place=device)
    first = function(tensor(x, place=device), *rest, **options)
    last = function(
        tensor(to_channels_last(x), place=device), *rest, data_format=LAST[axes], **options
    )
    for actual in first.numpy(), to_channels_first(last.numpy()):
        assert_close_to_sum(actual, expected + bias, magnitude + abs(bias))


def check_call(device, function, *arrays):
    result = function(*(tensor(array, place=device) for array in arrays))
    assert result.place == paddle.Place(device)
    assert_near(result.numpy(), function(*map(tensor, arrays)).numpy(), 2e-6)


def test_products_at_the_edges_of_tiles(device):
    for size in 1, 3, 15, 16, 17, 32, 33, 63, 64, 65, 127, 128, 129, 257:
        check_product(device, normal(size, 19), normal(19, 5))
        check_product(device, normal(6, size), normal(size, 7))
        check_product(device, normal(9, 21), normal(21, size))
        check_product(device, normal(35, size), normal(size, size))
    check_product(device, normal(130, 70), normal(70, 200))
    check_product(device, normal(3, 0), normal(0, 4))


@pytest.mark.parametrize("depth", [300, 4097, 20_000])
def test_a_long_product_is_split(device, depth):
    check_product(device, normal(2, 3, depth), normal(2, depth, 70))
    check_product(device, normal(33, depth), normal(depth, 5))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_products_in_any_layout(device, layout):
    a, b = normal(2, 1, 67, 35), normal(3, 35, 70)
    check_product(device, a, b, (layout, "contiguous"))
    check_product(device, a[0, 0], b[0], (layout, layout))


def test_vectors_and_a_bias(device):
    check_call(device, paddle.matmul, normal(70), normal(2, 70, 9))
    check_call(device, paddle.matmul, normal(2, 9, 70), normal(70))
    check_call(device, F.linear, normal(2, 9, 300), normal(300, 70), normal(70))


def test_an_infinity_stays_in_its_row_and_column(device):
    a, b = normal(5, 70), normal(70, 6)
    a[4, 69] = b[69, 5] = np.inf
    result = (tensor(a, place=device) @ tensor(b, place=device)).numpy()
    assert np.isfinite(result[:4, :5]).all()
    assert np.isinf([*result[4], *result[:, 5]]).all()


@pytest.mark.parametrize("name", CONVOLUTIONS)
def test_convolutions(device, name):
    check_convolution(device, *CONVOLUTIONS[name])


@pytest.mark.parametrize(
    ("weight_shape", "options"),
    [
        ((6, 9, 2, 2), {"stride": 2}),
        ((6, 9, 3, 4), {"stride": (2, 3), "padding": 1, "output_padding": 1}),
        ((6, 1, 3, 3), {"stride": 4, "dilation": 2, "groups": 6}),
    ],
)
def test_transposed_convolutions(device, weight_shape, options):
    check_convolution(device, (2, 6, 5, 7), weight_shape, options, transposed=True)


def test_a_stride_and_padding_past_32_bits(device):
    far = {"stride": 2**31 - 1, "padding": 2**31 - 1, "groups": 2}
    check_call(device, lambda x, w: F.conv1d(x, w, **far), normal(1, 2, 5), normal(2, 1, 3))


@pytest.mark.parametrize("name", ["depthwise", pytest.param("split", marks=pytest.mark.long)])
def test_convolutions_in_float64(device, unless_refused, name):
    with unless_refused("float64"):
        check_convolution(device, *CONVOLUTIONS[name], dtype="float64")


@pytest.mark.parametrize(
    ("function", "shapes", "dtype"),
    [
        pytest.param(function, shapes, dtype, marks=[] if dtype == quick else pytest.mark.long)
        for function, shapes, quick in [
            (F.linear, [(9, 70), (70, 11), (11,)], "float16"),
            (F.conv2d, [(1, 5, 6, 7), (3, 5, 3, 3), (3,)], "bfloat16"),
            (F.conv2d, [(1, 5, 6, 7), (9, 5, 3, 3), (9,)], None),
            (F.scaled_dot_product_attention, [(1, 9, 2, 8)] * 3, None),
        ]
        for dtype in HALVES
    ],
)
def test_16_bit_tensors_are_summed_in_float32(device, function, shapes, dtype):
    narrow = [tensor(normal(*shape)).cast(dtype) for shape in shapes]
    result = function(*(x.copy_to(device) for x in narrow))
    assert result.dtype == narrow[0].dtype
    exact = function(*(x.cast("float32") for x in narrow)).numpy()
    rounding = paddle.finfo(dtype).eps / 2
    np.testing.assert_allclose(result.cpu().cast("float32").numpy(), exact, rounding, 1e-5)


def check_one_step(device, build, op, *arrays):
    """Only graphs ask for an epilogue or pack a weight."""
    engine = engine_of(build, *arrays, device=device)
    assert [each for each in engine.ops[:-1] if each not in ("transfer", "transpose")] == [op]
    plain = engine_of(build, *arrays, optimize=False)
    assert_near(run(engine, *arrays)[0], run(plain, *arrays)[0])


@pytest.mark.parametrize(
    "name", ["stem", "dilated in groups", "split", "depthwise, doubled", "few filters", "signal"]
)
def test_a_packed_convolution_with_a_residual(device, name):
    shape, weight_shape, options = CONVOLUTIONS[name]
    x, weight, options = normal(*shape), normal(*weight_shape), options | {"stride": 2}

    def build(g, x, residual):
        return g.add(g.conv(x, weight, normal(len(weight)), **options), residual)

    check_one_step(device, build, "conv", x, normal(*convolve(x, weight, **options).shape))


@pytest.mark.parametrize("depth", [20, 5000])
def test_a_product_with_the_longest_epilogue(device, depth):
    def build(g, x, residual):
        y = g.add(g.matmul(x, normal(depth, 70) / 9), normal(70))
        return g.multiply(g.tanh(g.clip(g.add(y, residual), -1.5, 0.5)), 3.0)

    check_one_step(device, build, "linear", normal(2, 3, depth), normal(2, 3, 70))


def check_attention(device, queries, keys, size=8, *mask, is_causal=False):
    def attend(q, k, v, mask=None):
        return F.scaled_dot_product_attention(q, k, v, mask, is_causal=is_causal)

    shapes = (2, queries, 4, size), (2, keys, 2, size), (2, keys, 2, size + 3)
    check_call(device, attend, *(normal(*shape) for shape in shapes), *mask)


@pytest.mark.parametrize("is_causal", [False, True])
def test_attention_at_the_edges_of_tiles(device, is_causal):
    for sizes in (1, 1, 1), (31, 65, 33), (33, 64, 61), (70, 200, 62), (97, 5, 130), (3, 0, 4):
        check_attention(device, *sizes, is_causal=is_causal)


@pytest.mark.parametrize("shape", [(2, 4, 35, 150), (2, 1, 1, 150), (35, 1)])
def test_attention_masks(device, shape):
    allowed = normal(*shape) > 0.3
    allowed.reshape(-1, shape[-1])[0, :130] = False  # whole blocks of keys, or all of them
    for mask in allowed, np.where(allowed, normal(*shape), -np.inf):
        check_attention(device, 35, 150, 8, mask, is_causal=len(shape) == 2)


def test_a_nan_in_a_query_stays_in_its_row(device):
    q, k = normal(1, 9, 1, 4), tensor(normal(1, 20, 1, 4), place=device)
    q[0, 3, 0, 1] = np.nan
    result = F.scaled_dot_product_attention(tensor(q, place=device), k, k).numpy()
    assert np.isnan(result).sum((0, 2, 3)).tolist() == [0, 0, 0, 4, 0, 0, 0, 0, 0]


def check_recurrence(device, layer, x, lengths=None):
    def results(layer, place):
        given = None if lengths is None else paddle.to_tensor(lengths, place=place)
        outputs, states = layer(tensor(x, place=place), None, given)
        return [outputs, *(states if isinstance(states, tuple) else [states])]

    moved = copy.deepcopy(layer).to(device)
    for actual, expected in zip(results(moved, device), results(layer, "cpu"), strict=True):
        np.testing.assert_allclose(actual.numpy(), expected.numpy(), 0, 1e-5)


@pytest.mark.parametrize("kind", [nn.LSTM, nn.GRU])
def test_recurrent_layers(device, kind):
    check_recurrence(device, kind(5, 70, 2, "bidirect"), normal(3, 4, 5), [4, 0, 2])
    check_recurrence(device, kind(5, 3, time_major=True), normal(5, 2, 5))


@pytest.mark.memory_access
def test_a_sample_of_each_kernel(device):
    check_product(device, normal(3, 260), normal(260, 5), ("transposed", "transposed"))
    check_product(device, normal(66, 3), normal(3, 2))
    check_convolution(device, (1, 2, 3, 4), (8, 2, 3, 3), {"padding": 1})
    check_convolution(device, (1, 2, 3, 4), (2, 1, 3, 3), {"padding": 2, "groups": 2})
    q, k = normal(1, 3, 1, 2), normal(1, 66, 1, 2)
    check_call(device, F.scaled_dot_product_attention, q, k, k, normal(3, 66) > 0)
    check_recurrence(device, nn.LSTM(2, 5), normal(1, 2, 2))
