"""An exported model runs the custom operators that have been loaded."""

import numpy as np
from model_files import legacy_graph, legacy_op, pir_graph, pir_op, variable

import paddle_lite_mini as paddle

X = np.array([[1, 2]], "float32")


def run(folder, graph):
    (folder / "model.pdmodel").write_bytes(graph)
    return [result.tolist() for result in paddle.jit.load(folder)(X)]


def test_in_pir(ops, tmp_path):
    attributes = {"flag": True, "Small": 2, "large": 2**40, "single": 0.5, "wide": 0.1}
    graph = [
        pir_op("custom_op.floating", [1], [2]),
        pir_op("custom_op.add_one_", [2], [3]),
        pir_op("custom_op.numbers", [1], [4, 5], **attributes),
    ]
    expected = [each.tolist() for each in ops.numbers(paddle.to_tensor(X), *attributes.values())]
    assert run(tmp_path, pir_graph(graph, [3, 4, 5])) == [[[3, 5]], *expected]


def test_in_a_legacy_graph_whose_slots_are_in_the_order_of_their_names(ops, tmp_path):
    results = {"NewX": "op.tmp_10", "Thrice": "op.tmp_11", "Twice": "op.tmp_8"}
    graph = [
        legacy_op("mixed_outputs", {"X": "x", "Y@OPTIONAL": "x"}, results | {"NewY": "op.tmp_9"}),
        legacy_op("add_one_to_each", {"X@VECTOR": ["x", "x"]}, {"Out@VECTOR": ["a", "b"]}),
    ]
    twice, _, new, thrice = ops.mixed_outputs(paddle.to_tensor(X), paddle.to_tensor(X))
    outputs = [*results.values(), "a", "b", "x"]
    actual = run(tmp_path, legacy_graph([variable("x", [1, 2])], graph, outputs=outputs))
    assert actual == [new.tolist(), thrice.tolist(), twice.tolist(), [[2, 3]], [[2, 3]], [[1, 2]]]
