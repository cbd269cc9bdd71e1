"""The initializers as functions that fill a tensor, under PyTorch's names."""

from .. import eye
from .._core import Tensor
from .._support import not_offered as _not_offered
from . import initializer
from .initializer import calculate_gain

__all__ = [
    "calculate_gain",
    "constant_",
    "dirac_",
    "eye_",
    "kaiming_normal_",
    "kaiming_uniform_",
    "normal_",
    "ones_",
    "orthogonal_",
    "trunc_normal_",
    "uniform_",
    "xavier_normal_",
    "xavier_uniform_",
    "zeros_",
]
__getattr__ = _not_offered.missing_name_hook(__name__)


def constant_(tensor: Tensor, val: float) -> None:
    initializer.Constant(val)(tensor)


def zeros_(tensor: Tensor) -> None:
    initializer.Constant(0)(tensor)


def ones_(tensor: Tensor) -> None:
    initializer.Constant(1)(tensor)


def eye_(tensor: Tensor) -> None:
    if tensor.ndim != 2:
        raise ValueError(f"eye_: the shape {tensor.shape} must have 2 axes")
    initializer.Assign(eye(len(tensor), tensor.shape[1]))(tensor)


def dirac_(tensor: Tensor, groups: int = 1) -> None:
    initializer.Dirac(groups)(tensor)


def orthogonal_(tensor: Tensor, gain: float = 1) -> None:
    initializer.Orthogonal(gain)(tensor)


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0) -> None:
    initializer.Uniform(a, b)(tensor)


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0) -> None:
    initializer.Normal(mean, std)(tensor)


def trunc_normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0
) -> None:
    initializer.TruncatedNormal(mean, std, a, b)(tensor)


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, fan_in: float | None = None, fan_out: float | None = None
) -> None:
    initializer.XavierUniform(fan_in, fan_out, gain)(tensor)


def xavier_normal_(
    tensor: Tensor, gain: float = 1.0, fan_in: float | None = None, fan_out: float | None = None
) -> None:
    initializer.XavierNormal(fan_in, fan_out, gain)(tensor)


def kaiming_uniform_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> None:
    initializer.KaimingUniform(None, a, nonlinearity, mode)(tensor)


def kaiming_normal_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> None:
    initializer.KaimingNormal(None, a, nonlinearity, mode)(tensor)
