"""Stand-ins for what Paddle's own objects, and this library's, are pickled as."""

import math
from dataclasses import replace
from typing import Any

from ... import _core
from ..._support.dtypes import BIT_CONTAINERS, dtype_name, stored_dtype
from ...static import InputSpec
from ..placeholders import (
    Arguments,
    Composite,
    Global,
    Pending,
    StandIn,
    as_shape,
    as_text,
    extent_of,
    settled,
    with_attributes,
)
from ..source import Source
from ..stored import StoredArray, StoredTensor

_DATA_TYPES = {
    **{1: "bool", 2: "uint8", 3: "int8", 5: "int16", 7: "int32", 9: "int64"},
    **{10: "float32", 11: "float64", 12: "complex64", 13: "complex128"},
    **{15: "float16", 16: "bfloat16", 17: "float8_e4m3fn", 18: "float8_e5m2"},
}
_VAR_TYPES = {
    **{0: "bool", 20: "uint8", 21: "int8", 1: "int16", 2: "int32", 3: "int64"},
    **{5: "float32", 6: "float64", 23: "complex64", 24: "complex128"},
    **{4: "float16", 22: "bfloat16", 32: "float8_e4m3fn", 33: "float8_e5m2"},
}
_LIBRARY = "paddle.base.libpaddle"
_PATCHES = "paddle.base.dygraph.math_op_patch"


def _dtype_by_code(names: dict[int, str]) -> StandIn:
    def finish(state: Any) -> _core.dtype:
        match state:
            case int(code) | (int(code),) if code in names:
                return _core._as_dtype(names[code])
        raise ValueError("it has a paddle.dtype that this library lacks")

    return lambda source, arguments: None if arguments else Pending(finish)


def _named_dtype(name: str) -> _core.dtype:
    if name not in _DATA_TYPES.values():
        raise ValueError("it has a paddle.dtype that this library lacks")
    return _core._as_dtype(str(name))


def _nested_class(source: Source, arguments: Arguments) -> Global | None:
    """Below protocol 4, a class inside a class is fetched with `getattr`."""
    match arguments:
        case (Global(name=outer), str("VarType")) if outer == f"{_LIBRARY}.VarDesc":
            return Global(f"{outer}.VarType", _dtype_by_code(_VAR_TYPES))
    return None


def _shape(source: Source, arguments: Arguments) -> list[int] | None:
    match arguments:
        case (tuple(sizes) | list(sizes),) if all(type(size) is int for size in sizes):
            source.spend(len(sizes))
            return list(sizes)
    return None


def _same_as_argument(source: Source, arguments: Arguments) -> Pending | None:
    """A tensor's size is an int, and a device is a str. Their attributes only repeat that."""
    match arguments:
        case (int() | str() as value,):
            return Pending(lambda attributes: value, value)
    return None


def _generator_state(source: Source, arguments: Arguments) -> Pending | None:
    """No generator here can take it up, so it stays the tuple that it is stored as."""
    return None if arguments else Pending(lambda state: state if type(state) is tuple else None)


def _input_spec(source: Source, arguments: Arguments) -> Pending | None:
    def finish(attributes: Any) -> Composite:
        return Composite(lambda built: with_attributes(InputSpec([]), built), [attributes])

    return None if arguments else Pending(finish)


def _dense_tensor(source: Source, arguments: Arguments) -> Any:
    match arguments:
        case (Pending() | StoredArray() as array,):
            return array
    return None


def _eval_of_data(source: Source, arguments: Arguments) -> Any:
    """Paddle writes a DenseTensor as `eval("data", {"data": array})`, which is a lookup."""
    match arguments:
        case (str("data"), {"data": array}):
            return _dense_tensor(source, (array,))
    return None


def _pickled_tensor(source: Source, arguments: Arguments) -> StoredTensor | None:
    """What `pickle.dump` makes of one of Paddle's tensors."""
    match arguments:
        case (array, str(name), str(), bool(requires_grad)):
            array, dtype = settled(array), _named_dtype(name)
            if not isinstance(array, StoredArray):
                return None
            if name in BIT_CONTAINERS and array.dtype.itemsize == stored_dtype(name).itemsize:
                array = replace(array, bits_of=dtype_name(dtype))
            if array.tensor_dtype == name:
                return StoredTensor(array, stop_gradient=not requires_grad)
    return None


def _our_tensor(source: Source, arguments: Arguments) -> Pending | None:
    """What `pickle.dump` makes of one of ours. Like Paddle's, it comes back as a bare tensor."""
    match arguments:
        case (Global(), data, str(dtype), shape, str(), bool(stop_gradient), name):
            dtype, shape = dtype_name(_named_dtype(dtype)), as_shape(shape)
            parts = [(math.prod(shape), extent_of(data))]
            bits_of = dtype if dtype in BIT_CONTAINERS else None
            array = StoredArray(
                stored_dtype(dtype), shape, tuple(range(len(shape))), parts, bits_of
            )
            tensor = StoredTensor(array, as_text(source, name) or "", stop_gradient)
            return Pending(lambda attributes: tensor, tensor)
    return None


def _our_dtype(source: Source, arguments: Arguments) -> _core.dtype | None:
    match arguments:
        case (str(name),):
            return _named_dtype(name)
    return None


#: None marks a class that is only ever an argument.
STAND_INS: dict[str, StandIn | None] = {
    "builtins.eval": _eval_of_data,
    "builtins.getattr": _nested_class,
    f"{_LIBRARY}.DataType": _dtype_by_code(_DATA_TYPES),
    f"{_LIBRARY}.GeneratorState": _generator_state,
    f"{_LIBRARY}.Size": _shape,
    f"{_LIBRARY}.VarDesc": None,
    f"{_LIBRARY}.VarDesc.VarType": _dtype_by_code(_VAR_TYPES),
    f"{_PATCHES}.TensorSize": _same_as_argument,
    f"{_PATCHES}._rebuild_tensor": _pickled_tensor,
    "paddle.device.Device": _same_as_argument,
    "paddle.dtype": _dtype_by_code(_DATA_TYPES),
    "paddle.framework.io_utils._reconstruct_dense_tensor_data": _dense_tensor,
    "paddle.static.input.InputSpec": _input_spec,
    "paddle_lite_mini.Tensor": None,
    "paddle_lite_mini._pickling.dtype_v1": _our_dtype,
    "paddle_lite_mini._pickling.tensor_v1": _our_tensor,
    "paddle_lite_mini.base.framework.Parameter": None,
}
