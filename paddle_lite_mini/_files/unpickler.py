"""An interpreter for the part of the pickle language that checkpoints use.

`pickle.Unpickler` cannot do this job even with `find_class` restricted: it allocates whatever size
or memo index the file states, sets attributes on any object, hashes keys of any depth, and keeps a
second copy of every array until the end. Here array data is skipped, and read once the whole
structure is known to be sound.
"""

import pickle
from collections import deque
from typing import Any, TypeVar

from .placeholders import AttributedDict, Global, Pending, ShortText, as_key
from .source import Extent, Source
from .stand_ins import find_global
from .stored import StoredBytes

_MAX_SHORT_TEXT = 255

_CONSTANTS = {pickle.NONE: None, pickle.NEWTRUE: True, pickle.NEWFALSE: False}
_EMPTY = {
    pickle.EMPTY_DICT: dict,
    pickle.EMPTY_LIST: list,
    pickle.EMPTY_SET: set,
    pickle.EMPTY_TUPLE: tuple,
}
_SHORT_TUPLES = {pickle.TUPLE1: 1, pickle.TUPLE2: 2, pickle.TUPLE3: 3}
_LITERALS = {pickle.INT, pickle.LONG, pickle.FLOAT, pickle.STRING, pickle.UNICODE}

# These give the `struct` layout of the number that follows the opcode.
_NUMBERS = {pickle.BININT1: "B", pickle.BININT2: "<H", pickle.BININT: "<i", pickle.BINFLOAT: ">d"}
_LONG_INTEGERS = {pickle.LONG1: "B", pickle.LONG4: "<I"}
_TEXT = {pickle.SHORT_BINUNICODE: "B", pickle.BINUNICODE: "<I", pickle.BINUNICODE8: "<Q"}
_PYTHON2_TEXT = {pickle.SHORT_BINSTRING: "B", pickle.BINSTRING: "<I"}
_BYTES = {pickle.SHORT_BINBYTES: "B", pickle.BINBYTES: "<I", pickle.BINBYTES8: "<Q"}
_PUTS = {pickle.BINPUT: "B", pickle.LONG_BINPUT: "<I"}
_GETS = {pickle.BINGET: "B", pickle.LONG_BINGET: "<I"}

_Kind = TypeVar("_Kind")


def unpickle(source: Source) -> Any:
    """The pickled object, with placeholders and stored values still in it."""
    return _Unpickler(source).run()


def _short(value: str, extent: Extent) -> ShortText:
    text = ShortText(value)
    text.extent = extent
    return text


class _Unpickler:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.stack: list[Any] = []
        self.marks: list[int] = []
        self.memo: dict[int, Any] = {}

    def run(self) -> Any:
        while (opcode := self.source.read(1)) != pickle.STOP:
            self.execute(opcode)
        return self.top(object)

    def execute(self, opcode: bytes) -> None:
        source, push = self.source, self.stack.append
        if opcode == pickle.MEMOIZE:
            self.memo[len(self.memo)] = self.top(object)
        elif opcode in _PUTS:
            self.memo[source.unpack(_PUTS[opcode])] = self.top(object)
        elif opcode in _GETS:
            push(self.recall(source.unpack(_GETS[opcode])))
        elif opcode in _NUMBERS:
            push(source.unpack(_NUMBERS[opcode]))
        elif opcode in _CONSTANTS:
            push(_CONSTANTS[opcode])
        elif opcode in _EMPTY:
            push(_EMPTY[opcode]())
        elif opcode in _SHORT_TUPLES:
            push(tuple(self.pop(_SHORT_TUPLES[opcode])))
        elif opcode in _TEXT:
            push(self.read_text(source.unpack(_TEXT[opcode]), is_utf8=True))
        elif opcode in _PYTHON2_TEXT:
            push(self.read_text(source.unpack(_PYTHON2_TEXT[opcode]), is_utf8=False))
        elif opcode in _BYTES:
            push(StoredBytes(source.skip(source.unpack(_BYTES[opcode])), bytes))
        elif opcode in _LONG_INTEGERS:
            digits = source.read(source.unpack(_LONG_INTEGERS[opcode]))
            push(int.from_bytes(digits, "little", signed=True))
        elif opcode in _LITERALS:
            push(self.read_literal(opcode))
        else:
            self.execute_structural(opcode)

    def execute_structural(self, opcode: bytes) -> None:
        source, push = self.source, self.stack.append
        match opcode:
            case pickle.MARK:
                self.marks.append(len(self.stack))
            case pickle.TUPLE:
                push(tuple(self.pop_to_mark()))
            case pickle.LIST:
                push(self.pop_to_mark())
            case pickle.DICT:
                items = self.pop_to_mark()
                push({})
                self.set_items(items)
            case pickle.PUT:
                self.memo[int(self.read_name())] = self.top(object)
            case pickle.GET:
                push(self.recall(int(self.read_name())))
            case pickle.REDUCE | pickle.NEWOBJ:
                function, arguments = self.pop(2)
                push(self.expect(Global, function).call(source, self.expect(tuple, arguments)))
            case pickle.BUILD:
                self.set_state(*self.pop(1))
            case pickle.APPEND | pickle.APPENDS:
                self.append(self.pop(1) if opcode == pickle.APPEND else self.pop_to_mark())
            case pickle.SETITEM | pickle.SETITEMS:
                self.set_items(self.pop(2) if opcode == pickle.SETITEM else self.pop_to_mark())
            case pickle.ADDITEMS:
                members = self.as_keys(self.pop_to_mark())
                self.top(set).update(members)
            case pickle.FROZENSET:
                push(frozenset(self.as_keys(self.pop_to_mark())))
            case pickle.GLOBAL:
                push(find_global(self.read_name(), self.read_name()))
            case pickle.STACK_GLOBAL:
                module, name = self.pop(2)
                push(find_global(self.expect(str, module), self.expect(str, name)))
            case pickle.BYTEARRAY8:
                push(StoredBytes(source.skip(source.unpack("<Q")), bytearray))
            case pickle.PROTO:
                source.read(1)
            case pickle.FRAME:
                source.require(source.unpack("<Q"))
            case _:
                raise self.damaged(f"the instruction {opcode!r} is not one that checkpoints use")

    def set_state(self, state: Any) -> None:
        if isinstance(target := self.top(object), AttributedDict):
            target.attributes = state
        else:
            self.top(Pending).set_state(state)

    def append(self, items: list[Any]) -> None:
        target = self.top(object)
        (target if isinstance(target, deque) else self.expect(list, target)).extend(items)

    def set_items(self, items: list[Any]) -> None:
        if len(items) % 2:
            raise self.damaged("a key has no value")
        target = self.top(dict)
        for key, value in zip(self.as_keys(items[::2]), items[1::2], strict=True):
            target[key] = value

    def as_keys(self, values: list[Any]) -> list[Any]:
        return [as_key(self.source, value) for value in values]

    def read_text(self, size: int, is_utf8: bool) -> ShortText | StoredBytes:
        extent = Extent(self.source.position, size, escaped=is_utf8)
        if size > _MAX_SHORT_TEXT:
            self.source.skip(size)
            return StoredBytes(extent, str)
        return _short(extent.as_text(self.source.read(size)), extent)

    def read_literal(self, opcode: bytes) -> Any:
        """A number or string in protocol 0's notation. One such instruction can name nothing."""
        instruction = opcode + self.source.read_line() + b"\n"
        try:
            value = pickle.loads(instruction + pickle.STOP, encoding="latin-1")
        except (pickle.UnpicklingError, ValueError, OverflowError, Warning):
            raise self.damaged("a number or string is not valid") from None
        if not isinstance(value, str):
            return value
        is_utf8 = opcode == pickle.UNICODE
        held = value.encode("utf-8" if is_utf8 else "latin-1", "surrogatepass")
        extent = Extent(0, len(held), is_utf8, held)
        return StoredBytes(extent, str) if len(held) > _MAX_SHORT_TEXT else _short(value, extent)

    def read_name(self) -> str:
        return self.source.read_line(_MAX_SHORT_TEXT).decode("utf-8", "replace")

    def recall(self, index: int) -> Any:
        if index not in self.memo:
            raise self.damaged("it refers to a value that it never defined")
        return self.memo[index]

    def top(self, kind: type[_Kind]) -> _Kind:
        self.require_values(1)
        return self.expect(kind, self.stack[-1])

    def pop(self, count: int) -> list[Any]:
        self.require_values(count)
        return self.pop_from(len(self.stack) - count)

    def pop_to_mark(self) -> list[Any]:
        if not self.marks:
            raise self.damaged("a sequence ends that never began")
        return self.pop_from(self.marks.pop())

    def pop_from(self, start: int) -> list[Any]:
        values = self.stack[start:]
        del self.stack[start:]
        return values

    def require_values(self, count: int) -> None:
        if len(self.stack) - count < (self.marks[-1] if self.marks else 0):
            raise self.damaged("a value is missing")

    def expect(self, kind: type[_Kind], value: Any) -> _Kind:
        if not isinstance(value, kind):
            raise self.damaged("an instruction is applied to the wrong kind of value")
        return value

    def damaged(self, reason: str) -> ValueError:
        offset = self.source.position - self.source.start
        return ValueError(f"it is damaged before byte {offset:,}: {reason}")
