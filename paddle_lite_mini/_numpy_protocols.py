"""What NumPy and Pillow look for on a tensor, beyond the buffer protocol and `__array__`."""

from typing import Any

import numpy as np

from ._core import Tensor, _borrow_array, _refuse_in_fuse
from ._support.dtypes import BIT_CONTAINERS, dtype_name
from ._support.host import host_bits, with_room
from ._support.operation import method

#: `array + tensor` reaches the tensor as a call of `numpy.add`, and so on.
_REFLECTED_OPERATORS = {
    np.add: "__radd__",
    np.subtract: "__rsub__",
    np.multiply: "__rmul__",
    np.divide: "__rtruediv__",
    np.floor_divide: "__rfloordiv__",
    np.remainder: "__rmod__",
    np.power: "__rpow__",
    np.matmul: "__rmatmul__",
    np.bitwise_and: "__rand__",
    np.bitwise_or: "__ror__",
    np.bitwise_xor: "__rxor__",
    np.left_shift: "__rlshift__",
    np.right_shift: "__rrshift__",
    np.equal: "__eq__",
    np.not_equal: "__ne__",
    np.less: "__gt__",
    np.less_equal: "__ge__",
    np.greater: "__lt__",
    np.greater_equal: "__le__",
}


def _as_arrays(value: Any) -> Any:
    """`value` with each tensor in it replaced by an array over the same memory."""
    if isinstance(value, Tensor):
        return np.asarray(value)
    if type(value) in (list, tuple):
        return type(value)(map(_as_arrays, value))
    if type(value) is dict:
        return {key: _as_arrays(item) for key, item in value.items()}
    return value


def _holds(value: Any, tensor: Tensor) -> bool:
    """Whether `tensor` is among those that `_as_arrays` replaces."""
    if type(value) in (list, tuple, dict):
        items = value.values() if type(value) is dict else value
        return any(_holds(item, tensor) for item in items)
    return value is tensor


def _is_plain_array(value: Any) -> bool:
    """Whether a tensor can stand for `value`, as it cannot for an array with a mask or a unit."""
    if type(value) is np.ndarray or isinstance(value, np.generic):
        return True
    handler = getattr(type(value), "__array_ufunc__", None)
    return handler is np.ndarray.__array_ufunc__ and not isinstance(value, np.ma.MaskedArray)


@method
def __array_ufunc__(self: Tensor, ufunc: np.ufunc, how: str, *inputs: Any, **options: Any) -> Any:
    """An operator with an array on its left gives a tensor; any other ufunc call is NumPy's.

    `__array_priority__` would do the first, but would also turn `array += tensor` into a tensor
    and leave the array unchanged. NumPy then offers the call to the other operands' types.
    """
    is_operator = how == "__call__" and not options and ufunc in _REFLECTED_OPERATORS
    if is_operator and _is_plain_array(inputs[0]):
        return getattr(self, _REFLECTED_OPERATORS[ufunc])(inputs[0])
    _refuse_in_fuse(f"numpy.{ufunc.__name__}")
    return getattr(ufunc, how)(*_as_arrays(inputs), **_as_arrays(options))


@method
def __array_function__(self: Tensor, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
    """NumPy's functions see an array, and so never call the tensor's method of the same name.

    Another library's array gets its turn with an array in place of the tensor, since Dask's and
    their like decline what they do not know. A type that is no array at all is left to decide.
    """
    if not all(hasattr(kind, "__array__") for kind in types):
        return NotImplemented
    _refuse_in_fuse(f"numpy.{function.__name__}")
    if not _holds((args, kwargs), self):  # Dispatching again would lead back here.
        function = getattr(function, "_implementation", function)
    return function(*_as_arrays(args), **_as_arrays(kwargs))


@method
def __bytes__(self: Tensor) -> bytes:
    """Python would take one integer for a length. NumPy and Paddle do so only if it is 0-d."""
    if self.ndim == 0 and self.is_integer():
        return bytes(int(self))
    return memoryview(self).tobytes()  # type: ignore[arg-type, unused-ignore]


@method
@with_room
def tobytes(self: Tensor) -> bytes:
    """The bytes of the elements, in row-major order."""
    _refuse_in_fuse("tobytes")
    return host_bits(self).tobytes()


def _array_interface(self: Tensor) -> dict[str, Any]:
    """The tensor's memory as NumPy's array interface describes it, which Pillow reads."""
    _refuse_in_fuse("numpy.asarray")
    self = self.detach()  # another thread may convert the caller's
    if not self.place.is_cpu_place() or dtype_name(self.dtype) in BIT_CONTAINERS:
        # NumPy then goes on to `__array__`.
        raise AttributeError(
            f"a {dtype_name(self.dtype)} tensor on {self.place} has no __array_interface__; "
            "cast it, or call cpu()"
        )
    array = _borrow_array(self)
    return {**array.__array_interface__, "__ref": array}  # The address is valid while that lives.


setattr(Tensor, "__array_interface__", property(_array_interface))  # noqa: B010
