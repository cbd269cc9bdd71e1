"""Weights that a layer computes from other parameters, and all parameters as one vector."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from .. import concat, randn
from .._core import Tensor, _assign
from .._support import not_offered as _not_offered
from .._support.dtypes import widened
from .functional import normalize
from .functional._spectral import spectrally_normalized
from .initializer import Assign
from .layer.common import Linear
from .layer.conv import _ConvTransposeNd
from .layer.layers import Layer

__all__ = [
    "parameters_to_vector",
    "remove_weight_norm",
    "spectral_norm",
    "vector_to_parameters",
    "weight_norm",
]
__getattr__ = _not_offered.missing_name_hook(__name__)

_Layer = TypeVar("_Layer", bound=Layer)


def _parameter_named(caller: str, layer: Layer, name: str) -> Any:
    if (parameter := layer._parameters.get(name)) is None:
        raise ValueError(f"{caller}: {type(layer).__name__} has no parameter {name!r}")
    return parameter


def _new_parameter(layer: Layer, value: Tensor) -> Any:
    return layer.create_parameter(value.shape, Assign(value), value.dtype, device=value.place)


def _lengths(weight: Tensor, dim: int | None) -> Tensor:
    """The norm of each slice along `dim`, in a shape that broadcasts."""
    others = [axis for axis in range(weight.ndim) if axis != dim]
    squares = widened(weight).square()
    return ((squares.sum(others, keepdim=True) if others else squares) + 1e-12).sqrt()


@dataclass
class WeightNorm:
    """The hook that computes a weight from its lengths `_g` and its directions `_v`."""

    name: str
    dim: int | None

    def __call__(self, layer: Layer, inputs: object) -> None:
        g, v = getattr(layer, f"{self.name}_g"), getattr(layer, f"{self.name}_v")
        lengths = _lengths(v, self.dim)
        factors = widened(g).reshape(lengths.shape) / lengths
        setattr(layer, self.name, (widened(v) * factors).astype(v.dtype))


def weight_norm(layer: _Layer, name: str = "weight", dim: int | None = 0) -> _Layer:
    """Replace a parameter by `name_v` and `name_g`, the lengths of its slices along `dim`.

    As in Paddle, a `dim` of None or -1 gives one length to the whole.
    """
    weight = _parameter_named("weight_norm", layer, name)
    if dim is not None and not -weight.ndim <= dim < weight.ndim:
        raise ValueError(f"weight_norm: dim {dim} is out of range for the shape {weight.shape}")
    hook = WeightNorm(name, None if dim is None or dim == -1 else dim % weight.ndim)
    lengths = _lengths(weight, hook.dim).reshape([] if hook.dim is None else [-1])
    layer.add_parameter(f"{name}_v", _new_parameter(layer, weight))
    layer.add_parameter(f"{name}_g", _new_parameter(layer, lengths.astype(weight.dtype)))
    delattr(layer, name)
    hook(layer, None)
    layer.register_forward_pre_hook(hook)
    return layer


def remove_weight_norm(layer: _Layer, name: str = "weight") -> _Layer:
    """Undo `weight_norm`, so that the weight is no longer computed on each call."""
    for handle, hook in layer._forward_pre_hooks.items():
        if isinstance(hook, WeightNorm) and hook.name == name:
            hook(layer, None)
            setattr(layer, name, _new_parameter(layer, getattr(layer, name)))
            delattr(layer, f"{name}_g")
            delattr(layer, f"{name}_v")
            handle.remove()
            return layer
    raise ValueError(f"remove_weight_norm: {name!r} of {type(layer).__name__} has no weight_norm")


@dataclass
class SpectralNorm:
    """The hook that computes a weight from `_orig`. In training it also refines `_u` and `_v`."""

    name: str
    dim: int
    n_power_iterations: int
    eps: float

    def __call__(self, layer: Layer, inputs: object) -> None:
        original, u, v = (getattr(layer, f"{self.name}_{part}") for part in ("orig", "u", "v"))
        steps = self.n_power_iterations if layer.training else 0
        weight, u, v = spectrally_normalized(original, self.dim, u, v, steps, self.eps)
        for suffix, value in ("", weight), ("_u", u), ("_v", v):
            setattr(layer, self.name + suffix, value)


def spectral_norm(
    layer: _Layer,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> _Layer:
    """Divide a parameter, renamed `name_orig`, by its greatest singular value on each call.

    It counts as a matrix with a row for each position along `dim`, by default the outputs' axis.
    """
    weight = _parameter_named("spectral_norm", layer, name)
    if n_power_iterations < 1:
        raise ValueError(f"spectral_norm: {n_power_iterations} power iterations are too few")
    dim = int(isinstance(layer, Linear | _ConvTransposeNd)) if dim is None else dim
    rows = weight.shape[dim]
    for part, size in ("u", rows), ("v", weight.size // rows):
        start = randn([size], weight.dtype, device=weight.place)
        layer.register_buffer(f"{name}_{part}", normalize(start, axis=0, epsilon=eps))
    delattr(layer, name)
    layer.add_parameter(f"{name}_orig", weight)
    setattr(layer, name, weight.detach())
    layer.register_forward_pre_hook(SpectralNorm(name, dim, n_power_iterations, eps))
    return layer


def parameters_to_vector(parameters: Iterable[Tensor], name: str | None = None) -> Tensor:
    """All their elements, one parameter after another."""
    return concat([parameter.flatten() for parameter in parameters])


def vector_to_parameters(
    vec: Tensor, parameters: Iterable[Tensor], name: str | None = None
) -> None:
    """Copy the result of `parameters_to_vector` back."""
    targets = list(parameters)
    sizes = [int(target.size) for target in targets]
    if vec.shape != [sum(sizes)]:
        raise ValueError(
            f"vector_to_parameters: expected the shape [{sum(sizes)}], not {vec.shape}"
        )
    for target, values in zip(targets, vec.split(sizes), strict=True):
        _assign(target, values.reshape(target.shape))
