"""Stand-ins for NumPy's arrays, dtypes and scalars."""

import math
import re
from typing import Any

import numpy as np

from ..checkpoint_format import DTYPE_MARK, PLAIN_DTYPE, STORED_AS
from ..placeholders import (
    Arguments,
    Composite,
    Global,
    Pending,
    StandIn,
    as_key,
    as_shape,
    extent_of,
)
from ..source import Source
from ..stored import StoredArray

_OTHER_DTYPE = re.compile(r"O[48]|[Mm]8")
_TIME_UNIT = re.compile(r"[YMWDhms]|[munpfa]s|generic")
_ARRAY_CLASSES = ("numpy.ndarray", "numpy.memmap", "numpy.matrix")


class ObjectArray(Composite):
    """An array of Python objects, whose elements are pickled one by one."""


def _marked_dtype(name: str, order: str) -> np.dtype[Any]:
    return np.dtype(order + STORED_AS[name], metadata={DTYPE_MARK: name})


def _dtype(source: Source, arguments: Arguments) -> Pending | None:
    match arguments:
        case (str(code), int(), int()):
            if not (PLAIN_DTYPE.fullmatch(code) or _OTHER_DTYPE.fullmatch(code)):
                raise ValueError(
                    f"it has an array of dtype {code!r}; only numbers and text are read"
                )
            return Pending(lambda state: _finish_dtype(source, code, state))
        case (Global(name=name), int(), int()) if name.startswith("ml_dtypes."):
            return Pending(lambda state: _marked_dtype(name.partition(".")[2], _order(state)))
    return None


def _order(state: Any) -> str:
    match state:
        case (int(), str("<" | ">" | "|" | "=" as order), None, None, None, _, _, _, *_):
            return order
    raise ValueError("it has a dtype that is not valid")


def _finish_dtype(source: Source, code: str, state: Any) -> np.dtype[Any]:
    order = _order(state)
    match code[0], state[8:]:
        case "O", _:
            return np.dtype(object)
        case "M" | "m", [(_, (unit, int(count), *_))] if 0 < count < 2**31:
            unit = as_key(source, unit)
            unit = unit.decode("latin-1") if isinstance(unit, bytes) else str(unit)
            if _TIME_UNIT.fullmatch(unit):
                return np.dtype(order + code + ("" if unit == "generic" else f"[{count}{unit}]"))
            raise ValueError("it has a dtype that is not valid")
        case _, [dict(metadata), *_]:
            mark = metadata.get(DTYPE_MARK)
            if isinstance(mark, str) and STORED_AS.get(mark) == code:
                return _marked_dtype(str(mark), order)
    return np.dtype(order + code)


def _finished_dtype(dtype: Any) -> np.dtype[Any]:
    if not (isinstance(dtype, Pending) and isinstance(dtype.value, np.dtype)):
        raise ValueError("it has an array without a dtype")
    return dtype.value


def _stored_array(
    dtype: Any, shape: tuple[int, ...], axis_order: tuple[int, ...], data: Any
) -> StoredArray:
    dtype = _finished_dtype(dtype)
    if dtype.hasobject:
        raise ValueError("it has objects stored as raw bytes; only numbers and text are read so")
    if dtype.itemsize == 0:
        raise ValueError("it has an array whose items have no size")
    bits_of = (dtype.metadata or {}).get(DTYPE_MARK)
    parts = [(math.prod(shape), extent_of(data))]
    return StoredArray(np.dtype(dtype.str), shape, axis_order, parts, bits_of, is_paddles=True)


def _object_array(source: Source, shape: tuple[int, ...], items: list[Any]) -> ObjectArray:
    """Whatever the array's order in memory, its items are listed row by row."""
    if len(items) != math.prod(shape):
        raise ValueError(f"an array of shape {list(shape)} cannot be made of {len(items):,} items")
    source.spend(len(items))
    return ObjectArray(lambda *built: np.fromiter(built, object).reshape(shape), list(items))


def _reconstruct(source: Source, arguments: Arguments) -> Pending | None:
    match arguments:
        case (Global(name=name), _, _) if name in _ARRAY_CLASSES:
            return Pending(lambda state: _finish_array(source, state))
    return None


def _finish_array(source: Source, state: Any) -> StoredArray | ObjectArray:
    match state:
        case (int(), shape, dtype, int(), list(items)) if _finished_dtype(dtype).hasobject:
            return _object_array(source, as_shape(shape), items)
        case (int(), shape, dtype, int(is_column_major), data):
            shape = as_shape(shape)
            axes = tuple(range(len(shape)))
            return _stored_array(dtype, shape, axes[::-1] if is_column_major else axes, data)
    raise ValueError("it has an array that is not valid")


def _from_buffer(source: Source, arguments: Arguments) -> Any:
    match arguments:
        case (data, dtype, shape, str("C" | "F" as order)):
            return _finish_array(source, (1, shape, dtype, order == "F", data))
        case (data, dtype, stored_shape, str("K"), permutation):
            stored_shape, permutation = as_shape(stored_shape), as_shape(permutation)
            axes = range(len(stored_shape))
            if sorted(permutation) == list(axes):
                shape = tuple(stored_shape[axis] for axis in permutation)
                return _stored_array(dtype, shape, tuple(map(permutation.index, axes)), data)
    return None


def _scalar(source: Source, arguments: Arguments) -> Any:
    match arguments:
        case (dtype, _) if _finished_dtype(dtype).itemsize == 0:
            return _finished_dtype(dtype).type()
        case (dtype, data):
            position = source.position
            array = _stored_array(dtype, (), (), data).to_array(source)
            source.seek(position)
            return array[()]
    return None


#: None marks a class that is only ever an argument.
STAND_INS: dict[str, StandIn | None] = {
    "numpy._core.multiarray._reconstruct": _reconstruct,
    "numpy._core.multiarray.scalar": _scalar,
    "numpy._core.numeric._frombuffer": _from_buffer,
    "numpy.dtype": _dtype,
    **dict.fromkeys([*_ARRAY_CLASSES, *(f"ml_dtypes.{name}" for name in STORED_AS)], None),
}

#: The scalar types, which a file may hold as values, as in `{"dtype": numpy.float32}`.
CLASSES: dict[str, type] = {
    **{
        f"numpy.{kind.__name__}": kind
        for kind in (np.dtype(code).type for code in "bhiqlBHIQLefdFD")
    },
    **dict.fromkeys(["numpy.bool", "numpy.bool_"], np.bool_),
}
