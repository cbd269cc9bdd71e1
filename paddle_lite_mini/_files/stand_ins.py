"""The only globals that a checkpoint may name, each replaced by a function that checks its input.

Nothing here imports a module, or hands the file's values to NumPy's own unpickling functions,
which trust them.
"""

import math
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from .checkpoint_format import DTYPE_MARK, MAX_KEY_ITEMS, PLAIN_DTYPE, STORED_AS
from .source import Extent, Source
from .stored import StoredArray, StoredBytes, check_characters

_MAX_ARRAY_RANK = 32


_PADDLE_DTYPE_CODES = {
    **{1: "bool", 2: "uint8", 3: "int8", 5: "int16", 7: "int32", 9: "int64"},
    **{10: "float32", 11: "float64", 12: "complex64", 13: "complex128"},
    **{15: "float16", 16: "bfloat16", 17: "float8_e4m3fn", 18: "float8_e5m2"},
}

Arguments = tuple[Any, ...]


class Pending:
    """An object whose `value` comes from the state that the pickle gives it later."""

    def __init__(self, finish: Callable[[Any], Any]) -> None:
        self._finish = finish
        self.value: Any = None

    def set_state(self, state: Any) -> None:
        if self.value is not None:
            raise ValueError("it defines an object twice")
        self.value = self._finish(state)


class Global:
    """What the pickle holds in place of a function or class that it named."""

    def __init__(self, module: str, name: str) -> None:
        self.name = f"{module}.{name}"
        spelling = self.name.replace("numpy.core.", "numpy._core.")
        spelling = spelling.replace("__builtin__.", "builtins.")
        if spelling not in _STAND_INS:
            raise ValueError(
                f"it needs {self.name[:200]!r}, which is not tensor data, and no code is run"
            )
        self._stand_in = _STAND_INS[spelling]

    def call(self, source: Source, arguments: Arguments) -> Any:
        result = self._stand_in(source, arguments)
        if result is None:
            raise ValueError(f"it calls {self.name} as no checkpoint does, and no code is run")
        return result


def as_key(source: Source, value: Any) -> Any:
    """`value` as a dict key or set member. Its size is bounded, since hashing recurses."""
    remaining = MAX_KEY_ITEMS

    def convert(item: Any) -> Any:
        nonlocal remaining
        remaining -= 1
        if remaining < 0:
            raise ValueError(f"it has a key made of more than {MAX_KEY_ITEMS} items")
        if isinstance(item, StoredBytes) and item.kind is not bytearray:
            return item.read(source)
        if isinstance(item, ShortText):
            return str(item)
        if isinstance(item, tuple | frozenset):
            return type(item)(map(convert, item))
        if item is None or isinstance(item, str | int | float | complex | bytes | np.generic):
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


class ShortText(str):
    """A short string that remembers its place, since it may be a small array's data."""

    extent: Extent


def _extent(data: Any) -> Extent:
    if not isinstance(data, StoredBytes | ShortText):
        raise ValueError("it has an array whose data is not bytes")
    return data.extent


def _stored_array(
    dtype: Any, shape: tuple[int, ...], axis_order: tuple[int, ...], data: Any
) -> StoredArray:
    dtype = _finished_dtype(dtype)
    if dtype.itemsize == 0:
        raise ValueError("it has an array whose items have no size")
    bits_of = (dtype.metadata or {}).get(DTYPE_MARK)
    parts = [(math.prod(shape), _extent(data))]
    return StoredArray(np.dtype(dtype.str), shape, axis_order, parts, bits_of, is_paddles=True)


def _finished_dtype(dtype: Any) -> np.dtype[Any]:
    if not (isinstance(dtype, Pending) and isinstance(dtype.value, np.dtype)):
        raise ValueError("it has an array without a dtype")
    return dtype.value


def _numpy_dtype(source: Source, arguments: Arguments) -> Pending | None:
    match arguments:
        case (str(code), int(), int()):
            if not PLAIN_DTYPE.fullmatch(code):
                name = "object" if code.startswith("O") else repr(code)
                raise ValueError(f"it has an array of dtype {name}; only numbers and text are read")
            return Pending(lambda state: _finish_dtype(code, state))
    return None


def _finish_dtype(code: str, state: Any) -> np.dtype[Any]:
    match state:
        case (int(), str("<" | ">" | "|" | "=" as order), None, None, None, _, _, _, *extra):
            dtype = np.dtype(order + code)
            mark = extra[0].get(DTYPE_MARK) if extra and isinstance(extra[0], dict) else None
            if isinstance(mark, str) and STORED_AS.get(mark) == code:
                return np.dtype(dtype, metadata={DTYPE_MARK: str(mark)})
            return dtype
    raise ValueError("it has a dtype that is not valid")


def _reconstruct(source: Source, arguments: Arguments) -> Pending | None:
    match arguments:
        case (Global(name="numpy.ndarray"), _, _):
            return Pending(_finish_array)
    return None


def _finish_array(state: Any) -> StoredArray:
    match state:
        case (int(), shape, dtype, int(is_column_major), data):
            shape = as_shape(shape)
            axes = tuple(range(len(shape)))
            return _stored_array(dtype, shape, axes[::-1] if is_column_major else axes, data)
    raise ValueError("it has an array that is not valid")


def _from_buffer(source: Source, arguments: Arguments) -> StoredArray | None:
    match arguments:
        case (data, dtype, shape, str("C" | "F" as order)):
            return _finish_array((1, shape, dtype, order == "F", data))
        case (data, dtype, stored_shape, str("K"), permutation):
            stored_shape, permutation = as_shape(stored_shape), as_shape(permutation)
            axes = range(len(stored_shape))
            if sorted(permutation) == list(axes):
                shape = tuple(stored_shape[axis] for axis in permutation)
                return _stored_array(dtype, shape, tuple(map(permutation.index, axes)), data)
    return None


def _scalar(source: Source, arguments: Arguments) -> Any:
    match arguments:
        case (dtype, data):
            dtype, content = _finished_dtype(dtype), source.fetch(_extent(data))
            if dtype.itemsize == 0:
                return dtype.type()
            if len(content) == dtype.itemsize:
                array = np.frombuffer(content, dtype).astype(dtype.newbyteorder("="))
                if dtype.kind == "U":
                    check_characters(array)
                return array[0]
    return None


def _paddle_dtype(source: Source, arguments: Arguments) -> Pending | None:
    def finish(code: Any) -> _core.dtype:
        if type(code) is not int or code not in _PADDLE_DTYPE_CODES:
            raise ValueError("it has a paddle.dtype that this library lacks")
        return _core._as_dtype(_PADDLE_DTYPE_CODES[code])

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


def _encode(source: Source, arguments: Arguments) -> StoredBytes | None:
    match arguments:
        case (StoredBytes() | ShortText() as text, str("latin1" | "latin-1")):
            return StoredBytes(text.extent, bytes)
    return None


def _byte_string(kind: type[bytes | bytearray]) -> Callable[[Source, Arguments], Any]:
    def stand_in(source: Source, arguments: Arguments) -> StoredBytes | None:
        match arguments:
            case ():
                return StoredBytes(Extent(source.start, 0), kind)
            case (StoredBytes() as data,):
                return StoredBytes(data.extent, kind)
        return None

    return stand_in


def _set(kind: type[set[Any] | frozenset[Any]]) -> Callable[[Source, Arguments], Any]:
    def stand_in(source: Source, arguments: Arguments) -> Any:
        match arguments:
            case (list(members),):
                source.spend(len(members))
                return kind(as_key(source, member) for member in members)
        return None

    return stand_in


def _ordered_dict(source: Source, arguments: Arguments) -> OrderedDict[Any, Any] | None:
    match arguments:
        case ():
            return OrderedDict()
        case (list(pairs),):  # As Python 2 wrote it.
            source.spend(len(pairs))
            if all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
                return OrderedDict((as_key(source, key), value) for key, value in pairs)
    return None


def _tuple(source: Source, arguments: Arguments) -> Any:
    match arguments:
        case (tuple() as items,):
            return items
    return None


def _complex(source: Source, arguments: Arguments) -> complex | None:
    match arguments:
        case (float(real), float(imag)):
            return complex(real, imag)
    return None


#: Each takes the call's arguments, and returns None unless a checkpoint would pass them.
_STAND_INS: dict[str, Callable[[Source, Arguments], Any]] = {
    "_codecs.encode": _encode,
    "builtins.bytearray": _byte_string(bytearray),
    "builtins.bytes": _byte_string(bytes),
    "builtins.complex": _complex,
    "builtins.eval": _eval_of_data,
    "builtins.frozenset": _set(frozenset),
    "builtins.set": _set(set),
    "builtins.tuple": _tuple,
    "collections.OrderedDict": _ordered_dict,
    "numpy._core.multiarray._reconstruct": _reconstruct,
    "numpy._core.multiarray.scalar": _scalar,
    "numpy._core.numeric._frombuffer": _from_buffer,
    "numpy.dtype": _numpy_dtype,
    "numpy.ndarray": lambda source, arguments: None,  # Only ever an argument of _reconstruct.
    "paddle.dtype": _paddle_dtype,
    "paddle.framework.io_utils._reconstruct_dense_tensor_data": _dense_tensor,
}
