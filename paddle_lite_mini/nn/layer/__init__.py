"""The layers, in the modules where Paddle keeps them."""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from ..._support import loading as _loading
from . import (
    activation,
    common,
    container,
    conv,
    layers,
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

if _TYPE_CHECKING:
    from . import loss

__getattr__, __dir__ = _loading.on_first_use(globals(), modules=["loss"], names={})
