"""Files that were once saved must open for ever. Add samples to saved/; never change one.

"v1" files were written by release 0.1.0, and "paddle-3.3" files by PaddlePaddle 3.3.1.
"""

import pickle

import pytest
from arrays import FLOAT8S
from saved_samples import SAVED, assert_is_the_sample

import paddle_lite_mini as paddle


@pytest.mark.parametrize(("writer", "without"), [("v1", ()), ("paddle-3.3", FLOAT8S)])
def test_checkpoints(writer, without):
    assert_is_the_sample(paddle.load(SAVED / f"{writer}-state.pdparams"), without)
    checkpoint = paddle.load(SAVED / f"{writer}-nested-protocol2.pdparams")
    assert_is_the_sample(checkpoint["model"], without)
    assert (checkpoint["epoch"], checkpoint["losses"].tolist()) == (3, [0.5, 0.25])


@pytest.mark.parametrize("protocol", [2, 5])
def test_pickles(protocol):
    saved = pickle.loads((SAVED / f"v1-protocol{protocol}.pickle").read_bytes())
    assert_is_the_sample(saved["tensors"])
    assert saved["dtype"] is paddle.bfloat16 and saved["place"] == paddle.CPUPlace()
    marked = saved["marked"]
    assert (marked.item(), marked.name, marked.stop_gradient, marked.note) == (1, "w", False, "x")


def test_a_fused_function():
    scale = pickle.loads((SAVED / "v1-fused.pickle").read_bytes())
    assert scale(paddle.to_tensor(10.0)).tolist() == [20, 30]
