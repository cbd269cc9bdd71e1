"""Puts the channels of images last in memory, where a vector holds one pixel's neighbours.

Only convolutions are told. Other steps keep the order that they find, so an image is turned once on
its way in, and again only if a reshape needs it.
"""

from __future__ import annotations

from ..graph import Graph
from .wiring import tensor_of


def choose_layouts(graph: Graph) -> None:
    for node in graph.nodes:
        weight = tensor_of(node.inputs[1]) if node.op in ("conv", "conv_transpose") else None
        if weight is not None and weight.ndim <= 4:
            node.options = {**node.options, "channels_last": True}
