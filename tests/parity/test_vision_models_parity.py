"""`vision.models` has Paddle's parameters, and with Paddle's values for them its results."""

import os
import sys

import numpy as np
import paddle as real
import pytest
from core_oracle import eval_strictly

import paddle_lite_mini as ours
from paddle_lite_mini.vision.models import _published

# A model of each family, with the side of its images.
MODELS = {
    "LeNet()": 28, "alexnet()": 224, "vgg11(batch_norm=True, num_classes=0)": 64, "resnet18()": 64,
    "resnext50_32x4d(num_classes=7)": 64, "mobilenet_v1(scale=0.75)": 64,
    "mobilenet_v2(scale=1.4)": 64,
    "mobilenet_v3_small(scale=0.75)": 64, "mobilenet_v3_large()": 64, "shufflenet_v2_swish()": 64,
    "squeezenet1_0()": 64, "squeezenet1_1(with_pool=False)": 64, "densenet121(dropout=0.1)": 64,
    "googlenet()": 224, "inception_v3()": 171, "resnet18(num_classes=0, with_pool=False)": 64,
    "googlenet(num_classes=0)": 224,
}  # fmt: skip
if os.environ.get("THOROUGH"):
    MODELS |= {f"{name}()": 224 for name in real.vision.models.__all__ if name.islower()}


@pytest.mark.parametrize("call", MODELS)
def test_models(call):
    real.seed(0)
    mine, theirs = (eval_strictly(m, call, {**vars(m.vision.models)}) for m in (ours, real))
    side = MODELS[call]
    x = np.random.default_rng(0).standard_normal((2, 1 if side == 28 else 3, side, side), "float32")
    norms = [layer for layer in theirs.sublayers() if hasattr(layer, "_variance")]
    for norm in norms:  # so that each gets this batch's statistics
        norm.weight.set_value(real.uniform(norm.weight.shape, min=0.5, max=1.0))
        norm.bias.set_value(real.uniform(norm.bias.shape, min=-0.2, max=0.8))
        norm._momentum = 0.0
    with real.no_grad():
        if norms:
            theirs(real.to_tensor(x))
        expected = theirs.eval()(real.to_tensor(x))
    state = {key: value.numpy() for key, value in theirs.state_dict().items()}
    assert list(mine.state_dict()) == list(state)
    mine.load_state_dict(state)
    actual = mine.eval()(ours.to_tensor(x))
    for pair in zip(actual, expected, strict=True) if "googlenet" in call else [(actual, expected)]:
        values, wanted = (tensor.numpy() for tensor in pair)
        scale = np.abs(wanted).max()
        assert np.abs(wanted[0] - wanted[1]).max() > 1e-3 * scale, "it ignores its input"
        np.testing.assert_allclose(values, wanted, 0, 1e-4 * scale, strict=True)


def test_every_model_is_offered_and_downloads_what_paddle_does(monkeypatch):
    assert set(ours.vision.models.__all__) == set(real.vision.models.__all__)
    modules = {getattr(real.vision.models, name).__module__ for name in real.vision.models.__all__}
    tables = [getattr(sys.modules[module], "model_urls", {}) for module in modules]
    asked = set()
    monkeypatch.setattr(
        ours.utils.download, "get_weights_path_from_url", lambda *file: asked.add(file)
    )
    monkeypatch.setattr(_published, "load", lambda path: {})
    for name in _published._FILES:
        _published.with_weights(ours.nn.Layer(), name, True)
    assert asked == {tuple(file) for table in tables for file in table.values()}
