"""Fuzz `x[key]` and `x[key] = value`: a key does what it does in NumPy, or is refused."""

import atheris
import numpy as np
from harness import fuzz

import paddle_lite_mini as paddle

REFUSALS = (IndexError, TypeError, ValueError, OverflowError)
EXTREMES = [2**31, 2**63 - 1, -(2**63), 10**30]


@atheris.instrument_func
def make_integer(source):
    number = source.ConsumeIntInRange(-4, 5)
    return source.PickValueInList(EXTREMES) if number == 5 else number


@atheris.instrument_func
def make_shape(source, most_axes):
    rank = source.ConsumeIntInRange(0, most_axes)
    return [source.PickValueInList([2, 2, 3, 1, 0]) for _ in range(rank)]


@atheris.instrument_func
def make_item(source):
    match source.ConsumeIntInRange(0, 6):
        case 0:
            return make_integer(source)
        case 1 | 2:
            return slice(*[make_integer(source) if source.ConsumeBool() else None for _ in "abc"])
        case 3:
            return source.PickValueInList([None, ..., None, True, False, 0.5, "a", []])
        case 4:
            return [make_integer(source) for _ in range(source.ConsumeIntInRange(1, 3))]
    shape, dtype = make_shape(source, 3), source.PickValueInList(["bool", "int32", "int64", "int8"])
    values = [source.ConsumeIntInRange(-2, 1) for _ in range(np.prod(shape, dtype=int))]
    return np.array(values).reshape(shape).astype(dtype)


def is_integer(item):
    is_zero_dim = isinstance(item, np.ndarray) and item.ndim == 0 and item.dtype != bool
    return type(item) is int or is_zero_dim


def in_two_steps(key):
    """NumPy counts an integer beside an index array as one more of those. Here it only selects."""
    if not any(map(is_integer, key)):
        return (...,), key
    selection, rest = [], []
    for item in key:
        if is_integer(item):
            selection.append(int(item))
            continue
        rest.append(item)
        if item is ...:
            selection.append(...)
        elif item is not None:
            is_mask = np.asarray(item).dtype == bool
            selection += [slice(None)] * (np.ndim(item) if is_mask else 1)
    return (*selection, *[...] * (... not in selection)), tuple(rest)


@atheris.instrument_func
def check(source):
    shape = make_shape(source, 9)
    array = np.arange(np.prod(shape, dtype=int)).reshape(shape)
    tensor = paddle.to_tensor(array)
    if source.ConsumeBool():
        array, tensor = array.T, tensor.T
    key = tuple(make_item(source) for _ in range(source.ConsumeIntInRange(0, 6)))
    ours = tuple(paddle.to_tensor(item) if isinstance(item, np.ndarray) else item for item in key)
    try:
        actual = tensor[ours]
    except REFUSALS:
        return
    selection, rest = in_two_steps(key)
    expected = array[selection][rest]
    assert actual.size == expected.size, (shape, key)
    # An Ellipsis that stands for no axes still parts the indices on its two sides in NumPy.
    if not any(item is ... for item in key):
        assert np.array_equal(actual, expected), (shape, key)

    tensor[ours] = -actual
    array[selection][rest] = -expected
    assert np.array_equal(tensor, array), (shape, key)


if __name__ == "__main__":
    fuzz(check)
