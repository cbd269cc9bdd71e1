import math

import numpy as np
import pytest
import reference_cast
from arrays import (
    COMPLEXES,
    DTYPES,
    INTEGERS,
    LAYOUTS,
    LENGTHS,
    THREADED_LENGTHS,
    assert_identical,
    sample,
    special_values,
    tensor,
)
from reference_cast import NARROW_FLOATS, all_patterns, midpoints

import paddle_lite_mini as paddle

pytestmark = pytest.mark.kernels


def check(array, dtype, layout="contiguous"):
    actual = paddle.cast(tensor(array, layout), dtype)
    note = f"{layout} {array.dtype} to {dtype}"
    assert_identical(actual, reference_cast.cast(array, dtype), note, [array])


def with_neighbours(values):
    with np.errstate(over="ignore"):
        around = [np.nextafter(values, limit) for limit in np.array([0, np.inf], values.dtype)]
    magnitudes = np.concatenate([values, *around])
    return np.concatenate([magnitudes, -magnitudes])


def hard_values(dtype):
    """Special values, and for wide floats each side of every integer type's limits."""
    if dtype in COMPLEXES:
        parts = hard_values("float32" if dtype == "complex64" else "float64")
        return np.stack([parts, np.roll(parts, 1)], -1).view(dtype).ravel()
    if dtype in ("float32", "float64"):
        limits = [2.0**power + step for power in (7, 8, 15, 16, 31, 32, 63, 64) for step in (-1, 0)]
        return np.concatenate([special_values(dtype), with_neighbours(np.array(limits, dtype))])
    return np.concatenate([special_values(dtype), sample(dtype, 100)])


@pytest.mark.parametrize("source", DTYPES)
def test_hard_values_to_every_dtype(source):
    for target in DTYPES:
        check(hard_values(source), target)


@pytest.mark.parametrize("source", DTYPES)
def test_every_layout_to_every_dtype(source):
    for target in DTYPES:
        for layout in LAYOUTS:
            check(sample(source, (19, 37)), target, layout)
        for shape in [(), (0,), (3, 0, 2)]:
            check(sample(source, shape), target)


@pytest.mark.parametrize("source", DTYPES)
def test_every_length_to_every_dtype(source):
    array = sample(source, max(LENGTHS))
    inputs = [tensor(array[:length]) for length in LENGTHS]
    for target in DTYPES:
        expected = reference_cast.cast(array, target)
        for length, x in zip(LENGTHS, inputs, strict=True):
            assert_identical(x.astype(target), expected[:length], f"{length} to {target}")


@pytest.mark.parametrize(
    ("source", "target"),
    [("float32", "float16"), ("uint8", "float64"), ("int64", "bool"), ("complex64", "complex128")],
)
def test_lengths_around_the_threading_threshold(source, target, three_threads):
    array = sample(source, max(THREADED_LENGTHS))
    expected = reference_cast.cast(array, target)
    for length in THREADED_LENGTHS:
        assert_identical(tensor(array[:length]).astype(target), expected[:length], length)


@pytest.mark.parametrize("source", ["uint8", "bfloat16", "float32", "int64", "complex128"])
@pytest.mark.parametrize("shape", [(257, 515), (3, 40001), (40001, 3), (33, 65, 67)])
def test_large_transposed_source(source, shape, three_threads):
    check(sample(source, shape), "float32", "transposed")


@pytest.mark.parametrize("source", [*NARROW_FLOATS, "uint8", "int8", "int16"])
def test_every_bit_pattern_to_every_dtype(source):
    for target in DTYPES:
        check(all_patterns(source), target)


@pytest.mark.parametrize("target", NARROW_FLOATS)
@pytest.mark.parametrize("source", ["float32", "float64", *COMPLEXES])
def test_every_midpoint_rounds_once_to_even(source, target):
    part = np.finfo(source).dtype
    check(with_neighbours(midpoints(target).astype(part)).astype(source), target)


@pytest.mark.parametrize("target", [*NARROW_FLOATS, "float32", "float64"])
@pytest.mark.parametrize("source", ["int32", "int64"])
def test_integers_round_once_to_even(source, target):
    # Ties for each float's precision, at every size, and the integers next to them.
    ties = [
        2**top + (odd << top - precision) + step
        for precision in (3, 4, 8, 11, 24, 53)
        for top in range(precision, np.iinfo(source).bits - 1)
        for odd in (1, 3)
        for step in (-1, 0, 1)
    ]
    check(np.array([*ties, *(-tie for tie in ties)], source), target)


@pytest.mark.parametrize(
    ("value", "source", "target", "expected"),
    [
        (65519.9, "float32", "float16", 65504.0),
        (65520.0, "float32", "float16", math.inf),
        (1 + 2**-11 + 2**-40, "float64", "float16", 1 + 2**-10),
        (1 + 2**-8 + 2**-40, "float64", "bfloat16", 1 + 2**-7),
        (2**60 + 2**52 + 1, "int64", "bfloat16", 2.0**60 + 2.0**53),
        (1e9, "float32", "float8_e4m3fn", 448.0),
        (-1e9, "float32", "float8_e5m2", -57344.0),
        (1e300, "float64", "float8_e5m2", 57344.0),
        (-np.inf, "float64", "float8_e5m2", -np.inf),
        (-2.9, "float32", "int32", -2),
        (300.0, "float32", "uint8", 255),
        (-1.0, "float32", "uint8", 0),
        (math.inf, "float64", "int64", 2**63 - 1),
        (math.nan, "float32", "int32", 0),
        (math.nan, "float32", "bool", True),
        (300, "int32", "uint8", 44),
        (256, "int32", "bool", True),
        (0.5 - 2j, "complex64", "complex128", 0.5 - 2j),
        (0.5 - 2j, "complex128", "complex64", 0.5 - 2j),
        (0.5 - 2j, "complex64", "float32", 0.5),
        (2j, "complex64", "bool", True),
    ],
)
def test_documented_results(value, source, target, expected):
    assert paddle.to_tensor(value, dtype=source).astype(target).item() == expected


@pytest.mark.parametrize("target", INTEGERS)
def test_any_nonzero_byte_is_true(target):
    flags = np.arange(256, dtype="uint8").view("bool")
    assert paddle.to_tensor(flags).astype(target).tolist() == [0] + [1] * 255


def test_cast_leaves_its_input_and_cast_in_place_does_not():
    x = paddle.to_tensor([1.5, -2.5])
    assert paddle.cast(x, "int32").tolist() == x.astype("int32").tolist() == [1, -2]
    assert (x.dtype, x.tolist()) == (paddle.float32, [1.5, -2.5])
    assert x.cast_("int32") is x
    assert (x.dtype, x.tolist()) == (paddle.int32, [1, -2])


@pytest.mark.parametrize("dtype", ["float64", paddle.float64, np.float64, np.dtype("float64")])
def test_every_spelling_of_a_dtype(dtype):
    assert paddle.cast(x=paddle.to_tensor([1]), dtype=dtype).dtype is paddle.float64
