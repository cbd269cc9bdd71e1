"""The models in Paddle's API. Paddle and this library run the same code, and the same files."""

from __future__ import annotations

import importlib
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import paddle
from paddle import nn


def _vision_models() -> Any:
    """Paddle's own model sources, whichever library `paddle` stands for."""
    if paddle.__name__ != "paddle":
        real = PathFinder.find_spec("paddle")
        assert real is not None
        assert real.origin is not None
        importlib.import_module("paddle.vision.ops")  # ours, before the path changes
        paddle.vision.__path__.insert(0, str(Path(real.origin).with_name("vision")))
    from paddle.vision import models

    return models


def minilm() -> Any:
    class MiniLM(nn.Layer):  # type: ignore[misc,unused-ignore]
        def __init__(self) -> None:
            super().__init__()
            self.words, self.positions = nn.Embedding(30522, 384), nn.Embedding(512, 384)
            self.norm = nn.LayerNorm(384)
            block = nn.TransformerEncoderLayer(384, 12, 1536, activation="gelu")
            self.encoder = nn.TransformerEncoder(block, 6)

        def forward(self, ids: Any) -> Any:
            x = self.words(ids) + self.positions(paddle.arange(ids.shape[1]))
            return nn.functional.normalize(self.encoder(self.norm(x)).mean(1))

    return MiniLM()


def resnet50() -> Any:
    return _vision_models().resnet50()


def mobilenet_v3() -> Any:
    return _vision_models().mobilenet_v3_large()


def load(name: str, folder: Path, device: str = "cpu") -> Any:
    paddle.set_device(device)
    model = globals()[name]()
    model.set_state_dict(paddle.load(str(folder / f"{name}.pdparams")))
    model.eval()
    return model


def calibrate(model: Any, sample: tuple[int, ...]) -> None:
    """Batch norm gets the statistics of one batch, so that activations keep a usual size."""
    norms = [layer for layer in model.sublayers() if isinstance(layer, nn.BatchNorm2D)]
    for norm in norms:
        norm._momentum = 0.0
    if norms:
        model(paddle.randn([2, *sample]))


def save_random_weights(name: str, folder: Path) -> None:
    paddle.seed(0)
    model = globals()[name]()
    calibrate(model, (3, 224, 224))
    paddle.save(model.state_dict(), str(folder / f"{name}.pdparams"))
