"""Joins elementwise ops into programs, which pass over memory once."""

from __future__ import annotations

from collections import defaultdict

from ..graph import Graph, Node, Value
from ..lowering import as_program

MOST_NODES = 24
MOST_INPUTS = 16


def _has_room(group: list[Node], node: Node) -> bool:
    made = {each.outputs[0] for each in [*group, node]}
    inputs = {value for each in [*group, node] for value in each.reads()} - made
    return len(group) < MOST_NODES and len(inputs) <= MOST_INPUTS


def fuse_programs(graph: Graph) -> None:
    """Going backwards, a node joins a group if nothing outside that group reads its result."""
    groups: dict[Node, list[Node]] = {}  # by their last nodes, and backwards
    readers: defaultdict[Value, set[Node | None]] = defaultdict(set)
    for value in graph.outputs:
        readers[value].add(None)
    kept = []
    for node in reversed(graph.nodes):
        leader = node
        if node.op in ("apply", "cast"):
            reader, *others = readers[node.outputs[0]] or [None]
            if not others and reader in groups and _has_room(groups[reader], node):
                leader = reader
            groups.setdefault(leader, []).append(node)
        if leader is node:
            kept.append(node)
        for value in node.reads():
            readers[value].add(leader)
    graph.nodes = [as_program(groups[n][::-1]) if n in groups else n for n in reversed(kept)]
