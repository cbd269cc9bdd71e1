"""What the tensor functions written in Python share, so that they behave like those in C."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.exceptions import AxisError

from . import _core
from ._core import Tensor

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"
DTypeLike: TypeAlias = "_core._DTypeLike"
PlaceLike: TypeAlias = "_core._PlaceLike"
Integer: TypeAlias = "_core._Integer"
Integers: TypeAlias = "_core._Integers"

_Params = ParamSpec("_Params")
_Result = TypeVar("_Result")

HALVES = frozenset((_core.float16, _core.bfloat16))
FLOATS = HALVES | {_core.float32, _core.float64}
COMPLEXES = frozenset((_core.complex64, _core.complex128))
INTEGERS = frozenset((_core.uint8, _core.int8, _core.int16, _core.int32, _core.int64))
_FLOAT8S = frozenset((_core.float8_e4m3fn, _core.float8_e5m2))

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


def checked(x: object, name: str = "x") -> Tensor:
    if not isinstance(x, Tensor):
        raise TypeError(f"{name} must be a Tensor, not {type(x).__name__}")
    return x


def widened(x: Tensor, name: str = "x") -> Tensor:
    """A tensor in the dtype that it is computed in: 16-bit floats become float32."""
    dtype = checked(x, name).dtype
    if dtype in _FLOAT8S:
        raise TypeError(f"{dtype_name(dtype)} tensors are not supported; cast first")
    return x.astype(_core.float32) if dtype in HALVES else x


def as_array(x: Tensor, name: str = "x") -> Array:
    """An array to compute with, which is a view of the tensor unless that has to be widened."""
    return _core._borrow_array(widened(x, name))


def as_tensor(array: Array | np.generic, dtype: _core.dtype | None = None) -> Tensor:
    """A tensor over a result that NumPy made."""
    result = _core._adopt_array(np.asarray(array, order="C"))
    return result if dtype is None or result.dtype == dtype else result.astype(dtype)


def index_array(index: Tensor, name: str) -> Array:
    """A copy, since NumPy trusts an index that it has checked, and another thread may change it."""
    own = checked(index, name).clone()
    if own.dtype not in INTEGERS:
        raise TypeError(f"{name} must hold integers, not {own.dtype}")
    return as_array(own, name)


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


def dtype_name(dtype: DTypeLike) -> str:
    return str(_core._as_dtype(dtype)).removeprefix("paddle.")


def dtype_or(dtype: DTypeLike | None, default: DTypeLike | None = None) -> _core.dtype:
    """The dtype given, or else `default`, or else the default dtype."""
    if dtype is None:
        dtype = _core.get_default_dtype() if default is None else default
    return _core._as_dtype(dtype)


def as_integer(value: Integer, name: str) -> int:
    number = as_number(value, name)
    if not isinstance(number, int):
        raise TypeError(f"{name} must be an integer, not {number!r}")
    return number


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
