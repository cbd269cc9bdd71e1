"""Files that were once saved must open for ever. Add samples to saved/; never change one.

"v1" files were written by release 0.1.0, and "paddle-3.3" files by PaddlePaddle 3.3.1.
"""

import pickle
import pkgutil

import pytest
from arrays import FLOAT8S
from saved_samples import SAVED, assert_is_the_sample

import paddle_lite_mini as paddle
from paddle_lite_mini.testing import assert_close


def unpickled(name):
    return pickle.loads((SAVED / f"v1-{name}.pickle").read_bytes())


@pytest.mark.parametrize(("writer", "without"), [("v1", ()), ("paddle-3.3", FLOAT8S)])
def test_checkpoints(writer, without):
    assert_is_the_sample(paddle.load(SAVED / f"{writer}-state.pdparams"), without)
    checkpoint = paddle.load(SAVED / f"{writer}-nested-protocol2.pdparams")
    assert_is_the_sample(checkpoint["model"], without)
    assert (checkpoint["epoch"], checkpoint["losses"].tolist()) == (3, [0.5, 0.25])


@pytest.mark.parametrize("protocol", [2, 5])
def test_pickles(protocol):
    saved = unpickled(f"protocol{protocol}")
    assert_is_the_sample(saved["tensors"])
    assert saved["dtype"] is paddle.bfloat16 and saved["place"] == paddle.CPUPlace()
    marked = saved["marked"]
    assert (marked.item(), marked.name, marked.stop_gradient, marked.note) == (1, "w", False, "x")


def test_a_fused_function():
    scale = unpickled("fused")
    assert scale(paddle.to_tensor(10.0)).tolist() == [20, 30]


def test_every_public_callable():
    """A layer may hold any function, and a pickle names the module that defined it at the time."""
    saved = unpickled("callables")
    assert len(saved) == 1236
    # The method was the function, and a pickle keeps that. It has Paddle's default axis by now.
    assert saved.pop("paddle_lite_mini:Tensor.softmax") is paddle.nn.functional.softmax
    assert [path for path, old in saved.items() if old is not pkgutil.resolve_name(path)] == []


def test_every_kind_of_layer():
    saved = unpickled("layers")
    assert len(saved) == 71
    for name, (layer, inputs, expected) in saved.items():
        assert type(layer) is getattr(paddle.nn, name)
        result = layer(*inputs)
        assert_close(result if paddle.is_tensor(result) else result[0], expected, msg=name)


def test_a_topk_and_a_layer_that_holds_a_hook_and_a_function():
    saved = unpickled("holders")
    assert type(saved["topk"]) is type(paddle.topk(paddle.ones([1]), 1))
    assert (saved["topk"].values.tolist(), saved["topk"].indices.tolist()) == ([3, 2], [1, 2])
    layer, x, doubled = saved["hooked"]
    assert layer.activation is paddle.sort
    assert_close(layer(x), doubled)
    assert_close(layer.forward(x) * 2, doubled)
