"""Random tensors, drawn on the CPU from one NumPy Generator that `seed` replaces."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _core
from .._core import Tensor
from .._limits import finfo, iinfo
from .._support.dtypes import COMPLEXES, FLOATS, HALVES, INTEGERS, DTypeLike, dtype_name, dtype_or
from .._support.host import Array, as_array, as_tensor
from .._support.operation import created, method, operation
from .._support.parsing import (
    Integer,
    Integers,
    PlaceLike,
    as_count,
    as_integer,
    as_number,
    checked,
)

_PAIRS_AT_ONCE = 1 << 16  # few enough to stay in the cache

_generator: np.random.Generator | None = None  # made on first use, as numpy.random is slow to load
_is_seeded = False


def _start_child() -> None:
    global _generator
    if _generator is not None:  # a thread that was drawing is gone, and will never unlock it
        _generator.bit_generator.lock._at_fork_reinit()  # type: ignore[attr-defined]
    if not _is_seeded:  # or else forked workers would all draw the same numbers
        _generator = None


os.register_at_fork(after_in_child=_start_child)


def generator() -> np.random.Generator:
    global _generator
    _core._refuse_in_fuse("random")
    if _generator is None:
        _generator = np.random.default_rng()
    return _generator


def _seeded(seed: Integer) -> np.random.Generator:
    return np.random.default_rng(as_integer(seed, "seed") % 2**64)


@operation
def seed(seed: Integer) -> np.random.Generator:
    """Restart the random numbers from a seed, and return the generator that gives them."""
    global _generator, _is_seeded
    _generator, _is_seeded = _seeded(seed), True
    return _generator


def _float_dtype(dtype: DTypeLike | None) -> _core.dtype:
    if (dtype := dtype_or(dtype)) not in FLOATS | COMPLEXES:
        raise TypeError(f"dtype must be a float or complex dtype, not {dtype}")
    return dtype


def _draw(draw: Any, shape: Integers, dtype: _core.dtype) -> Array:
    """float32 or float64 numbers, with a last axis of two parts if the dtype is complex."""
    sizes = _core._as_shape(shape)
    precision = "float64" if dtype in (_core.float64, _core.complex128) else "float32"
    values: Array = draw((math.prod(sizes), 2) if dtype in COMPLEXES else sizes, precision)
    return values


def _paired(values: Array, shape: Integers, dtype: _core.dtype) -> Array:
    if dtype not in COMPLEXES:
        return values
    return values.view(dtype_name(dtype)).reshape(_core._as_shape(shape))


def _uniform(shape: Integers, dtype: _core.dtype, low: object, high: object, seed: int) -> Array:
    source = generator() if seed == 0 else _seeded(seed)
    values = _draw(source.random, shape, dtype)
    if dtype in HALVES:  # a multiple of the dtype's own step, so that none rounds up to 1
        values -= values % (finfo(dtype).eps / 2)
    low, high = as_number(low, "min"), as_number(high, "max")
    if (low, high) != (0, 1):
        with np.errstate(all="ignore"):
            if np.isfinite(values.dtype.type(high - low)):
                values *= high - low
                values += low
            else:
                values = (values * (high / 2 - low / 2) + low / 2) * 2
    return _paired(values, shape, dtype)


def _standard_normal(sizes: Sequence[int], precision: str) -> Array:
    """Box and Muller's method for float32, which our kernels make far quicker than NumPy's draw."""
    if precision == "float64":
        return generator().standard_normal(sizes)
    count = math.prod(sizes)
    values = generator().random(count + count % 2, np.float32)
    for start in range(0, count, 2 * _PAIRS_AT_ONCE):
        first, second = as_tensor(values[start : start + 2 * _PAIRS_AT_ONCE].reshape(2, -1))
        radius, angle = _core.sqrt(_core.log1p(-first) * -2), second * math.tau
        _core.multiply(radius, _core.cos(angle), out=first)
        _core.multiply(radius, _core.sin(angle), out=second)
    return values[:count].reshape(sizes)


def _normal(shape: Integers, dtype: _core.dtype) -> Array:
    values = _draw(_standard_normal, shape, dtype)
    if dtype in COMPLEXES:
        values *= math.sqrt(0.5)
    return _paired(values, shape, dtype)


def _spread(shape: Integers | None, rest: tuple[Any, ...], dtype: Any) -> tuple[Any, Any]:
    """The shape and dtype from either rand([2, 3], "float32") or rand(2, 3)."""
    if rest and isinstance(rest[0], int | np.integer | Tensor):
        return (shape, *rest), dtype
    return shape, rest[0] if rest else dtype


@operation
def rand(
    shape: Integers,
    *rest: Any,
    dtype: DTypeLike | None = None,
    name: str | None = None,
    out: Tensor | None = None,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """Uniform in [0, 1): rand([2, 3], dtype) or rand(2, 3)."""
    shape, dtype = _spread(shape, rest, dtype)
    dtype = _float_dtype(dtype)
    return created(_uniform(shape, dtype, 0, 1, 0), dtype, device, requires_grad)


@operation
def randn(
    shape: Integers,
    *rest: Any,
    dtype: DTypeLike | None = None,
    name: str | None = None,
    out: Tensor | None = None,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """Normal with mean 0 and variance 1: randn([2, 3], dtype) or randn(2, 3)."""
    shape, dtype = _spread(shape, rest, dtype)
    dtype = _float_dtype(dtype)
    return created(_normal(shape, dtype), dtype, device, requires_grad)


@operation
def uniform(
    shape: Integers,
    dtype: DTypeLike | None = None,
    min: float | Tensor = 0,
    max: float | Tensor = 1.0,
    seed: int = 0,
    name: str | None = None,
    *,
    out: Tensor | None = None,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Uniform from min to max. A seed other than 0 is used for this call alone."""
    dtype = _float_dtype(dtype)
    return created(_uniform(shape, dtype, min, max, seed), dtype, device, requires_grad)


@method
@operation
def uniform_(
    x: Tensor, min: float = 0, max: float = 1.0, seed: int = 0, name: str | None = None
) -> Tensor:
    """Fill x with uniform numbers from min to max."""
    return uniform(checked(x).shape, x.dtype, min, max, seed, device=x.place)


@operation
def normal(
    mean: complex | Tensor = 0.0,
    std: float | Tensor = 1.0,
    shape: Integers | None = None,
    name: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Normal numbers. A tensor as mean or std gives the shape, dtype and place."""
    if isinstance(model := mean if isinstance(mean, Tensor) else std, Tensor):
        if isinstance(std, Tensor) and std.size == model.size:
            std = std.reshape(model.shape)
        noise = randn(model.shape, model.dtype, device=model.place)
    elif shape is None:
        raise ValueError("shape is needed unless mean or std is a tensor")
    else:
        noise = randn(shape, _core.complex64 if isinstance(mean, complex) else None)
    return noise * std + mean


@method
@operation
def normal_(x: Tensor, mean: complex = 0.0, std: float = 1.0, name: str | None = None) -> Tensor:
    """Fill x with normal numbers."""
    noise = randn(checked(x).shape, x.dtype, device=x.place)
    return x.copy_(noise.multiply_(std).add_(mean))  # no temporaries for the cache to keep


def _integers(low: Integer, high: Integer | None, shape: Integers, dtype: _core.dtype) -> Array:
    low, high = (0, low) if high is None else (low, high)
    low, high = as_integer(low, "low"), as_integer(high, "high")
    if low >= high:
        raise ValueError(f"low must be less than high, but they are {low} and {high}")
    limits = iinfo(dtype if dtype in INTEGERS else _core.int64)
    if low < limits.min or high - 1 > limits.max:
        raise ValueError(f"the range from {low} to {high} does not fit in {limits.dtype}")
    return generator().integers(low, high, _core._as_shape(shape))


@operation
def randint(
    low: Integer = 0,
    high: Integer | None = None,
    shape: Integers = (1,),
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Integers in [low, high), or in [0, low)."""
    dtype = dtype_or(dtype, _core.int64)
    return created(_integers(low, high, shape, dtype), dtype)


@operation
def randint_like(
    x: Tensor,
    low: Integer = 0,
    high: Integer | None = None,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Integers in [low, high), or in [0, low), with the shape, dtype and place of x."""
    dtype = dtype_or(dtype, checked(x).dtype)
    return created(_integers(low, high, x.shape, dtype), dtype, device=x.place)


@operation
def randperm(
    n: Integer,
    dtype: DTypeLike = "int64",
    name: str | None = None,
    *,
    out: Tensor | None = None,
    device: PlaceLike | None = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """The integers from 0 to n - 1 in random order."""
    (count,) = _core._as_shape(as_count(n, "n"))
    order = generator().permutation(count)
    return created(order, dtype_or(dtype, _core.int64), device, requires_grad)


def _chances(p: float | Tensor) -> Array:
    chances = as_array(p.cpu()) if isinstance(p, Tensor) else np.asarray(as_number(p, "p"))
    if chances.dtype.kind == "c":
        raise TypeError(f"a probability must be real, not {chances.dtype}")
    return chances


def _flip_coins(x: Tensor, chances: Array) -> Tensor:
    heads = generator().random(checked(x).shape) < np.broadcast_to(chances, x.shape)
    return created(heads, x.dtype, device=x.place)


@operation
def bernoulli(x: Tensor, p: float | Tensor | None = None, name: str | None = None) -> Tensor:
    """1 with the probability in x, or p if that is given, and 0 otherwise."""
    chances = _chances(checked(x) if p is None else p)
    if (bad := chances[~((chances >= 0) & (chances <= 1))]).size:
        raise ValueError(f"a probability must be in [0, 1], not {bad[0]}")
    return _flip_coins(x, chances)


@method
@operation
def bernoulli_(x: Tensor, p: float | Tensor = 0.5, name: str | None = None) -> Tensor:
    """Fill x with 1 with probability p, and 0 otherwise. As in Paddle, p may lie outside [0, 1]."""
    return _flip_coins(x, _chances(p))


def _sample_with_replacement(weights: Tensor, count: int) -> Array:
    totals = as_array(weights.cumsum(1))
    # Below the total, so that a weight of 0 at the end is never drawn.
    draws = generator().random((len(totals), count)) * np.nextafter(totals[:, -1:], 0)
    if count == 1:
        passed: Array = (totals > draws).argmax(1)
        return passed
    samples = np.empty(draws.shape, np.int64)
    for row, line, drawn in zip(samples, totals, draws, strict=True):
        row[:] = line.searchsorted(drawn, "right")
    return samples


def _sample_without_replacement(weights: Tensor, count: int) -> Array:
    """The order in which exponential clocks ring, each with its weight as its rate."""
    waits = as_tensor(generator().standard_exponential(weights.shape))
    earliness = (weights.log() - waits.log_()).nan_to_num_(-math.inf, neginf=-math.inf)
    return as_array(earliness.topk(count).indices)


@method
@operation
def multinomial(
    x: Tensor,
    num_samples: Integer = 1,
    replacement: bool = False,
    name: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Positions along the last axis of x, drawn in proportion to the weights there."""
    count = as_count(num_samples, "num_samples")
    if checked(x).ndim not in (1, 2):
        raise ValueError(f"x must have 1 or 2 dimensions, not shape {x.shape}")
    if x.dtype not in FLOATS:
        raise TypeError(f"x must hold floats, not {x.dtype}")
    weights = (x if x.ndim == 2 else x[None]).to("cpu", _core.float64, copy=True)
    for extreme in (weights.min().item(), weights.max().item()) if x.size else ():
        if not 0 <= extreme < math.inf:
            raise ValueError(f"a weight must be finite and not negative, not {extreme}")
    needed = 1 if replacement else max(count, 1)
    if (fewest := as_array((weights > 0).sum(1)).min(initial=needed)) < needed:
        raise ValueError(f"each row needs {needed} weights above 0, but one has {fewest}")
    if x.size == 0:
        return _core.empty([0, count], _core.int64, device=x.place)
    if x.dtype == _core.float64:  # whose sum could overflow
        weights /= weights.max(1, keepdim=True)
    # For one sample the two agree, and this way draws one number instead of one per weight.
    sample = _sample_with_replacement if replacement or count == 1 else _sample_without_replacement
    samples = sample(weights, count).reshape(*x.shape[:-1], count)
    return created(samples, _core.int64, x.place)
