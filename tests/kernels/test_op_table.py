"""Every row of the op table, on every dtype that it takes."""

import numpy as np
import op_cases
import pytest
import reference_ops
from arrays import (
    DTYPES,
    HALVES,
    INTEGERS,
    LENGTHS,
    THREADED_LENGTHS,
    assert_identical,
    sample,
    share,
    special_values,
    tensor,
)
from op_cases import OPS, array_count, dtypes_of, random_call
from reference_cast import all_patterns, cast

import paddle_lite_mini as paddle
from paddle_lite_mini._core import _apply

pytestmark = pytest.mark.kernels
each_op = pytest.mark.parametrize("op", OPS)


def test_every_row_has_one_reference():
    assert sorted(OPS) == sorted([*reference_ops.EXACT, *reference_ops.APPROXIMATE])


@each_op
def test_special_and_random_values(op):
    for dtype in dtypes_of(op):
        for call in (op_cases.special_call(op, dtype), random_call(op, dtype, (1000,))):
            call.check(call.run())


@each_op
def test_every_broadcast_form_in_every_layout(op):
    for dtype in dtypes_of(op):
        for call in op_cases.broadcast_calls(op, dtype):
            result = call.run()
            call.check(result)
            for variant in op_cases.in_other_layouts(call):
                assert_identical(variant.run(), result, variant)


@each_op
def test_an_elements_result_does_not_depend_on_the_length(op):
    for dtype in dtypes_of(op):
        call = random_call(op, dtype, (max(LENGTHS),))
        whole = call.run()
        call.check(whole)
        for length in LENGTHS:
            tails = (share(a[a.size - length :] if a.ndim else a) for a in call.arrays)
            assert_identical(_apply(op, *tails), whole[whole.size - length :], (dtype, length))


@pytest.mark.parametrize("op", [op for op in OPS if array_count(op) == 2])
def test_one_special_number_on_either_side_acts_as_a_tensor_full_of_it(op):
    for dtype in dtypes_of(op):
        values = special_values(dtype)
        many = np.concatenate([values, sample(dtype, 70)])
        for one in values:
            for arrays in ([many, np.array(one)], [np.array(one), many]):
                call = op_cases.call(op, dtype, arrays)
                full = call._replace(arrays=np.broadcast_arrays(*call.arrays))
                assert_identical(call.run(), full.run(), call, call.arrays)


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("op", [op for op in OPS if "float32" in dtypes_of(op)])
def test_every_16_bit_float_is_computed_in_float32_and_rounded_once(op, dtype):
    patterns = all_patterns(dtype)
    call = op_cases.call(op, dtype, (np.roll(patterns, 1001 * i) for i in range(array_count(op))))
    wide = [x if x.dtype == paddle.bool else x.astype("float32") for x in call.tensors()]
    expected = _apply(op, *wide).astype(op_cases.result_dtype(op, dtype))
    assert_identical(call.run(), expected, call, call.arrays)


@pytest.mark.parametrize(
    ("op", "dtype"),
    [("add", "float32"), ("less_than", "int16"), ("multiply", "bfloat16"), ("exp", "float32")],
)
def test_lengths_around_the_threading_threshold(op, dtype, three_threads):
    call = random_call(op, dtype, (max(THREADED_LENGTHS),))
    paddle.set_num_threads(1)
    whole = call.run()
    call.check(whole)
    paddle.set_num_threads(3)
    for length in THREADED_LENGTHS:
        heads = (share(array[:length]) for array in call.arrays)
        assert_identical(_apply(op, *heads), whole[:length], length)


@pytest.mark.parametrize(
    "shapes",
    [
        [(331, 523), (331, 523)],
        [(331, 523), (523,)],
        [(331, 1), (523,)],
        [(3, 70001), (3, 1)],
        [(70001, 3), (3,)],
        [(70001, 1), (70001, 3)],
        [(7, 33, 31, 29), (33, 1, 1)],
        [(7, 1, 31, 29), (33, 1, 29)],
    ],
    ids=str,
)
@pytest.mark.parametrize("dtype", ["uint8", "bfloat16", "float32", "int64"])
def test_large_broadcasts_in_every_layout(shapes, dtype, three_threads):
    call = random_call("subtract", dtype, *shapes)
    expected = call.expected()
    for variant in [call, *op_cases.in_other_layouts(call)]:
        assert_identical(variant.run(), expected, variant)


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32", "int64", "complex128"])
def test_rows_and_columns_at_every_row_length(dtype):
    for length in range(1, 131):
        for other in [(length,), (19, 1)]:
            call = random_call("subtract", dtype, (19, length), other)
            call.check(call.run())


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("op", [op for op in OPS if OPS[op]["divides"]])
def test_integer_division_by_one_number(op, dtype):
    width = np.iinfo(dtype).bits
    near_powers = [2**power + step for power in range(1, width - 1) for step in (-1, 0, 1)]
    divisors = np.concatenate([np.array(near_powers, dtype), sample(dtype, 30)])
    dividends = np.concatenate([special_values(dtype), sample(dtype, 200, seed=1)])
    for divisor in np.concatenate([divisors, -divisors]):
        with np.errstate(all="ignore"):
            multiples = dividends // divisor * divisor
        x = np.concatenate([dividends, multiples, multiples - 1])
        call = op_cases.call(op, dtype, [x, np.array(divisor)])
        call.check(call.run())


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("op", [op for op in OPS if OPS[op]["divides"]])
def test_a_zero_divisor_raises_wherever_it_is(op, dtype, three_threads):
    for length, position in [(1, 0), (67, 66), (300_001, 0), (300_001, 300_000)]:
        ones, divisors = np.ones(length, dtype), np.ones(length, dtype)
        divisors[position] = 0
        for y in (share(divisors), 0):
            with pytest.raises(ZeroDivisionError):
                _apply(op, share(ones), y)


@pytest.mark.parametrize(
    "op", [op for op in OPS if "int32" in dtypes_of(op) and array_count(op) > 1]
)
def test_mixed_dtypes_are_cast_to_their_promoted_dtype_first(op):
    for narrow, wide in [("uint8", "int32"), ("int64", "float32"), ("float16", "float64")]:
        if wide in dtypes_of(op):
            call = random_call(op, narrow, (5, 231))
            last = array_count(op) - 1
            mixed = list(call.arrays)
            mixed[last] = random_call(op, wide, (5, 231)).arrays[last]
            promoted = [a if a.dtype == bool else cast(a, wide) for a in mixed]
            expected = _apply(op, *map(tensor, promoted))
            assert_identical(_apply(op, *map(tensor, mixed)), expected, (narrow, wide))


@each_op
def test_other_dtypes_are_refused_by_name(op):
    for dtype in set(DTYPES) - set(dtypes_of(op)):
        if OPS[op]["result"] == "chosen":
            continue  # choosing is only copying
        with pytest.raises(TypeError, match=dtype):
            random_call(op, dtype, (3,)).run()


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize("count", [1, 3, 8, 21, 1030])
def test_a_complex_product_rounds_each_term(dtype, count):
    x, y = (sample(dtype, count, seed=seed) for seed in (0, 1))
    for a, b in [(x, y), (x, y[:1]), (x[:1], y)]:
        expected = np.empty(count, dtype)
        with np.errstate(all="ignore"):
            expected.real = a.real * b.real - a.imag * b.imag
            expected.imag = a.real * b.imag + a.imag * b.real
        parts = (tensor(a) * tensor(b)).numpy().view(expected.real.dtype)
        np.testing.assert_array_equal(parts, expected.view(parts.dtype))
