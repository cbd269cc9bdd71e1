"""As much of FlatBuffers as Paddle Lite's files use."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import Any

from ..errors import ModelError

_READS_PER_BYTE = 8
_NUMBERS = {code: struct.Struct("<" + code) for code in "?HIifq"}


class Buffer:
    """Offsets may point many times at one part, so reading is limited to a multiple of its size."""

    def __init__(self, read: Callable[[int, int], bytes], start: int, size: int) -> None:
        self._read, self._start, self._end = read, start, start + size
        self._allowance = _READS_PER_BYTE * size
        self._layouts: dict[int, tuple[int, ...]] = {}

    def require(self, at: int, size: int) -> None:
        if not self._start <= at <= self._end - size:
            raise ModelError("it is damaged: an offset points outside its part")

    def _take(self, at: int, size: int) -> bytes:
        self._allowance -= size
        if self._allowance < 0 or not self._start <= at <= self._end - size:
            raise ModelError("it is damaged: its offsets overlap, or point outside their part")
        return self._read(at, size)

    def numbers(self, code: str, at: int, count: int) -> tuple[Any, ...]:
        return struct.unpack(f"<{count}{code}", self._take(at, count * _NUMBERS[code].size))

    def field_offsets(self, at: int) -> tuple[int, ...]:
        """Those of the table that starts there. Many tables share them."""
        start = at - self.number("i", at)
        if start not in self._layouts:
            self._layouts[start] = self.numbers("H", start, self.number("H", start) // 2)[2:]
        return self._layouts[start]

    def number(self, code: str, at: int) -> Any:
        layout = _NUMBERS[code]
        return layout.unpack(self._take(at, layout.size))[0]

    def follow(self, at: int) -> int:
        return at + int(self.number("I", at))

    def text(self, at: int) -> str:
        return self._take(at + 4, self.number("I", at)).decode()

    def root(self) -> Table:
        return Table(self, self.follow(self._start))


class Table:
    """Fields go by their position in the schema. One that is absent is zero, or empty."""

    __slots__ = ("_at", "_buffer", "_offsets")

    def __init__(self, buffer: Buffer, at: int) -> None:
        self._buffer, self._at, self._offsets = buffer, at, buffer.field_offsets(at)

    def _place(self, field: int) -> int:
        offset = self._offsets[field] if field < len(self._offsets) else 0
        return int(offset and self._at + offset)

    def span(self, field: int) -> tuple[int, int]:
        """Where a vector's items start, and how many they are."""
        if not (place := self._place(field)):
            return self._at, 0
        at = self._buffer.follow(place)
        return at + 4, self._buffer.number("I", at)

    def _pointers(self, field: int) -> list[int]:
        start, count = self.span(field)
        offsets = self._buffer.numbers("I", start, count)
        return [start + 4 * position + offset for position, offset in enumerate(offsets)]

    def number(self, field: int, code: str) -> Any:
        place = self._place(field)
        return self._buffer.number(code, place) if place else 0

    def numbers(self, field: int, code: str) -> list[Any]:
        return list(self._buffer.numbers(code, *self.span(field)))

    def text(self, field: int) -> str:
        place = self._place(field)
        return self._buffer.text(self._buffer.follow(place)) if place else ""

    def texts(self, field: int) -> list[str]:
        return [self._buffer.text(at) for at in self._pointers(field)]

    def table(self, field: int) -> Table | None:
        place = self._place(field)
        return Table(self._buffer, self._buffer.follow(place)) if place else None

    def tables(self, field: int) -> list[Table]:
        return [Table(self._buffer, at) for at in self._pointers(field)]
