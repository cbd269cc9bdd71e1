"""paddle_lite_mini.testing.assert_close."""

from collections import deque

import numpy as np
import pytest
from arrays import DTYPES, sample, tensor

import paddle_lite_mini as paddle
from paddle_lite_mini.testing import assert_close

T = paddle.to_tensor


def report(actual, expected, **options):
    with pytest.raises(AssertionError) as caught:
        assert_close(actual, expected, **options)
    return str(caught.value)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(), (0, 2), (3, 4)])
def test_a_tensor_is_close_to_its_array(dtype, shape):
    array = sample(dtype, shape)
    assert_close(tensor(array, "transposed"), array)
    if array.size:
        assert "differ" in report(tensor(np.zeros_like(array)), np.ones_like(array))


def test_report_gives_count_position_and_values():
    actual, expected = T([[1.0, 2.5], [3.0, 9.0]]), T([[1.0, 2.0], [3.0, 4.0]])
    assert report(actual, expected, msg="logits").splitlines() == [
        "logits",
        "2 of 4 elements differ (rtol=1.3e-06, atol=1e-05)",
        "  worst at [1, 1]: actual 9.0, expected 4.0, difference 5, allowed 1.52e-05",
    ]


def test_the_worst_position_is_one_that_fails():
    assert "worst at [1]" in report(T([1001.0, 0.5]), T([1000.0, 0.0]), rtol=0.01, atol=0)


@pytest.mark.parametrize(
    ("dtype", "near", "far"),
    [
        ("float64", 1e-7, 1e-6),
        ("float32", 1e-5, 1e-4),
        ("complex64", 1e-5, 1e-4),
        ("float16", 1e-3, 4e-3),
        ("bfloat16", 1e-2, 4e-2),
    ],
)
def test_tolerance_follows_the_dtype(dtype, near, far):
    assert_close(T([1 + near], dtype), [1.0])
    assert "1 of 1" in report(T([1 + far], dtype), [1.0])
    assert_close(T([1 + far], dtype), [1.0], atol=2 * far)


def test_integers_are_exact_over_their_whole_range():
    assert "difference 1," in report(T([2**63 - 1]), T([2**63 - 2]))
    assert "difference 1.84e+19" in report(T([2**63 - 1]), T([-(2**63)]))
    assert "difference 255" in report(T([0], "uint8"), T([255], "uint8"))
    assert_close(T([10]), T([11]), atol=1)


def test_nan_and_infinity():
    assert_close(T([np.inf, -np.inf, np.nan]), [np.inf, -np.inf, np.nan], equal_nan=True)
    assert "actual nan, expected nan" in report(T([np.nan]), T([np.nan]))
    assert "2 of 2" in report(T([1.0, -np.inf]), T([np.inf, np.inf]), equal_nan=True)


def test_shapes_and_dtypes():
    assert report(T([1.0]), T(1.0)) == "shapes differ: actual [1], expected []"
    assert "actual float16, expected float64" in report(T([0.1], "float16"), np.array([0.1]))
    assert_close(T([0.1], "float16"), np.array([0.1]), check_dtype=False)


def test_containers():
    assert_close({"a": [T(1), (2.0, None)], "b": "x"}, {"b": "x", "a": [1, [T(2.0), None]]})
    assert_close(deque([T([0, 1])]), [range(2)])
    actual = {"a": [T([1]), T([2])], "b": "x", "c": [1], "d": 0, "f": None}
    expected = {"a": [T([1]), T([3])], "b": "y", "c": [], "e": 0, "f": T(1)}
    assert [line for line in report(actual, expected).splitlines() if line[0] != " "] == [
        "keys differ: missing ['e'], unexpected ['d']",
        "at ['a'][1]: 1 of 1 elements differ (rtol=0, atol=0)",
        "at ['b']: actual 'x', expected 'y'",
        "at ['c']: lengths differ: actual 1, expected 0",
        "at ['f']: types differ: actual NoneType, expected Tensor",
    ]


def test_the_report_is_bounded():
    assert report([0] * 500, [1] * 500).endswith("... and 490 more entries differ")


@pytest.mark.parametrize("tolerance", [-1, np.nan])
def test_bad_tolerance(tolerance):
    with pytest.raises(ValueError, match="assert_close: rtol"):
        assert_close(1, 1, rtol=tolerance)
