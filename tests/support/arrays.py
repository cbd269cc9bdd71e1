"""Test data, the memory layouts it can take, and strict comparisons."""

from collections.abc import Callable
from typing import NamedTuple

import ml_dtypes
import numpy as np

import paddle_lite_mini as paddle
from paddle_lite_mini import _core

INTEGERS = ("uint8", "int8", "int16", "int32", "int64")
HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
COMPLEXES = ("complex64", "complex128")
FLOAT8S = ("float8_e4m3fn", "float8_e5m2")
ARITHMETIC_DTYPES = ("bool", *INTEGERS, *FLOATS, *COMPLEXES)
DTYPES = (*ARITHMETIC_DTYPES, *FLOAT8S)

# Each length up to two of the widest vectors, then each side of every power of two that could be
# an unrolled block or a tile.
LENGTHS = (*range(131), *(2**power + step for power in range(8, 13) for step in (-1, 0, 1)))
# Each side of every power of two at which work could start to be shared among threads.
THREADED_LENGTHS = tuple(2**power + step for power in range(13, 20) for step in (-1, 0, 1))


def dtype_name(x):
    """The dtype of a tensor or an array."""
    return str(x.dtype).removeprefix("paddle.")


def bits(array):
    return array.view(f"uint{8 * array.itemsize}")


def special_values(dtype):
    """The values of a dtype on which code tends to go wrong."""
    if dtype == "bool":
        return np.array([False, True])
    if dtype in INTEGERS:
        info = np.iinfo(dtype)
        small = [0, 1, 2, 3, 7, -1, -2, -7, info.bits - 1, info.bits, info.bits + 1]
        return np.array([*small, info.min, info.min + 1, info.max - 1, info.max]).astype(dtype)
    if dtype in COMPLEXES:
        return np.array([0, 1, -1, 1j, -1j, 0.5 + 0.5j, 2 - 3j, -1.5 + 0.25j], dtype)
    info = ml_dtypes.finfo(dtype)
    limits = [info.smallest_subnormal, info.smallest_normal, info.eps, info.max]
    positive = np.array([0, 0.5, 1, 1.5, 2, 2.5, 3, 6, 20, 100, np.inf, *map(float, limits)])
    return np.array([*positive, *-positive, np.nan]).astype(dtype)


def sample(dtype, shape, seed=0):
    """Seeded values. Floats are of everyday size; half the integers are from the whole range."""
    random = np.random.default_rng(seed)
    if dtype == "bool":
        return np.asarray(random.random(shape) < 0.5)
    if dtype in INTEGERS:
        info = np.iinfo(dtype)
        wide = random.integers(info.min, info.max, shape, endpoint=True)
        return np.where(random.random(shape) < 0.5, wide, wide % 19 - 9).astype(dtype)
    values = random.normal(0, 2, shape)
    if dtype in COMPLEXES:
        values = values + 1j * random.normal(0, 2, shape)
    return np.asarray(values).astype(dtype)


class Layout(NamedTuple):
    """`view(store(array))` equals `array`. `view` takes an array or a tensor."""

    store: Callable
    view: Callable


def _transposed(x):
    return x.T


LAYOUTS = {
    "contiguous": Layout(lambda a: a, lambda x: x),
    "transposed": Layout(_transposed, _transposed),
    "stepped": Layout(lambda a: np.stack([a, np.zeros_like(a)], -1), lambda x: x[..., 0]),
    "reversed": Layout(lambda a: a[..., ::-1], lambda x: x[..., ::-1]),
    "padded": Layout(
        lambda a: np.concatenate([np.zeros_like(a, shape=(*a.shape[:-1], 1)), a], -1),
        lambda x: x[..., 1:],
    ),
}


def share(array):
    """A tensor over the array's own memory, with its strides."""
    if (dtype := dtype_name(array)) in ("bfloat16", *FLOAT8S):
        return _core._adopt_array(bits(array), dtype)
    return _core._adopt_array(array)


def tensor(array, layout="contiguous", place="cpu"):
    """A tensor with a copy of the array's values, laid out in memory as asked."""
    store, view = LAYOUTS[layout if array.ndim else "contiguous"]
    stored = np.array(store(array), order="C")
    return share(view(stored)) if place == "cpu" else view(paddle.to_tensor(stored, place=place))


def _parts(array):
    return np.stack([array.real, array.imag], -1) if array.dtype.kind == "c" else array


def _check(wrong, actual, expected, inputs, note):
    if not wrong.any():
        return
    at = tuple(map(int, np.argwhere(wrong)[0]))
    operands = [np.broadcast_to(x, actual.shape)[at] for x in inputs]
    raise AssertionError(
        f"{note}: {wrong.sum()} of {wrong.size} differ; at {at}, {actual[at]!r} is not"
        f" {expected[at]!r}" + (f" for {operands}" if operands else "")
    )


def _comparable(actual, expected, note):
    actual, expected = (x.numpy() if paddle.is_tensor(x) else x for x in (actual, expected))
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), (
        f"{note}: {actual.dtype}{actual.shape} is not {expected.dtype}{expected.shape}"
    )
    return np.asarray(actual), np.asarray(expected)


def assert_identical(actual, expected, note="", inputs=()):
    """The same dtype, shape and bits, except that any NaN matches any other."""
    actual, expected = _comparable(actual, expected, note)
    if actual.tobytes() == expected.tobytes():
        return
    a, e = _parts(actual), _parts(expected)
    with np.errstate(invalid="ignore"):
        wrong = (bits(a) != bits(e)) & ~((a != a) & (e != e))
    _check(wrong.any(-1) if a.ndim > actual.ndim else wrong, actual, expected, inputs, note)


def assert_within_ulps(actual, expected, ulps, note="", inputs=(), scale=0.0):
    """Within `ulps` steps of the dtype at the size of `expected`, or of `scale` if that is more."""
    actual, expected = _comparable(actual, expected, note)
    if dtype_name(actual) not in (*FLOATS, *COMPLEXES):
        return assert_identical(actual, expected, note, inputs)
    info = ml_dtypes.finfo(actual.dtype)
    wide = "complex128" if actual.dtype.kind == "c" else "float64"
    with np.errstate(all="ignore"):
        a, e = actual.astype(wide), expected.astype(wide)
        size = np.fmax(np.fmax(abs(e), scale), float(info.smallest_normal))
        step = np.ldexp(float(info.eps), np.frexp(size)[1] - 1)
        close = (abs(a - e) <= ulps * step) | (a == e) | (np.isnan(a) & np.isnan(e))
    _check(~close, actual, expected, inputs, note)
