"""The same models in PyTorch's functions, over the weights that Paddle saved."""

from __future__ import annotations

import functools
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F

Weights = dict[str, Any]


def _linear(w: Weights, name: str, x: Any) -> Any:
    return F.linear(x, w[f"{name}.weight"], w[f"{name}.bias"])


def _layer_norm(w: Weights, name: str, x: Any) -> Any:
    return F.layer_norm(x, x.shape[-1:], w[f"{name}.weight"], w[f"{name}.bias"])


def _conv(w: Weights, name: str, x: Any, stride: int = 1) -> Any:
    weight = w[f"{name}.weight"]
    padding, groups = weight.shape[2] // 2, x.shape[1] // weight.shape[1]
    return F.conv2d(x, weight, w.get(f"{name}.bias"), stride, padding, 1, groups)


def _batch_norm(w: Weights, name: str, x: Any, epsilon: float = 1e-5) -> Any:
    values = (w[f"{name}.{part}"] for part in ("_mean", "_variance", "weight", "bias"))
    return F.batch_norm(x, *values, eps=epsilon)


def minilm(w: Weights, ids: Any) -> Any:
    x = F.embedding(ids, w["words.weight"]) + w["positions.weight"][: ids.shape[1]]
    x = _layer_norm(w, "norm", x)
    for layer in (f"encoder.layers.{depth}" for depth in range(6)):
        heads = (
            _linear(w, f"{layer}.self_attn.{part}_proj", x).unflatten(2, (12, -1)).transpose(1, 2)
            for part in "qkv"
        )
        attended = F.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
        x = x + _linear(w, f"{layer}.self_attn.out_proj", attended)
        x = _layer_norm(w, f"{layer}.norm1", x)
        x = x + _linear(w, f"{layer}.linear2", F.gelu(_linear(w, f"{layer}.linear1", x)))
        x = _layer_norm(w, f"{layer}.norm2", x)
    return F.normalize(x.mean(1))


def resnet50(w: Weights, x: Any) -> Any:
    x = F.max_pool2d(_batch_norm(w, "bn1", _conv(w, "conv1", x, 2)).relu_(), 3, 2, 1)
    for stage, depth in enumerate([3, 4, 6, 3], 1):
        for position in range(depth):
            block, stride = f"layer{stage}.{position}", 2 if stage > 1 and position == 0 else 1
            y = _batch_norm(w, f"{block}.bn1", _conv(w, f"{block}.conv1", x)).relu_()
            y = _batch_norm(w, f"{block}.bn2", _conv(w, f"{block}.conv2", y, stride)).relu_()
            y = _batch_norm(w, f"{block}.bn3", _conv(w, f"{block}.conv3", y))
            if position == 0:
                x = _conv(w, f"{block}.downsample.0", x, stride)
                x = _batch_norm(w, f"{block}.downsample.1", x)
            x = y.add_(x).relu_()
    return _linear(w, "fc", x.mean((2, 3)))


def mobilenet_v3(w: Weights, x: Any) -> Any:
    def unit(name: str, x: Any, stride: int = 1) -> Any:
        return _batch_norm(w, f"{name}.1", _conv(w, f"{name}.0", x, stride), 1e-3)

    x = F.hardswish(unit("conv", x, 2), inplace=True)
    for position in range(15):
        block, y = f"blocks.{position}", x
        activation = F.relu if position < 6 else F.hardswish
        if f"{block}.expand_conv.0.weight" in w:
            y = activation(unit(f"{block}.expand_conv", y), inplace=True)
        stride = 2 if position in (1, 3, 6, 12) else 1
        y = activation(unit(f"{block}.bottleneck_conv", y, stride), inplace=True)
        if f"{block}.mid_se.fc1.weight" in w:
            squeezed = _conv(w, f"{block}.mid_se.fc1", y.mean((2, 3), keepdim=True)).relu_()
            y = y * F.hardsigmoid(_conv(w, f"{block}.mid_se.fc2", squeezed))
        y = unit(f"{block}.linear_conv", y)
        x = y.add_(x) if y.shape == x.shape else y
    x = F.hardswish(unit("lastconv", x), inplace=True).mean((2, 3))
    return _linear(w, "classifier.3", F.hardswish(_linear(w, "classifier.0", x)))


def load(name: str, folder: Path, device: str = "cpu") -> Callable[[Any], Any]:
    torch.backends.cudnn.allow_tf32 = False  # which has ten bits of float32's 23
    with open(folder / f"{name}.pdparams", "rb") as file:
        arrays = pickle.load(file)  # written by this same run
    del arrays["StructuredToParameterName@@"]
    weights = {}
    while arrays:
        key, array = arrays.popitem()
        is_linear = array.ndim == 2 and key not in ("words.weight", "positions.weight")
        weights[key] = torch.from_numpy(array.T if is_linear else array).contiguous().to(device)
    return functools.partial(globals()[name], weights)
