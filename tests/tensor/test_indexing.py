"""x[key], x[key] = value, and the functions that select or scatter, against NumPy."""

import tracemalloc

import numpy as np
import pytest
from arrays import DTYPES, LAYOUTS, assert_identical, sample, share, tensor
from hypothesis import given, settings, strategies as st
from hypothesis.extra import numpy as hnp

import paddle_lite_mini as paddle

pytestmark = pytest.mark.filterwarnings("error")

SHAPES = hnp.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4)
FILLED_SHAPES = hnp.array_shapes(min_dims=1, max_dims=4, min_side=1, max_side=4)
LAYOUT_NAMES = st.sampled_from(list(LAYOUTS))


def numbered(shape):
    return np.arange(np.prod(shape, dtype=int)).reshape(shape)


def check_get_and_set(a, layout, key, own_key):
    x = tensor(a, layout)
    expected = np.asarray(a[key])
    assert_identical(x[own_key], expected)
    for value in (-1, -2 - numbered(expected.shape)):
        a[key] = value
        x[own_key] = paddle.to_tensor(value)
        assert_identical(x, a)


@settings(max_examples=300)
@given(st.data(), SHAPES, LAYOUT_NAMES)
def test_basic_keys(data, shape, layout):
    key = data.draw(hnp.basic_indices(shape, allow_newaxis=True, max_dims=6))
    check_get_and_set(numbered(shape), layout, key, key)


@settings(max_examples=300)
@given(st.data(), FILLED_SHAPES, LAYOUT_NAMES)
def test_index_tensors_and_masks_among_slices(data, shape, layout):
    random = np.random.default_rng(data.draw(st.integers(0, 999)))
    key, axis = [], 0
    while axis < len(shape):
        size = shape[axis]
        kind = data.draw(st.sampled_from(["slice", "index", "column", "mask", "new"]))
        if kind == "mask":  # with one true element, which broadcasts against any other index
            covered = shape[axis : axis + data.draw(st.integers(1, 2))]
            key.append(numbered(covered) == random.integers(np.prod(covered)))
            axis += len(covered)
        elif kind == "new":
            key += [None] * (not any(item is None for item in key))
        else:
            index = random.integers(-size, size, (3, 1) if kind == "column" else 2)
            key.append(data.draw(st.slices(size)) if kind == "slice" else index)
            axis += 1
    own_key = tuple(paddle.to_tensor(k) if isinstance(k, np.ndarray) else k for k in key)
    check_get_and_set(numbered(shape), layout, tuple(key), own_key)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("share_true", [0, 0.02, 0.5, 1])
def test_masks_of_any_density(layout, share_true):
    a = numbered((13, 11, 3))
    for rank in (1, 2, 3):
        mask = np.random.default_rng(rank).random(a.shape[:rank]) < share_true
        check_get_and_set(a.copy(), layout, mask, tensor(mask, layout))
        assert_identical(tensor(mask, layout).nonzero(), np.argwhere(mask))
        assert [c.tolist() for c in paddle.where(share(mask))] == np.argwhere(mask).T.tolist()
    assert_identical(tensor(a, layout).masked_select(share(mask[0])), a[:, mask[0]].ravel())


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype(dtype):
    a, mask = sample(dtype, (5, 4)), sample("bool", (5, 4))
    for key in (np.s_[::-2, 1], [4, 0], mask):
        x = tensor(a)
        assert_identical(x[key], a[key])
        x[key] = 1
        a[key] = 1
        assert_identical(x, a)


def test_other_spellings_of_an_index():
    a = numbered((3, 4))
    x, one = tensor(a), paddle.to_tensor(1)
    for key in ([], [True, False, True], range(2), ((0, 1), (2, 3)), True, np.False_, np.int8(-1)):
        assert_identical(x[key], a[key])
    assert_identical(x[np.array([2, 0], "uint8")], a[[2, 0]])
    assert_identical(x[one, one : one[None] + 2], a[1, 1:3])
    assert_identical(x[[one, one]], a[[1, 1]])
    assert_identical(x[:: 10**30, -(10**30) :], a[:1])


def test_an_integer_is_applied_before_index_tensors():
    a = numbered((2, 3, 4))
    assert_identical(tensor(a)[0, :, [1, 2]], a[0][:, [1, 2]])


def test_new_axes_and_ellipses_before_indices():
    a = numbered((2, 3, 4))
    for key in (np.s_[None, [0, 1]], np.s_[..., a[0] > 4], np.s_[None, True, :, None, [1]]):
        assert_identical(tensor(a)[key], a[key])


def test_basic_keys_give_views_and_others_copies():
    x = paddle.zeros([2, 3])
    x[paddle.to_tensor(1)][::2] += 1
    x[[0]].fill_(7)
    assert x.tolist() == [[0, 0, 0], [1, 0, 1]]


def test_values_are_converted_straight_to_the_target():
    x = paddle.zeros([4], "float64")
    x[0], x[1:3], x[[3]] = 0.1, [0.2, 0.3], np.array([[0.4]])
    assert x.tolist() == [0.1, 0.2, 0.3, 0.4]
    y = paddle.zeros([2], "int64")
    y[0], y[[1]] = 2**62 + 1, paddle.to_tensor([-1.9])
    assert y.tolist() == [2**62 + 1, -1]


def test_overlapping_values_and_indices_are_read_first():
    x = paddle.arange(5)
    x[1:] = x[:-1]
    assert x.tolist() == [0, 0, 1, 2, 3]
    x[[4, 3, 2, 1, 0]] = x
    assert x.tolist() == [3, 2, 1, 0, 0]
    x[x[:4]] = paddle.to_tensor([9, 8, 7, 6])
    assert x.tolist() == [6, 7, 8, 9, 0]


def test_iteration():
    x = paddle.arange(6).reshape([3, 2])
    assert [row.tolist() for row in x] == x.tolist()
    assert [row.tolist() for row in reversed(x)] == x.tolist()[::-1]
    assert list(x[:0]) == [] and 3 in x.flatten() and 6 not in x.flatten()
    with pytest.raises(TypeError, match="0-d"):
        iter(x[0, 0])


@pytest.mark.parametrize(
    ("key", "error", "message"),
    [
        (2, IndexError, "index 2 is out of range for axis 0 of size 2"),
        ((0, -4), IndexError, "index -4 is out of range for axis 1 of size 3"),
        (10**30, IndexError, "fit"),
        ((0, [0, 3]), IndexError, r"index 3 at position \[1\] is out of range for axis 1"),
        ((slice(0), [3]), IndexError, "index 3"),
        ((0, 0, 0), IndexError, "3 axes are indexed"),
        ((..., ...), IndexError, "one Ellipsis"),
        ([True], IndexError, r"mask of shape \[1\]"),
        (([0, 1], [0, 1, 2]), IndexError, "do not broadcast"),
        ((None,) * 8, ValueError, "at most 9 dimensions"),
        ((None,) * 99, IndexError, "too long"),
        (slice(None, None, 0), ValueError, "step"),
        (1.0, TypeError, "not float"),
        ([0.5], TypeError, "integers or bools"),
        ("a", TypeError, "not str"),
    ],
    ids=str,
)
def test_a_bad_key_changes_nothing(key, error, message):
    x = paddle.zeros([2, 3])
    with pytest.raises(error, match=message):
        x[key]
    with pytest.raises(error, match=message):
        x[key] = 1
    assert not x.any()


@pytest.mark.parametrize("key", [0, [0], [True, False]], ids=str)
def test_a_bad_value_or_target_changes_nothing(key):
    a = np.zeros((2, 3))
    with pytest.raises(ValueError, match="does not broadcast"):
        share(a)[key] = paddle.ones([2])
    with pytest.raises(TypeError, match="deleted"):
        del share(a)[key]
    a.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        share(a)[key] = 1
    assert not a.any()


def test_slice_functions():
    a = numbered((4, 5))
    assert_identical(paddle.slice(share(a), [-1, 0], [1, -3], [2**31, 3]), a[-3:3, 1:])
    assert_identical(paddle.strided_slice(share(a), [1], [4], [-9], [-2]), a[:, ::-2])


def test_scatter():
    x, index = paddle.ones([3, 1]), paddle.to_tensor([0, -3, 2])
    updates = paddle.to_tensor([[2.0], [3.0], [4.0]])
    assert x.scatter(index, updates).flatten().tolist() == [3, 1, 4]
    assert x.scatter(index, updates, overwrite=False).flatten().tolist() == [5, 1, 4]
    assert x.scatter_nd_add(index[:, None], updates).flatten().tolist() == [6, 1, 5]
    assert x.scatter_nd_add(paddle.zeros([2, 0], "int64"), paddle.ones([2, 3, 1])).sum() == 9
    assert x.sum() == 3 and x.scatter_(index, updates) is x and x.sum() == 8
    with pytest.raises(IndexError, match=r"scatter_: index 3 at position \[2\] .* size 3"):
        x.scatter_(index + 1, updates * 0)
    with pytest.raises(ValueError, match=r"updates must have shape \[3, 1\]"):
        x.scatter(index, updates.T)
    assert x.sum() == 8


@pytest.mark.parametrize("dtype", ["int8", "float32", "complex64"])
def test_scattered_sums_add_in_order(dtype):
    a, updates = sample(dtype, (4, 3, 19)), sample(dtype, (5, 6, 19), seed=1)
    index = np.random.default_rng(0).integers(-3, 3, (5, 6, 2), "int32")
    result = tensor(a, "transposed").scatter_nd_add(share(index), tensor(updates, "reversed"))
    np.add.at(a, (index[..., 0], index[..., 1]), updates)
    assert_identical(result, a)


REDUCTIONS = ["assign", "add", "mul", "mean", "amax", "amin"]


@pytest.mark.parametrize("reduce", REDUCTIONS)
@pytest.mark.parametrize("include_self", [False, True])
@pytest.mark.parametrize("dtype", ["int32", "bfloat16", "float64"])
def test_few_updates_to_a_long_tensor_are_those_to_a_short_one(reduce, include_self, dtype):
    a, index = sample(dtype, (900, 3)), share(np.array([[1, 0, 3], [1, 2, 3], [0, 2, 3]], "int8"))
    x, values = tensor(a, "transposed"), tensor(sample(dtype, (3, 3), seed=1))
    top = x[:4]
    expected = top.put_along_axis(index, values, 0, reduce, include_self)
    assert x.put_along_axis_(index, values, 0, reduce, include_self) is x
    assert_identical(top, expected)
    assert_identical(x[4:], a[4:])


IN_PLACE = {
    "scatter_": lambda x, index: x.scatter_(index[0], x[:1] + 1),
    "scatter_ that adds": lambda x, index: x.scatter_(index[0], x[:1] + 1, overwrite=False),
    "scatter_ along an axis": lambda x, index: x.scatter_(0, index, x[:1, :1] + 1),
    "put_along_axis_": lambda x, index: x.put_along_axis_(index, 1, 0),
    "put_along_axis_ that adds": lambda x, index: x.put_along_axis_(index, 1, 0, "add"),
    "tril_": lambda x, index: x.add_(1).tril_(),
    "triu_": lambda x, index: x.add_(1).triu_(),
}


@pytest.mark.parametrize("name", IN_PLACE)
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_an_update_in_place_makes_no_copy_of_its_target(name, dtype):
    x, index = paddle.zeros([1000, 1000], dtype).T, paddle.to_tensor([[5]])
    IN_PLACE[name](x[:9, :9].clone(), index)
    paddle.memory.empty_cache()
    tracemalloc.start()
    result = IN_PLACE[name](x, index)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak + paddle.memory.cache_stats()["cached_bytes"] < x.size / 2
    assert result is x and x.max() == 1


@pytest.mark.parametrize("reduce", ["assign", "add"])
def test_an_update_in_place_reads_first_and_fails_whole(reduce):
    x = paddle.arange(100.0)
    read_only = share(np.broadcast_to(np.from_dlpack(x), 100))
    x.put_along_axis_(paddle.to_tensor([1, 2, 3]), x[:3], 0, reduce, include_self=False)
    with pytest.raises(IndexError):
        x.put_along_axis_(paddle.to_tensor([0, 100]), 7, 0, reduce)
    with pytest.raises(ValueError, match="put_along_axis_"):
        read_only.put_along_axis_(paddle.to_tensor([0]), 7, 0, reduce)
    assert x.tolist() == [0, 0, 1, 2, *range(4, 100)]


@pytest.mark.parametrize(
    ("reduce", "with_self", "without"),
    [("assign", 4, 4), ("add", 15, 6), ("mul", 72, 8), ("mean", 5, 3), ("amax", 9, 4)],
)
@pytest.mark.parametrize("dtype", ["int32", "bfloat16"])
def test_put_along_axis(dtype, reduce, with_self, without):
    x, index = paddle.full([2, 2], 9, dtype), paddle.to_tensor([[1, -1]])
    values = paddle.to_tensor([[2, 4]], dtype)
    assert x.put_along_axis(index, values, 1, reduce).tolist() == [[9, with_self]] * 2
    result = x.put_along_axis(index, values, -1, reduce, include_self=False, broadcast=False)
    assert (result.tolist(), result.dtype) == ([[9, without], [9, 9]], x.dtype)


def test_overwriting_keeps_views_and_the_dtype():
    x = paddle.zeros([2, 2], "float64")
    row = x[0]
    assert x.fill_(0.1) is x and row.tolist() == [0.1, 0.1]
    assert x.copy_(paddle.eye(2, dtype="int32")) is x and row.tolist() == [1, 0]
    x.set_value(np.full((2, 2), 3))
    assert row.tolist() == [3, 3] and x.dtype == paddle.float64 and not x.zero_().any()
    with pytest.raises(ValueError, match=r"set_value: a value of shape \[2\]"):
        x.set_value(row)
    assert x.copy_(paddle.ones([3])).tolist() == [1, 1, 1] and row.tolist() == [0, 0]
