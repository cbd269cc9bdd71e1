"""Elementwise functions that are no rows of the op table, being made of a few that are."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from .. import _core
from .._core import Tensor
from .._support.dtypes import rounded_like
from .._support.host import as_tensor
from .._support.operation import in_place, method, operation
from .._support.parsing import Integer, as_count, as_floats, as_number, checked
from .ordering import ordered_array

_MOST_GAMMA_TERMS = 65536


@operation
def positive(x: Tensor, name: str | None = None) -> Tensor:
    """x itself."""
    return checked(x)


@method
@operation
def increment(x: Tensor, value: float = 1.0, name: str | None = None) -> Tensor:
    """Add to a tensor of one element, in place."""
    if checked(x).size != 1:
        raise ValueError(f"x must have one element, not shape {x.shape}")
    step = as_number(value, "value")
    x[...] = x + (int(step) if x.is_integer() else step)
    return x


@method
@operation
def polar(
    abs: Tensor, angle: Tensor, name: str | None = None, *, out: Tensor | None = None
) -> Tensor:
    """The complex numbers of these magnitudes and angles."""
    radius, angle = as_floats(abs, "abs"), as_floats(angle, "angle")
    return _core.complex(radius * angle.cos(), radius * angle.sin())


@method
@operation
def frexp(x: Tensor, name: str | None = None) -> tuple[Tensor, Tensor]:
    """The mantissa, from 0.5 to 1 in magnitude, and the exponent, both as floats."""
    floats = as_floats(x)
    mantissa, exponent = np.frexp(ordered_array(floats))
    return (
        rounded_like(x, as_tensor(mantissa)),
        rounded_like(x, as_tensor(exponent, floats.dtype)),
    )


@method
@operation
def multigammaln(x: Tensor, p: Integer, name: str | None = None) -> Tensor:
    """The logarithm of the multivariate gamma function of dimension p."""
    if not 1 <= (p := as_count(p, "p")) <= _MOST_GAMMA_TERMS:
        raise ValueError(f"p must be from 1 to {_MOST_GAMMA_TERMS}, not {p}")
    floats, constant = as_floats(x), p * (p - 1) / 4 * math.log(math.pi)
    return rounded_like(
        x, sum(((floats - k / 2).lgamma() for k in range(1, p)), floats.lgamma()) + constant
    )


multigammaln_: Callable[..., Tensor] = method(in_place(multigammaln))
