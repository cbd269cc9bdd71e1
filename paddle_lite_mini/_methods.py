"""Lets a function written in Python be a Tensor method as well."""

from collections.abc import Callable
from typing import Any, TypeVar

from ._core import Tensor

_Function = TypeVar("_Function", bound=Callable[..., Any])


def method(function: _Function) -> _Function:
    """Install `function` on Tensor under its own name, and return it unchanged."""
    setattr(Tensor, function.__name__, function)
    return function
