"""Checking and converting the arguments of an `operation`, which adds its name to any error."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.exceptions import AxisError

from .. import _core
from .._core import Tensor
from .dtypes import FLOAT8S, dtype_name, widened

PlaceLike: TypeAlias = "_core._PlaceLike"
Integer: TypeAlias = "_core._Integer"
Integers: TypeAlias = "_core._Integers"


def checked(x: object, name: str = "x") -> Tensor:
    if not isinstance(x, Tensor):
        raise TypeError(f"{name} must be a Tensor, not {type(x).__name__}")
    return x


def computable(x: Tensor, name: str = "x") -> Tensor:
    """A tensor that has arithmetic, widened."""
    if (dtype := checked(x, name).dtype) in FLOAT8S:
        raise TypeError(f"{dtype_name(dtype)} tensors are not supported; cast first")
    return widened(x)


def as_integer(value: Integer, name: str) -> int:
    number = as_number(value, name)
    if not isinstance(number, int):
        raise TypeError(f"{name} must be an integer, not {number!r}")
    return int(number)


def as_count(value: Integer, name: str) -> int:
    if (count := as_integer(value, name)) < 0:
        raise ValueError(f"{name} cannot be negative, but is {count}")
    return count


def as_number(value: object, name: str) -> int | float:
    """A Python number from one of Python's or NumPy's, or from a tensor of one element."""
    number = value.item() if isinstance(value, Tensor | np.generic | np.ndarray) else value
    if not isinstance(number, int | float):
        raise TypeError(f"{name} must be a real number, not {type(number).__name__}")
    return number


def as_axis(axis: Integer, rank: int) -> int:
    """An axis from 0 on. As in Paddle, a 0-d tensor counts as having one."""
    axis, count = as_integer(axis, "axis"), max(rank, 1)
    if not -count <= axis < count:
        raise AxisError(f"axis {axis} is out of range for a tensor of rank {rank}")
    return axis % count
