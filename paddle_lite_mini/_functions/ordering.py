"""Ranking and counting, done by NumPy on views of the tensors. sort, argsort and topk start in C.

NaN ranks above every number, and equal elements keep their order.
"""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

import numpy as np

from .. import _core
from .._core import Tensor
from .._support.dtypes import COMPLEXES, DTypeLike, dtype_or
from .._support.host import Array, as_array, as_tensor, index_array
from .._support.operation import method, operation
from .._support.parsing import Integer, as_axis, as_count, checked
from .._support.scattered import add_rows


class TopK(NamedTuple):
    values: Tensor
    indices: Tensor


def ordered_array(x: Tensor, name: str = "x") -> Array:
    if checked(x, name).dtype in COMPLEXES:
        raise TypeError(f"{x.dtype} values have no order")
    return as_array(x)


def lines_along(x: Tensor, axis: Integer) -> tuple[Array, int]:
    """The values with the axis swapped into last place, and that axis."""
    axis = as_axis(axis, checked(x).ndim)
    return np.atleast_1d(ordered_array(x)).swapaxes(axis, -1), axis


def from_lines(x: Tensor, lines: Array, axis: int, dtype: _core.dtype) -> Tensor:
    return as_tensor(lines.swapaxes(axis, -1) if x.ndim else lines.reshape(()), dtype)


def first_in_order(keys: Array, count: int) -> Tensor:
    """The positions of the `count` least keys of each line, in order; ties go to the earlier.

    argsort and topk call this when they have many keys.
    """
    length = keys.shape[-1]
    if keys.itemsize > 4 or length > 2**32:
        return as_tensor(_first_of_wide_keys(keys, count))
    # With its position in its low half, each key is unique, so NumPy's vectorised sorts will do.
    tagged = keys.astype(np.int64, order="C")
    tagged <<= 32
    tagged |= np.arange(length)
    if count < length:
        tagged.partition(count)
        tagged = tagged[..., :count].copy()
    tagged.sort()
    tagged &= 2**32 - 1
    return as_tensor(tagged)


def _first_of_wide_keys(keys: Array, count: int) -> Array:
    if count == 0 or 4 * count > keys.shape[-1]:
        return keys.argsort(kind="stable")[..., :count]
    last = np.partition(keys, count - 1)[..., count - 1 : count]
    before, tied = keys < last, keys == last
    chosen = before | (tied & (tied.cumsum(-1) <= count - before.sum(-1, keepdims=True)))
    positions = chosen.nonzero()[-1].reshape(*keys.shape[:-1], count)
    order = np.take_along_axis(keys, positions, -1).argsort(kind="stable")
    return np.take_along_axis(positions, order, -1)


def index_dtype(dtype: DTypeLike) -> _core.dtype:
    if (dtype := dtype_or(dtype, _core.int64)) not in (_core.int32, _core.int64):
        raise ValueError(f"dtype must be int32 or int64, not {dtype}")
    return dtype


def _distinct_values(x: Tensor) -> Tensor:
    line = x.flatten().sort()
    is_first = line != line.roll(1)
    is_first[:1] = True
    return line[is_first]


@method
@operation
def unique(
    x: Tensor,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: Integer | None = None,
    dtype: DTypeLike = "int64",
    sorted: bool = True,
    name: str | None = None,
) -> Any:
    """The distinct values, or slices along an axis, in order. On request, a tuple that also has
    where each first occurs, which one each element is, and how often each occurs."""
    dtype = index_dtype(dtype)
    wanted = bool(return_index), bool(return_inverse), bool(return_counts)
    # NumPy has a quicker way than sorting for narrow values only.
    if axis is None and not any(wanted) and checked(x).element_size() > 2:
        return _distinct_values(x)
    values = np.atleast_1d(ordered_array(x))
    along = None if axis is None else as_axis(axis, x.ndim)
    found = np.unique(values, *wanted, axis=along, equal_nan=False)  # type: ignore[call-overload]
    if not any(wanted):
        return as_tensor(found, x.dtype)
    return as_tensor(found[0], x.dtype), *(as_tensor(each.ravel(), dtype) for each in found[1:])


@method
@operation
def bincount(
    x: Tensor, weights: Tensor | None = None, minlength: Integer = 0, name: str | None = None
) -> Tensor:
    """How often each integer from 0 on occurs in x, or the sum of its weights."""
    bins, minlength = index_array(x, "x"), as_count(minlength, "minlength")
    if bins.ndim != 1:
        raise ValueError(f"x must have one dimension, not shape {x.shape}")
    if (least := bins.min(initial=0)) < 0:
        raise ValueError(f"x cannot hold a negative number, but holds {least}")
    (length,) = _core._as_shape(max(int(bins.max()) + 1 if bins.size else 0, minlength))
    if weights is None:
        return as_tensor(np.bincount(bins, minlength=minlength), _core.int64)
    if checked(weights, "weights").shape != x.shape:
        raise ValueError(f"weights have shape {weights.shape}, but x has shape {x.shape}")
    terms = ordered_array(weights)
    if terms.dtype == np.float64:
        rows = bins.astype(np.int64, copy=False)
        totals = add_rows(np.zeros((length, 1)), rows, terms[:, None])[:, 0]
    else:  # NumPy adds in float64, which is ample for the others
        totals = np.bincount(bins, terms, minlength)
    return as_tensor(totals, _core.float32 if weights.dtype == _core.float32 else _core.float64)


@operation
def searchsorted(
    sorted_sequence: Tensor,
    values: Tensor,
    out_int32: bool = False,
    right: bool = False,
    name: str | None = None,
    *,
    side: str | None = None,
    out: Tensor | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    """Where each value would go in the last axis of a sorted tensor: before or after its equals."""
    if side not in (None, "left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    if sorter is not None:
        sorted_sequence = _core.take_along_axis(sorted_sequence, sorter, -1)
    lines = ordered_array(sorted_sequence, "sorted_sequence")
    wanted = ordered_array(values, "values")
    if lines.ndim == 0 or (lines.ndim > 1 and lines.shape[:-1] != wanted.shape[:-1]):
        raise ValueError(f"shape {sorted_sequence.shape} has no line for each of {values.shape}")
    after: Literal["left", "right"] = "right" if right or side == "right" else "left"
    positions = np.empty(wanted.shape, np.int32 if out_int32 else np.int64)
    for line in np.ndindex(lines.shape[:-1]):
        positions[line] = lines[line].searchsorted(wanted[line], after)
    return as_tensor(positions)
