"""What a file says, before it is translated. Ops have PIR's names, operands and attributes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeAlias

from ..errors import MAX_RANK, ModelError, require_at_most

#: What the file calls a variable. An op may give a key a new value.
Key: TypeAlias = "str | int"
#: An operand or a result: one variable, a list of them, or none.
Slot: TypeAlias = "Key | list[Key] | None"
#: A dtype and a shape, as far as they are declared. A list of tensors has a list of these.
Form: TypeAlias = "tuple[str | None, tuple[int, ...] | None]"
#: A weight's dtype, its shape, and the offset of its elements in their file.
Stored: TypeAlias = tuple[str, tuple[int, ...], int]

UNDECLARED: Form = None, None

#: By the numbers that legacy files have for them.
DTYPES = {
    **{0: "bool", 1: "int16", 2: "int32", 3: "int64", 4: "float16", 5: "float32", 6: "float64"},
    **{20: "uint8", 21: "int8", 22: "bfloat16", 23: "complex64", 24: "complex128"},
}


def checked_shape(sizes: Sequence[int]) -> tuple[int, ...]:
    require_at_most(len(sizes), MAX_RANK, "axes in one tensor")
    if not all(type(size) is int for size in sizes):
        raise ModelError("it is damaged: a shape holds more than integers")
    return tuple([max(size, -1) for size in sizes])


class Attributes(Protocol):
    """A reader may leave an attribute undecoded until it is asked for."""

    def get(self, name: str, /) -> Any: ...


class Read:
    """An attribute whose value is that of a variable."""

    def __init__(self, slot: Slot) -> None:
        self.slot = slot


class Op:
    """Its label is the file's own name for it."""

    __slots__ = ("attributes", "blocks", "label", "name", "operands", "results", "rewrites")

    def __init__(
        self,
        name: str,
        label: str,
        operands: list[Slot],
        results: list[Slot],
        attributes: Attributes,
    ) -> None:
        self.name, self.label = name, label
        self.operands, self.results, self.attributes = operands, results, attributes
        self.blocks: Sequence[Block] = ()
        #: An op in place gives these keys its first result. One with blocks may define them there.
        self.rewrites: Sequence[Key] = ()


class Block:
    def __init__(self) -> None:
        self.arguments: list[Key] = []
        self.ops: list[Op] = []
        self.yields: list[Slot] = []

    def written(self) -> Iterator[Key]:
        for op in self.ops:
            for slot in (*op.results, *op.rewrites):
                yield from slot if isinstance(slot, list) else () if slot is None else (slot,)
            for block in op.blocks:
                yield from block.written()


class Program:
    def __init__(self, declared: Callable[[Key], Any]) -> None:
        self.main = Block()
        self.declared = declared
        self.inputs: list[tuple[str, Key, Form]] = []
        self.outputs: list[tuple[str, Key]] = []
        self.weights: dict[str, Key] = {}
        #: Where the weights are, if they are in the graph's own file.
        self.stored: dict[str, Stored] = {}
