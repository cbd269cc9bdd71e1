"""The dtype of a result, when the operands' dtypes differ."""

import numpy as np
import pytest
from arrays import ARITHMETIC_DTYPES, COMPLEXES, FLOATS, INTEGERS, dtype_name

import paddle_lite_mini as paddle

TABLE = """
    b    u8   i8   i16  i32  i64  f16  bf   f32  f64  c64  c128
    u8   u8   i16  i16  i32  i64  f16  bf   f32  f64  c64  c128
    i8   i16  i8   i16  i32  i64  f16  bf   f32  f64  c64  c128
    i16  i16  i16  i16  i32  i64  f16  bf   f32  f64  c64  c128
    i32  i32  i32  i32  i32  i64  f16  bf   f32  f64  c64  c128
    i64  i64  i64  i64  i64  i64  f16  bf   f32  f64  c64  c128
    f16  f16  f16  f16  f16  f16  f16  f32  f32  f64  c64  c128
    bf   bf   bf   bf   bf   bf   f32  bf   f32  f64  c64  c128
    f32  f32  f32  f32  f32  f32  f32  f32  f32  f64  c64  c128
    f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  c128 c128
    c64  c64  c64  c64  c64  c64  c64  c64  c64  c128 c64  c128
    c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128
"""
NAMES = dict(zip(TABLE.split(), ARITHMETIC_DTYPES, strict=False))  # bool's row lists them all
PROMOTED = {
    dtype: [NAMES[name] for name in line.split()]
    for dtype, line in zip(ARITHMETIC_DTYPES, TABLE.strip().splitlines(), strict=True)
}


def one(dtype, shape=(2,)):
    return paddle.to_tensor(np.ones(shape), dtype=dtype)


@pytest.mark.parametrize("dtype", ARITHMETIC_DTYPES)
@pytest.mark.parametrize("shape", [(2,), ()])
def test_two_tensors_follow_the_table(dtype, shape):
    results = [one(dtype, shape) * one(other, shape) for other in ARITHMETIC_DTYPES]
    assert list(map(dtype_name, results)) == PROMOTED[dtype]
    assert all(np.all(result.numpy() == 1) for result in results)


@pytest.mark.parametrize("kind", [INTEGERS, FLOATS, COMPLEXES], ids=["int", "float", "complex"])
def test_a_0d_tensor_of_the_same_kind_does_not_widen(kind):
    for dtype in kind:
        for other in kind:
            assert dtype_name(one(dtype) * one(other, ())) == dtype
            assert dtype_name(one(other, ()) * one(dtype)) == dtype


@pytest.mark.parametrize(
    ("dtype", "other", "expected"),
    [
        ("bool", "int8", "int8"),
        ("int32", "float64", "float64"),
        ("complex64", "float64", "complex128"),
    ],
)
def test_a_0d_tensor_of_another_kind_follows_the_table(dtype, other, expected):
    assert dtype_name(one(dtype) * one(other, ())) == expected


@pytest.mark.parametrize("dtype", ARITHMETIC_DTYPES)
def test_a_python_number_changes_the_dtype_only_if_its_kind_is_higher(dtype):
    expected = {
        True: dtype,
        2: "int64" if dtype == "bool" else dtype,
        2.5: dtype if dtype in (*FLOATS, *COMPLEXES) else "float32",
        1j: "complex128" if dtype in ("float64", "complex128") else "complex64",
    }
    for number, result in expected.items():
        assert dtype_name(one(dtype) * number) == dtype_name(number * one(dtype)) == result


@pytest.mark.parametrize("dtype", INTEGERS)
def test_dividing_integers_gives_float32(dtype):
    x = paddle.to_tensor([1, 6], dtype=dtype)
    for result, expected in [(x / 4, [0.25, 1.5]), (3 / x, [3, 0.5]), (x / x, [1, 1])]:
        assert (result.dtype, result.tolist()) == (paddle.float32, expected)


def test_a_number_is_not_rounded_to_the_tensors_dtype_when_its_kind_is_higher():
    x = paddle.to_tensor([1, 3])
    assert (x * 0.5).tolist() == (x * paddle.to_tensor([0.5])).tolist() == [0.5, 1.5]
    assert (x > 2.5).tolist() == (x >= 1.5).tolist() == [False, True]


def test_numpy_scalars_count_as_python_numbers():
    assert (one("float16") * np.float64(2)).dtype == paddle.float16
    assert (np.int64(2) * one("int8")).dtype == paddle.int8
