"""Shares a graph between a GPU and the host, and adds a `transfer` wherever a value crosses.

Work on the inputs and the weights runs on the device. Shapes are known on the host, so what is
worked out from them alone stays there, and the host never waits for it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from .._core import CPUPlace, Place, Tensor
from .graph import Graph, Node, Operand, Value, constant
from .lowering import calls_python

HOST, DEVICE = False, True

#: These go to the device even if their inputs are on the host.
HEAVY_OPS = {"conv", "conv_transpose", "linear", "matmul", "attention"}
#: From this position on, an op's inputs are sizes or a condition, which the host reads.
FIRST_READ_BY_HOST = {
    **dict.fromkeys(("full", "arange", "if"), 0),
    **dict.fromkeys(("reshape", "squeeze", "unsqueeze", "slice", "expand", "tile", "roll"), 1),
    **dict.fromkeys(("pad", "split", "reduce", "adaptive_pool", "resize"), 1),
    **{"set_slice": 2, "conv_transpose": 3},
}
#: Only the shape of the input at this position is read, so it may be anywhere.
ONLY_MEASURED = {"shape": 0, "align": 1}


def _nodes(graph: Graph) -> Iterator[Node]:
    return (node for inner in graph.walk() for node in inner.nodes)


def _operands(node: Node) -> Iterator[tuple[int, Value, bool]]:
    """The position of each input whose elements are read, the input, and whether it is data."""
    for position, operand in enumerate(node.inputs):
        if isinstance(operand, Value) and position != ONLY_MEASURED.get(node.op):
            yield position, operand, position < FIRST_READ_BY_HOST.get(node.op, len(node.inputs))


def _merges(node: Node) -> Sequence[tuple[list[Value], Sequence[Operand]]]:
    """Of a branch or a loop: the values that share a slot, and those that are put in it."""
    if node.op == "if":
        then, otherwise = node.inner_graphs()
        rows = zip(node.outputs, then.outputs, otherwise.outputs, strict=False)
        return [([result], sources) for result, *sources in rows]
    (body,) = node.inner_graphs()
    turns = zip(body.inputs, node.outputs, node.inputs[1:], body.outputs[1:], strict=False)
    return [([carried, result], sources) for carried, result, *sources in turns]


def values_on_device(graph: Graph) -> set[Value]:
    """The inputs count among them. A loop may carry a value there only on a later turn."""
    found, count = set(graph.inputs), -1
    while count < len(found):
        count = len(found)
        _spread(graph, found)
    return found


def _spread(graph: Graph, found: set[Value]) -> None:
    for node in graph.nodes:
        if node.inner_graphs():
            for inner in node.inner_graphs():
                _spread(inner, found)
            for targets, sources in _merges(node):
                if not found.isdisjoint(sources):
                    found.update(targets)
        elif not calls_python(node) and (
            node.op in HEAVY_OPS
            or any(is_data and value in found for _, value, is_data in _operands(node))
        ):
            found.update(node.outputs)


def host_work(graph: Graph) -> dict[str, str]:
    """What keeps each of some ops, by label, from simply being queued on a device."""
    computed = values_on_device(graph) - set(graph.inputs)
    found = {}
    for node in _nodes(graph):
        if calls_python(node):
            found[node.label] = "runs on the host"
        elif node.op == "nonzero" and node.outputs[0] in computed:
            found[node.label] = "waits for its count"
        elif node.op == "while" and not computed.isdisjoint(
            [node.inputs[0], *node.options["body"].outputs[:1]]
        ):
            found[node.label] = "waits for its condition"
        elif any(value in computed and not is_data for _, value, is_data in _operands(node)):
            found.setdefault(
                node.label, f"waits for its {'condition' if node.op == 'if' else 'sizes'}"
            )
    return found


class _Placement:
    def __init__(self, graph: Graph, place: Place) -> None:
        self._places = {HOST: CPUPlace(), DEVICE: place}
        self._on_device = values_on_device(graph)
        self._given = set(graph.inputs)  # these may come on either side
        self._copies: defaultdict[Value, dict[bool, Value]] = defaultdict(dict)

    def on(self, side: bool, value: Value) -> Value:
        """The value, or its one copy on that side."""
        if side == (value in self._on_device) and value not in self._given:
            return value
        copies = self._copies[value]
        if side not in copies and isinstance(value.constant, Tensor):
            copies[side] = constant(value.constant.copy_to(self._places[side]))
        return copies.setdefault(side, Value(value.name, value.dtype, value.shape))

    def _all_on(self, sides: list[bool], values: list[Value]) -> list[Value]:
        return [*map(self.on, sides, values), *values[len(sides) :]]

    def redirect_inputs(self, node: Node) -> None:
        sides = [value in self._on_device for value in node.outputs]
        if node.op == "while":
            body, sides = node.options["body"], [HOST, *sides]
            node.inputs = [*self._all_on(sides, list(node.inputs))]  # type: ignore[arg-type]
            body.outputs = self._all_on(sides, body.outputs)
            return
        for branch in node.inner_graphs():
            branch.outputs = self._all_on(sides, branch.outputs)
        for position, value, is_data in list(_operands(node)):
            node.inputs[position] = self.on(is_data and any(sides), value)

    def _transfers(self, values: list[Value]) -> Iterator[Node]:
        for value in values:
            for side, copy in self._copies.pop(value, {}).items():
                if copy.constant is None:
                    label = "copy to the device" if side else "copy to the host"
                    yield Node("transfer", [value], [copy], {"place": self._places[side]}, label)

    def add_transfers(self, graph: Graph) -> None:
        """Each follows its value's maker, so a loop repeats none that it need not."""
        graph.nodes = [
            *self._transfers(graph.inputs),
            *(each for node in graph.nodes for each in (node, *self._transfers(node.outputs))),
        ]


def place_graph(graph: Graph, place: Place) -> None:
    """Uploads the weights. The outputs will be on the device."""
    placement = _Placement(graph, place)
    for node in _nodes(graph):
        placement.redirect_inputs(node)
    graph.outputs = [placement.on(DEVICE, value) for value in graph.outputs]
    for inner in graph.walk():
        placement.add_transfers(inner)
