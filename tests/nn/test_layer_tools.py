"""Layers made from functions, the weight hooks, and the methods under PyTorch's names."""

import copy
import inspect
import pickle
import subprocess
import sys

import numpy as np
import pytest

import paddle_lite_mini as paddle
from paddle_lite_mini import nn
from paddle_lite_mini.testing import assert_close


def test_a_layer_of_the_table_can_be_subclassed_changed_and_pickled():
    class Halved(nn.L1Loss):
        def __init__(self):
            super().__init__("sum")

        def forward(self, x, y):
            return super().forward(x, target=y) / 2

    x, y = paddle.ones([4]), paddle.zeros([4])
    layer = Halved()
    assert str(inspect.signature(nn.L1Loss)) == "(reduction='mean', name=None)"
    assert str(inspect.signature(Halved)) == "()"
    assert layer(x, y).item() == 2
    layer.reduction = "mean"
    assert layer(x, y).item() == 0.5
    restored = pickle.loads(pickle.dumps(nn.Softshrink(lambd=0.25)))
    assert (repr(restored), restored(x)[0].item()) == ("Softshrink(threshold=0.25)", 0.75)
    with pytest.raises(TypeError, match=r"MaxPool3D: .*kernel_size"):
        nn.MaxPool3D()
    with pytest.raises(TypeError, match="Softshrink: forward takes only x"):
        restored(x, 1)


@pytest.mark.parametrize("name", ["type", "modules", "half", "float", "double", "cuda"])
def test_a_member_keeps_a_name_that_a_method_has_too(name):
    model, linear, parameter = nn.Layer(), nn.Linear(1, 1), nn.Parameter(paddle.ones([1]))
    setattr(model, name, linear)
    assert getattr(model, name) is linear
    delattr(model, name)
    assert model.add_parameter(name, parameter) is getattr(model, name)
    assert getattr(nn.Layer(), name).__func__ is getattr(nn.Layer, name)


def test_half_leaves_integers_alone_and_type_does_not():
    model = nn.Linear(1, 1)
    model.register_buffer("steps", paddle.to_tensor([2049]))
    assert (model.half().weight.dtype, model.steps.item()) == (paddle.float16, 2049)
    assert model.type("float64").steps.dtype == paddle.float64


def test_a_strict_load_names_the_keys():
    with pytest.raises(RuntimeError, match=r"misses the keys \['bias'\].*expect \['other'\]"):
        nn.Linear(1, 1).load_state_dict({"weight": paddle.ones([1, 1]), "other": 1})


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda layer: pickle.loads(pickle.dumps(layer))])
def test_weight_norm_follows_loaded_values_in_a_copy_too(clone):
    x, plain = paddle.rand([1, 2, 5]), nn.Conv1D(2, 3, 2, bias_attr=False)
    expected = plain(x)
    layer = clone(nn.utils.weight_norm(plain))
    assert_close(layer(x), expected)
    layer.load_state_dict({"weight_v": plain.weight_v * 7, "weight_g": plain.weight_g * 2})
    nn.utils.remove_weight_norm(layer)
    assert list(layer.state_dict()) == ["weight"]
    assert_close(layer(x), expected * 2)
    assert_close(plain(x), expected)


def test_spectral_norm_converges_on_a_norm_of_one():
    paddle.seed(0)
    layer = nn.utils.spectral_norm(nn.Linear(4, 3), n_power_iterations=200)
    layer(paddle.ones([1, 4]))
    assert np.linalg.norm(layer.weight.numpy(), 2) == pytest.approx(1, abs=1e-4)


def test_rms_norm():
    x, weight = np.random.default_rng(0).standard_normal((2, 5, 2, 3)), np.arange(6.0).reshape(2, 3)
    factors = ((x**2).mean((2, 3), keepdims=True) + 0.1) ** -0.5
    results = nn.functional.rms_norm(paddle.to_tensor(x), [2, 3], paddle.to_tensor(weight), 0.1)
    np.testing.assert_allclose(results[0].numpy(), x * factors * weight)
    np.testing.assert_allclose(results[1].numpy(), factors.ravel())


@pytest.mark.parametrize(("layer", "rank"), [(nn.Dropout3D, 5), (nn.FeatureAlphaDropout, 4)])
def test_whole_channels_are_dropped_and_only_in_training(layer, rank):
    paddle.seed(0)
    x = paddle.ones([4] * rank)
    channels = layer()(x).flatten(2)
    assert (channels == channels[..., :1]).all() and len(paddle.unique(channels)) == 2
    assert_close(layer().eval()(x), x)


def test_a_decoder_of_ones_own_stops_each_sample_at_its_end():
    class Countdown(nn.decode.Decoder):
        def initialize(self, inits):
            return None, inits, inits <= 0

        def step(self, time, inputs, states):
            return states, states - 1, None, states <= 1

    outputs, states, lengths = nn.dynamic_decode(
        Countdown(), paddle.to_tensor([3, 1]), impute_finished=True, return_length=True
    )
    assert (outputs.tolist(), states.tolist(), lengths.tolist()) == (
        [[3, 2, 1], [1, 0, 0]],
        [0, 0],
        [3, 1],
    )


def test_the_rarer_parts_of_nn_load_on_first_use():
    script = "import sys; from paddle_lite_mini import nn; nn.Linear; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    rarer = ("decode", "init", "utils", "layer.loss", "functional.loss")
    assert "paddle_lite_mini.nn.layer.common" in loaded
    assert not {f"paddle_lite_mini.nn.{part}" for part in rarer} & set(loaded)


def test_the_first_releases_pickle_of_a_padding_method_opens():
    saved = b"\x80\x04cpaddle_lite_mini.nn.layer.common\n_Pad.forward\n."
    assert pickle.loads(saved) is nn.Pad2D.forward
