"""Grids, triangles and diagonals. zeros, full, arange, eye and their kin are in C."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _core
from .._core import Tensor
from .._support.operation import method, operation
from .._support.parsing import Integer, as_integer, checked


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
