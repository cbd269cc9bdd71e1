"""Whole eager models on a device."""

import copy

import numpy as np
import pytest
from arrays import assert_identical, tensor
from dense import normal
from sketches import assert_near

import paddle_lite_mini as paddle
import paddle_lite_mini.nn.functional as F
from paddle_lite_mini import nn
from paddle_lite_mini.memory import cache_stats
from paddle_lite_mini.vision import models

IMAGES = normal(2, 3, 64, 64)


class Translator(nn.Layer):
    def __init__(self):
        super().__init__()
        self.transformer = nn.Transformer(96, 4, 2, 2, 200, activation="gelu")
        self.words = nn.Linear(96, 300)

    def forward(self, x):
        mask = paddle.full([9, 9], -np.inf, device=x.place).triu(1)
        return F.softmax(self.words(self.transformer(x, x[:, :9], tgt_mask=mask)))


MODELS = {
    "ResNet": (models.resnet18, IMAGES),
    "MobileNet": (models.mobilenet_v3_small, IMAGES),
    "transformer": (Translator, normal(2, 70, 96)),
}


def made(name):
    """Batch norms have the input's statistics, so that every layer bears on the result."""
    paddle.seed(0)
    make, x = MODELS[name]
    model = make()
    for layer in model.sublayers():
        if isinstance(layer, nn.BatchNorm2D):
            layer.register_forward_pre_hook(calibrate)
    model.eval()
    return model, x, model(tensor(x)).numpy()


def calibrate(norm, inputs):
    if inputs[0].place.is_cpu_place():
        norm._mean.set_value(inputs[0].mean([0, 2, 3]))
        norm._variance.set_value(inputs[0].var([0, 2, 3]) + 0.01)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_matches_the_cpu(device, name):
    model, x, expected = made(name)
    result = model.to(device)(tensor(x, place=device))
    assert result.place == paddle.Place(device)
    assert abs(expected[0] - expected[1]).max() > 0.05 * abs(expected).max()
    assert_near(result.numpy(), expected, 1e-4)


@pytest.mark.limited
@pytest.mark.parametrize("name", MODELS)
def test_a_model_reads_nothing_back_and_waits_for_nothing(device, driver_count, name):
    model, x, _ = made(name)
    model, x = model.to(device), tensor(x, place=device)
    before = driver_count("bytes_read"), driver_count("waits")
    model(x)
    assert (driver_count("bytes_read"), driver_count("waits")) == before


@pytest.mark.limited
def test_a_full_device_loses_nothing(device):
    model = nn.Sequential(nn.Conv2D(64, 8, 3), nn.MaxPool2D(2), nn.Flatten(), nn.Linear(72, 9))
    model, x = model.to(device), tensor(normal(2, 64, 8, 8), place=device)
    expected, held, failures = model(x).numpy(), [], 0
    for size in 1 << 23, 1 << 18, 1 << 13, 1 << 8:
        with pytest.raises(MemoryError):
            while True:
                held.append(paddle.empty([size], "uint8", device=device))
    held.sort(key=len, reverse=True)
    # Memory comes back a little at a time, so that the model gets further and further.
    while True:
        used = cache_stats(device)["used_bytes"]
        try:
            result = model(x)
            break
        except MemoryError:
            failures += 1
        assert cache_stats(device)["used_bytes"] == used
        held.pop()
    assert failures > 0
    assert_identical(result, expected)


@pytest.mark.long
@pytest.mark.parametrize("name", MODELS)
def test_a_model_in_float16(device, name):
    model, x, expected = made(name)
    result = copy.deepcopy(model).to(device, "float16")(tensor(x.astype("float16"), place=device))
    assert result.dtype == paddle.float16
    assert_near(result.numpy().astype("float32"), expected, 5e-2)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: paddle.einsum("bhqd,bhkd->bhqk", x, x),
        lambda x: paddle.einsum("abii->ba", x),
        lambda x: F.unfold(x, [3, 2], 2, 1, [1, 2]),
    ],
    ids=["einsum", "trace", "unfold"],
)
def test_functions_that_models_are_written_with(device, function):
    x = normal(2, 3, 6, 6)
    result = function(tensor(x, place=device))
    assert result.place == paddle.Place(device)
    assert_near(result.numpy(), function(tensor(x)).numpy())
