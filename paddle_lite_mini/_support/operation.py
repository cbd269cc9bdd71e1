"""What makes a tensor function written in Python behave like one in C."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from numpy.exceptions import AxisError

from .. import _core
from .._core import Tensor
from .host import Array, as_tensor
from .parsing import PlaceLike, checked

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Params = ParamSpec("_Params")
_Result = TypeVar("_Result")

# PyTorch's keywords, which Paddle accepts too.
_ALIASES = {
    "x": ["input"],
    "values": ["input"],
    "y": ["other", "tensor", "mat2", "vec2"],
    "axis": ["dim"],
    "shape": ["size"],
    "p": ["ord"],
    "stop": ["end"],
    "num": ["steps"],
    "num_rows": ["n"],
    "num_columns": ["m"],
}
_REWORDED = (
    TypeError,
    ValueError,
    IndexError,
    AxisError,
    OverflowError,
    NotImplementedError,
    _core.FuseError,
)


def method(function: _Function) -> _Function:
    """Install `function` on Tensor under its own name, and return it unchanged."""
    setattr(Tensor, function.__name__, function)
    return function


def operation(function: Callable[_Params, _Result]) -> Callable[_Params, _Result]:
    """Accept the aliases of a function's keywords, and put its name in front of its errors."""
    code = function.__code__
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    aliases = {alias: name for name in parameters for alias in _ALIASES.get(name, ())}

    @functools.wraps(function)
    def run(*args: _Params.args, **kwargs: _Params.kwargs) -> _Result:
        if kwargs:
            for alias in aliases.keys() & kwargs.keys():
                if aliases[alias] not in kwargs:
                    kwargs[aliases[alias]] = kwargs.pop(alias)
        try:
            return function(*args, **kwargs)
        except _REWORDED as error:
            if type(error) not in _REWORDED:
                raise
            raise renamed(error, run.__name__) from None

    return run


def renamed(error: Exception, name: str) -> Exception:
    """The error with `name` in front, in place of the name of any inner function."""
    first, colon, rest = str(error).partition(": ")
    reason = rest if colon and first.isidentifier() else str(error).removeprefix(f"{name}() ")
    return type(error)(f"{name}: {reason}").with_traceback(error.__traceback__)


def in_place(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """The form of a function that leaves the result in its first argument."""

    def update(x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return deliver(function(x, *args, **kwargs), x)

    update.__name__ = update.__qualname__ = function.__name__ + "_"
    update.__module__ = function.__module__
    update.__doc__ = f"{function.__name__}, in place."
    return operation(update)


def deliver(result: Tensor, out: Tensor | None) -> Tensor:
    """The result, in `out` if there is one: in its memory if that fits, else in place of it."""
    if out is None:
        return result
    if checked(out, "out").shape == result.shape and out.dtype == result.dtype:
        _core._assign(out, result)
    else:
        _core._rebind(out, result.copy_to(out.place))
    return out


def created(
    array: Array,
    dtype: _core.dtype,
    out: Tensor | None = None,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A tensor over new values, on the device asked for or else the default one."""
    result = as_tensor(array, dtype).to(_core.get_device() if device is None else device)
    result.stop_gradient = not requires_grad
    return deliver(result, out)
