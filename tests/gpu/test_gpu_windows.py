"""Pooling, interpolation and padding on a device."""

import numpy as np
import pytest
from arrays import assert_identical, sample, tensor
from window_cases import CASES, Pool, Resize, to_channels_first, to_channels_last

import paddle_lite_mini.nn.functional as F


def in_both_layouts(x, device):
    return tensor(x, place=device), to_channels_first(tensor(to_channels_last(x), place=device))


def check(device, case, x):
    """Within a few roundings of the largest input."""
    exact = case.exact(x).astype(x.dtype)
    bound = 0 if case[0] in ("max", "nearest") else 4 * np.finfo(x.dtype).eps * abs(x).max()
    for given in in_both_layouts(x, device):
        np.testing.assert_allclose(case.call(given).numpy(), exact, 0, bound, err_msg=str(case))


@pytest.mark.parametrize("group", CASES)
def test_sizes_and_layouts(device, request, group):
    for case in CASES[group][:: -1 if request.config.getoption("--long") else -3]:
        check(device, case, sample("float32", case.shape))


@pytest.mark.long
@pytest.mark.parametrize("group", ["max", "padded mean", "nearest", "bilinear", "bicubic"])
def test_float64(device, unless_refused, group):
    for case in CASES[group][-1:-9:-1]:
        with unless_refused("float64"):
            check(device, case, sample("float64", case.shape))


@pytest.mark.parametrize("group", ["max", "adaptive max"])
def test_the_mask_points_at_the_first_maximum_or_nan(device, group):
    for case in CASES[group][::-4]:
        x = sample("float32", case.shape).round()
        x[x < -1] = -np.inf
        x[x == 5] = np.nan
        for given in in_both_layouts(x, device):
            maxima, mask = case.call(given, return_mask=True)
            np.testing.assert_array_equal(maxima.numpy(), case.exact(x), str(case))
            assert_identical(mask, case.positions(x), case)


def test_a_mean_of_the_largest_numbers_is_finite(device):
    check(device, Pool("mean", (1, 2, 30, 40), (1, 1)), np.full((1, 2, 30, 40), 3e38, "float32"))


@pytest.mark.parametrize("mode", ["constant", "reflect", "replicate", "circular"])
def test_padding(device, mode):
    x = sample("float32", (2, 3, 4, 5))
    padded = F.pad(tensor(x, place=device), [1, 2, 3, 0], mode, 7)
    assert_identical(padded, F.pad(tensor(x), [1, 2, 3, 0], mode, 7))


@pytest.mark.memory_access
@pytest.mark.parametrize(
    "case",
    [
        Pool("max", (1, 2, 5, 4), (3, 3), (2, 2), 1, ceil_mode=True),
        Pool("mean", (1, 3, 7, 7), (1, 1)),
        Resize("nearest", (1, 2, 3, 4), (5, 3)),
        Resize("trilinear", (1, 2, 2, 3, 2), (3, 2, 5)),
    ],
)
def test_a_sample_of_each_kernel(device, case):
    check(device, case, sample("float32", case.shape))
