"""Fuzz the readers of exported models, and the engine on what they accept: bytes of any format.

    python tests/fuzz/fuzz_model_files.py -max_total_time=600

An input is a graph, or a graph and its weights with DIVIDER between them.
"""

import sys
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1] / "support"))

with atheris.instrument_imports(include=["paddle_lite_mini._graph.readers"]):
    from model_files import combined, legacy_sample
    from model_harness import fuzz_models, try_model
    from saved_samples import SAVED

    from paddle_lite_mini._graph.readers import lite, pdmodel, pir  # noqa: F401

DIVIDER = b"<weights>"


def seeds():
    graph, weights = legacy_sample()
    yield graph + DIVIDER + combined(weights)
    for name in ("pair", "halvings", "classifier"):
        yield DIVIDER.join(path.read_bytes() for path in sorted((SAVED / name).iterdir()))
    yield from (path.read_bytes() for path in sorted(SAVED.glob("lite/*.nb")))


def mutate(data, max_size, seed):
    """Binary formats are full of lengths and offsets, so most edits leave all in its place."""
    if seed % 4 == 0 or len(data) < 8:
        return atheris.Mutate(data, max_size)
    at = seed // 4 % (len(data) - 4)
    part = atheris.Mutate(data[at : at + 4], 4)
    return data[:at] + part + data[at + len(part) :]


def check(data):
    graph, _, weights = data.partition(DIVIDER)
    try_model(graph, weights, optimize=len(data) % 2 == 0 or sum(data[::97]) % 2 == 0)


fuzz_models(check, seeds(), share=1 / 10, custom_mutator=mutate)
