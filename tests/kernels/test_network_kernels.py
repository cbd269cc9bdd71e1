"""Softmax, norms, pooling, interpolation and convolution against plain NumPy in float64."""

import itertools

import numpy as np
import pytest
from arrays import HALVES, LAYOUTS, assert_identical, tensor
from numpy.lib.stride_tricks import sliding_window_view

import paddle_lite_mini as paddle
import paddle_lite_mini.nn.functional as F

pytestmark = pytest.mark.kernels

WIDTHS = (*range(1, 70), 127, 128, 129, 2047, 2049, 5000)
TOLERANCES = {"float32": 2e-5, "float64": 1e-12}


def normal(*shape, dtype="float32"):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def assert_near(actual, expected):
    actual = actual.numpy()
    assert actual.shape == expected.shape
    tolerance = TOLERANCES[actual.dtype.name]
    np.testing.assert_allclose(actual, expected, tolerance, tolerance * np.abs(expected).max())


def windows(x, kernel, stride, padding, dilation=(1, 1), fill=0):
    """[images, channels, rows, columns, row taps, column taps]"""
    pairs = [(0, 0), (0, 0), padding[:2], padding[2:]]
    padded = np.pad(x.astype("float64"), pairs, constant_values=fill)
    spans = [(taps - 1) * gap + 1 for taps, gap in zip(kernel, dilation, strict=True)]
    view = sliding_window_view(padded, spans, (2, 3))
    return view[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]


@pytest.mark.parametrize("dtype", TOLERANCES)
def test_softmax_and_layer_norm_at_every_width(dtype):
    for width in WIDTHS:
        x, (weight, bias) = normal(3, width, dtype=dtype) * 4, normal(2, width, dtype=dtype)
        exact = x.astype("float64")
        shares = np.exp(exact) / np.exp(exact).sum(1, keepdims=True)
        assert_near(F.softmax(tensor(x)), shares)
        assert_near(F.log_softmax(tensor(x)), np.log(shares))
        standard = (exact - exact.mean(1)[:, None]) / np.sqrt(exact.var(1)[:, None] + 1e-5)
        assert_near(F.layer_norm(tensor(x), width), standard)
        assert_near(
            F.layer_norm(tensor(x), [width], tensor(weight), tensor(bias)), standard * weight + bias
        )


def test_softmax_of_extreme_values():
    x = paddle.to_tensor([[1e30, 1e30, 0], [0, -200, -np.inf], [0, np.nan, 0]])
    np.testing.assert_array_equal(F.softmax(x).numpy(), [[0.5, 0.5, 0], [1, 0, 0], [np.nan] * 3])
    assert F.log_softmax(x)[1].tolist() == [0, -200, -np.inf]


def test_layer_norm_keeps_a_small_variance_far_from_zero():
    x = paddle.to_tensor([4096.0, 4098.0] * 50)
    assert F.layer_norm(x, 100, epsilon=0).tolist() == [-1, 1] * 50


@pytest.mark.parametrize("groups", [1, 2, 4])
def test_transposed_convolution_is_the_adjoint(groups):
    x, weight = (
        tensor(normal(2, 4, 10, 9, dtype="d")),
        tensor(normal(4, 4 // groups, 3, 2, dtype="d")),
    )
    options = {"stride": [2, 3], "padding": [1, 0], "dilation": [1, 2], "groups": groups}
    forward = F.conv2d(x, weight, **options)
    y = tensor(normal(*forward.shape, dtype="d"))
    back = F.conv2d_transpose(y, weight, output_size=[10, 9], **options)
    assert float((back * x).sum()) == pytest.approx(float((forward * y).sum()))


@pytest.mark.parametrize("dtype", TOLERANCES)
def test_pooling(dtype):
    for width, kernel, stride, pad in itertools.product([3, 8, 33, 70], [2, 3], [1, 2, 4], [0, 1]):
        x = normal(2, 3, 7, width, dtype=dtype)
        patches = windows(x, [kernel] * 2, [stride] * 2, [pad] * 4, fill=np.nan)
        assert_near(F.max_pool2d(tensor(x), kernel, stride, pad), np.nanmax(patches, (4, 5)))
        assert_near(F.avg_pool2d(tensor(x), kernel, stride, pad), np.nanmean(patches, (4, 5)))


def test_max_pooling_keeps_nan_and_infinity():
    for position in range(4):
        x = np.full((1, 1, 2, 2), -np.inf, "float32")
        assert F.max_pool2d(tensor(x), 2).item() == -np.inf
        x.flat[position] = np.nan
        assert np.isnan(F.max_pool2d(tensor(x), 2).item())


@pytest.mark.parametrize("dtype", TOLERANCES)
def test_bilinear_interpolation_reproduces_a_plane(dtype):
    def plane(rows, columns):
        return np.add.outer(np.linspace(0, 3, rows), np.linspace(-1, 5, columns))[None, None]

    for size in [(2, 2), (9, 41), (70, 3)]:
        actual = F.interpolate(tensor(plane(5, 37).astype(dtype)), size, None, "bilinear", True)
        assert_near(actual, plane(*size))


def kernel_calls(x):
    channels, width = x.shape[1], x.shape[3]
    return [
        F.softmax(x, 1),
        F.log_softmax(x),
        F.layer_norm(x, width),
        F.group_norm(x, 2),
        F.max_pool2d(x, 3, 2, 1),
        F.adaptive_avg_pool2d(x, 3),
        F.interpolate(x, scale_factor=1.5, mode="bicubic"),
        F.unfold(x, 3, 2, 1),
        F.conv2d(x, paddle.ones([channels, 1, 3, 3], x.dtype), padding=1, groups=channels),
    ]


def assert_same_results(actual, expected):
    for number, (result, reference) in enumerate(zip(actual, expected, strict=True)):
        assert_identical(result, reference.numpy(), f"call {number}")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_results_do_not_depend_on_layout(layout):
    x = normal(2, 4, 9, 11)
    assert_same_results(kernel_calls(tensor(x, layout)), kernel_calls(tensor(x)))


def test_results_do_not_depend_on_threads(three_threads):
    x = tensor(normal(2, 22, 67, 131))
    shared = kernel_calls(x)
    paddle.set_num_threads(1)
    assert_same_results(shared, kernel_calls(x))


@pytest.mark.parametrize("dtype", HALVES)
def test_sixteen_bit_floats_are_rounded_once(dtype):
    def calls(x, weight, values):
        return [
            *kernel_calls(x),
            F.conv2d(x, weight, values),
            F.linear(weight.reshape([-1, 4]), weight[:, :, 0, 0], values),
            F.batch_norm(x, values, values.abs(), values, values),
        ]

    inputs = [tensor(normal(*shape)).cast(dtype) for shape in [(2, 4, 9, 11), (4, 4, 3, 3), (4,)]]
    wide = calls(*(each.cast("float32") for each in inputs))
    assert_same_results(calls(*inputs), [result.cast(dtype) for result in wide])


def test_an_empty_batch():
    shapes = [result.shape for result in kernel_calls(paddle.zeros([0, 4, 9, 11]))]
    assert shapes == [
        [0, *result.shape[1:]] for result in kernel_calls(paddle.zeros([1, 4, 9, 11]))
    ]
    assert F.conv2d(paddle.zeros([0, 2, 5, 5]), paddle.ones([3, 2, 2, 2])).shape == [0, 3, 4, 4]
