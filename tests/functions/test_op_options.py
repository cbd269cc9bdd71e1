"""The arguments of elementwise functions that are not plain operands."""

import math

import numpy as np
import pytest

import paddle_lite_mini as paddle
from paddle_lite_mini import to_tensor as t
from paddle_lite_mini.nn import functional

MASK = t([True, False])
FLOAT16_MAX = 65504.0

RESULTS = [
    ("paddle.add(t([1, 2]), t([10, 20]), alpha=3)", [31, 62], "int64"),
    ("paddle.subtract(t([1.0]), t([10.0]), alpha=0.5)", [-4], "float32"),
    ("paddle.divide(t([7, -7]), t(2), rounding_mode='floor')", [3, -4], "int64"),
    ("paddle.divide(t([7, -7]), t(2), rounding_mode='trunc')", [3, -3], "int64"),
    ("paddle.divide(t([1, -1]), t(0))", [math.inf, -math.inf], "float32"),
    ("paddle.mod(t([7, -7]), t([-2, 2]))", [-1, 1], "int64"),
    ("paddle.bitwise_right_shift(t([-8], 'int8'), t([2], 'int8'))", [-2], "int8"),
    ("paddle.bitwise_right_shift(t([-8], 'int8'), t([2], 'int8'), False)", [62], "int8"),
    ("paddle.round(t([0.5, 1.5, 2.5]))", [0, 2, 2], "float32"),
    ("paddle.round(t([1.26, -0.04], 'float64'), decimals=1)", [1.3, 0], "float64"),
    ("paddle.round(t([125.0, 135.0]), -1)", [120, 140], "float32"),
    ("paddle.isclose(t([1.0, 1.0]), t([1.000001, 1.001]))", [True, False], "bool"),
    ("paddle.isclose(t([1.0, math.nan]), t([1.5, math.nan]), atol=0.5)", [True, False], "bool"),
    ("paddle.isclose(t([math.nan]), t([math.nan]), equal_nan=True)", [True], "bool"),
    ("paddle.isclose(t([2**24 + 1]), t([2**24]), rtol=0.0)", [False], "bool"),
    ("paddle.where(MASK, 1, 2)", [1, 2], "int64"),
    ("paddle.where(MASK, t([1, 2]), 0.5)", [1, 0.5], "float32"),
    ("paddle.where(MASK, t([[1], [2]], 'int8'), 0)", [[1, 0], [2, 0]], "int8"),
    ("paddle.masked_fill(t([[1, 2], [3, 4]]), MASK, 9.7)", [[9, 2], [9, 4]], "int64"),
    ("t([1, 2], 'float16').masked_fill(MASK, t(-math.inf))", [-math.inf, 2], "float16"),
    ("t([1.0, 2.0]).masked_fill_(MASK, 0)", [0, 2], "float32"),
    ("paddle.clip(t([-5, 1, 5]), 0, 3)", [0, 1, 3], "int64"),
    ("paddle.clip(t([-5, 1, 5]), min=t(0))", [0, 1, 5], "int64"),
    ("paddle.clip(t([-math.inf, 5]), max=3)", [-math.inf, 3], "float32"),
    ("paddle.clip(t([1, 5]), 1.5, 2.5)", [1.5, 2.5], "float32"),
    ("paddle.clip(t([1, 200], 'uint8'), -1, 300)", [1, 200], "uint8"),
    ("paddle.clip(t([1.5]))", [1.5], "float32"),
    ("paddle.scale(t([1.0, -2.0]), 2, 1)", [3, -3], "float32"),
    ("paddle.scale(t([1.0, -2.0]), t(2.0), 1, bias_after_scale=False)", [4, -2], "float32"),
    ("paddle.scale(t([1.0, -2.0]), 2, 1, act='relu')", [3, 0], "float32"),
    ("paddle.scale(t([1, 5]), 2.5, 0.5)", [2, 10], "int64"),
    ("paddle.lerp(t([1.0, 2.0]), t([3.0, 6.0]), 0.25)", [1.5, 3], "float32"),
    ("t([math.nan, math.inf], 'float16').nan_to_num()", [0, FLOAT16_MAX], "float16"),
    ("t([math.nan, math.inf, -math.inf]).nan_to_num(1, 2, 3)", [1, 2, 3], "float32"),
    ("functional.leaky_relu(t([-100.0, 3.0]))", [-1, 3], "float32"),
    ("functional.hardtanh(t([-2.0, 0.5, 2.0]))", [-1, 0.5, 1], "float32"),
    ("functional.softplus(t([3.0]), threshold=2)", [3], "float32"),
    ("functional.prelu(t([-2.0, 2.0]), t([0.25]))", [-0.5, 2], "float32"),
]


@pytest.mark.parametrize(("call", "values", "dtype"), RESULTS, ids=[row[0] for row in RESULTS])
def test_result(call, values, dtype):
    result = eval(call)
    assert (result.tolist(), result.dtype) == (values, getattr(paddle, dtype))


def test_gelu_has_two_forms():
    x = t([1.0], "float64")
    assert functional.gelu(x).item() == pytest.approx(0.8413447460685429, rel=1e-14)
    assert functional.gelu(x, approximate=True).item() == pytest.approx(0.8411919906082768, 1e-14)


def test_silu_is_swish_and_can_work_in_place():
    x = t([1.0, -1.0])
    expected = functional.swish(x).tolist()
    assert functional.silu(x, inplace=True) is x
    assert x.tolist() == expected


@pytest.mark.parametrize(("data_format", "axis"), [("NCHW", 1), ("NHWC", 3)])
def test_prelu_has_a_slope_for_each_channel(data_format, axis):
    x = np.linspace(-1, 1, 54, dtype="float32").reshape(2, 3, 3, 3)
    slopes = np.array([0.1, 0.2, 0.3], "float32")
    expected = np.where(x > 0, x, x * slopes.reshape((3,) + (1,) * (3 - axis)))
    assert np.array_equal(functional.prelu(t(x), t(slopes), data_format).numpy(), expected)
