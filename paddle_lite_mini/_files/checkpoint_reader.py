"""Turning an unpickled checkpoint into tensors, by the conventions of Paddle's `save`."""

import math
from dataclasses import replace
from typing import Any

from .._core import Tensor
from .checkpoint_format import MAX_NESTING, NAME_TABLE, SPLIT_TABLE
from .source import Source
from .stand_ins import Global, Pending, ShortText, as_shape
from .stored import StoredArray, StoredBytes
from .unpickler import unpickle


def read(source: Source, return_numpy: bool, keep_name_table: bool) -> Any:
    root = unpickle(source)
    end = source.position
    is_state_dict = isinstance(root, dict) and NAME_TABLE in root
    if isinstance(root, dict) and SPLIT_TABLE in root:
        _join_slices(source, root)
    if is_state_dict:
        _attach_names(root, root[NAME_TABLE] if keep_name_table else root.pop(NAME_TABLE))
    survey = _Survey(root)
    # Where tensors are told apart by their names, a bare array was saved as an array.
    arrays_are_tensors = not (is_state_dict or survey.has_named_tensor or return_numpy)
    result = _Builder(source, return_numpy, arrays_are_tensors).build(root)
    source.seek(end)
    return result


def _settled(value: Any) -> Any:
    if isinstance(value, Global) or (isinstance(value, Pending) and value.value is None):
        raise ValueError("it holds a class, a function or an unfinished object as a value")
    return value.value if isinstance(value, Pending) else value


def _is_named_tensor(value: Any) -> bool:
    """Outside a state dict, a tensor is saved as the tuple (name, array)."""
    return (
        isinstance(value, tuple)
        and len(value) == 2
        and isinstance(value[0], str)
        and isinstance(_settled(value[1]), StoredArray)
    )


def _attach_names(state: dict[Any, Any], names: Any) -> None:
    if not isinstance(names, dict):
        raise ValueError(f"its {NAME_TABLE} entry is not a dict")
    for key, name in list(names.items()):
        if isinstance(_settled(state.get(key)), StoredArray):
            state[key] = (name if isinstance(name, str) else "", state[key])


def _join_slices(source: Source, state: dict[Any, Any]) -> None:
    table = state.pop(SPLIT_TABLE)
    if not isinstance(table, dict):
        raise ValueError(f"its {SPLIT_TABLE} entry is not a dict")
    for key, entry in list(table.items()):
        match entry:
            case {"OriginShape": shape, "slices": [*names]}:
                slices = [state.pop(name, None) for name in names if isinstance(name, str)]
                source.spend(len(names))
                state[key] = _joined(list(map(_settled, slices)), as_shape(shape))
            case _:
                raise ValueError(f"its {SPLIT_TABLE} entry is not valid")


def _joined(slices: list[Any], shape: tuple[int, ...]) -> StoredArray:
    if not (
        slices
        and all(isinstance(part, StoredArray) and len(part.parts) == 1 for part in slices)
        and all(len(part.shape) == 1 and part.dtype == slices[0].dtype for part in slices)
        and sum(part.size for part in slices) == math.prod(shape)
    ):
        raise ValueError(f"the slices of a split array do not make up its shape {list(shape)}")
    first: StoredArray = slices[0]
    parts = [part.parts[0] for part in slices]
    return replace(first, shape=shape, axis_order=tuple(range(len(shape))), parts=parts)


class _Survey:
    """Checks the nesting before any array is read. A shared container is visited once."""

    def __init__(self, root: Any) -> None:
        self.has_named_tensor = False
        self._heights: dict[int, int] = {}
        self._height(root, 0)

    def _height(self, value: Any, depth: int) -> int:
        if _is_named_tensor(value):
            self.has_named_tensor = True
            return 0
        if not isinstance(_settled(value), dict | list | tuple):
            return 0
        if depth + self._heights.get(id(value), 1) > MAX_NESTING:
            raise ValueError(f"it is nested more than {MAX_NESTING} deep, or contains itself")
        if id(value) not in self._heights:
            items = value.values() if isinstance(value, dict) else value
            below = max((self._height(item, depth + 1) for item in items), default=0)
            self._heights[id(value)] = below + 1
        return self._heights[id(value)]


class _Builder:
    """Reads what is still in the file. Whatever the file shares stays shared."""

    def __init__(self, source: Source, return_numpy: bool, arrays_are_tensors: bool) -> None:
        self._source = source
        self._return_numpy = return_numpy
        self._arrays_are_tensors = arrays_are_tensors
        self._built: dict[int, Any] = {}
        self._tensors: dict[StoredArray, Any] = {}

    def build(self, value: Any) -> Any:
        if id(value) not in self._built:
            self._built[id(value)] = self._convert(_settled(value))
        return self._built[id(value)]

    def _convert(self, value: Any) -> Any:
        match value:
            case (name, array) if _is_named_tensor(value):
                return self._tensor(_settled(array), str(name))
            case StoredArray() if self._arrays_are_tensors:
                return self._tensor(value, "")
            case StoredArray():
                return value.to_array(self._source)
            case StoredBytes():
                return value.read(self._source)
            case ShortText():
                return str(value)
            case dict():
                return type(value)((key, self.build(item)) for key, item in value.items())
            case list() | tuple():
                return type(value)(map(self.build, value))
        return value

    def _tensor(self, array: StoredArray, name: str) -> Any:
        if array not in self._tensors:
            tensor = self._tensors[array] = array.to_tensor(self._source, self._return_numpy)
            if name and isinstance(tensor, Tensor):
                tensor.name = name
        return self._tensors[array]
