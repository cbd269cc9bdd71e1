"""Softmax, norms, searches and running totals on a device."""

import numpy as np
import pytest
from arrays import ARITHMETIC_DTYPES, LAYOUTS, assert_identical, sample, tensor
from dense import normal

import paddle_lite_mini as paddle
import paddle_lite_mini.nn.functional as F

WIDTHS = [1, 2, 7, 63, 64, 65, 768, 40_000]


def quick_or_long(dtypes, *quick):
    return [pytest.param(each, marks=[] if each in quick else pytest.mark.long) for each in dtypes]


def check_rounded(device, function, *arrays, tolerance=2e-6):
    """Against the CPU in float64."""
    actual = function(*(tensor(array, place=device) for array in arrays))
    assert actual.place == paddle.Place(device)
    expected = function(*(tensor(array.astype("float64")) for array in arrays))
    np.testing.assert_allclose(actual.numpy(), expected.numpy(), tolerance, tolerance)


def check_exact(device, function, array, layout="contiguous"):
    actual = function(tensor(array, layout, device))
    assert actual.place == paddle.Place(device)
    assert_identical(actual, function(tensor(array)))


def layer_norm(x, *affine):
    return F.layer_norm(x, x.shape[-1], *affine)


@pytest.mark.parametrize("width", WIDTHS)
def test_rows_of_any_width(device, width):
    x = normal(3 if width > 1000 else 131, width) * 3
    check_rounded(device, lambda x: F.softmax(x) * width, x)
    check_rounded(device, F.log_softmax, x)
    check_rounded(device, layer_norm, x, normal(width), normal(1, width)[0])


def test_softmax_along_another_axis_and_with_infinities(device):
    x = normal(3, 5, 4) * 100
    x[0, 1:], x[1, :, 0], x[2, 2, 1], x[2, 3, 2] = -np.inf, -np.inf, np.nan, np.inf
    check_rounded(device, lambda x: F.softmax(x, 1), x)


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e6), (1e37, 0), (1e-30, 0), (0, 3e38), (0, 0)])
def test_layer_norm_far_from_1(device, scale, shift):
    check_rounded(device, layer_norm, normal(3, 300) * scale + shift)


@pytest.mark.long
def test_rows_in_float64(device, unless_refused):
    for function in F.softmax, layer_norm:
        with unless_refused("float64"):
            check_rounded(device, function, normal(5, 300, dtype="float64"), tolerance=1e-14)


@pytest.mark.long
@pytest.mark.parametrize(
    "norm",
    [
        lambda x, w, b: F.batch_norm(x, b, w * w, w, b),
        lambda x, w, b: F.group_norm(x, 2, weight=w, bias=b),
        lambda x, w, b: F.instance_norm(x, weight=w, bias=b),
    ],
    ids=["batch", "group", "instance"],
)
def test_norms_of_images(device, norm):
    check_rounded(device, norm, normal(2, 6, 5, 7), normal(6), normal(1, 6)[0], tolerance=1e-5)


@pytest.mark.parametrize("name", ["argmax", "argmin"])
def test_the_first_extreme_is_found_past_nan(device, name):
    for width in WIDTHS:
        x = sample("float32", (5, width)).round()
        x[0], x[1], x[2, ::3], x[3] = np.nan, np.inf, np.nan, -np.inf
        check_exact(device, lambda x: getattr(x, name)(1), x)
        check_exact(device, lambda x: getattr(x, name)(0), x.T.copy())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_searches_in_any_layout(device, layout):
    for axis in 0, 1, 2, None:
        check_exact(device, lambda x, axis=axis: x.argmax(axis), normal(3, 70, 5), layout)


@pytest.mark.parametrize("dtype", quick_or_long(ARITHMETIC_DTYPES[:-2], "int64"))
def test_searches_in_each_dtype(device, unless_refused, dtype):
    for function in paddle.argmax, paddle.argmin:
        with unless_refused(dtype):
            check_exact(device, function, sample(dtype, 300))


@pytest.mark.parametrize("length", [*WIDTHS, 10**6])
def test_the_error_of_running_sums_does_not_grow(device, length):
    x = normal(length, 2) + 1
    check_rounded(device, lambda x: x.cumsum(0), x, tolerance=1e-7)
    check_rounded(device, lambda x: x.cumsum(1), x.T.copy(), tolerance=1e-7)


def test_running_sums_with_infinities(device):
    x = normal(2, 300)
    x[0, 20], x[0, 200], x[1, 100] = np.inf, -np.inf, np.nan
    check_rounded(device, lambda x: x.cumsum(1), x)


@pytest.mark.parametrize("dtype", quick_or_long(ARITHMETIC_DTYPES, "int32"))
def test_running_totals_in_each_dtype(device, unless_refused, dtype):
    signs = np.where(normal(2, 70, 3) > -2, 1, -1)  # so that every total is exact
    x = tensor(signs).cast(dtype)
    with unless_refused(dtype):
        for name in "cumsum", "cumprod":
            assert_identical(getattr(x.copy_to(device), name)(1), getattr(x, name)(1))


@pytest.mark.parametrize("shape", [(), (5,), (3, 4, 70), (2,) * 9, (0, 3), (100_000,)])
def test_masks(device, shape):
    for threshold in -9, 0, 9:
        check_exact(device, paddle.nonzero, np.asarray(normal(*shape) > threshold))
    check_exact(device, lambda x: x[x > 0], np.asarray(normal(*shape)))


@pytest.mark.parametrize("shape", [(), (0, 3), (3, 0)])
def test_empty_and_0d_tensors(device, shape):
    x = np.asarray(normal(*shape))
    for function in F.softmax, paddle.cumsum, lambda x: x.cumsum(-1):
        check_exact(device, function, x)


@pytest.mark.memory_access
def test_a_sample_of_each_kernel(device):
    x = normal(3, 70)
    for function in F.softmax, layer_norm, lambda x: x.cumsum(1):
        check_rounded(device, function, x)
    check_exact(device, lambda x: x.argmax(1), x)
    check_exact(device, paddle.nonzero, x > 0)
