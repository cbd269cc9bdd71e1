"""The layers, in the modules where Paddle keeps them."""

from ..._not_offered import missing_name_hook
from . import activation, common, container, conv, layers, norm, pooling, rnn, transformer, vision
from .layers import Layer

__all__ = [
    "Layer",
    "activation",
    "common",
    "container",
    "conv",
    "layers",
    "norm",
    "pooling",
    "rnn",
    "transformer",
    "vision",
]
__getattr__ = missing_name_hook(__name__)
