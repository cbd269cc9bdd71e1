"""Stand-ins for the standard library's containers and plain values."""

import argparse
import collections
import datetime
import decimal
import os
import pathlib
import types
from collections.abc import Callable
from typing import Any

from ..placeholders import (
    Arguments,
    AttributedDict,
    Composite,
    Global,
    Pending,
    ShortText,
    StandIn,
    as_key,
    as_text,
    extent_of,
    settled,
    with_attributes,
)
from ..source import Extent, Source
from ..stored import StoredBytes


def _encode(source: Source, arguments: Arguments) -> StoredBytes | None:
    match arguments:
        case (StoredBytes() | ShortText() as text, str("latin1" | "latin-1")):
            return StoredBytes(text.extent, bytes)
    return None


def _byte_string(kind: type[bytes | bytearray]) -> StandIn:
    def stand_in(source: Source, arguments: Arguments) -> StoredBytes | None:
        match arguments:
            case ():
                return StoredBytes(Extent(source.start, 0), kind)
            case (StoredBytes() as data,) | (data, str("latin-1")):
                return StoredBytes(extent_of(data), kind)
        return None

    return stand_in


def _set(kind: type[set[Any] | frozenset[Any]]) -> StandIn:
    def stand_in(source: Source, arguments: Arguments) -> Any:
        match arguments:
            case (list(members),):
                source.spend(len(members))
                return kind(as_key(source, member) for member in members)
        return None

    return stand_in


def _tuple(source: Source, arguments: Arguments) -> Any:
    match arguments:
        case (tuple() as items,):
            return items
    return None


def _ordered_dict(source: Source, arguments: Arguments) -> AttributedDict | None:
    match arguments:
        case ():
            return AttributedDict()
        case (list(pairs),):  # As Python 2 wrote it.
            source.spend(len(pairs))
            if all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
                return AttributedDict((as_key(source, key), value) for key, value in pairs)
    return None


def _default_dict(source: Source, arguments: Arguments) -> Any:
    match arguments:
        case () | (None,):
            return collections.defaultdict()
        case (Global() as factory,):
            return collections.defaultdict(settled(factory))
    return None


def _counter(source: Source, arguments: Arguments) -> Any:
    match arguments:
        case (dict(counts),):
            source.spend(len(counts))
            return collections.Counter(counts)
    return None


def _deque(source: Source, arguments: Arguments) -> Any:
    match arguments:
        case ():
            return collections.deque()
        case (list() | tuple() as items, *limit) if len(limit) < 2 and _are_integers(limit):
            source.spend(len(items))
            return collections.deque(items, *limit)
    return None


def _are_integers(values: Any) -> bool:
    return all(value is None or (isinstance(value, int) and abs(value) < 2**63) for value in values)


def _of_integers(kind: Callable[..., Any]) -> StandIn:
    def stand_in(source: Source, arguments: Arguments) -> Any:
        if len(arguments) != 3 or not _are_integers(arguments):
            return None
        try:
            return kind(*arguments)
        except (TypeError, OverflowError):
            return None

    return stand_in


def _of_text(kind: Callable[..., Any]) -> StandIn:
    def stand_in(source: Source, arguments: Arguments) -> Any:
        texts = [as_text(source, argument) for argument in arguments]
        source.spend(sum(len(text or "") + 1 for text in texts))
        try:
            return None if None in texts else kind(*texts)
        except (TypeError, decimal.InvalidOperation):
            return None

    return stand_in


def _complex(source: Source, arguments: Arguments) -> complex | None:
    match arguments:
        case (float(real), float(imag)):
            return complex(real, imag)
    return None


def _moment(kind: type[datetime.date | datetime.time]) -> StandIn:
    def stand_in(source: Source, arguments: Arguments) -> Any:
        match arguments:
            case (fields,) | (fields, datetime.timezone()):
                make: Any = kind
                try:  # The packed fields are taken on trust, and `replace` checks them.
                    return make(source.fetch(extent_of(fields)), *arguments[1:]).replace()
                except TypeError:
                    return None
        return None

    return stand_in


def _time_zone(source: Source, arguments: Arguments) -> datetime.timezone | None:
    match arguments:
        case (datetime.timedelta() as offset,):
            return datetime.timezone(offset)
        case (datetime.timedelta() as offset, str(name)):
            return datetime.timezone(offset, str(name))
    return None


def _namespace(kind: type) -> StandIn:
    def finish(attributes: Any) -> Composite:
        return Composite(lambda built: with_attributes(kind(), built), [attributes])

    return lambda source, arguments: None if arguments else Pending(finish, finish({}))


def _reconstructor(source: Source, arguments: Arguments) -> Any:
    """How protocols 0 and 1 make an empty instance."""
    match arguments:
        case (Global() as kind, Global(name="builtins.object"), None):
            return kind.call(source, ())
    return None


_IS_WINDOWS = os.name == "nt"

STAND_INS: dict[str, StandIn] = {
    "_codecs.encode": _encode,
    "argparse.Namespace": _namespace(argparse.Namespace),
    "builtins.bytearray": _byte_string(bytearray),
    "builtins.bytes": _byte_string(bytes),
    "builtins.complex": _complex,
    "builtins.frozenset": _set(frozenset),
    "builtins.range": _of_integers(range),
    "builtins.set": _set(set),
    "builtins.slice": _of_integers(slice),
    "builtins.tuple": _tuple,
    "builtins.xrange": _of_integers(range),
    "collections.Counter": _counter,
    "collections.OrderedDict": _ordered_dict,
    "collections.defaultdict": _default_dict,
    "collections.deque": _deque,
    "copyreg._reconstructor": _reconstructor,
    "datetime.date": _moment(datetime.date),
    "datetime.datetime": _moment(datetime.datetime),
    "datetime.time": _moment(datetime.time),
    "datetime.timedelta": _of_integers(datetime.timedelta),
    "datetime.timezone": _time_zone,
    "decimal.Decimal": _of_text(decimal.Decimal),
    "pathlib.PosixPath": _of_text(pathlib.PurePosixPath if _IS_WINDOWS else pathlib.Path),
    "pathlib.PurePosixPath": _of_text(pathlib.PurePosixPath),
    "pathlib.PureWindowsPath": _of_text(pathlib.PureWindowsPath),
    "pathlib.WindowsPath": _of_text(pathlib.Path if _IS_WINDOWS else pathlib.PureWindowsPath),
    "types.SimpleNamespace": _namespace(types.SimpleNamespace),
}

#: Classes that a file may hold as values, as a defaultdict holds its factory.
CLASSES: dict[str, type] = {
    **{
        f"builtins.{kind.__name__}": kind
        for kind in (bool, bytes, complex, dict, float, int, list, object, set, str, tuple)
    },
    **{"builtins.long": int, "builtins.unicode": str},  # Their names below protocol 3.
    "collections.Counter": collections.Counter,
    "collections.OrderedDict": collections.OrderedDict,
}
