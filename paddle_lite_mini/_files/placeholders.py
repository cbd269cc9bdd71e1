"""What stands for an object while a pickle is read, and the checks on what the pickle passes."""

import datetime
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from .. import _core
from .checkpoint_format import MAX_KEY_ITEMS
from .source import Extent, Source
from .stored import StoredBytes

_MAX_ARRAY_RANK = 32
_KEY_TYPES = (
    *(type(None), str, int, float, complex, bytes, np.generic, np.dtype, _core.dtype, type),
    *(datetime.date, datetime.time, datetime.timedelta, datetime.timezone, PurePath),
)

Arguments = tuple[Any, ...]
#: Takes the arguments of a call, and returns None unless a checkpoint would pass them.
StandIn = Callable[[Source, Arguments], Any]


@dataclass(eq=False)
class Global:
    """A function or class that the pickle named."""

    name: str
    stand_in: StandIn | None = None
    #: The class itself, where a file may hold it as a value.
    value: type | None = None

    def call(self, source: Source, arguments: Arguments) -> Any:
        result = self.stand_in(source, arguments) if self.stand_in else None
        if result is None:
            raise ValueError(f"it calls {self.name} as no checkpoint does, and no code is run")
        return result


class Pending:
    """An object whose `value` comes from the state that the pickle gives it later.

    It has a value from the start only if the pickle may give it none.
    """

    def __init__(self, finish: Callable[[Any], Any], value: Any = None) -> None:
        self._finish: Callable[[Any], Any] | None = finish
        self.value = value

    def set_state(self, state: Any) -> None:
        if self._finish is None:
            raise ValueError("it defines an object twice")
        self.value, self._finish = self._finish(state), None


@dataclass(eq=False)
class Composite:
    """An object that is made from its parts once they have been read."""

    make: Callable[..., Any]
    parts: list[Any]


class AttributedDict(OrderedDict[Any, Any]):
    """An OrderedDict, with its attributes kept where they cannot hide its methods."""

    attributes: Any = None


class ShortText(str):
    """A short string that remembers its place, since it may be a small array's data."""

    extent: Extent


def settled(value: Any) -> Any:
    if not isinstance(value, Global | Pending):
        return value
    if value.value is None:
        raise ValueError("it holds a class, a function or an unfinished object as a value")
    return value.value


def with_attributes(target: Any, attributes: Any) -> Any:
    """Writes to the object's `__dict__` alone, so no property or hook runs."""
    if not (isinstance(attributes, dict) and all(isinstance(key, str) for key in attributes)):
        raise ValueError("it has an object whose attributes are not valid")
    vars(target).update(attributes)
    return target


def as_text(source: Source, value: Any) -> str | None:
    """`value` as a string, short or long, or None if it is something else."""
    if isinstance(value, StoredBytes) and value.kind is str:
        value = value.read(source)
    return str(value) if isinstance(value, str) else None


def as_key(source: Source, value: Any) -> Any:
    """`value` as a dict key or set member. Its size is bounded, since hashing recurses."""
    remaining = MAX_KEY_ITEMS

    def convert(item: Any) -> Any:
        nonlocal remaining
        remaining -= 1
        if remaining < 0:
            raise ValueError(f"it has a key made of more than {MAX_KEY_ITEMS} items")
        item = settled(item)
        if isinstance(item, StoredBytes) and item.kind is not bytearray:
            return item.read(source)
        if isinstance(item, ShortText):
            return str(item)
        if isinstance(item, tuple | frozenset):
            return type(item)(map(convert, item))
        if isinstance(item, _KEY_TYPES):
            return item
        raise ValueError("it has a key that is not a plain value")

    return convert(value)


def as_shape(value: Any) -> tuple[int, ...]:
    if not (
        isinstance(value, tuple | list)
        and len(value) <= _MAX_ARRAY_RANK
        and all(type(length) is int and 0 <= length < 2**63 for length in value)
    ):
        raise ValueError("it has an array whose shape is not valid")
    return tuple(value)


def extent_of(data: Any) -> Extent:
    if not isinstance(data, StoredBytes | ShortText):
        raise ValueError("it has a value whose data is not bytes")
    return data.extent
