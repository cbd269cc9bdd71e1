"""Ranges, grids and matrices with a pattern. zeros, ones, full and empty are in C."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _core
from .._core import Tensor
from .._support.dtypes import HALVES, INTEGERS, DTypeLike, dtype_or
from .._support.host import Array
from .._support.operation import created, method, operation
from .._support.parsing import Integer, PlaceLike, as_count, as_integer, as_number, checked


def _overflow_guard(start: Any, end: Any) -> float:
    """A factor for two floats that loses nothing, and keeps the distance between them finite."""
    return 1 if math.isfinite(end - start) else 0.5


def _range_length(start: float, end: float, step: float, dtype: _core.dtype) -> int:
    if step == 0:
        raise ValueError(f"step cannot be 0 in {dtype}")
    if dtype in INTEGERS:
        return max(-int((start - end) // step), 0)
    # In the result's precision, where arange(1, 1.3, 0.1) does not gain an element by rounding.
    precision = np.float32 if dtype in (_core.float32, *HALVES) else np.float64
    with np.errstate(all="ignore"):
        half = precision(_overflow_guard(precision(start), precision(end)))
        steps = float((precision(end) * half - precision(start) * half) / (precision(step) * half))
    if not math.isfinite(steps):
        raise ValueError(f"the range from {start} to {end} in steps of {step} has no length")
    return max(math.ceil(steps), 0)


@operation
def arange(
    start: float | Tensor = 0,
    end: float | Tensor | None = None,
    step: float | Tensor = 1,
    dtype: DTypeLike | None = None,
    *,
    out: Tensor | None = None,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
    name: str | None = None,
) -> Tensor:
    """start, start + step, ... up to but not including end; int64 if all three are integers."""
    if end is None:
        start, end = 0, start
    bounds = as_number(start, "start"), as_number(end, "end"), as_number(step, "step")
    whole = all(isinstance(bound, int) for bound in bounds)
    dtype = dtype_or(dtype, _core.int64 if whole else None)
    first, last, stride = map(int, bounds) if dtype in INTEGERS else map(float, bounds)
    count = _range_length(first, last, stride, _core.int64 if whole else dtype)
    _core._as_shape(count)
    values: Array = np.arange(count, dtype=np.int64 if dtype in INTEGERS else np.float64)
    is_vast = dtype not in INTEGERS and _overflow_guard(first, last) != 1
    if stride != 1:
        values *= stride / 2 if is_vast else stride
    if first != 0:
        values += first / 2 if is_vast else first
    if is_vast:
        values *= 2
    return created(values, dtype, device, requires_grad)


@operation
def linspace(
    start: float | Tensor,
    stop: float | Tensor,
    num: Integer,
    dtype: DTypeLike | None = None,
    name: str | None = None,
    *,
    out: Tensor | None = None,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """num evenly spaced values from start to stop, both included."""
    dtype = dtype_or(dtype)
    first, last = as_number(start, "start"), as_number(stop, "stop")
    count = as_count(num, "num")
    if dtype in INTEGERS:
        first, last = int(first), int(last)
    if dtype == _core.int64 and 2**53 < max(abs(first), abs(last)) < 2**63:
        values = _spaced_integers(int(first), int(last), count)
    else:
        half = _overflow_guard(float(first), float(last))
        with np.errstate(all="ignore"):
            values = np.linspace(first * float(half), last * float(half), count)
        if half != 1:
            values /= half
    return created(values, dtype, device, requires_grad)


def _spaced_integers(first: int, last: int, count: int) -> Array:
    """Exactly, where float64 has too few digits. Like the floats, they are cut towards zero."""
    gaps = max(count - 1, 1)
    multiples = (first * gaps + (last - first) * i for i in range(count))
    return np.fromiter((n // gaps if n > 0 else -(-n // gaps) for n in multiples), np.int64, count)


@operation
def eye(
    num_rows: Integer,
    num_columns: Integer | None = None,
    dtype: DTypeLike | None = None,
    name: str | None = None,
    *,
    out: Tensor | None = None,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """A matrix with ones on its diagonal and zeros elsewhere."""
    rows = as_count(num_rows, "num_rows")
    columns = rows if num_columns is None else as_count(num_columns, "num_columns")
    return created(np.eye(rows, columns, dtype=bool), dtype_or(dtype), device, requires_grad)


@operation
def meshgrid(
    *args: Tensor | Sequence[Tensor], indexing: str | None = "ij", name: str | None = None
) -> list[Tensor]:
    """One grid per 1-d tensor, each varying along its own axis; "xy" swaps the first two axes."""
    given = args[0] if len(args) == 1 and isinstance(args[0], list | tuple) else args
    lines = [checked(line, "each argument") for line in given]
    if indexing not in ("ij", "xy", None):
        raise ValueError(f"indexing must be 'ij' or 'xy', not {indexing!r}")
    if shapes := [line.shape for line in lines if line.ndim > 1]:
        raise ValueError(f"each tensor must have at most one dimension, not shape {shapes[0]}")
    axes = list(range(len(lines)))
    if indexing == "xy":
        axes[:2] = reversed(axes[:2])
    shape = [lines[axis].size for axis in axes]
    return [
        line.reshape([-1] + [1] * (len(lines) - 1 - axis)).expand(shape)
        for line, axis in zip(lines, axes, strict=True)
    ]


def _outside_triangle(x: Tensor, diagonal: Integer, is_lower: bool) -> Tensor:
    """A mask of what lies outside a triangle of the last two axes. Its rows share one line."""
    diagonal = as_integer(diagonal, "diagonal")
    if checked(x).ndim < 2:
        raise ValueError(f"x must have at least 2 dimensions, not shape {x.shape}")
    if x.size == 0:
        return _core.zeros([], _core.bool, device=x.place)
    rows, columns = x.shape[-2:]
    offsets, diagonal = np.arange(1 - rows, columns), min(max(diagonal, -rows), columns)
    line = offsets > diagonal if is_lower else offsets < diagonal
    mask = np.ndarray((rows, columns), bool, line, offset=rows - 1, strides=(-1, 1))
    return _core._adopt_array(mask).to(x.place)


@method
@operation
def tril(
    x: Tensor, diagonal: Integer = 0, name: str | None = None, *, out: Tensor | None = None
) -> Tensor:
    """Each matrix of x with zeros above a diagonal."""
    return _core.masked_fill(x, _outside_triangle(x, diagonal, is_lower=True), 0)


@method
@operation
def triu(
    x: Tensor, diagonal: Integer = 0, name: str | None = None, *, out: Tensor | None = None
) -> Tensor:
    """Each matrix of x with zeros below a diagonal."""
    return _core.masked_fill(x, _outside_triangle(x, diagonal, is_lower=False), 0)


@method
@operation
def tril_(
    x: Tensor, diagonal: Integer = 0, name: str | None = None, *, out: Tensor | None = None
) -> Tensor:
    """tril, in place."""
    return _core.masked_fill_(x, _outside_triangle(x, diagonal, is_lower=True), 0)


@method
@operation
def triu_(
    x: Tensor, diagonal: Integer = 0, name: str | None = None, *, out: Tensor | None = None
) -> Tensor:
    """triu, in place."""
    return _core.masked_fill_(x, _outside_triangle(x, diagonal, is_lower=False), 0)


def _read_diagonal(matrix: Tensor, offset: int) -> Tensor:
    """Gathered, since flattening would copy a matrix that is not contiguous."""
    corner = matrix[max(-offset, 0) :, max(offset, 0) :]
    positions = np.arange(min(corner.shape))
    return corner[positions, positions]


@method
@operation
def diag(
    x: Tensor, offset: Integer = 0, padding_value: float = 0, name: str | None = None
) -> Tensor:
    """A diagonal of a matrix, or a square matrix that has a 1-d x as a diagonal."""
    offset = as_integer(offset, "offset")
    if checked(x).ndim > 2:
        raise ValueError(f"x must have at most 2 dimensions, not shape {x.shape}")
    if x.ndim == 2:
        return _read_diagonal(x, offset)
    side = x.size + abs(offset)
    result = _core.full([side, side], padding_value, x.dtype, device=x.place)
    result.flatten()[max(offset, -offset * side) :: side + 1][: x.size] = x
    return result


def _frozen(data: Any) -> Any:
    """Lists as tuples: NumPy crashes if an item's __array__ shortens the list that it is in."""
    return tuple(map(_frozen, data)) if isinstance(data, list | tuple) else data


@operation
def assign(x: Any, output: Tensor | None = None) -> Tensor:
    """A copy of a tensor, array, list or number; in `output`, if that is given."""
    if isinstance(x, Tensor):
        return x.clone() if output is None else x  # which is then copied into output
    if isinstance(x, list | tuple) and any(isinstance(item, Tensor) for item in x):
        return _core.to_tensor(x)
    return _core.to_tensor(np.array([x] if np.isscalar(x) else _frozen(x)))


@operation
def shape(input: Tensor) -> Tensor:
    """The shape as an int64 tensor, on the CPU."""
    return _core.to_tensor(checked(input, "input").shape, _core.int64, "cpu")


@method
@operation
def rank(input: Tensor) -> Tensor:
    """The number of dimensions as a 0-d int32 tensor, on the CPU."""
    return _core.to_tensor(checked(input, "input").ndim, _core.int32, "cpu")
