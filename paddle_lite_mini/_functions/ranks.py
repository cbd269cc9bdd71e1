"""Medians, quantiles and other values that are picked by their rank. NaN ranks highest."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import _core
from .._core import Tensor, sort
from .._support.dtypes import DTypeLike, rounded_like
from .._support.host import Array, as_array, as_tensor
from .._support.operation import method, operation
from .._support.parsing import Integer, Integers, as_axes, as_floats, as_integer, as_number, checked
from .ordering import from_lines, index_dtype, lines_along, ordered_array

# The share of the way from the value below a position to the one above, given the position.
_INTERPOLATIONS: dict[str, Callable[[Array], Any]] = {
    "linear": lambda position: position % 1,
    "lower": lambda position: 0,
    "higher": lambda position: 1,
    "midpoint": lambda position: 0.5,
    "nearest": lambda position: position.round() - np.floor(position),
}


def _rows(x: Tensor, axis: Integers | None, keepdim: bool) -> tuple[Array, list[int]]:
    """A matrix with a row for each result of a reduction, and the shape of those results."""
    axes = as_axes(axis, checked(x).ndim)
    kept = [k for k in range(x.ndim) if k not in axes]
    if (length := math.prod(x.shape[k] for k in axes)) == 0:
        raise ValueError(f"there are no values along axes {axes} of shape {x.shape}")
    shape = [x.shape[k] if k in kept else 1 for k in (range(x.ndim) if keepdim else kept)]
    return ordered_array(x).transpose(kept + axes).reshape(-1, length), shape


def _quantiles(rows: Array, shares: list[float], interpolation: str, skips_nan: bool) -> Array:
    """In float64, with a row for each share."""
    if interpolation not in _INTERPOLATIONS:
        raise ValueError(f"interpolation must be one of {(*_INTERPOLATIONS,)}")
    ordered, each = np.sort(rows), np.arange(len(rows))
    gaps = np.isnan(rows).sum(1)
    positions = np.outer(shares, (rows.shape[1] - 1 - gaps).clip(0))
    low, high = (
        ordered[each, end(positions).astype(np.int64)].astype(np.float64)
        for end in (np.floor, np.ceil)
    )
    weights = _INTERPOLATIONS[interpolation](positions)
    with np.errstate(all="ignore"):
        between = low * (1 - weights) + high * weights
    values = np.select([(low == high) | (weights == 0), weights == 1], [low, high], between)
    return values if skips_nan else np.where(gaps, np.nan, values)


def _quantile(
    x: Tensor, q: Any, axis: Integers | None, keepdim: bool, interpolation: str, skips_nan: bool
) -> Tensor:
    given = q.tolist() if isinstance(q, Tensor | np.ndarray) else q
    shares = [as_number(each, "q") for each in (given if isinstance(given, list | tuple) else [q])]
    if not shares or not all(0 <= share <= 1 for share in shares):
        raise ValueError(f"q must be one or more numbers from 0 to 1, not {shares}")
    floats = as_floats(x)
    rows, shape = _rows(floats, axis, keepdim)
    values = _quantiles(rows, shares, interpolation, skips_nan)
    shape = [len(shares), *shape] if len(shares) > 1 else shape
    return rounded_like(x, as_tensor(values.reshape(shape), floats.dtype))


@method
@operation
def quantile(
    x: Tensor,
    q: float | Sequence[float] | Tensor,
    axis: Integers | None = None,
    keepdim: bool = False,
    interpolation: str = "linear",
    name: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The value below which a share q of x lies. Several shares give a new first axis."""
    return _quantile(x, q, axis, keepdim, interpolation, skips_nan=False)


@method
@operation
def nanquantile(
    x: Tensor,
    q: float | Sequence[float] | Tensor,
    axis: Integers | None = None,
    keepdim: bool = False,
    interpolation: str = "linear",
) -> Tensor:
    """quantile, of the values that are not NaN."""
    return _quantile(x, q, axis, keepdim, interpolation, skips_nan=True)


def _order(rows: Array) -> Array:
    return as_array(as_tensor(rows).argsort())


def _picked(
    x: Tensor, rows: Array, order: Array, ranks: Array | int, shape: list[int]
) -> tuple[Tensor, Tensor]:
    """The value of that rank in each row, and its position."""
    each = np.arange(len(rows))
    positions = order[each, ranks]
    values = as_tensor(rows[each, positions].reshape(shape), x.dtype)
    return values, as_tensor(positions.reshape(shape), _core.int64)


def _median(
    x: Tensor, axis: Integers | None, keepdim: bool, mode: str, dtype: _core.dtype, skips_nan: bool
) -> Any:
    rows, shape = _rows(x, axis, keepdim)
    if mode == "avg":
        return as_tensor(_quantiles(rows, [0.5], "linear", skips_nan).reshape(shape), dtype)
    if mode != "min":
        raise ValueError(f"mode must be 'avg' or 'min', not {mode!r}")
    numbers = (rows == rows).sum(1)
    ranks = (numbers - 1).clip(0) // 2
    if not skips_nan:  # the first NaN follows the numbers
        ranks = np.where(numbers < rows.shape[1], numbers, ranks)
    found = _picked(x, rows, _order(rows), ranks, shape)
    return found[0] if axis is None or isinstance(axis, list | tuple) else found


@method
@operation
def median(
    x: Tensor | None = None,
    axis: Integer | None = None,
    keepdim: bool = False,
    mode: str | None = None,
    name: str | None = None,
    *,
    input: Tensor | None = None,
    dim: Integer | None = None,
    out: Tensor | tuple[Tensor, Tensor] | None = None,
) -> Any:
    """The middle value. Of two, mode "avg" gives their mean, and "min" the lesser, with its
    position if there is an axis. The default is "avg", but "min" if input or dim is given."""
    if mode is None:
        mode = "avg" if input is None and dim is None else "min"
    x = checked(x if input is None else input)
    dtype = _core.float64 if x.dtype == _core.float64 else _core.float32
    return _median(x, axis if dim is None else dim, keepdim, mode, dtype, skips_nan=False)


@method
@operation
def nanmedian(
    x: Tensor,
    axis: Integers | None = None,
    keepdim: bool = False,
    mode: str = "avg",
    name: str | None = None,
) -> Any:
    """median, of the values that are not NaN. It keeps the dtype."""
    return _median(x, axis, keepdim, mode, checked(x).dtype, skips_nan=True)


@method
@operation
def kthvalue(
    x: Tensor,
    k: Integer,
    axis: Integer | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """The kth least value along an axis, counted from 1, and its position."""
    rows, shape = _rows(x, -1 if axis is None else as_integer(axis, "axis"), keepdim)
    if not 1 <= (k := as_integer(k, "k")) <= rows.shape[1]:
        raise ValueError(f"k must be from 1 to {rows.shape[1]}, not {k}")
    return _picked(x, rows, _order(rows), k - 1, shape)


@method
@operation
def mode(
    x: Tensor, axis: Integer = -1, keepdim: bool = False, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The least of the most frequent values along an axis, and its last position."""
    rows, shape = _rows(x, as_integer(axis, "axis"), keepdim)
    order, ranks = _order(rows), np.arange(rows.shape[1])
    ordered = np.take_along_axis(rows, order, 1)
    run_starts = np.maximum.accumulate(ranks * (ordered != np.roll(ordered, 1, 1)), 1)
    return _picked(x, rows, order, (ranks - run_starts).argmax(1), shape)


@method
@operation
def msort(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """sort along axis 0."""
    return sort(input, 0)


def _running(
    extreme: np.ufunc, x: Tensor, axis: Integer | None, dtype: DTypeLike
) -> tuple[Tensor, Tensor]:
    x = checked(x).flatten() if axis is None else x
    lines, axis = lines_along(x, 0 if axis is None else axis)
    records = extreme.accumulate(lines, -1)
    is_record = (lines == records) | np.isnan(lines)
    positions = np.maximum.accumulate(np.arange(lines.shape[-1]) * is_record, -1)
    return from_lines(x, records, axis, x.dtype), from_lines(x, positions, axis, index_dtype(dtype))


@method
@operation
def cummax(
    x: Tensor, axis: Integer | None = None, dtype: DTypeLike = "int64", name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The greatest value so far along an axis, and its last position."""
    return _running(np.maximum, x, axis, dtype)


@method
@operation
def cummin(
    x: Tensor, axis: Integer | None = None, dtype: DTypeLike = "int64", name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The least value so far along an axis, and its last position."""
    return _running(np.minimum, x, axis, dtype)
