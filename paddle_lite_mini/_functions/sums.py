"""The less common sums and differences along an axis."""

from __future__ import annotations

import numpy as np

from .. import _core
from .._core import Tensor
from .._support.dtypes import DTypeLike, rounded_like
from .._support.host import as_tensor
from .._support.operation import method, operation
from .._support.parsing import Integer, Integers, as_axis, as_count, as_floats, checked
from .ordering import ordered_array
from .stacking import broadcast_shapes
from .views import along, axis_of


@method
@operation
def nansum(
    x: Tensor,
    axis: Integers | None = None,
    dtype: DTypeLike | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """sum, of the values that are not NaN."""
    return checked(x).masked_fill(x.isnan(), 0).sum(axis, dtype, keepdim)


@method
@operation
def nanmean(
    x: Tensor, axis: Integers | None = None, keepdim: bool = False, name: str | None = None
) -> Tensor:
    """mean, of the values that are not NaN."""
    totals = nansum(as_floats(x), axis, keepdim=keepdim)
    return rounded_like(x, totals / (~x.isnan()).sum(axis, keepdim=keepdim).astype(totals.dtype))


@method
@operation
def reduce_as(x: Tensor, target: Tensor, name: str | None = None) -> Tensor:
    """x summed down to the shape of target, which broadcasts to that of x."""
    if broadcast_shapes(checked(x).shape, checked(target, "target").shape) != x.shape:
        raise ValueError(f"shape {target.shape} does not broadcast to {x.shape}")
    sizes = [1] * (x.ndim - target.ndim) + target.shape
    axes = [axis + 1 for axis, size in enumerate(sizes) if size == 1]
    return x[None].sum([0, *axes]).reshape(target.shape)


@method
@operation
def logcumsumexp(
    x: Tensor, axis: Integer | None = None, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """log(cumsum(exp(x))), without overflow."""
    x = checked(x) if dtype is None else checked(x).astype(dtype)
    floats = as_floats(x.flatten() if axis is None else x)
    terms = np.atleast_1d(ordered_array(floats))
    with np.errstate(all="ignore"):
        sums = np.logaddexp.accumulate(terms, as_axis(axis or 0, floats.ndim), np.float64)
    return rounded_like(x, as_tensor(sums.reshape(floats.shape), floats.dtype))


def _neighbours(x: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    return along(x, axis, slice(None, -1)), along(x, axis, slice(1, None))


@method
@operation
def diff(
    x: Tensor,
    n: Integer = 1,
    axis: Integer = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    name: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Each element less the one before it, n times over. Of bools, whether they differ."""
    axis, n = axis_of(x, axis), as_count(n, "n")
    if n == 0 or prepend is not None or append is not None:
        x = _core.concat([part for part in (prepend, x, append) if part is not None], axis)
    for _ in range(min(n, x.shape[axis])):
        before, after = _neighbours(x, axis)
        x = after != before if x.dtype == _core.bool else after - before
    return x.detach()


def _trapezoids(y: Tensor, x: Tensor | None, dx: float | Tensor | None, axis: int) -> Tensor:
    if x is None:
        widths = 1.0 if dx is None else dx
    elif dx is not None:
        raise ValueError("x and dx cannot both be given")
    elif as_floats(x).ndim == 1:
        widths = diff(as_floats(x)).reshape([-1] + [1] * (y.ndim - 1 - axis))
    else:
        widths = diff(as_floats(x), axis=axis - y.ndim)
    before, after = _neighbours(as_floats(y, "y"), axis)
    return (before / 2 + after / 2) * widths


@method
@operation
def trapezoid(
    y: Tensor,
    x: Tensor | None = None,
    dx: float | Tensor | None = None,
    axis: Integer = -1,
    name: str | None = None,
) -> Tensor:
    """The area under y, whose samples lie at x or are dx apart."""
    axis = axis_of(checked(y, "y"), axis)
    return rounded_like(y, _trapezoids(y, x, dx, axis).sum(axis - y.ndim))


@method
@operation
def cumulative_trapezoid(
    y: Tensor,
    x: Tensor | None = None,
    dx: float | Tensor | None = None,
    axis: Integer = -1,
    name: str | None = None,
) -> Tensor:
    """trapezoid, up to each sample after the first."""
    axis = axis_of(checked(y, "y"), axis)
    return rounded_like(y, _trapezoids(y, x, dx, axis).cumsum(axis - y.ndim))
