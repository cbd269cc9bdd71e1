"""Fuzz the translators, the passes and the engine: well-formed graphs whose contents are wrong.

    python tests/fuzz/fuzz_graphs.py -max_total_time=600

The graphs are PIR that the real Paddle exports. An input is the seed of a few edits to one of them.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from model_harness import fuzz_models, try_model

EXPORTER = Path(__file__).parents[1] / "parity" / "exporter.py"
GROUPS = (
    "activations shapes indexing convolutions windows norms sequences boxes branches loops lists"
)
INTEGERS = (
    -(2**63),
    -(2**31),
    -9,
    -3,
    -2,
    -1,
    0,
    0,
    1,
    1,
    2,
    3,
    4,
    5,
    9,
    2**31 - 1,
    2**40,
    2**63 - 1,
)
FLOATS = (-1.0, 0.0, 1e-30, 0.5, 1.0, 2.0, 3.0, 1e30, float("inf"), float("nan"))
DTYPES = ("bool", "uint8", "int32", "int64", "float16", "float32", "float64", "complex64")


def exports():
    """Each model's graph, weights and inputs."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, EXPORTER, folder, *GROUPS.split(), "encoder", "fusions"]
        subprocess.run(command, check=True, capture_output=True)
        for graph in sorted(Path(folder).glob("*/*/model.json")):
            weights = graph.with_suffix(".pdiparams")
            with np.load(graph.with_name("inputs.npz")) as inputs:
                yield graph.read_bytes(), weights.exists() and weights.read_bytes(), dict(inputs)


def all_ops(region):
    for block in region["blocks"]:
        for op in block["ops"]:
            if op["#"] != "p":
                yield op
            for inner in op.get("regions", ()):
                yield from all_ops(inner)


def ops_of(document):
    return list(all_ops(document["program"]["regions"][0]))


def places(holder):
    """Where each list, number and text is."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if key not in ("#", "N") and not isinstance(value, dict):
            yield holder, key
        if isinstance(value, dict | list):
            yield from places(value)


def another(value, choose):
    if isinstance(value, list):
        return choose.choice([value[1:], value + value[:1], value[::-1], []])
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return choose.choice(DTYPES if value in DTYPES else TEXTS)
    return choose.choice(INTEGERS if isinstance(value, int) else FLOATS)


def edit_graph(ops, choose):
    op, kind = choose.choice(ops), choose.random()
    if kind < 0.1:
        op["#"] = choose.choice(NAMES)
    elif kind < 0.3 and op["I"]:
        choose.choice(op["I"])["%"] = choose.choice([0, *(v["%"] for o in ops for v in o["I"])])
    elif spots := list(places(op["O"] if kind < 0.4 else op["A"])):
        holder, key = choose.choice(spots)
        holder[key] = another(holder[key], choose)


def edit_input(array, choose):
    sizes = [choose.choice([size, size, 0, 1, size + 1]) for size in array.shape]
    odd = choose.choice(FLOATS if array.dtype.kind == "f" else INTEGERS[1:-2])
    return np.resize(array if choose.random() < 0.6 else np.array(odd, array.dtype), sizes)


MODELS = list(exports())
EVERY_OP = [op for graph, _, _ in MODELS for op in ops_of(json.loads(graph))]
NAMES = sorted({op["#"] for op in EVERY_OP})
TEXTS = ("", "NCHW", "NHWC", "NDHWC", "SAME", "VALID", "max", "avg", "reflect", "circular", "GRU")


def check(data):
    choose = random.Random(data)
    graph, weights, inputs = choose.choice(MODELS)
    document, inputs = json.loads(graph), dict(inputs)
    for _ in range(choose.randint(1, 3)):
        if choose.random() < 0.25:
            name = choose.choice(list(inputs))
            inputs[name] = edit_input(inputs[name], choose)
        else:
            edit_graph(ops_of(document), choose)
    try_model(json.dumps(document).encode(), weights, choose.random() < 0.7, inputs)


fuzz_models(check, [bytes(16)], share=1 / 20)
