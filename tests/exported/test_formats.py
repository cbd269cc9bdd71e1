"""Each format and each way to lay out its files.

tests/saved/lite is what parity/lite_exporter.py made of the programs `fusions` and `quantised`.
"""

import json
import os
import pickle
import shutil
import struct

import numpy as np
import pytest
from model_files import (
    combined,
    legacy_graph,
    legacy_op,
    legacy_sample,
    pir_graph,
    pir_op,
    variable,
    weight_record,
)
from saved_samples import SAVED

import paddle_lite_mini as paddle
from paddle_lite_mini._graph.ops import find_translator, functions
from paddle_lite_mini._graph.readers.legacy_names import ROWS

LITE = SAVED / "lite"
GRAPH, WEIGHTS = legacy_sample()
X, Y = np.array([[1, 2]], "float32"), [[80, 128]]
LAYOUTS = {
    "combined": {"inference.pdmodel": GRAPH, "inference.pdiparams": combined(WEIGHTS)},
    "fluid": {"__model__": GRAPH, "__params__": combined(WEIGHTS)},
    "hub": {"model": GRAPH, "params": combined(WEIGHTS), "labels.json": b'{"0": "cat"}'},
    "loose": {"__model__": GRAPH, **{name: weight_record(w) for name, w in WEIGHTS.items()}},
    "misnamed": {"inference.json": GRAPH, "inference.pdiparams": combined(WEIGHTS)},
}


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder


@pytest.mark.parametrize("layout", LAYOUTS)
def test_legacy_files_under_a_path_that_is_not_ascii(layout, tmp_path):
    folder = write(tmp_path / "模型 é 🙂", LAYOUTS[layout])
    for path in (folder, os.fsencode(folder), *map(folder.joinpath, list(LAYOUTS[layout])[:2])):
        assert paddle.jit.load(path)(X).tolist() == Y
    model = paddle.jit.load(folder)
    saved = pickle.dumps(model)
    shutil.rmtree(folder)
    assert model(X).tolist() == pickle.loads(saved)(X).tolist() == Y


def test_weights_lie_in_the_string_order_of_their_names(tmp_path):
    graph, weights = legacy_sample(("linear_10", "linear_2"))
    write(tmp_path, {"m.pdmodel": graph, "m.pdiparams": combined(weights)})
    assert paddle.jit.load(tmp_path)(X).tolist() == Y


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_json_that_an_editor_has_saved(encoding, pair, tmp_path):
    shutil.copytree(pair, tmp_path, dirs_exist_ok=True)
    document = json.loads((pair / "inference.json").read_bytes())
    text = json.dumps(document, indent=4, sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "inference.json").write_bytes(text.encode(encoding))
    assert paddle.jit.load(tmp_path)(X, [3])[0].tolist() == [[7, 10, 13]]


@pytest.mark.parametrize(
    ("model", "inputs", "expected", "count", "tolerance"),
    [
        ("arm", "inputs", "expected", 2, 1e-5),
        ("int8", "inputs", "expected", 2, 3e-2),
        ("int8", "inputs", "int8", 1, 1e-5),  # Lite's own second output is not a number
        ("full_int8", "full_int8_inputs", "full_int8", 1, 1e-5),
    ],
)
def test_paddle_lite_files(model, inputs, expected, count, tolerance):
    with np.load(LITE / f"{inputs}.npz") as given, np.load(LITE / f"{expected}.npz") as wanted:
        results = paddle.jit.load(LITE / f"{model}.nb")(**given)
        for number in range(count):
            result = results[number] if isinstance(results, list) else results
            own = wanted[f"arr_{number}"]
            np.testing.assert_allclose(result.numpy(), own, 0, tolerance * np.abs(own).max())


def as_version_1(data):
    """The same weights, as the items of one FlatBuffer."""
    end = 26 + struct.unpack_from("<Q", data, 18)[0]
    at = end + 4 + struct.unpack_from("<H", data, end + 2)[0]
    count, at, buffers = struct.unpack_from("<H", data, at + 2)[0], at + 8, []
    for _ in range(count):
        total, offset = struct.unpack_from("<II", data, at)
        buffers.append(data[at + 4 + offset : at + 4 + total])
        at += 4 + total
    table = struct.pack("<IHHHxxiII", 12, 6, 8, 4, 8, 4, count)
    for number, buffer in enumerate(buffers):
        distance = 4 * (count - number) + sum(map(len, buffers[:number]))
        table += struct.pack("<I", distance + struct.unpack_from("<I", buffer)[0])
    return b"\1" + data[1:end] + table + b"".join(buffers)


def test_the_first_flatbuffer_version_of_nb(tmp_path):
    write(tmp_path, {"old.nb": as_version_1((LITE / "arm.nb").read_bytes())})
    x = np.linspace(-1, 1, 60, dtype="float32").reshape(1, 3, 5, 4)
    old, new = (paddle.jit.load(path)(x)[0] for path in (tmp_path, LITE / "arm.nb"))
    assert old.any() and old.tolist() == new.tolist()


@pytest.mark.parametrize(
    ("op", "attributes", "expected"),
    [
        ("pad2d", {"paddings": [0, 1, 1, 0], "mode": "edge"}, [[1, 1, 2], [1, 1, 2]]),
        ("pad2d", {"paddings": [1, 0, 0, 1], "pad_value": 9.0}, [[9, 9, 9], [1, 2, 9]]),
        ("relu6", {"threshold": 1.5}, [[1, 1.5]]),
        ("hard_swish", {"threshold": 2.5, "scale": 2.0, "offset": 1.0}, [[1, 2.5]]),
    ],
)
def test_attributes_that_paddle_2_no_longer_runs(op, attributes, expected, tmp_path):
    ops = [legacy_op(op, {"X": "x"}, "y", **attributes)]
    write(tmp_path, {"m.pdmodel": legacy_graph([variable("x", [1, 1, 1, 2])], ops)})
    assert paddle.jit.load(tmp_path)(X[None, None]).tolist() == [[expected]]


def test_the_first_expand_as_tiles(tmp_path):
    ops = [
        legacy_op("fill_constant", {}, "like", shape=[2, 4]),
        legacy_op("expand_as", {"X": "x", "target_tensor": "like"}, "y"),
    ]
    write(tmp_path, {"m.pdmodel": legacy_graph([variable("x", [1, 2])], ops)})
    assert paddle.jit.load(tmp_path)(X).tolist() == [[1, 2, 1, 2]] * 2


def test_ops_that_only_an_export_on_a_gpu_has(tmp_path):
    heads = pir_op("reshape", [1], [2], shape=[1, 3, 2, 2])
    heads["O"] = [{"%": 2, "TT": {"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, [1, 3, 2, 2]]}}]
    ops = [
        heads,
        pir_op("flash_attn", [2, 2, 2, 0, 0], [3], causal=True),
        pir_op("rms_norm", [1, 0], [4], normalized_shape=[4], epsilon=0.5),
        pir_op("max_with_index", [1], [5, 6], dim=0, keepdim=True),
    ]
    ops[1]["O"] = [heads["O"][0] | {"%": 3}]
    write(tmp_path, {"m.json": pir_graph(ops, (3, 4, 5, 6))})
    x = paddle.sin(paddle.arange(12.0)).reshape([3, 4])
    split = x.reshape([1, 3, 2, 2])
    expected = [
        paddle.nn.functional.scaled_dot_product_attention(split, split, split, is_causal=True),
        x / (x.square().mean(1, True) + 0.5).sqrt(),
        *(x.max(0, True), x.argmax(0, True)),
    ]
    for result, wanted in zip(paddle.jit.load(tmp_path)(x), expected, strict=True):
        np.testing.assert_allclose(result.numpy(), wanted.numpy(), 1e-5, strict=True)


def test_every_row_of_the_tables_leads_somewhere():
    assert all(callable(find_translator(row.replace(";", " ").split()[0])) for row in ROWS.values())
    for row in (functions.ROWS | functions.RANDOM_ROWS).values():
        found = paddle
        for name in row.replace(";", " ").split()[0].split("."):
            found = getattr(found, name)
        assert callable(found)
