"""Reductions that are made of others. sum, max and their kin are in C."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import numpy as np

from .. import _core
from .._core import Tensor
from .._support.dtypes import COMPLEXES, FLOATS, DTypeLike
from .._support.host import as_array, as_tensor
from .._support.operation import deliver, method, operation
from .._support.parsing import Integers, as_axis, as_number, checked, computable


def _as_floats(x: Tensor) -> Tensor:
    x = computable(x)
    return x if x.dtype in FLOATS | COMPLEXES else x.astype(_core.float32)


def _rounded_like(x: Tensor, result: Tensor) -> Tensor:
    return result.astype(x.dtype) if x.dtype in FLOATS else result


def _squared_magnitude(x: Tensor) -> Tensor:
    return x.real().square() + x.imag().square() if x.dtype in COMPLEXES else x.square()


def _variance(x: Tensor, axis: Integers | None, correction: float, keepdim: bool) -> Tensor:
    x = _as_floats(x)
    total = _squared_magnitude(x - x.mean(axis, keepdim=True)).sum(axis, keepdim=keepdim)
    return total / max(x.size // max(total.size, 1) - correction, 0)


@method
@operation
def var(
    x: Tensor,
    axis: Integers | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    name: str | None = None,
    *,
    correction: float = 1,
    out: Tensor | None = None,
) -> Tensor:
    """The variance over the axes, dividing by the count less `correction`."""
    correction = as_number(correction, "correction") if unbiased is None else bool(unbiased)
    return deliver(_rounded_like(x, _variance(x, axis, correction, keepdim)), out)


@method
@operation
def std(
    x: Tensor,
    axis: Integers | None = None,
    unbiased: bool = True,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """The standard deviation over the axes."""
    return _rounded_like(x, _variance(x, axis, bool(unbiased), keepdim).sqrt())


@method
@operation
def logsumexp(
    x: Tensor,
    axis: Integers | None = None,
    keepdim: bool = False,
    name: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """log(sum(exp(x))) over the axes, without overflow."""
    values = _as_floats(x)
    if values.size == 0:
        return deliver(_rounded_like(x, values.sum(axis, keepdim=keepdim).log()), out)
    shift = values.max(axis, keepdim=True).nan_to_num(0, 0, 0)
    result = (values - shift).exp_().sum(axis, keepdim=keepdim).log_()
    return deliver(_rounded_like(x, result.add_(shift.reshape(result.shape))), out)


def _vector_norm(x: Tensor, p: float, axis: Integers | None, keepdim: bool) -> Tensor:
    if p == 2:
        return _squared_magnitude(x).sum(axis, keepdim=keepdim).sqrt_()
    sizes = x.abs()
    if p == 0:
        return (sizes != 0).sum(axis, sizes.dtype, keepdim)
    if p == 1:
        return sizes.sum(axis, keepdim=keepdim)
    if math.isinf(p):
        return (_core.max if p > 0 else _core.min)(sizes, axis, keepdim)
    return sizes.pow_(p).sum(axis, keepdim=keepdim).pow_(1 / p)


def _matrix_norm(x: Tensor, p: float | str, axes: list[int], keepdim: bool) -> Tensor:
    matrices = x.moveaxis(axes, [-2, -1])
    if p in (2, -2, "nuc"):
        finite = matrices.isfinite().all([-2, -1])[..., None]  # LAPACK refuses the others
        values = np.linalg.svd(
            as_array(_core.where(finite[..., None], matrices, 0)), compute_uv=False
        )
        sizes = _core.where(finite, as_tensor(values), math.nan)
    elif p in (1, -1, math.inf, -math.inf):
        sizes = matrices.abs().sum(-2 if p in (1, -1) else -1)
    else:
        raise ValueError(f"p of a matrix must be 'fro', 'nuc', 1, 2, inf or a negation, not {p!r}")
    result = sizes.sum(-1) if isinstance(p, str) else sizes.max(-1) if p > 0 else sizes.min(-1)
    return result.unsqueeze(sorted(axes)) if keepdim else result


def _norm(x: Tensor, p: float | str | None, axis: Integers | None, keepdim: bool) -> Tensor:
    if p == "fro":
        return _vector_norm(x, 2, axis, keepdim)
    p = 2 if p is None else p if p == "nuc" else as_number(p, "p")
    if p == "nuc" and axis is None:
        axis = range(x.ndim)
    if isinstance(axis, Sequence) and len(axis) == 2:
        return _matrix_norm(x, p, [as_axis(each, x.ndim) for each in axis], keepdim)
    if isinstance(p, str):
        raise ValueError(f"p='nuc' needs two axes, but axis is {axis} and the shape {x.shape}")
    return _vector_norm(x, p, axis, keepdim)


@method
@operation
def norm(
    x: Tensor,
    p: float | str | None = None,
    axis: Integers | None = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """The p-norm over the axes, 2 by default. Over exactly two axes it is a matrix norm."""
    if dtype is not None:
        x = checked(x).astype(dtype)
    return deliver(_rounded_like(x, _norm(_as_floats(x), p, axis, keepdim)), out)


@method
@operation
def allclose(
    x: Tensor,
    y: Tensor,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
    name: str | None = None,
) -> Tensor:
    """Whether isclose holds everywhere, as a 0-d tensor."""
    return _core.isclose(checked(x), checked(y, "y"), rtol, atol, equal_nan).all()


@method
@operation
def equal_all(x: Tensor, y: Tensor, name: str | None = None) -> Tensor:
    """Whether x and y have the same shape and equal elements, as a 0-d tensor."""
    if checked(x).shape != checked(y, "y").shape:
        return _core.full([], False, device=x.place)
    return (x == y).all()


@operation
def add_n(inputs: Tensor | Sequence[Tensor], name: str | None = None) -> Tensor:
    """The sum of several tensors of one shape."""
    terms = [checked(x, "each input") for x in ([inputs] if isinstance(inputs, Tensor) else inputs)]
    if not terms or any(term.shape != terms[0].shape for term in terms):
        raise ValueError(f"inputs must have one shape, not {[term.shape for term in terms]}")
    return functools.reduce(_core.add, terms) if len(terms) > 1 else terms[0].clone()
