"""The convolutions, and `unfold` and `fold`, which write out their patches and put them back."""

import itertools
import math
from typing import Any

from ... import _core, zeros
from ..._core import (
    Tensor,
    conv1d,
    conv1d_transpose,
    conv2d,
    conv2d_transpose,
    conv3d,
    conv3d_transpose,
)
from ..._support.dtypes import HALVES
from ..._support.operation import operation
from ..._support.parsing import checked
from ._arguments import Sizes, channels_first, check_float, listed, per_axis
from ._slides import Slide, slides_over

__all__ = [
    "conv1d",
    "conv1d_transpose",
    "conv2d",
    "conv2d_transpose",
    "conv3d",
    "conv3d_transpose",
    "fold",
    "unfold",
]

_SHORT_RUN = 32  # so many additions in turn lose no more than `sum` does
_DOUBLED = {_core.float32: _core.float64, _core.complex64: _core.complex128}


def _padded_zeros(
    shape: list[int], dtype: _core.dtype, like: Tensor, rows: Slide, columns: Slide
) -> tuple[Tensor, Tensor]:
    """Zeros wherever a tap reads, and the view of them that has `shape` and lacks the padding."""
    top, left = -rows.first, -columns.first
    bottom, right = top + shape[2], left + shape[3]
    sizes = max(rows.extent(), bottom), max(columns.extent(), right)
    padded = zeros([*shape[:2], *sizes], dtype, device=like.place)
    return padded, padded[:, :, top:bottom, left:right]


def _patch_slides(
    sizes: list[int], kernel_sizes: Sizes, strides: Sizes, paddings: Any, dilations: Sizes
) -> list[Slide]:
    paddings = listed(paddings)
    if isinstance(paddings, list | tuple) and len(paddings) == 4:
        top, left, bottom, right = paddings
        paddings = [top, bottom, left, right]
    kernel = per_axis("kernel_sizes", kernel_sizes, 2)
    return slides_over(sizes, kernel, strides, paddings, dilations)


@operation
def unfold(
    x: Tensor,
    kernel_sizes: Sizes,
    strides: Sizes = 1,
    paddings: Sizes = 0,
    dilations: Sizes = 1,
    name: str | None = None,
) -> Tensor:
    """Each patch as a column of [batch, channels * kernel area, patches].

    Four `paddings` are top, left, bottom and right.
    """
    check_float("x", channels_first(x, "NCHW", 2))
    rows, columns = _patch_slides(x.shape[2:], kernel_sizes, strides, paddings, dilations)
    padded, inside = _padded_zeros(x.shape, x.dtype, x, rows, columns)
    inside[...] = x
    spans = [(slide.outputs - 1) * slide.stride + 1 for slide in (rows, columns)]
    shifted = padded.unfold(2, spans[0], 1).unfold(3, spans[1], 1)
    patches = shifted[
        :, :, :: rows.dilation, :: columns.dilation, :: rows.stride, :: columns.stride
    ]
    shape = x.shape[0], x.shape[1] * rows.taps * columns.taps, rows.outputs * columns.outputs
    result = patches[:, :, : rows.taps, : columns.taps].clone()
    return result.reshape(shape) if result.size else zeros(shape, x.dtype, device=x.place)


def _summing_dtype(x: Tensor, terms: int) -> _core.dtype:
    dtype = _core.float32 if x.dtype in HALVES else x.dtype
    return dtype if terms <= _SHORT_RUN else _DOUBLED.get(dtype, dtype)


@operation
def fold(
    x: Tensor,
    output_sizes: Sizes,
    kernel_sizes: Sizes,
    strides: Sizes = 1,
    paddings: Sizes = 0,
    dilations: Sizes = 1,
    name: str | None = None,
) -> Tensor:
    """Put the columns of `unfold` back in their places, adding those that overlap."""
    checked(x)
    sizes = per_axis("output_sizes", output_sizes, 2)
    rows, columns = _patch_slides(sizes, kernel_sizes, strides, paddings, dilations)
    taps = rows.taps * columns.taps
    if x.ndim != 3 or x.shape[1] % taps or x.shape[2] != rows.outputs * columns.outputs:
        raise ValueError(f"x of shape {x.shape} does not hold the patches of {sizes}")
    leading = [x.shape[0], x.shape[1] // taps]
    planes = x.reshape([*leading, taps, rows.outputs, columns.outputs]).unbind(2)
    overlaps = math.prod(min(slide.taps, slide.outputs) for slide in (rows, columns))
    padded, inside = _padded_zeros(leading + sizes, _summing_dtype(x, overlaps), x, rows, columns)
    each_tap = itertools.product(range(rows.taps), range(columns.taps))
    for (row, column), plane in zip(each_tap, planes, strict=True):
        padded[:, :, rows.positions(row), columns.positions(column)].add_(plane)
    return inside.astype(x.dtype).contiguous()
