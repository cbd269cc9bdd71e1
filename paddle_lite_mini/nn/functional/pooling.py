"""Maximum and average pooling, with fixed or adaptive windows."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import Tensor, _borrow_array, index_select, take_along_axis, to_tensor
from ..._support.operation import operation
from ._arguments import (
    Padding,
    Sizes,
    channels_first,
    check_float,
    in_layout,
    listed,
    padding_pairs,
    per_axis,
)
from ._resampling import Table, cached, resample, window_table

__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "adaptive_avg_pool3d",
    "adaptive_max_pool1d",
    "adaptive_max_pool2d",
    "avg_pool1d",
    "avg_pool2d",
    "max_pool1d",
    "max_pool2d",
]

# The statistic of a window: its maximum, its mean, or its mean with the padding counted as zeros.
_MAXIMUM, _MEAN, _PADDED_MEAN = range(3)


@cached
def _sliding(size: int, kernel: int, stride: int, before: int, count: int, statistic: int) -> Table:
    first = np.arange(count) * stride - before
    starts, ends = np.clip(first, 0, size), np.clip(first + kernel, 0, size)
    # Paddle counts as much padding after the axis as there is before it.
    padded = np.minimum(first + kernel, size + before) - first
    return window_table(starts, ends, (None, ends - np.maximum(first, 0), padded)[statistic])


@cached
def _adaptive(size: int, count: int, statistic: int) -> Table:
    steps = np.arange(count + 1) * size
    starts, ends = steps[:-1] // count, -(-steps[1:] // count)
    return window_table(starts, ends, None if statistic == _MAXIMUM else ends - starts)


def _positions_of_maxima(x: Tensor, tables: Sequence[Table]) -> Tensor:
    """Where in its flattened plane each window has its first maximum."""
    positions = np.zeros((1, 1), np.int64)  # [windows, taps], built up axis by axis
    for size, table in zip(x.shape[2:], tables, strict=True):
        starts, lengths = _borrow_array(table.windows).T
        taps = np.minimum(np.arange(lengths.max(initial=1)), lengths[:, None] - 1)
        along = np.clip(starts[:, None] + taps, 0, size - 1)
        grid = positions[:, None, :, None] * size + along[None, :, None, :]
        positions = grid.reshape(len(positions) * len(along), -1)
    candidates = to_tensor(positions, place=x.place)
    values = index_select(x.flatten(2), candidates.flatten(), 2)
    best = values.reshape([*x.shape[:2], *positions.shape]).argmax(-1, keepdim=True)
    return take_along_axis(candidates.unsqueeze([0, 1]), best, 3).cast("int32")


def _pooled(x: Tensor, tables: list[Table], data_format: str, return_mask: bool) -> Any:
    check_float("x", x)
    if 0 in x.shape[2:]:
        raise ValueError(f"x of shape {x.shape} has nothing to pool")
    result = resample(x, tables)
    if not return_mask:
        return in_layout(result, data_format)
    mask = _positions_of_maxima(x, tables).reshape(result.shape)
    return in_layout(result, data_format), in_layout(mask, data_format)


def _pool(
    x: Tensor,
    axes: int,
    kernel_size: Sizes,
    stride: Sizes | None,
    padding: Padding,
    ceil_mode: bool,
    data_format: str,
    statistic: int,
    return_mask: bool = False,
) -> Any:
    x = channels_first(x, data_format, axes)
    sizes = x.shape[2:]
    kernel = per_axis("kernel_size", kernel_size, axes)
    steps = kernel if stride is None else per_axis("stride", stride, axes)
    pairs = padding_pairs(padding, sizes, kernel, steps, data_format)
    tables = []
    for size, taps, step, (before, after) in zip(sizes, kernel, steps, pairs, strict=True):
        room = size + before + after - taps + (step - 1 if ceil_mode else 0)
        # Rounding towards zero leaves one window over an input that is a little too small.
        count = (room // step if room >= 0 else -(-room // step)) + 1
        if count < 0:
            raise ValueError(f"a window of {kernel} does not fit x of shape {x.shape}")
        tables.append(_sliding(size, taps, step, before, count, statistic))
    return _pooled(x, tables, data_format, return_mask)


def _adaptive_pool(
    x: Tensor,
    axes: int,
    output_size: Any,
    data_format: str,
    statistic: int,
    return_mask: bool = False,
) -> Any:
    x = channels_first(x, data_format, axes)
    sizes, wanted = x.shape[2:], listed(output_size)
    if isinstance(wanted, list | tuple) and len(wanted) == axes:
        wanted = [size if n is None else n for size, n in zip(sizes, wanted, strict=True)]
    counts = per_axis("output_size", wanted, axes)
    tables = [_adaptive(size, count, statistic) for size, count in zip(sizes, counts, strict=True)]
    return _pooled(x, tables, data_format, return_mask)


@operation
def max_pool1d(
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    name: str | None = None,
) -> Any:
    """The maximum of each window of [batch, channels, length]; see `max_pool2d`."""
    window = kernel_size, stride, padding, ceil_mode
    return _pool(x, 1, *window, "NCL", _MAXIMUM, return_mask)


@operation
def max_pool2d(
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    return_mask: bool = False,
    ceil_mode: bool = False,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Any:
    """The maximum of each window and, with `return_mask`, its position in the flattened plane."""
    window = kernel_size, stride, padding, ceil_mode
    return _pool(x, 2, *window, data_format, _MAXIMUM, return_mask)


@operation
def avg_pool1d(
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    exclusive: bool = True,
    ceil_mode: bool = False,
    name: str | None = None,
) -> Tensor:
    """The mean of each window of [batch, channels, length]; see `avg_pool2d`."""
    window = kernel_size, stride, padding, ceil_mode
    means: Tensor = _pool(x, 1, *window, "NCL", _MEAN if exclusive else _PADDED_MEAN)
    return means


@operation
def avg_pool2d(
    x: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Padding = 0,
    ceil_mode: bool = False,
    exclusive: bool = True,
    divisor_override: float | None = None,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """The mean of each window, which leaves out the padding if `exclusive`.

    `divisor_override` multiplies the means by the kernel's area and divides them by itself.
    """
    window = kernel_size, stride, padding, ceil_mode
    means: Tensor = _pool(x, 2, *window, data_format, _MEAN if exclusive else _PADDED_MEAN)
    if divisor_override is None:
        return means
    if divisor_override <= 0:
        raise ValueError(f"divisor_override must be positive, not {divisor_override}")
    return means * (math.prod(per_axis("kernel_size", kernel_size, 2)) / divisor_override)


@operation
def adaptive_avg_pool1d(x: Tensor, output_size: Sizes, name: str | None = None) -> Tensor:
    """The means of `output_size` windows that cover [batch, channels, length]."""
    means: Tensor = _adaptive_pool(x, 1, output_size, "NCL", _MEAN)
    return means


@operation
def adaptive_avg_pool2d(
    x: Tensor, output_size: Any, data_format: str = "NCHW", name: str | None = None
) -> Tensor:
    """The means of a grid of windows that cover each plane. A size of None keeps that axis."""
    means: Tensor = _adaptive_pool(x, 2, output_size, data_format, _MEAN)
    return means


@operation
def adaptive_avg_pool3d(
    x: Tensor, output_size: Any, data_format: str = "NCDHW", name: str | None = None
) -> Tensor:
    """The means of a grid of windows that cover each volume. A size of None keeps that axis."""
    means: Tensor = _adaptive_pool(x, 3, output_size, data_format, _MEAN)
    return means


@operation
def adaptive_max_pool1d(
    x: Tensor, output_size: Sizes, return_mask: bool = False, name: str | None = None
) -> Any:
    """The maxima of `output_size` windows that cover [batch, channels, length]."""
    return _adaptive_pool(x, 1, output_size, "NCL", _MAXIMUM, return_mask)


@operation
def adaptive_max_pool2d(
    x: Tensor, output_size: Any, return_mask: bool = False, name: str | None = None
) -> Any:
    """The maxima of a grid of windows that cover each plane. A size of None keeps that axis."""
    return _adaptive_pool(x, 2, output_size, "NCHW", _MAXIMUM, return_mask)
