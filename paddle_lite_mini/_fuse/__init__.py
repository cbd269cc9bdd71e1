"""`fuse`: a function's casts, gathers and elementwise ops as one pass over memory.

The function is run once, to record its calls. Later calls repeat the recording while the C half
defers every op into one program. Since the very same calls are made, shapes, promotion and
errors need no second implementation.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any, SupportsIndex, TypeVar, cast

from .._core import FuseError, _is_fusing
from .arguments import flatten
from .trace import Trace

_Function = TypeVar("_Function", bound=Callable[..., Any])

MOST_TRACES = 32


class FusedFunction:
    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function = function
        self._traces: tuple[Trace, ...] = ()  # the last used comes first

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if _is_fusing():
            return self._function(*args, **kwargs)
        inputs: list[Any] = []
        signature = flatten((args, kwargs) if kwargs else args, inputs), bool(kwargs)
        try:
            return self._find_trace(signature, inputs, args, kwargs).run(inputs)
        except FuseError:
            raise
        except Exception as error:
            failure = error
        # One pass meets faults in another order, and does not know their place. Let the function
        # itself say what is wrong.
        self._function(*args, **kwargs)
        raise failure

    def _find_trace(
        self, signature: object, inputs: list[Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Trace:
        traces = self._traces
        for trace in traces:
            if trace.signature == signature and trace.still_holds(inputs):
                break
        else:
            trace = Trace(self._function, signature, inputs, args, kwargs)
        if not traces or trace is not traces[0]:
            self._traces = (trace, *(other for other in traces if other is not trace))[:MOST_TRACES]
        return trace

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
