"""From legacy ops, which `.pdmodel` and `.nb` files both hold, to a program."""

from __future__ import annotations

import functools
import re
from collections import Counter
from typing import Any, TypeAlias

from ..errors import MAX_NESTING, ModelError, require_at_most
from .legacy_names import ROWS
from .program import DTYPES, UNDECLARED, Attributes, Block, Form, Key, Op, Program, Slot

DENSE, ARRAY = 7, 13

#: Its kind, its form, and whether it is saved with the model.
Variable: TypeAlias = "tuple[int, Form, bool]"
Slots: TypeAlias = dict[str, list[str]]


class LegacyOp:
    """Empty slots are left out. A part of what the file has as one op has an empty label."""

    __slots__ = ("attributes", "inputs", "label", "name", "outputs")

    def __init__(self, name: str, inputs: Slots, outputs: Slots, attributes: Attributes) -> None:
        self.name, self.inputs, self.outputs, self.attributes = name, inputs, outputs, attributes
        self.label: str | None = None


class LegacyBlock:
    def __init__(self) -> None:
        self.ops: list[LegacyOp] = []
        self.arrays: list[str] = []  # no op makes them


class _Renamed:
    """Legacy attributes under PIR's names."""

    def __init__(self, attributes: Attributes, names: dict[str, str]) -> None:
        self._attributes, self._names = attributes, names

    def get(self, name: str) -> Any:
        if name == "is_legacy":  # for the ops whose meaning has changed
            return True
        value = self._attributes.get(self._names.get(name, name))
        return DTYPES.get(value) if name.endswith("dtype") else value


@functools.lru_cache(1024)
def _parse(row: str) -> tuple[str, list[list[str]], list[str], dict[str, str]]:
    slots, _, renamed = row.partition(";")
    inputs, _, outputs = slots.partition(">")
    name, *operands = inputs.split()
    names = dict(pair.split("=") for pair in renamed.split())
    return name, [choices.split("|") for choices in operands], outputs.split() or ["Out"], names


def _first_filled(slots: Slots, choices: list[str]) -> Slot:
    for choice in choices:
        if variables := slots.get(choice.rstrip("*")):
            return [*variables] if choice.endswith("*") else variables[0]
    return None


def _as_custom(op: LegacyOp, label: str) -> Op | None:
    from ..ops.custom import find_custom_op, parameter_names

    found = find_custom_op(op.name)
    if found is None:
        return None

    def contents(slot: str, variables: list[str]) -> Slot:
        return [*variables] if "@VECTOR" in slot else variables[0]

    def serial_number(entry: tuple[str, list[str]]) -> list[int]:
        return [int(digits) for digits in re.findall("[0-9]+", entry[1][0])]

    inputs = {slot.partition("@")[0].lower(): contents(slot, v) for slot, v in op.inputs.items()}
    # The file has the slots by name, and only their variables tell the declared order.
    results = [contents(*entry) for entry in sorted(op.outputs.items(), key=serial_number)]
    operands = [inputs.get(name) for name in parameter_names(found)]
    return Op(f"custom.{op.name}", label, operands, results, op.attributes)


def _row_for(op: LegacyOp, arrays: set[str]) -> str | None:
    if op.name == "write_to_array":  # the only op that reads its output
        op.inputs["Array"] = op.outputs["Out"]
    if op.name == "slice" and op.inputs["Input"][0] in arrays:
        return ROWS["slice_array" if op.outputs["Out"][0] in arrays else "slice_array_dense"]
    return ROWS.get(op.name)


def _normalised(op: LegacyOp, arrays: set[str]) -> Op:
    label = op.name if op.label is None else op.label
    row = _row_for(op, arrays)
    if row is None:
        if custom := _as_custom(op, label):
            return custom
        is_plain = op.inputs.keys() <= {"X", "Y"} and "Out" in op.outputs
        row = f"{op.name} X Y" if is_plain and op.name.isidentifier() else "unknown"
    name, inputs, outputs, names = _parse(row)
    operands = [_first_filled(op.inputs, choices) for choices in inputs]
    results = [_first_filled(op.outputs, [slot]) for slot in outputs]
    return Op(name, label, operands, results, _Renamed(op.attributes, names))


class _Converter:
    def __init__(self, blocks: list[LegacyBlock]) -> None:
        self._unused = dict(enumerate(blocks))
        self._arrays = {name for block in blocks for name in block.arrays}
        self.feeds: list[tuple[int, str]] = []
        self.fetches: list[tuple[int, str]] = []

    def block(self, number: int, depth: int = 0) -> Block:
        require_at_most(depth, MAX_NESTING, "blocks inside each other")
        if number not in self._unused:
            raise ModelError(f"it is cut off or damaged: block {number} is missing or used twice")
        legacy, block = self._unused.pop(number), Block()
        block.ops = [Op("create_array", "", [], [name], {}) for name in legacy.arrays]
        for op in legacy.ops:
            if op.name == "feed":
                self.feeds.append((op.attributes.get("col") or 0, op.outputs["Out"][0]))
            elif op.name == "fetch":
                self.fetches.append((op.attributes.get("col") or 0, op.inputs["X"][0]))
            elif op.name in ("while", "conditional_block", "conditional_block_infer"):
                block.ops.append(self._control(op, depth))
            # A loop's body assigns to itself what it does not change.
            elif op.name != "assign" or op.inputs.get("X") != op.outputs.get("Out"):
                block.ops.append(_normalised(op, self._arrays))
        return block

    def _control(self, legacy: LegacyOp, depth: int) -> Op:
        body = self.block(legacy.attributes.get("sub_block"), depth + 1)
        if legacy.name == "while":
            op = Op("while", legacy.name, [legacy.inputs["Condition"][0]], [], {})
            op.blocks, body.yields = [body], op.operands
        else:
            op = Op("if", legacy.name, [legacy.inputs["Cond"][0]], [], {})
            op.blocks = [body, Block()]
        op.rewrites = legacy.outputs.get("Out", [])
        return op


def program_of(
    blocks: list[LegacyBlock], variables: dict[str, Variable], trusts_dtypes: bool = True
) -> Program:
    """Without `trusts_dtypes`, only those of inputs and weights are believed."""
    converter = _Converter(blocks)
    main = converter.block(0)
    writes = Counter(main.written())

    def declared(key: Key) -> Form:
        _, (dtype, shape), is_saved = variables.get(str(key), (DENSE, UNDECLARED, False))
        if is_saved or not writes[key]:
            return dtype, shape
        # A name may be used again at another rank, and no axes may mean that none were worked out.
        return dtype if trusts_dtypes else None, shape if shape and writes[key] == 1 else None

    program = Program(declared)
    program.main = main
    program.inputs = [(name, name, variables[name][1]) for _, name in sorted(converter.feeds)]
    program.outputs = [(name, name) for _, name in sorted(converter.fetches)]
    program.weights = {
        name: name for name, (kind, _, is_saved) in variables.items() if is_saved and kind == DENSE
    }
    return program
