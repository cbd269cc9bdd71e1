"""PyTorch's ways to make a tensor of data."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import _core
from .._core import Tensor
from .._support.dtypes import DTypeLike
from .._support.host import Array
from .._support.operation import operation
from .._support.parsing import PlaceLike
from .._support.size import Size

__all__ = [
    "BFloat16Tensor",
    "BoolTensor",
    "ByteTensor",
    "CharTensor",
    "DoubleTensor",
    "FloatTensor",
    "HalfTensor",
    "IntTensor",
    "LongTensor",
    "ShortTensor",
    "Size",
    "as_tensor",
    "asarray",
    "from_numpy",
]


@operation
def as_tensor(
    data: object,
    dtype: DTypeLike | None = None,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """`to_tensor`, with PyTorch's keywords. As in Paddle, it always copies."""
    return _core.to_tensor(data, dtype, device, not requires_grad)


@operation
def asarray(
    obj: object,
    *,
    dtype: DTypeLike | None = None,
    device: PlaceLike | None = None,
    copy: bool | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """A tensor with a copy of the data, or with `copy=False`, the tensor that is given."""
    if copy is not False:
        return as_tensor(obj, dtype, device, requires_grad)
    if not isinstance(obj, Tensor):
        raise ValueError(f"copy=False needs a Tensor, not {type(obj).__name__}")
    has_dtype = dtype is None or _core._as_dtype(dtype) == obj.dtype
    if not has_dtype or (device is not None and _core.Place(device) != obj.place):
        raise ValueError("another dtype or device needs a copy")
    return obj


@operation
def from_numpy(ndarray: Array) -> Tensor:
    """A tensor with a copy of the array, as in Paddle. `from_dlpack` shares the memory."""
    if not isinstance(ndarray, np.ndarray):
        raise TypeError(f"ndarray must be a NumPy array, not {type(ndarray).__name__}")
    return _core.to_tensor(ndarray)


class _OfOneDType(type):
    """Calling such a class gives a plain tensor, and `isinstance` asks about the dtype."""

    dtype: _core.dtype

    def __call__(cls, *data: Any, device: PlaceLike | None = None) -> Tensor:
        if all(isinstance(size, int) for size in data):
            return _core.zeros(data or [0], cls.dtype, device=device)
        if len(data) > 1:
            raise TypeError(f"{cls.__name__}: it takes sizes, or one list, array or tensor")
        return Tensor(data[0], cls.dtype, device)

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and instance.dtype == cls.dtype


def _tensor_class(name: str, dtype: _core.dtype) -> _OfOneDType:
    doc = f"A tensor of {dtype}: of the data given, or of zeros if sizes are given."
    return _OfOneDType(name, (), {"dtype": dtype, "__doc__": doc, "__module__": "paddle_lite_mini"})


BFloat16Tensor = _tensor_class("BFloat16Tensor", _core.bfloat16)
BoolTensor = _tensor_class("BoolTensor", _core.bool)
ByteTensor = _tensor_class("ByteTensor", _core.uint8)
CharTensor = _tensor_class("CharTensor", _core.int8)
DoubleTensor = _tensor_class("DoubleTensor", _core.float64)
FloatTensor = _tensor_class("FloatTensor", _core.float32)
HalfTensor = _tensor_class("HalfTensor", _core.float16)
IntTensor = _tensor_class("IntTensor", _core.int32)
LongTensor = _tensor_class("LongTensor", _core.int64)
ShortTensor = _tensor_class("ShortTensor", _core.int16)
