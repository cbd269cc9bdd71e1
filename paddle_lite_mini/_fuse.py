"""`fuse`: a function's casts, gathers and elementwise ops as one pass over memory.

The function itself runs on every call, while the C half defers each op into one program. Nothing
is kept between calls, so nothing can go stale; and since the very same calls are made, shapes,
promotion and errors need no second implementation.
"""

from __future__ import annotations

import functools
import sys
import traceback
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any, SupportsIndex, TypeVar, cast

from ._core import FuseError, _call_fused

_Function = TypeVar("_Function", bound=Callable[..., Any])


class FusedFunction:
    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function = function

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        try:
            return _call_fused(self._function, args, kwargs)
        except FuseError as error:
            _use_public_name(error)
            raise

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __repr__(self) -> str:
        return f"fuse({self._function!r})"

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        function = self._function
        if int(protocol) < 4 and isinstance(function, FunctionType) and _look_up(self) is self:
            return str(vars(self)["__qualname__"])  # These cannot follow a name into `__wrapped__`.
        # Pickle finds a function by name, and under a decorator that name leads to this object.
        if isinstance(function, FunctionType) and _look_up(function) is self:
            function.__qualname__ += ".__wrapped__"
        return fuse, (function,)


def _use_public_name(error: FuseError) -> None:
    """Make the error name the library function that was called, rather than one that it uses."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        module, name = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        if module.startswith("paddle_lite_mini.") and name in frame.f_globals and name[0] != "_":
            error.args = (f"{name}:{str(error).partition(':')[2]}",)
            return


def _look_up(function: Any) -> object:
    found: object = sys.modules.get(function.__module__)
    for name in function.__qualname__.split("."):
        found = getattr(found, name, None)
    return found


def fuse(fn: _Function) -> _Function:
    """Make a function of casts, gathers and elementwise ops run as one pass over memory.

    The results and errors are those of `fn`, bit for bit. Anything else that `fn` does to a
    tensor, such as a reduction or a branch on its value, raises `FuseError`. Works as a decorator,
    on methods too.
    """
    if not callable(fn):
        raise TypeError(f"fuse: fn must be callable, not {type(fn).__name__}")
    return cast(_Function, FusedFunction(fn))


fuse.__module__ = "paddle_lite_mini"  # the name that pickles hold
