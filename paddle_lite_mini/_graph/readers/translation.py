"""From a program to a graph: variables become values, and each op goes to its translator."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import contextmanager
from typing import Any

from ..errors import MAX_OPERANDS, SIGNS_OF_DAMAGE, ModelError, require_at_most
from ..graph import Graph, Value
from ..ops import find_translator
from ..ops.builder import Builder, Unsupported
from .program import UNDECLARED, Block, Key, Op, Program, Read, Slot


class Translation:
    """It goes on past an op that is not supported, so that one message can name them all."""

    def __init__(self, program: Program) -> None:
        self.graph = Graph()
        self.labels: list[str] = []
        self.unsupported: set[str] = set()
        #: The weights that an op reads, still without their contents.
        self.weights: dict[str, Value] = {}
        self._declared = program.declared
        self._weight_names = {key: name for name, key in program.weights.items()}
        self._builder = Builder(self.graph)
        self._values: MutableMapping[Key, Any] = {}
        self._operand_count = 0

        for name, key, form in program.inputs:
            self._values[key] = Value(name, *form)
            self.graph.inputs.append(self._values[key])
        self._run(program.main)
        if not program.outputs:
            raise ModelError("it has no outputs, so it was not exported for inference")
        taken = {*self.graph.inputs, *self.weights.values()}
        for name, key in program.outputs:
            value = self._tensor(key)
            if value in taken or value.constant is not None or key in self._weight_names:
                self._builder.label = "fetch"
                value = self._builder.copy(value)
            value.name = name
            taken.add(value)
            self.graph.outputs.append(value)

    def _read(self, slot: Slot) -> Any:
        if slot is None:
            return None
        if isinstance(slot, list):
            return [self._read(key) for key in slot]
        if slot in self._values:
            return self._values[slot]
        name = self._weight_names.get(slot)
        if name is None:
            if self.unsupported:  # which may have been the one to make it
                return Value(str(slot))
            raise ModelError(f"it is damaged: the variable {slot!r} is read before it is written")
        if name not in self.weights:
            self.weights[name] = Value(name, *self._declared(slot))
        return self.weights[name]

    def _tensor(self, slot: Slot) -> Value:
        value = self._read(slot)
        if not isinstance(value, Value):
            raise ModelError(f"it is damaged: the variable {slot!r} is not a tensor")
        return value

    def _forms(self, slot: Slot) -> Any:
        if isinstance(slot, list):
            return [self._declared(key) for key in slot]
        return UNDECLARED if slot is None else self._declared(slot)

    def _write(self, slot: Slot, result: Any, form: Any) -> None:
        if isinstance(slot, list):
            for key, value, own_form in zip(slot, result, form, strict=True):
                self._write(key, value, own_form)
        elif slot is not None and result is not None:
            self._values[slot] = result
            is_list = isinstance(result, list)
            for value, (dtype, shape) in (
                zip(result, form, strict=True) if is_list else [(result, form)]
            ):
                if not value.name and value.constant is None:  # this op made it
                    value.name, value.dtype, value.shape = str(slot), dtype or value.dtype, shape

    def _run(self, block: Block) -> None:
        builder = self._builder
        for op in block.ops:
            if op.label:  # a part of what the file has as one op goes under the first part's label
                self.labels.append(op.label)
                builder.label = op.label
            label = builder.label
            forms = builder.forms = [self._forms(slot) for slot in op.results]
            try:
                results = self._control(op) if op.blocks else self._translate(op)
                for slot, result, form in zip(op.results, results, forms, strict=False):
                    self._write(slot, result, form)
            except Unsupported as refusal:
                self.unsupported.add(f"{label} ({refusal})" if refusal.args else label)
            except ModelError:
                raise
            except SIGNS_OF_DAMAGE as error:
                if not self.unsupported:  # or else this op may only lack what that one makes
                    raise ModelError(f"its op {label} is damaged ({error!r:.200})") from error

    def _translate(self, op: Op) -> Sequence[Any]:
        translator = find_translator(op.name)
        operands = [self._read(slot) for slot in op.operands]
        # One long list can be the operand of op after op.
        self._operand_count += sum([len(each) for each in operands if type(each) is list])
        require_at_most(self._operand_count, MAX_OPERANDS, "operands in lists or more")

        def attribute(name: str) -> Any:
            value = op.attributes.get(name)
            return self._read(value.slot) if type(value) is Read else value

        results = translator(self._builder, operands, attribute)
        results = results if isinstance(results, tuple) else (results,)
        for key in op.rewrites:
            self._values[key] = results[0]
        return results

    @contextmanager
    def _inner_graph(self) -> Iterator[Graph]:
        """What is written in here is forgotten afterwards."""
        builder, graph = self._builder, Graph()
        outer = builder.graph, builder.label, self._values
        builder.graph, self._values = graph, ChainMap({}, self._values)
        try:
            yield graph
        finally:
            builder.graph, builder.label, self._values = outer

    def _control(self, op: Op) -> Sequence[Value]:
        """An `if` or a `while`. The outer variables that it changes become further results."""
        exposed = set(op.rewrites)
        written = dict.fromkeys(key for block in op.blocks for key in block.written())
        changed = [key for key in written if key in self._values or key in self._weight_names]
        for key in written:
            if key in exposed and key not in self._values and key not in self._weight_names:
                self._values[key] = self._builder.tensor([], self._declared(key)[0] or "float32")
                changed.append(key)

        graphs = []
        for block in op.blocks:
            with self._inner_graph() as graph:
                for key in [*block.arguments, *changed] if op.name == "while" else ():
                    self._values[key] = Value(str(key), *self._declared(key))
                    graph.inputs.append(self._values[key])
                self._run(block)
                graph.outputs = [self._tensor(slot) for slot in (*block.yields, *changed)]
                graphs.append(graph)

        count = len(op.results) + len(changed)
        if op.name == "while":
            (body,) = graphs
            inputs = [self._tensor(slot) for slot in (*op.operands, *changed)]
            options, counts = {"body": body}, {len(body.inputs), len(body.outputs) - 1}
            counts.add(len(inputs) - 1)
        else:
            then, otherwise = graphs
            inputs = [self._tensor(op.operands[0])]
            options, counts = (
                {"then": then, "otherwise": otherwise},
                {len(g.outputs) for g in graphs},
            )
        if counts != {count}:
            raise ValueError("its blocks take or give the wrong number of values")
        results = self._builder.add(op.name, inputs, count, options)
        for key, value in zip(changed, results[len(op.results) :], strict=True):
            self._write(key, value, self._declared(key))
        return results
