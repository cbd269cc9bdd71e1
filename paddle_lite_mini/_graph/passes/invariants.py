"""Takes a layer out of a loop if it gives the same result each time, as a decoder's keys do."""

from __future__ import annotations

from ..graph import Graph, Node

# These cannot fail on the values that they meet, so they may run though the loop never does.
WORTH_MOVING = ("linear", "conv", "matmul", "transpose")


def _take_invariants(body: Graph) -> list[Node]:
    changing = set(body.inputs)
    moved, kept = [], []
    for node in body.nodes:
        if node.op in WORTH_MOVING and changing.isdisjoint(node.reads()):
            moved.append(node)
        else:
            kept.append(node)
            changing.update(node.outputs)
    body.nodes = kept
    return moved


def hoist_invariants(graph: Graph) -> None:
    graph.nodes = [
        each
        for node in graph.nodes
        for each in [*(_take_invariants(node.options["body"]) if node.op == "while" else ()), node]
    ]
