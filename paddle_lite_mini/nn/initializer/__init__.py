"""Ways to fill a parameter. Pass one in a ParamAttr, or call it on an existing parameter."""

import math

import numpy as np
import numpy.typing as npt

from ... import randn, uniform
from ..._core import Tensor, _assign, _rebind, to_tensor
from ..._support import not_offered as _not_offered
from ..._support.operation import errors_named
from ..._support.weights import fitted

__all__ = [
    "Assign",
    "Bilinear",
    "Constant",
    "Dirac",
    "Initializer",
    "KaimingNormal",
    "KaimingUniform",
    "Normal",
    "Orthogonal",
    "TruncatedNormal",
    "Uniform",
    "XavierNormal",
    "XavierUniform",
    "calculate_gain",
    "set_global_initializer",
]
__getattr__ = _not_offered.missing_name_hook(__name__)

_GAINS = {
    **dict.fromkeys(("linear", "sigmoid", "conv1d", "conv2d", "conv3d"), 1.0),
    **dict.fromkeys(("conv1d_transpose", "conv2d_transpose", "conv3d_transpose"), 1.0),
    "tanh": 5 / 3,
    "relu": math.sqrt(2),
    "selu": 3 / 4,
}


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor that keeps the variance steady through `nonlinearity`; `param` is its slope."""
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS:
        raise ValueError(f"calculate_gain: {nonlinearity!r} is no known nonlinearity")
    return _GAINS[nonlinearity]


def _fans(shape: list[int]) -> tuple[int, int]:
    """Inputs per output, and outputs per input: a matrix is [in, out], a filter [out, in, ...]."""
    if len(shape) <= 2:
        return (shape[0], shape[-1]) if shape else (1, 1)
    taps = math.prod(shape[2:])
    return shape[1] * taps, shape[0] * taps


class Initializer:
    """The base class. A subclass says what values a shape gets."""

    def __call__(self, param: Tensor, block: object = None) -> None:
        """Overwrite the elements of `param`."""
        if not isinstance(param, Tensor):
            raise TypeError(f"{type(self).__name__}: param must be a Tensor, not {param!r}")
        if param.size:
            self._fill(param)

    def _fill(self, param: Tensor) -> None:
        raise NotImplementedError(f"{type(self).__name__} does not say how to fill a parameter")


class Constant(Initializer):
    """One value everywhere."""

    def __init__(self, value: float = 0.0) -> None:
        self._value = value

    def _fill(self, param: Tensor) -> None:
        param.fill_(self._value)


class Assign(Initializer):
    """The elements of a tensor, array or list. The parameter takes their shape too."""

    def __init__(self, value: Tensor | npt.ArrayLike, name: str | None = None) -> None:
        self._value = value

    def _fill(self, param: Tensor) -> None:
        value = self._value
        if isinstance(value, np.ndarray) and value.dtype == np.uint16:  # Paddle's bfloat16
            with errors_named("Assign"):
                value = fitted(value, param)
        value = to_tensor(value, param.dtype, param.place)
        if value.shape == param.shape:
            _assign(param, value)
        else:
            _rebind(param, value)


class Normal(Initializer):
    """Normally distributed values."""

    def __init__(self, mean: float = 0.0, std: float = 1.0, name: str | None = None) -> None:
        self._mean, self._std_dev = mean, std

    def _fill(self, param: Tensor) -> None:
        param.normal_(self._mean, self._std_dev)


class Uniform(Initializer):
    """Values spread evenly over [low, high)."""

    def __init__(self, low: float = -1.0, high: float = 1.0, name: str | None = None) -> None:
        self._low, self._high = low, high

    def _fill(self, param: Tensor) -> None:
        param.uniform_(self._low, self._high)


class TruncatedNormal(Initializer):
    """Normally distributed values, limited to [a, b]."""

    def __init__(
        self,
        mean: float = 0.0,
        std: float = 1.0,
        a: float = -2.0,
        b: float = 2.0,
        name: str | None = None,
    ) -> None:
        if not a < b:
            raise ValueError(f"TruncatedNormal: a must be less than b, but they are {a} and {b}")
        self._mean, self._std_dev, self._a, self._b = mean, std, a, b

    def _fill(self, param: Tensor) -> None:
        param.normal_(self._mean, self._std_dev)
        outside = (param < self._a) | (param > self._b)
        if count := int(outside.sum()):
            param[outside] = to_tensor(self._draw_inside(count), param.dtype, param.place)

    def _draw_inside(self, count: int) -> list[float]:
        """Inverts the distribution function, so that a narrow interval needs no retries."""
        from statistics import NormalDist

        distribution = NormalDist(self._mean, self._std_dev)
        low, high = distribution.cdf(self._a), distribution.cdf(self._b)
        shares = (
            uniform([count], "float64", low, high, device="cpu").clip(1e-300, 1 - 1e-16).tolist()
        )
        return [min(max(distribution.inv_cdf(share), self._a), self._b) for share in shares]


class _Scaled(Initializer):
    """Centred on zero, with a spread that follows from the shape."""

    _is_uniform = False

    def _deviation(self, fan_in: int, fan_out: int) -> float:
        raise NotImplementedError

    def _fill(self, param: Tensor) -> None:
        deviation = self._deviation(*_fans(param.shape))
        if self._is_uniform:
            param.uniform_(-math.sqrt(3) * deviation, math.sqrt(3) * deviation)
        else:
            param.normal_(0.0, deviation)


class _Xavier(_Scaled):
    def __init__(
        self,
        fan_in: float | None = None,
        fan_out: float | None = None,
        gain: float = 1.0,
        name: str | None = None,
    ) -> None:
        self._fan_in, self._fan_out, self._gain = fan_in, fan_out, gain

    def _deviation(self, fan_in: int, fan_out: int) -> float:
        return self._gain * math.sqrt(2 / ((self._fan_in or fan_in) + (self._fan_out or fan_out)))


class XavierNormal(_Xavier):
    """Normal, with a deviation of gain * sqrt(2 / (fan_in + fan_out))."""


class XavierUniform(_Xavier):
    """Uniform, with a deviation of gain * sqrt(2 / (fan_in + fan_out))."""

    _is_uniform = True


class _Kaiming(_Scaled):
    def __init__(
        self,
        fan_in: float | None = None,
        negative_slope: float = 0.0,
        nonlinearity: str = "relu",
        mode: str = "fan_in",
    ) -> None:
        if mode not in ("fan_in", "fan_out"):
            raise ValueError(f"{type(self).__name__}: mode must be fan_in or fan_out, not {mode!r}")
        self._fan_in, self._mode = fan_in, mode
        self._gain = calculate_gain(nonlinearity, negative_slope)

    def _deviation(self, fan_in: int, fan_out: int) -> float:
        fan = self._fan_in or (fan_in if self._mode == "fan_in" else fan_out)
        return self._gain / math.sqrt(fan)


class KaimingNormal(_Kaiming):
    """Normal, with a deviation of the nonlinearity's gain / sqrt(fan)."""


class KaimingUniform(_Kaiming):
    """Uniform, with a deviation of the nonlinearity's gain / sqrt(fan)."""

    _is_uniform = True


class Orthogonal(Initializer):
    """`gain` times a random orthonormal matrix, of the first axis by the rest."""

    def __init__(self, gain: float = 1.0, name: str | None = None) -> None:
        self._gain = gain

    def _fill(self, param: Tensor) -> None:
        if param.ndim < 2:
            raise ValueError(f"Orthogonal: the shape {param.shape} must have 2 axes or more")
        rows, columns = len(param), param.size // len(param)
        tall = randn([max(rows, columns), min(rows, columns)], "float64", device="cpu")
        q, r = np.linalg.qr(tall.numpy())
        q = q * np.sign(r.diagonal()) * self._gain  # the signs make every such matrix as likely
        Assign((q.T if rows < columns else q).reshape(param.shape))(param)


class Dirac(Initializer):
    """Filters that pass each of a group's channels through unchanged."""

    def __init__(self, groups: int = 1, name: str | None = None) -> None:
        self._groups = groups

    def _fill(self, param: Tensor) -> None:
        if param.ndim not in (3, 4, 5) or self._groups < 1 or len(param) % self._groups:
            raise ValueError(
                f"Dirac: {param.shape} is no shape of {self._groups} groups of filters"
            )
        filters, channels, *kernel = param.shape
        values = np.zeros(param.shape, "float32")
        middle = np.ravel_multi_index([size // 2 for size in kernel], kernel)
        centres = values.reshape(filters, channels, -1)[:, :, middle]
        centres[...] = np.tile(np.eye(filters // self._groups, channels), (self._groups, 1))
        Assign(values)(param)


class Bilinear(Initializer):
    """Square filters with which a transposed convolution enlarges an image bilinearly."""

    def _fill(self, param: Tensor) -> None:
        if param.ndim != 4 or param.shape[2] != param.shape[3]:
            raise ValueError(f"Bilinear: {param.shape} is no shape of square filters")
        side = param.shape[3]
        factor = math.ceil(side / 2)
        centre = (2 * factor - 1 - factor % 2) / (2 * factor)
        # As in Paddle, the row is the flat position over the side, not rounded down.
        positions = np.arange(side * side).reshape(side, side)
        down, across = (1 - abs(p / factor - centre) for p in (positions / side, positions % side))
        Assign(np.broadcast_to(down * across, param.shape))(param)


_global_fills: dict[str, Initializer | None] = {"weight": None, "bias": None}


def set_global_initializer(
    weight_init: Initializer | None, bias_init: Initializer | None = None
) -> None:
    """From now on, fill with these each parameter whose ParamAttr names none. None undoes that."""
    for fill in (weight_init, bias_init):
        if not isinstance(fill, Initializer | None):
            raise TypeError(
                f"set_global_initializer: expected an Initializer or None, not {fill!r}"
            )
    _global_fills.update(weight=weight_init, bias=bias_init)
