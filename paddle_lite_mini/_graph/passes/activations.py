"""Finds activations that a model spells out, so that they can join an epilogue."""

from __future__ import annotations

from ..graph import Graph, Node, Operand
from .wiring import Wiring, both_orders, kind_of, number_of, remove_unused


def _gated_op(x: Operand, gate: Node | None) -> str | None:
    """The op that x * gate is."""
    if gate is None or gate.inputs[0] is not x:
        return None
    if kind_of(gate) == "sigmoid":
        return "silu"
    slope, offset = (number_of(operand, 0) for operand in gate.inputs[1:])
    return "hardswish" if slope and abs(slope - 1 / 6) < 1e-7 and offset == 0.5 else None


def recognize_activations(graph: Graph) -> None:
    wiring = Wiring(graph)
    for node in graph.nodes:
        if kind_of(node) != "multiply":
            continue
        for x, gate in both_orders(node):
            if op := _gated_op(x, wiring.maker(gate, "sigmoid", "hardsigmoid")):
                node.inputs, node.options = [x], {"op": op}
    remove_unused(graph)
