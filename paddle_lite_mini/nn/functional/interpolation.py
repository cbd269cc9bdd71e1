"""Resizing by nearest, linear, cubic or area interpolation."""

from typing import Any

import numpy as np

from ..._core import Tensor, index_select, to_tensor
from ..._support.host import Array
from ..._support.operation import operation
from . import pooling
from ._arguments import LAYOUTS, channels_first, check_tensor, in_layout, listed, per_axis
from ._resampling import Table, cached, resample, tap_table

__all__ = ["interpolate", "upsample"]

# The numbers of spatial axes that each mode takes.
_MODES = {
    "nearest": (1, 2, 3),
    "area": (1, 2, 3),
    "linear": (1,),
    "bilinear": (2,),
    "trilinear": (3,),
    "bicubic": (2,),
}
_AREA_POOLS = (
    pooling.adaptive_avg_pool1d,
    pooling.adaptive_avg_pool2d,
    pooling.adaptive_avg_pool3d,
)
_CUBIC_SHARPNESS = -0.75


def _step(size: int, count: int, scale: float | None, align_corners: bool) -> float:
    """The distance in the input between neighbouring outputs."""
    if count == 1:
        return 0.0
    if align_corners:
        return (size - 1) / (count - 1)
    return 1 / scale if scale else size / count


@cached
def _nearest(size: int, count: int, step: float) -> Tensor:
    # In float32, because its rounding decides which neighbour Paddle takes.
    positions = (np.arange(count, dtype=np.float32) * np.float32(step)).astype(np.int64)
    return to_tensor(np.minimum(positions, size - 1), place="cpu")


def _cubic_weights(distance: Array) -> Array:
    """Keys's cubic convolution kernel, for distances of up to 2."""
    a = _CUBIC_SHARPNESS
    near = ((a + 2) * distance - (a + 3)) * distance**2 + 1
    far = a * (((distance - 5) * distance + 8) * distance - 4)
    weights: Array = np.where(distance <= 1, near, far)
    return weights


@cached
def _blended(size: int, count: int, step: float, centred: bool, cubic: bool) -> Table:
    outputs = np.arange(count, dtype=np.float64)
    sources = (outputs + 0.5) * step - 0.5 if centred else outputs * step
    taps = 4 if cubic else 2
    first = np.floor(sources).astype(np.int64) + 1 - taps // 2
    distance = np.abs(first[:, None] + np.arange(taps) - sources[:, None])
    return tap_table(first, _cubic_weights(distance) if cubic else 1 - distance, size)


def _output_sizes(
    sizes: list[int], size: Any, scale_factor: Any
) -> tuple[list[int], list[float | None]]:
    """The size of each output axis, and the scale that led to it, if one did."""
    if (size is None) == (scale_factor is None):
        raise ValueError("give either size or scale_factor, and not both")
    if size is not None:
        return per_axis("size", size, len(sizes)), [None] * len(sizes)
    given = listed(scale_factor)
    scales = [float(scale) for scale in (given if isinstance(given, list | tuple) else [given])]
    if len(scales) == 1:
        scales *= len(sizes)
    if len(scales) != len(sizes) or not all(0 < scale < 2**31 for scale in scales):
        raise ValueError(f"scale_factor must be 1 or {len(sizes)} positive numbers, not {given}")
    counts = [int(n * scale) for n, scale in zip(sizes, scales, strict=True)]
    return per_axis("the scaled size", counts, len(sizes)), [*scales]


@operation
def interpolate(
    x: Tensor,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
    name: str | None = None,
) -> Tensor:
    """Resize the spatial axes of `x` to `size`, or by `scale_factor`.

    `mode` is nearest, linear, bilinear, trilinear, bicubic or area. `align_corners` maps the
    centres of the corner pixels onto each other. Without it the images' outer edges match, or,
    for the linear modes with `align_mode=1`, the centres of their first pixels.
    """
    check_tensor("x", x)
    axes, mode = x.ndim - 2, str(mode).lower()
    if axes not in _MODES.get(mode, ()) or 0 in x.shape[1:]:
        raise ValueError(f"mode {mode!r} cannot resize x of shape {x.shape}")
    if align_corners and mode in ("nearest", "area"):
        raise ValueError(f"align_corners does not apply to mode {mode!r}")
    if align_mode not in (0, 1):
        raise ValueError(f"align_mode must be 0 or 1, not {align_mode!r}")
    if antialias:
        raise NotImplementedError("antialias=True is not offered")
    data_format = LAYOUTS[axes][0] if data_format is None else str(data_format).upper()
    x = channels_first(x, data_format, axes)
    sizes = x.shape[2:]
    counts, scales = _output_sizes(sizes, size, scale_factor)
    if counts == sizes:
        return in_layout(x.clone(), data_format)

    steps = [
        _step(n, count, None if recompute_scale_factor else scale, align_corners)
        for n, count, scale in zip(sizes, counts, scales, strict=True)
    ]
    plans = list(zip(sizes, counts, steps, strict=True))
    if mode == "area":
        x = _AREA_POOLS[axes - 1](x, counts)
    elif mode == "nearest":
        for back, plan in enumerate(reversed(plans), 1):
            positions = _nearest(*plan).detach()  # or `to` would move the cached tensor itself
            x = index_select(x, positions.to(x.place), -back)
    else:
        cubic = mode == "bicubic"
        centred = not align_corners and (cubic or align_mode == 0)
        tables = [_blended(*plan, centred, cubic) for plan in plans]
        is_float = x.is_floating_point()
        x = resample(x, tables) if is_float else resample(x.cast("float64"), tables).cast(x.dtype)
    return in_layout(x, data_format)


@operation
def upsample(
    x: Tensor,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
    name: str | None = None,
) -> Tensor:
    """Another name for `interpolate`."""
    return interpolate(x, size, scale_factor, mode, align_corners, align_mode, data_format)
