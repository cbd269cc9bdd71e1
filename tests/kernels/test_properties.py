"""Properties that hold for any shapes, strides and bit patterns."""

import numpy as np
import op_cases
import pytest
import reference_cast
import reference_ops
from arrays import DTYPES, FLOATS, INTEGERS, assert_identical, share
from hypothesis import given, strategies as st
from hypothesis.extra import numpy as npst

import paddle_lite_mini as paddle
from paddle_lite_mini._core import _apply

pytestmark = pytest.mark.kernels

shapes = npst.array_shapes(min_dims=0, max_dims=5, min_side=0, max_side=6)
full_shapes = npst.array_shapes(max_dims=4, max_side=7)
seeds = st.integers(0, 2**32)


@st.composite
def views(draw, dtype, shape):
    """Random bits, with the axes in any order in memory and each stepped or reversed."""
    steps = [draw(st.sampled_from([1, 1, 2, -1, -3])) for _ in shape]
    order = draw(st.permutations(range(len(shape))))
    stored = [shape[axis] * abs(steps[axis]) for axis in order]
    size = int(np.prod(stored)) * np.dtype(dtype).itemsize
    memory = np.random.default_rng(draw(seeds)).integers(
        0, 2 if dtype == "bool" else 256, size, "uint8"
    )
    array = memory.view(dtype).reshape(stored).transpose(np.argsort(order))
    return array[(*(slice(None, None, step) for step in steps), ...)]


@given(st.data(), st.sampled_from(DTYPES), st.sampled_from(DTYPES), shapes)
def test_any_cast_of_any_view(data, source, target, shape):
    array = data.draw(views(source, shape))
    assert_identical(share(array).astype(target), reference_cast.cast(array, target))


@given(st.data(), st.sampled_from(sorted(reference_ops.EXACT)))
def test_any_exact_op_on_any_broadcast_of_any_views(data, op):
    dtype = data.draw(st.sampled_from([d for d in op_cases.dtypes_of(op) if "complex" not in d]))
    broadcast = npst.mutually_broadcastable_shapes(
        num_shapes=op_cases.array_count(op), max_dims=5, min_side=0, max_side=6
    )
    arrays = [data.draw(views(dtype, shape)) for shape in data.draw(broadcast).input_shapes]
    with np.errstate(invalid="ignore"):
        call = op_cases.call(op, dtype, arrays)
    call.check(_apply(op, *map(share, call.arrays)).numpy())


@given(st.data(), st.sampled_from(DTYPES), full_shapes)
def test_the_gather_forms_agree_with_numpy_and_each_other(data, dtype, shape):
    array = data.draw(views(dtype, shape))
    axis = data.draw(st.integers(0, array.ndim - 1))
    picks = data.draw(st.lists(st.integers(-shape[axis], shape[axis] - 1), max_size=20))
    index = np.array(picks, "int64")
    expected = array.take(index, axis)
    along = index.reshape([len(picks) if i == axis else 1 for i in range(array.ndim)])
    flat = np.arange(array.size).reshape(shape).take(index, axis)
    coordinates = np.stack(np.unravel_index(flat.ravel(), shape), -1).reshape(
        *flat.shape, len(shape)
    )

    x = share(array)
    assert_identical(paddle.gather(x, share(index), axis), expected)
    assert_identical(paddle.index_select(x, share(index), axis - array.ndim), expected)
    assert_identical(paddle.take_along_axis(x, share(along), axis), expected)
    assert_identical(paddle.take(x, share(flat)), expected)
    assert_identical(paddle.gather_nd(x, share(coordinates)), expected)


@given(st.data(), st.sampled_from(INTEGERS))
def test_integer_arithmetic_is_pythons_modulo_the_dtypes_range(data, dtype):
    info = np.iinfo(dtype)
    numbers = st.integers(info.min, info.max)
    values, y = data.draw(st.lists(numbers, max_size=40)), data.draw(numbers.filter(bool))
    exponent, span = abs(y), 2**info.bits
    x = paddle.to_tensor(values, dtype=dtype)
    results = [
        (x * y - 1, lambda v: v * y - 1),
        (x // y, lambda v: v // y),
        (x % y, lambda v: v % y),
        (x ** min(exponent, info.max), lambda v: pow(v, min(exponent, info.max), span)),
    ]
    for result, python in results:
        assert result.tolist() == [(python(v) - info.min) % span + info.min for v in values]


@given(st.sampled_from(FLOATS), st.lists(st.floats(allow_nan=False), min_size=2, max_size=40))
def test_narrowing_keeps_the_order(dtype, values):
    narrowed = paddle.to_tensor(sorted(values), dtype=dtype).tolist()
    assert narrowed == sorted(narrowed)


@given(st.data(), st.sampled_from(["int16", "bfloat16", "float32"]), shapes)
def test_in_place_equals_out_of_place(data, dtype, shape):
    target = share(data.draw(views(dtype, shape)))
    other_shape = [size if data.draw(st.booleans()) else 1 for size in shape]
    other = share(data.draw(views(dtype, other_shape)))
    expected = target - other
    target -= other
    assert_identical(target, expected)
