"""Reductions on a device give the CPU's bits."""

import numpy as np
import pytest
from arrays import ARITHMETIC_DTYPES, LAYOUTS, assert_identical, sample, tensor

import paddle_lite_mini as paddle

NAMES = ["sum", "mean", "prod", "max", "min", "all", "any"]
QUICK_DTYPES = ["bool", "int32", "float32"]


def check(device, name, x, *arguments, view=lambda x: x):
    result = getattr(paddle, name)(view(x.copy_to(device)), *arguments)
    assert result.place == paddle.Place(device)
    assert_identical(result, getattr(paddle, name)(view(x), *arguments))


def noise(*shape):
    return paddle.to_tensor(np.random.default_rng(0).standard_normal(shape, "float32"))


@pytest.mark.parametrize(
    "dtype",
    [
        pytest.param(dtype, marks=[] if dtype in QUICK_DTYPES else pytest.mark.long)
        for dtype in ARITHMETIC_DTYPES
    ],
)
@pytest.mark.parametrize("name", NAMES)
def test_every_reduction_and_dtype(device, computes_in, name, dtype):
    is_complex = dtype.startswith("complex")
    x = tensor(sample(dtype, (3, 4200)))
    if name == "prod":  # Factors whose product stays finite and is not 0.
        x = (noise(3, 4200) / 100 + 1).cast(dtype) if "int" not in dtype else x | 1
    if computes_in(dtype) and not (is_complex and name in ("max", "min")):
        for axis in (0, 1, None):
            check(device, name, x, axis)
    else:
        with pytest.raises(TypeError):
            getattr(paddle, name)(x.copy_to(device))


@pytest.mark.parametrize("length", [1, 31, 32, 33, 255, 256, 300, 4096, 4097, 4096 * 33 + 40])
def test_the_order_of_additions(device, length):
    check(device, "sum", noise(3, length), 1)
    check(device, "sum", noise(length, 3), 0)


@pytest.mark.memory_access
@pytest.mark.parametrize("length", [5, 70, 4100])
def test_rows_and_columns_with_gaps(device, length):
    check(device, "sum", noise(3, length + 1), 1, view=lambda x: x[::-2, 1:])
    check(device, "sum", noise(length, 3), 0, view=lambda x: x[::-1, 1:])


@pytest.mark.parametrize("length", [4096 * 300, pytest.param(4096**2 + 1, marks=pytest.mark.long)])
def test_totals_that_take_further_passes(device, info, length):
    x = noise(min(length, info.largest_tensor_bytes // 8), 2)
    check(device, "sum", x, 0)
    check(device, "sum", x.reshape([2, -1]), 1)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("axes", [0, 1, 2, [0, 2], [1, 2], None])
def test_layouts(device, layout, axes):
    array = sample("float32", (5, 40, 9))
    assert_identical(tensor(array, layout, device).sum(axes), tensor(array).sum(axes))


def test_the_highest_rank(device):
    x = noise(*(3,) * 9)
    for axis in (0, 8):
        check(device, "sum", x, axis, view=lambda x: x[(slice(1, None),) * 9])
    check(device, "sum", x, 1, view=lambda x: x[0, 0, 0, 0, 0, 0, :1].expand([4, 3, 3]))


@pytest.mark.parametrize("name", ["sum", "max", "min"])
def test_nan_wherever_it_lies(device, name):
    x = noise(300, 300)
    check(device, name, paddle.where(paddle.eye(300) > 0, paddle.nan, x), 1)


@pytest.mark.long
@pytest.mark.parametrize("name", ["var", "std", "norm", "logsumexp"])
def test_what_is_built_on_reductions(device, name):
    x = noise(4, 300)
    result = getattr(x.copy_to(device), name)(axis=1)
    np.testing.assert_allclose(result.numpy(), getattr(x, name)(axis=1).numpy(), rtol=1e-6)


def test_any_byte_but_zero_is_true(device):
    x = paddle.to_tensor([[2], [0], [255]], "uint8")
    for name in ("sum", "all", "any"):
        check(device, name, x, 1, view=lambda x: x.view("bool"))


def test_empty_and_0d_tensors(device):
    for name in ("sum", "prod", "all"):
        for x, axis in (noise(0, 3), 0), (noise(0, 3), 1), (noise(), None):
            check(device, name, x, axis)


def test_a_reduction_outlives_empty_cache(device):
    x = paddle.ones([5000], device=device)
    queued = x.sum()
    paddle.memory.empty_cache(device)
    assert (queued.item(), x.sum().item()) == (5000, 5000)
