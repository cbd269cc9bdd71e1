"""Writing Paddle's checkpoint format, with nothing in it that `load` would refuse."""

import pickle
from collections import OrderedDict
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._core import Tensor, _ElementCount
from .._support.device_name import Device
from .._support.host import Array, named_bits
from .checkpoint_format import (
    DTYPE_MARK,
    MAX_KEY_ITEMS,
    MAX_NESTING,
    NAME_TABLE,
    PLAIN_DTYPE,
    SPLIT_TABLE,
    STORED_AS,
)
from .streams import Writer

_PLAIN_TYPES = (type(None), bool, int, float, complex, str, bytes)
_BASES: dict[type, type] = {_ElementCount: int, Device: str}


def encode(obj: Any) -> Any:
    """`obj` as plain containers and arrays. The arrays are views of the CPU tensors."""
    encoder = _Encoder()
    contents = encoder.encode(obj, 0)
    if isinstance(obj, Mapping):
        if SPLIT_TABLE in obj or not isinstance(obj.get(NAME_TABLE, {}), Mapping):
            raise ValueError(f"save: the keys {NAME_TABLE!r} and {SPLIT_TABLE!r} are reserved")
        tensors = {key: value for key, value in obj.items() if isinstance(value, Tensor)}
        others_are_dicts = all(isinstance(obj[key], Mapping) for key in obj.keys() - tensors)
        if others_are_dicts and len(tensors) == encoder.tensor_count:
            # A state dict: the names move out of the entries into a table.
            contents = dict(contents)
            names = {}
            for key in tensors:
                names[key], contents[key] = contents[key]
            contents[NAME_TABLE] = names
    return contents


def write(contents: Any, file: Writer, protocol: int) -> None:
    pickler = pickle.Pickler(file, protocol)
    pickler.fast = True  # No memo, which would keep a copy of every array until the end.
    try:
        pickler.dump(contents)
    except OverflowError:
        raise ValueError(f"save: a tensor is too large for protocol {protocol}; use 4") from None


def _marked(bits: Array, dtype: str) -> Array:
    return bits.view(np.dtype(STORED_AS[dtype], metadata={DTYPE_MARK: dtype}))


def _stored_form(tensor: Tensor) -> Array:
    dtype, bits = named_bits(tensor)
    return _marked(bits, dtype) if dtype in STORED_AS else bits


def _is_plain_dtype(dtype: np.dtype[Any]) -> bool:
    return PLAIN_DTYPE.fullmatch(dtype.str[1:]) is not None and dtype.isbuiltin != 2


def _is_plain(value: Any) -> bool:
    if isinstance(value, np.generic):
        return _is_plain_dtype(value.dtype)
    return type(value) in _PLAIN_TYPES


def _undressed(value: Any) -> Any:
    """`x.size` as an int and `x.device` as a str, in tuples too."""
    if type(value) is tuple:
        return tuple(_BASES.get(type(item), lambda same: same)(item) for item in value)
    return _BASES[type(value)](value) if type(value) in _BASES else value


def _checked_key(key: Any) -> Any:
    key = _undressed(key)
    items = [key]
    for item in items:
        if type(item) in (tuple, frozenset):
            items.extend(item)
        elif not _is_plain(item):
            raise TypeError(f"save: a key must be a plain value, got {type(item).__name__}")
        if len(items) > MAX_KEY_ITEMS:
            raise ValueError(f"save: a key is made of more than {MAX_KEY_ITEMS} items")
    return key


class _Encoder:
    def __init__(self) -> None:
        self.tensor_count = 0

    def encode(self, value: Any, depth: int) -> Any:
        if isinstance(value, Tensor):
            self.tensor_count += 1
            return (str(value.name), _stored_form(value))
        if _is_plain(value := _undressed(value)):
            return value
        if isinstance(value, np.ndarray):
            return self._encode_array(value)
        if isinstance(value, set | frozenset):
            return (set if isinstance(value, set) else frozenset)(map(_checked_key, value))
        if not isinstance(value, Mapping | list | tuple):
            advice = "; save its state_dict()" if hasattr(value, "state_dict") else ""
            raise TypeError(f"save: cannot store a value of type {type(value).__name__}{advice}")
        if depth == MAX_NESTING:
            raise ValueError(
                f"save: the object is nested more than {MAX_NESTING} deep, or contains itself"
            )
        if isinstance(value, Mapping):
            items = {_checked_key(key): self.encode(value[key], depth + 1) for key in value}
            return OrderedDict(items) if isinstance(value, OrderedDict) else items
        encoded = [self.encode(item, depth + 1) for item in value]
        return tuple(encoded) if isinstance(value, tuple) else encoded

    def _encode_array(self, array: Array) -> Array:
        if array.dtype.name in STORED_AS:
            return _marked(np.asarray(array), array.dtype.name)
        if not _is_plain_dtype(array.dtype):
            raise TypeError(f"save: cannot store an array of dtype {array.dtype}")
        if isinstance(array, np.ma.MaskedArray):
            raise TypeError("save: cannot store a MaskedArray; save its data and its mask")
        return np.asarray(array).view(array.dtype.str)  # Without subclass or dtype metadata.
