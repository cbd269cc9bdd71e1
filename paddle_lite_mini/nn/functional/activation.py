"""Activations. Most are the C functions themselves."""

from ... import arange, rand, uniform
from ..._core import (
    Tensor,
    celu,
    elu,
    elu_,
    gelu,
    hardshrink,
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
    softshrink,
    softsign,
    swish,
    tanh,
    tanh_,
    thresholded_relu,
    thresholded_relu_,
    where,
)
from ..._support.dtypes import widened
from ..._support.operation import operation
from ..._support.parsing import as_axis, checked
from ._arguments import check_float

__all__ = [
    "celu",
    "elu",
    "elu_",
    "gelu",
    "glu",
    "gumbel_softmax",
    "hardshrink",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "hardtanh_",
    "leaky_relu",
    "leaky_relu_",
    "log_sigmoid",
    "log_softmax",
    "maxout",
    "mish",
    "prelu",
    "relu",
    "relu6",
    "relu_",
    "rrelu",
    "selu",
    "sigmoid",
    "silu",
    "softmax",
    "softmax_",
    "softplus",
    "softshrink",
    "softsign",
    "swiglu",
    "swish",
    "tanh",
    "tanh_",
    "tanhshrink",
    "thresholded_relu",
    "thresholded_relu_",
]


@operation
def log_sigmoid(x: Tensor, name: str | None = None) -> Tensor:
    """log(sigmoid(x)), without underflow."""
    return -softplus(-x)


def _halves(x: Tensor, axis: int) -> list[Tensor]:
    checked(x)
    if not -x.ndim <= axis < x.ndim or x.shape[axis] % 2:
        raise ValueError(f"x of shape {x.shape} cannot be halved along axis {axis}")
    return list(widened(x).chunk(2, axis))


@operation
def glu(x: Tensor, axis: int = -1, name: str | None = None) -> Tensor:
    """The first half of `x` along `axis`, times the sigmoid of the second half."""
    values, gates = _halves(x, axis)
    return (values * sigmoid(gates)).astype(x.dtype)


@operation
def swiglu(x: Tensor, y: Tensor | None = None, name: str | None = None) -> Tensor:
    """silu(x) * y. Without `y`, the two are the halves of the last axis of `x`."""
    check_float("x", x)
    gates, values = _halves(x, -1) if y is None else (widened(x), widened(checked(y, "y")))
    return (silu(gates) * values).astype(x.dtype)


@operation
def tanhshrink(x: Tensor, name: str | None = None) -> Tensor:
    """x - tanh(x)."""
    check_float("x", x)
    wide = widened(x)
    return (wide - tanh(wide)).astype(x.dtype)


@operation
def maxout(x: Tensor, groups: int, axis: int = 1, name: str | None = None) -> Tensor:
    """The maximum of each run of `groups` channels."""
    axis = as_axis(axis, checked(x).ndim)
    if not x.ndim or groups < 1 or x.shape[axis] % groups:
        raise ValueError(f"axis {axis} of the shape {x.shape} cannot form runs of {groups}")
    return x.unflatten(axis, [x.shape[axis] // groups, groups]).max(axis + 1)


@operation
def rrelu(
    x: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = True,
    name: str | None = None,
) -> Tensor:
    """`leaky_relu` with slopes drawn from [lower, upper] in training, and else with their mean."""
    check_float("x", x)
    if not 0 <= lower <= upper <= 1:
        raise ValueError(f"0 <= lower <= upper <= 1 must hold, but they are {lower} and {upper}")
    if not training or lower == upper:
        return leaky_relu(x, (lower + upper) / 2)
    return where(x < 0, x * uniform(x.shape, x.dtype, lower, upper, device=x.place), x)


@operation
def gumbel_softmax(
    x: Tensor, temperature: float = 1.0, hard: bool = False, axis: int = -1, name: str | None = None
) -> Tensor:
    """softmax((x + Gumbel noise) / temperature), or if `hard` a 1 at its greatest element."""
    check_float("x", x)
    if not temperature > 0:
        raise ValueError(f"temperature must be positive, not {temperature}")
    wide, axis = widened(x), as_axis(axis, x.ndim)
    noisy = wide - (-rand(x.shape, wide.dtype, device=x.place).log()).log()
    if not hard or not x.ndim:
        return softmax(noisy / temperature, axis).astype(x.dtype)
    positions = arange(x.shape[axis], device=x.place).reshape([-1, *[1] * (x.ndim - axis - 1)])
    return (positions == noisy.argmax(axis, True)).astype(x.dtype)
