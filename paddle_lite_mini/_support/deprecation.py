"""The one way in which a deprecated name warns."""

import functools
import warnings
from collections.abc import Callable
from typing import ParamSpec, TypeVar

_Params = ParamSpec("_Params")
_Result = TypeVar("_Result")


def _notice(old_name: str, replacement: str) -> str:
    return f"{old_name} is deprecated; use {replacement} instead."


def warn_deprecated(old_name: str, replacement: str, stacklevel: int = 2) -> None:
    """Issue a DeprecationWarning that names the replacement.

    `stacklevel` counts from this function's caller, as it does for `warnings.warn`: the default
    suits a deprecated Python function, and a C function, which has no frame, passes 1.
    """
    warnings.warn(_notice(old_name, replacement), DeprecationWarning, stacklevel + 1)


def deprecated(
    old_name: str, replacement: str
) -> Callable[[Callable[_Params, _Result]], Callable[_Params, _Result]]:
    """Make a function warn on each call, at its caller's line, and say so in its docstring."""

    def decorate(function: Callable[_Params, _Result]) -> Callable[_Params, _Result]:
        @functools.wraps(function)
        def warn_and_call(*args: _Params.args, **kwargs: _Params.kwargs) -> _Result:
            warn_deprecated(old_name, replacement)
            return function(*args, **kwargs)

        notice = _notice(old_name, replacement)
        warn_and_call.__doc__ = f"{notice}\n\n{function.__doc__}" if function.__doc__ else notice
        return warn_and_call

    return decorate
