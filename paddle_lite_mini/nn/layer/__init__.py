"""The layers, in the modules where Paddle keeps them."""

from ..._support import not_offered as _not_offered
from . import (
    activation,
    common,
    container,
    conv,
    layers,
    loss,
    norm,
    pooling,
    rnn,
    transformer,
    vision,
)
from .layers import Layer

__all__ = [
    "Layer",
    "activation",
    "common",
    "container",
    "conv",
    "layers",
    "loss",
    "norm",
    "pooling",
    "rnn",
    "transformer",
    "vision",
]
__getattr__ = _not_offered.missing_name_hook(__name__)
