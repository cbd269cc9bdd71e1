"""Passes simplify a graph, and change its results by rounding at most. Each has a file."""

from __future__ import annotations

from ..graph import Graph
from .activations import recognize_activations
from .affine import fold_affine
from .attention import fuse_attention
from .constants import fold_constants
from .epilogues import fuse_epilogues
from .invariants import hoist_invariants
from .layer_norm import fuse_layer_norms
from .layout import choose_layouts
from .linear import make_linear
from .programs import fuse_programs
from .ranks import infer_ranks
from .transposed import unfold_transposed
from .wiring import remove_unused

PASSES = (
    infer_ranks,
    fold_constants,
    remove_unused,
    recognize_activations,
    fuse_layer_norms,
    fuse_attention,
    make_linear,
    fold_affine,
    hoist_invariants,
    fuse_epilogues,
    unfold_transposed,
    choose_layouts,
    fuse_programs,
)


def optimize_graph(graph: Graph) -> None:
    for run_pass in PASSES:
        for each in graph.walk():
            run_pass(each)
