"""What a cast must give, worked out by looking values up, not by the kernels' bit tricks."""

import functools

import ml_dtypes
import numpy as np
from arrays import COMPLEXES, FLOAT8S, FLOATS, HALVES, INTEGERS, bits, dtype_name

NARROW_FLOATS = (*HALVES, *FLOAT8S)


def all_patterns(dtype):
    """Every value of an 8 or 16-bit dtype."""
    width = 8 * np.dtype(dtype).itemsize
    return np.arange(2**width, dtype=f"uint{width}").view(dtype)


@functools.cache
def midpoints(dtype):
    """The float64 halfway above each finite magnitude, in the order of their bit patterns."""
    largest = bits(np.array(ml_dtypes.finfo(dtype).max, dtype))
    values = all_patterns(dtype)[: int(largest) + 1].astype("float64")
    steps = np.diff(values)
    return values + np.append(steps, steps[-1]) / 2


def _round_to_narrow_float(values, dtype):
    edges = midpoints(dtype)
    below, above = (np.searchsorted(edges, abs(values), side) for side in ("left", "right"))
    pattern = np.where(below % 2 == 0, below, above)  # they differ only on a tie
    if dtype in FLOAT8S:
        stays_infinite = np.isinf(values) & (dtype == "float8_e5m2")
        pattern = np.minimum(pattern, len(edges) - 1) + stays_infinite
    patterns = all_patterns(dtype)
    rounded = patterns[pattern + np.signbit(values) * (len(patterns) // 2)]
    return np.where(np.isnan(values), np.array(np.nan, dtype), rounded)


def _round_to_odd(integers):
    """Integers as float64, marking lost bits so that a second rounding is still right."""
    integers = integers.astype("int64")
    marked = (integers >> 11 | (integers & 0x7FF != 0)) << 11
    return np.where(abs(integers.astype("float64")) < 2**53, integers, marked).astype("float64")


def _saturate(values, dtype):
    info = np.iinfo(dtype)
    too_high, too_low = values >= float(info.max), values <= float(info.min)
    inside = np.where(too_high | too_low | np.isnan(values), 0, values).astype(dtype)
    return np.where(too_high, info.max, np.where(too_low, info.min, inside)).astype(dtype)


@np.errstate(all="ignore")
def cast(array, dtype):
    source = dtype_name(array)
    if source == dtype:
        return array
    if source in COMPLEXES and dtype not in ("bool", *COMPLEXES):
        return cast(array.real, dtype)
    is_float = source in (*FLOATS, *FLOAT8S)
    if is_float:
        array = array.astype("float64")
    if dtype in NARROW_FLOATS:
        return _round_to_narrow_float(array if is_float else _round_to_odd(array), dtype)
    if is_float and dtype in INTEGERS:
        return _saturate(array, dtype)
    return array.astype(dtype)
