"""Activations. Most are the C functions themselves."""

from ..._core import (
    Tensor,
    elu,
    elu_,
    gelu,
    hardsigmoid,
    hardswish,
    hardtanh,
    hardtanh_,
    leaky_relu,
    leaky_relu_,
    log_softmax,
    mish,
    prelu,
    relu,
    relu6,
    relu_,
    selu,
    sigmoid,
    silu,
    softmax,
    softmax_,
    softplus,
    swish,
    tanh,
    tanh_,
)
from ..._support.dtypes import widened
from ..._support.operation import operation
from ..._support.parsing import checked

__all__ = [
    "elu",
    "elu_",
    "gelu",
    "glu",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "hardtanh_",
    "leaky_relu",
    "leaky_relu_",
    "log_sigmoid",
    "log_softmax",
    "mish",
    "prelu",
    "relu",
    "relu6",
    "relu_",
    "selu",
    "sigmoid",
    "silu",
    "softmax",
    "softmax_",
    "softplus",
    "swish",
    "tanh",
    "tanh_",
]


@operation
def log_sigmoid(x: Tensor, name: str | None = None) -> Tensor:
    """log(sigmoid(x)), without underflow."""
    return -softplus(-x)


@operation
def glu(x: Tensor, axis: int = -1, name: str | None = None) -> Tensor:
    """The first half of `x` along `axis`, times the sigmoid of the second half."""
    checked(x)
    if not -x.ndim <= axis < x.ndim or x.shape[axis] % 2:
        raise ValueError(f"x of shape {x.shape} cannot be halved along axis {axis}")
    values, gates = widened(x).chunk(2, axis)
    return (values * sigmoid(gates)).astype(x.dtype)
