"""Convolutions: a kernel of their own when depthwise, and matrix products otherwise.

`unfold` and `fold` are here because they are the packing of those products, and its reverse.
"""

import itertools
from collections.abc import Iterator
from typing import Any

from ... import zeros
from ..._core import Tensor, _borrow_array, _depthwise, _empty, _pack_patches
from ..._functions.products import multiply_into
from ..._support.operation import operation
from ._arguments import (
    Padding,
    Sizes,
    channels_first,
    check_float,
    check_tensor,
    in_layout,
    listed,
    per_axis,
    product_dtypes,
)
from ._slides import UNIT_AXIS, Slide, slides_over, transposed_slides

__all__ = ["conv1d", "conv1d_transpose", "conv2d", "conv2d_transpose", "fold", "unfold"]

# Patches are packed in blocks of about this many elements, or one output row if that is more.
_BLOCK_ELEMENTS = 1 << 20

# From this many filters per channel, a matrix product beats the depthwise kernel.
_MANY_FILTERS = 8


def _check_filters(
    x: Tensor, weight: Tensor, bias: Tensor | None, groups: int, transposed: bool
) -> int:
    """Returns the number of output channels."""
    shape = weight.shape
    if groups < 1 or len(shape) != x.ndim or shape[0] % groups:
        raise ValueError(f"a weight of shape {shape} does not suit {groups} groups")
    inputs, outputs = (shape[0], shape[1] * groups) if transposed else (shape[1] * groups, shape[0])
    if x.shape[1] != inputs:
        raise ValueError(
            f"a weight of shape {shape} in {groups} groups takes {inputs} channels, "
            f"but x has {x.shape[1]}"
        )
    if bias is not None:
        check_float("bias", bias)
        if bias.size != outputs:
            raise ValueError(f"a bias of shape {bias.shape} does not suit {outputs} channels")
    return outputs


def _patch_blocks(x: Tensor, rows: Slide, columns: Slide) -> Iterator[tuple[slice, slice, Tensor]]:
    """Bounded pieces of the patch matrix, each with its images and its output positions."""
    images, channels = x.shape[:2]
    width = columns.outputs
    rows_that_fit = max(_BLOCK_ELEMENTS // max(channels * rows.taps * columns.taps * width, 1), 1)
    images_per_block = max(rows_that_fit // rows.outputs, 1)
    blocks_per_image = -(-rows.outputs // rows_that_fit)
    edges = [rows.outputs * block // blocks_per_image for block in range(blocks_per_image + 1)]
    for image in range(0, images, images_per_block):
        batch = slice(image, image + images_per_block)
        for top, bottom in itertools.pairwise(edges):
            band = Slide(*rows[:3], rows.first + top * rows.stride, bottom - top)
            yield batch, slice(top * width, bottom * width), _pack_patches(x[batch], band, columns)


def _convolve_densely(
    x: Tensor, weight: Tensor, groups: int, rows: Slide, columns: Slide
) -> Tensor:
    images, _, height, width = x.shape
    filters, positions = weight.shape[0], rows.outputs * columns.outputs
    result = _empty([images, filters, rows.outputs, columns.outputs], x.dtype, "cpu")
    if result.size == 0 or weight.size == 0:
        return result.zero_()
    out = _borrow_array(result).reshape(images, groups, -1, positions)
    matrix = _borrow_array(weight).reshape(groups, filters // groups, -1)
    depth = matrix.shape[2]
    if rows == (1, 1, 1, 0, height) and columns == (1, 1, 1, 0, width):
        multiply_into(out, matrix, _borrow_array(x).reshape(images, groups, depth, -1))
        return result
    for batch, span, patches in _patch_blocks(x, rows, columns):
        block = _borrow_array(patches).reshape(patches.shape[0], groups, depth, -1)
        multiply_into(out[batch, :, :, span], matrix, block)
    return result


def _convolve(
    axes: int,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sizes,
    padding: Padding,
    dilation: Sizes,
    groups: int,
    data_format: str,
) -> Tensor:
    wide, dtype = product_dtypes(x, weight)
    x = channels_first(x, data_format, axes)
    filters = _check_filters(x, weight, bias, groups, transposed=False)
    slides = slides_over(x.shape[2:], weight.shape[2:], stride, padding, dilation, data_format)
    x, weight = x.astype(wide).contiguous(), weight.astype(wide).contiguous()
    if axes == 1:
        x, weight, slides = x.unsqueeze(2), weight.unsqueeze(2), [UNIT_AXIS, *slides]

    if groups == x.shape[1] and filters < _MANY_FILTERS * groups:
        result = _depthwise(x, weight, bias, *slides)
    else:
        result = _convolve_densely(x, weight, groups, *slides)
        if bias is not None:
            result.add_(bias.astype(wide).reshape([filters, 1, 1]))
    return in_layout((result.squeeze(2) if axes == 1 else result).astype(dtype), data_format)


@operation
def conv1d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    dilation: Sizes = 1,
    groups: int = 1,
    data_format: str = "NCL",
    name: str | None = None,
) -> Tensor:
    """Correlate `x` with a weight of shape [out, in / groups, length]; see `conv2d`."""
    return _convolve(1, x, weight, bias, stride, padding, dilation, groups, data_format)


@operation
def conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    dilation: Sizes = 1,
    groups: int = 1,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """Correlate `x` with a weight of shape [out, in / groups, height, width].

    `padding` is "SAME", "VALID", one size, [height, width], [top, bottom, left, right], or a pair
    for each axis of `x`.
    """
    return _convolve(2, x, weight, bias, stride, padding, dilation, groups, data_format)


def _overlap_add(
    planes: Iterator[Tensor], shape: list[int], like: Tensor, rows: Slide, columns: Slide
) -> Tensor:
    """The reverse of packing: add each tap's [batch, channels, ...] where that tap reads.

    The result has the dtype and place of `like`.
    """
    top, left = -rows.first, -columns.first
    bottom, right = top + shape[2], left + shape[3]
    sizes = max(rows.extent(), bottom), max(columns.extent(), right)
    padded = zeros([*shape[:2], *sizes], like.dtype, device=like.place)
    taps = itertools.product(range(rows.taps), range(columns.taps))
    for (row, column), plane in zip(taps, planes, strict=True):
        padded[:, :, rows.positions(row), columns.positions(column)].add_(plane)
    return padded[:, :, top:bottom, left:right].contiguous()


def _convolve_transposed(
    axes: int,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    groups: int,
    data_format: str,
    geometry: tuple[Sizes, Padding, Sizes, Sizes, Any],
) -> Tensor:
    wide, dtype = product_dtypes(x, weight)
    x = channels_first(x, data_format, axes)
    filters = _check_filters(x, weight, bias, groups, transposed=True)
    slides, sizes = transposed_slides(x.shape[2:], weight.shape[2:], *geometry, data_format)
    rows, columns = [UNIT_AXIS, *slides][-2:]
    images, depth = x.shape[0], x.shape[1] // groups

    inputs = x.astype(wide).reshape([images, groups, depth, rows.outputs * columns.outputs])
    matrices = weight.astype(wide).reshape([groups, depth, filters // groups, -1])
    planes = (
        (matrix * inputs if depth == 1 else matrix @ inputs).reshape(
            [images, filters, rows.outputs, columns.outputs]
        )
        for matrix in matrices.transpose([3, 0, 2, 1]).contiguous()
    )
    result = _overlap_add(planes, [images, filters, *[1, *sizes][-2:]], inputs, rows, columns)
    if bias is not None:
        result.add_(bias.astype(wide).reshape([filters, 1, 1]))
    return in_layout((result.squeeze(2) if axes == 1 else result).astype(dtype), data_format)


@operation
def conv1d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
    output_size: Any = None,
    data_format: str = "NCL",
    name: str | None = None,
) -> Tensor:
    """The transpose of `conv1d`, with a weight of shape [in, out / groups, length]."""
    geometry = stride, padding, output_padding, dilation, output_size
    return _convolve_transposed(1, x, weight, bias, groups, data_format, geometry)


@operation
def conv2d_transpose(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Padding = 0,
    output_padding: Sizes = 0,
    dilation: Sizes = 1,
    groups: int = 1,
    output_size: Any = None,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """The transpose of `conv2d`, with a weight of shape [in, out / groups, height, width]."""
    geometry = stride, padding, output_padding, dilation, output_size
    return _convolve_transposed(2, x, weight, bias, groups, data_format, geometry)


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
    slides = _patch_slides(x.shape[2:], kernel_sizes, strides, paddings, dilations)
    return _pack_patches(x, *slides)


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
    check_tensor("x", x)
    sizes = per_axis("output_sizes", output_sizes, 2)
    rows, columns = _patch_slides(sizes, kernel_sizes, strides, paddings, dilations)
    taps = rows.taps * columns.taps
    if x.ndim != 3 or x.shape[1] % taps or x.shape[2] != rows.outputs * columns.outputs:
        raise ValueError(f"x of shape {x.shape} does not hold the patches of {sizes}")
    leading = [x.shape[0], x.shape[1] // taps]
    planes = x.reshape([*leading, taps, rows.outputs, columns.outputs]).unbind(2)
    return _overlap_add(iter(planes), leading + sizes, x, rows, columns)
