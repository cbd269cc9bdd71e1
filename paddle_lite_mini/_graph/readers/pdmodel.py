"""The legacy graph, `.pdmodel` or `__model__`: one ProgramDesc message."""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable
from typing import Any

from ..contents import Contents
from ..errors import MAX_GRAPH_BYTES, MAX_OPS, MAX_VARIABLES, require_at_most
from .legacy import ARRAY, DENSE, LegacyBlock, LegacyOp, Variable, program_of
from .program import UNDECLARED, Form, Program, Read
from .protobuf import fields, integers, repeated, varint
from .weights import tensor_form


def _floats(code: str) -> Callable[[bytes, int], list[Any]]:
    def read(data: bytes, field: int) -> list[float]:
        packed = b"".join(repeated(data, field))
        return list(struct.unpack_from(f"<{len(packed) // struct.calcsize(code)}{code}", packed))

    return read


def _flags(data: bytes, field: int) -> list[bool]:
    return [bool(number) for number in integers(data, field)]


def _texts(data: bytes, field: int) -> list[str]:
    return [text.decode() for text in repeated(data, field)]


def _scalars(data: bytes, field: int) -> list[Any]:
    def scalar(message: bytes) -> Any:
        parts = [complex(*_floats("d")(z, 1), *_floats("d")(z, 2)) for z in repeated(message, 5)]
        return [*_flags(message, 2), *integers(message, 3), *_floats("d")(message, 4), *parts][0]

    return [scalar(message) for message in repeated(data, field)]


#: For each kind of attribute: its field, the way to read that, and whether it is a list.
_KINDS: dict[int, tuple[int, Callable[[bytes, int], list[Any]], bool]] = {
    **{0: (3, integers, False), 1: (4, _floats("f"), False), 2: (5, _texts, False)},
    **{3: (6, integers, True), 4: (7, _floats("f"), True), 5: (8, _texts, True)},
    **{6: (10, _flags, False), 7: (11, _flags, True), 8: (12, integers, False)},
    **{9: (13, integers, False), 10: (14, integers, True), 11: (15, integers, True)},
    **{12: (16, _floats("d"), True), 13: (17, _texts, False), 14: (18, _texts, True)},
    **{15: (19, _floats("d"), False), 16: (20, _scalars, False), 17: (21, _scalars, True)},
}
_KINDS_OF_VARIABLES = (13, 14)


def _decode(attribute: bytes) -> Any:
    (kind,) = integers(attribute, 2)
    field, read, is_list = _KINDS[kind]
    values = read(attribute, field)
    value = values if is_list else values[0] if values else None
    return Read(value) if kind in _KINDS_OF_VARIABLES else value


class _Attributes:
    """Each stays as its message until it is asked for. Few ever are."""

    def __init__(self, decode: Callable[[bytes], Any]) -> None:
        self.messages: dict[bytes, bytes] = {}
        self._decode = decode

    def get(self, name: str) -> Any:
        message = self.messages.get(name.lower().encode())
        return None if message is None else self._decode(message)


def _slot(message: bytes) -> tuple[str, list[str]]:
    name, variables = "", []
    for field, text in fields(message):
        if field == 1:
            name = text.decode()
        elif field == 2:
            variables.append(text.decode())
    return name, variables


def _op(message: bytes, attributes: _Attributes) -> LegacyOp:
    op, messages = LegacyOp("", {}, {}, attributes), attributes.messages
    at, end = 0, len(message)
    # Most of the time goes here, so the usual field, a short attribute, is taken without a call.
    while at < end:
        tag, size = message[at], message[at + 1]
        at += 2
        if size > 127:
            size, at = varint(message, at - 1)
        if not tag & 7:
            continue  # that was a number, and not a size
        if size < 0 or tag & 7 != 2:
            raise ValueError("an op has a field of an unknown kind")
        part = message[at : at + size]
        at += size
        if tag >> 3 == 4:
            name = part[2 : 2 + part[1]]
            if name != b"op_callstack":
                messages[name.lower()] = part  # as a custom operator asks for it
        elif tag >> 3 == 3:
            op.name = part.decode()
        elif tag >> 3 < 3:
            slot, variables = _slot(part)
            if variables:
                (op.inputs if tag >> 3 == 1 else op.outputs)[slot] = variables
    return op


def _kind_and_form(message: bytes) -> tuple[int, Form]:
    parts = dict(fields(message))
    if parts[1] != DENSE or 3 not in parts:
        return parts[1], UNDECLARED
    return DENSE, tensor_form(dict(fields(parts[3]))[1])


def _split_blocks(data: bytes) -> list[tuple[list[bytes], list[bytes]]]:
    """Each block's variables and ops, which are counted before any is read."""
    blocks: list[tuple[list[bytes], list[bytes]]] = []
    variable_count = op_count = 0
    for message in (part for field, part in fields(data) if field == 1):
        blocks.append(([], []))
        require_at_most(len(blocks), MAX_OPS, "blocks or more")
        for field, part in fields(message):
            if field == 3:
                require_at_most(
                    variable_count := variable_count + 1, MAX_VARIABLES, "variables or more"
                )
                blocks[-1][0].append(part)
            elif field == 4:
                require_at_most(op_count := op_count + 1, MAX_OPS, "ops or more")
                blocks[-1][1].append(part)
    return blocks


def read_pdmodel(file: Contents) -> Program:
    require_at_most(file.size, MAX_GRAPH_BYTES, "bytes of graph")
    # The same few messages recur in op after op.
    kind_and_form, decode = functools.cache(_kind_and_form), functools.cache(_decode)
    blocks: list[LegacyBlock] = []
    variables: dict[str, Variable] = {}
    for declarations, ops in _split_blocks(file.whole()):
        blocks.append(block := LegacyBlock())
        for message in declarations:
            parts = dict(fields(message))
            name, (kind, form) = parts[1].decode(), kind_and_form(parts[2])
            if kind == ARRAY and name not in variables:
                block.arrays.append(name)
            variables.setdefault(name, (kind, form, bool(parts.get(3))))
        block.ops = [_op(message, _Attributes(decode)) for message in ops]
    return program_of(blocks, variables)
