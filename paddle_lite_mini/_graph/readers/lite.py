"""Paddle Lite's `.nb`: a legacy graph as a FlatBuffer, and then its weights."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from typing import Any

from ..contents import Contents
from ..errors import MAX_GRAPH_BYTES, MAX_OPS, ModelError, require_at_most
from .flatbuffer import Buffer, Table
from .legacy import ARRAY, DENSE, LegacyBlock, LegacyOp, Slots, Variable, program_of
from .lite_fusions import unfused
from .program import DTYPES, UNDECLARED, Form, Program, Stored, checked_shape
from .weights import byte_count

_HEADER = struct.Struct("<H16sQ")

#: How to read each kind of attribute.
_KINDS: dict[int, Callable[[Table], Any]] = {
    0: lambda attribute: attribute.number(2, "i"),
    1: lambda attribute: attribute.number(3, "f"),
    2: lambda attribute: attribute.text(4),
    3: lambda attribute: attribute.numbers(5, "i"),
    4: lambda attribute: attribute.numbers(6, "f"),
    5: lambda attribute: attribute.texts(7),
    6: lambda attribute: bool(attribute.number(8, "?")),
    7: lambda attribute: attribute.numbers(9, "?"),
    8: lambda attribute: attribute.number(10, "i"),
    9: lambda attribute: attribute.number(11, "q"),
    10: lambda attribute: attribute.numbers(12, "i"),
    11: lambda attribute: attribute.numbers(13, "q"),
}


class _Attributes:
    def __init__(self, tables: list[Table]) -> None:
        self._tables = {table.text(0): table for table in tables}

    def get(self, name: str) -> Any:
        table = self._tables.get(name)
        return None if table is None else _KINDS[table.number(1, "i")](table)


def _slots(tables: list[Table]) -> Slots:
    return {table.text(0): names for table in tables if (names := table.texts(1))}


def _variable(variable: Table) -> Variable:
    described = variable.table(1)
    kind = described.number(0, "i") if described else DENSE
    dense = described and described.table(2)
    tensor = dense and dense.table(0)
    form: Form = UNDECLARED
    if tensor and kind == DENSE:
        form = DTYPES.get(tensor.number(0, "i")), checked_shape(tensor.numbers(1, "q"))
    return kind, form, False


def _weight_tables(file: Contents, at: int, version: int) -> Iterator[tuple[Buffer, Table]]:
    def number(size: int) -> int:
        nonlocal at
        at += size
        return int.from_bytes(file.read(at - size, size), "little")

    if version == 1:
        buffer = Buffer(file.read, at, file.size - at)
        yield from ((buffer, table) for table in buffer.root().tables(0))
        return
    number(2)
    at = number(2) + at
    end_of_counts = number(2) + at
    count, at = number(2), end_of_counts
    for _ in range(count):
        end = number(4) + at
        start = at + number(4)
        file.require(end)
        buffer, at = Buffer(file.read, start, end - start), end
        yield buffer, buffer.root()


def _locate_weights(file: Contents, at: int, version: int) -> dict[str, Stored]:
    stored, total = {}, 0
    for buffer, weight in _weight_tables(file, at, version):
        name, tensor = weight.text(1), weight.table(3)
        if tensor is None:
            raise ModelError(f"it is damaged, at the weight {name!r}")
        dtype, shape = DTYPES[tensor.number(3, "i")], checked_shape(tensor.numbers(2, "q"))
        (start, size), needed = tensor.span(4), byte_count((dtype, shape))
        buffer.require(start, size)
        total += needed
        if -1 in shape or size < needed or total > file.size:
            raise ModelError(f"it is damaged, at the weight {name!r}")
        stored[name] = dtype, shape, start
    return stored


def read_lite(file: Contents) -> Program:
    version, release, size = _HEADER.unpack(file.read(0, _HEADER.size))
    if version not in (1, 2):
        release = release.partition(b"\0")[0].decode("ascii", "replace")
        remedy = (
            "convert the model again with opt 2.7 or later"
            if not version
            else "2 is the newest known"
        )
        raise ModelError(f"it is of .nb version {version}, from Paddle Lite {release}; {remedy}")
    require_at_most(size, MAX_GRAPH_BYTES, "bytes of graph")
    data = file.read(_HEADER.size, size)
    stored = _locate_weights(file, _HEADER.size + size, version)

    blocks: list[LegacyBlock] = []
    variables: dict[str, Variable] = {}
    op_count = 0
    for described in Buffer(lambda at, size: data[at : at + size], 0, size).root().tables(0):
        blocks.append(block := LegacyBlock())
        for table in described.tables(2):
            name, variable = table.text(0), _variable(table)
            if variable[0] == ARRAY and name not in variables:
                block.arrays.append(name)
            variables.setdefault(name, variable)
        op_count += 1 + described.span(3)[1]
        require_at_most(op_count, MAX_OPS, "ops or more")
        for table in described.tables(3):
            inputs, outputs = _slots(table.tables(1)), _slots(table.tables(2))
            op = LegacyOp(table.text(0), inputs, outputs, _Attributes(table.tables(3)))
            block.ops += unfused(op, stored)
    variables |= {name: (DENSE, (dtype, shape), True) for name, (dtype, shape, _) in stored.items()}
    program = program_of(blocks, variables, trusts_dtypes=False)
    program.stored = stored
    return program
