"""As much of the Protocol Buffers wire format as Paddle's files use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..errors import ModelError

_VARINT, _DELIMITED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}


def varint(data: bytes, at: int) -> tuple[int, int]:
    """The signed number that starts there, and where it ends."""
    number = 0
    for shift in range(0, 70, 7):
        byte = data[at]
        at += 1
        number |= (byte & 127) << shift
        if byte < 128:
            number &= (1 << 64) - 1
            return number - (number >> 63 << 64), at
    raise ModelError("it is damaged: a number does not end")


def fields(data: bytes) -> Iterator[tuple[int, Any]]:
    """Each field's number, with its value: an integer, or else its bytes."""
    at, end = 0, len(data)
    while at < end:
        tag = data[at]
        at += 1
        if tag > 127:
            tag, at = varint(data, at - 1)
        kind = tag & 7
        if kind in (_DELIMITED, _VARINT):
            number = data[at]
            at += 1
            if number > 127:
                number, at = varint(data, at - 1)
            if kind == _VARINT:
                yield tag >> 3, number
                continue
        else:
            number = _FIXED_BYTES[kind]
        if not 0 <= number <= end - at:
            raise ModelError(f"it is cut off or damaged: a part lacks {at + number - end:,} bytes")
        yield tag >> 3, data[at : at + number]
        at += number


def repeated(data: bytes, field: int) -> list[Any]:
    return [value for number, value in fields(data) if number == field]


def integers(data: bytes, field: int) -> list[int]:
    """A repeated field, whether or not it is packed."""
    numbers = []
    for value in repeated(data, field):
        if isinstance(value, int):
            numbers.append(value)
            continue
        at = 0
        while at < len(value):
            number, at = varint(value, at)
            numbers.append(number)
    return numbers
