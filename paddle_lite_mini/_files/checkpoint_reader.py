"""Turning an unpickled checkpoint into tensors, by the conventions of Paddle's `save`."""

import copy
import math
from collections import OrderedDict, deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from .checkpoint_format import MAX_NESTING, NAME_TABLE, SPLIT_TABLE
from .placeholders import (
    AttributedDict,
    Composite,
    ShortText,
    as_shape,
    as_text,
    settled,
    with_attributes,
)
from .source import Source
from .stand_ins.of_numpy import ObjectArray
from .stored import StoredArray, StoredBytes, StoredTensor
from .unpickler import unpickle


def read(source: Source, return_numpy: bool, keep_name_table: bool) -> Any:
    root = unpickle(source)
    end = source.position
    is_state_dict = isinstance(root, dict) and NAME_TABLE in root
    pairs_are_tensors = True
    if isinstance(root, dict) and SPLIT_TABLE in root:
        _join_slices(source, root)
    if is_state_dict:
        names = root[NAME_TABLE] if keep_name_table else root.pop(NAME_TABLE)
        pairs_are_tensors = not _attach_names(source, root, names)
    survey = _Survey(root)
    # Where tensors are told apart by their names, a bare array was saved as an array.
    arrays_are_tensors = not (is_state_dict or survey.has_named_tensor or return_numpy)
    result = _Builder(source, return_numpy, pairs_are_tensors).build(root, arrays_are_tensors)
    source.seek(end)
    return result


def _fits_a_tensor(value: Any) -> bool:
    array = settled(value)
    return isinstance(array, StoredArray) and array.tensor_dtype is not None


def _is_named_tensor(value: Any) -> bool:
    """Outside a state dict, a tensor is saved as the tuple (name, array)."""
    match value:
        case tuple((str(), array)):
            return _fits_a_tensor(array)
        case tuple((StoredBytes(kind=kind), array)):
            return kind is str and _fits_a_tensor(array)
    return False


def _numbers_or_text(array: StoredArray | ObjectArray) -> StoredArray:
    if isinstance(array, ObjectArray) or array.dtype.kind in "Mm":
        raise ValueError(
            "it has an array of objects or times where only numbers and text are read; "
            "pass return_numpy=True"
        )
    return array


def _attach_names(source: Source, state: dict[Any, Any], names: Any) -> bool:
    """Whether the table names any tensor."""
    if not isinstance(names, dict):
        raise ValueError(f"its {NAME_TABLE} entry is not a dict")
    named = [(key, name) for key, name in names.items() if _fits_a_tensor(state.get(key))]
    for key, name in named:
        state[key] = StoredTensor(settled(state[key]), as_text(source, name) or "")
    return bool(named)


def _join_slices(source: Source, state: dict[Any, Any]) -> None:
    table = state.pop(SPLIT_TABLE)
    if not isinstance(table, dict):
        raise ValueError(f"its {SPLIT_TABLE} entry is not a dict")
    for key, entry in list(table.items()):
        match entry:
            case {"OriginShape": shape, "slices": [*names]}:
                slices = [state.pop(as_text(source, name), None) for name in names]
                source.spend(len(names))
                state[key] = _joined(list(map(settled, slices)), as_shape(shape))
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


def _parts(value: Any) -> Iterable[Any] | None:
    """What a container holds, or None for any other value."""
    match value:
        case AttributedDict():
            return [*value.values(), value.attributes]
        case dict():
            return value.values()
        case list() | tuple() | deque():
            return value
        case Composite():
            return value.parts
    return None


class _Survey:
    """Checks the nesting before any array is read. A shared container is visited once."""

    def __init__(self, root: Any) -> None:
        self.has_named_tensor = False
        self._heights: dict[int, int] = {}
        self._height(root, 0)

    def _height(self, value: Any, depth: int) -> int:
        value = settled(value)
        if _is_named_tensor(value):
            self.has_named_tensor = True
            return 0
        if id(value) in self._heights:
            parts = None
        elif (parts := _parts(value)) is None:
            return 0
        if depth + self._heights.get(id(value), 1) > MAX_NESTING:
            raise ValueError(f"it is nested more than {MAX_NESTING} deep, or contains itself")
        if parts is not None:
            below = max((self._height(part, depth + 1) for part in parts), default=0)
            self._heights[id(value)] = below + 1
        return self._heights[id(value)]


class _Builder:
    """Reads what is still in the file. Whatever the file shares stays shared."""

    def __init__(self, source: Source, return_numpy: bool, pairs_are_tensors: bool) -> None:
        self._source = source
        self._return_numpy = return_numpy
        self._pairs_are_tensors = pairs_are_tensors
        self._built: dict[int, Any] = {}
        self._tensors: dict[StoredArray, Any] = {}

    def build(self, value: Any, arrays_are_tensors: bool = False) -> Any:
        if id(value) not in self._built:
            self._built[id(value)] = self._convert(settled(value), arrays_are_tensors)
        return self._built[id(value)]

    def _convert(self, value: Any, arrays_are_tensors: bool) -> Any:
        match value:
            case (name, array) if self._pairs_are_tensors and _is_named_tensor(value):
                return self._tensor(StoredTensor(settled(array), self.build(name)))
            case StoredTensor():
                return self._tensor(value)
            case ObjectArray() | StoredArray() if arrays_are_tensors:
                return self._tensor(StoredTensor(_numbers_or_text(value)))
            case StoredArray():
                return value.to_array(self._source)
            case StoredBytes():
                return value.read(self._source)
            case ShortText():
                return str(value)
            case dict():
                return self._dict(value, arrays_are_tensors)
            case list() | tuple():
                return type(value)(self.build(item, arrays_are_tensors) for item in value)
            case deque():
                return deque(map(self.build, value), value.maxlen)
            case Composite():
                return value.make(*map(self.build, value.parts))
        return value

    def _dict(self, stored: dict[Any, Any], arrays_are_tensors: bool) -> dict[Any, Any]:
        built = OrderedDict() if isinstance(stored, AttributedDict) else copy.copy(stored)
        for key, item in stored.items():
            built[key] = self.build(item, arrays_are_tensors)
        if isinstance(stored, AttributedDict) and stored.attributes is not None:
            with_attributes(built, self.build(stored.attributes))
        return built

    def _tensor(self, stored: StoredTensor) -> Any:
        if stored.array not in self._tensors:
            self._tensors[stored.array] = stored.read(self._source, self._return_numpy)
        return self._tensors[stored.array]
