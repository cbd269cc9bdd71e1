"""A convolution block, deformable convolution, the box operations of detectors, and JPEG files."""

import io
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import arange, nn
from .._core import Place, Tensor, to_tensor
from .._support import not_offered as _not_offered
from .._support.operation import operation
from .._support.parsing import checked
from ..base.param_attr import AttrLike
from ..nn.functional._arguments import Sizes, channels_first, product_dtypes
from ..nn.functional._sampling import sample_bilinear
from ..nn.functional._slides import Slide, slides_over
from ..nn.layer._applying import Applying
from ..nn.layer.conv import _ConvNd
from ._anchors import box_coder, prior_box
from ._boxes import nms, roi_align, yolo_box
from ._proposals import distribute_fpn_proposals, generate_proposals, matrix_nms
from ._regions import psroi_pool, roi_pool

__all__ = [
    "ConvNormActivation",
    "DeformConv2D",
    "PSRoIPool",
    "RoIAlign",
    "RoIPool",
    "box_coder",
    "decode_jpeg",
    "deform_conv2d",
    "distribute_fpn_proposals",
    "generate_proposals",
    "matrix_nms",
    "nms",
    "prior_box",
    "psroi_pool",
    "read_file",
    "roi_align",
    "roi_pool",
    "yolo_box",
]
__getattr__ = _not_offered.missing_name_hook(__name__)


class ConvNormActivation(nn.Sequential):
    """Conv2D, a norm and an activation. By default the padding keeps the size."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: int = 3,
        stride: Sizes = 1,
        padding: Any = None,
        groups: int = 1,
        norm_layer: Callable[[int], nn.Layer] | None = nn.BatchNorm2D,
        activation_layer: Callable[[], nn.Layer] | None = nn.ReLU,
        dilation: int = 1,
        bias: bool | None = None,
    ) -> None:
        padding = (kernel_size - 1) // 2 * dilation if padding is None else padding
        bias = norm_layer is None if bias is None else bias
        sizes = in_channels, out_channels, kernel_size, stride, padding, dilation, groups
        super().__init__(nn.Conv2D(*sizes, bias_attr=bias))
        if norm_layer is not None:
            self.append(norm_layer(out_channels))
        if activation_layer is not None:
            self.append(activation_layer())


def _tap_positions(slide: Slide, place: Place) -> Tensor:
    """[taps, outputs]: where each tap of each output reads, before its offset."""
    taps, outputs = arange(slide.taps, device=place), arange(slide.outputs, device=place)
    return taps.unsqueeze(1) * slide.dilation + outputs * slide.stride + slide.first


@operation
def deform_conv2d(
    x: Tensor,
    offset: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    deformable_groups: int = 1,
    groups: int = 1,
    mask: Tensor | None = None,
    name: str | None = None,
) -> Tensor:
    """`conv2d` in which each tap reads at its place plus a (row, column) `offset`, times `mask`.

    `offset` is [batch, deformable_groups * taps * 2, output height, output width].
    """
    wide, dtype = product_dtypes(channels_first(x, "NCHW", 2), weight)
    images, channels, *sizes = x.shape
    rows, columns = slides_over(sizes, weight.shape[2:], stride, padding, dilation)
    taps, plane = rows.taps * columns.taps, [rows.outputs, columns.outputs]
    offset_shape = [images, deformable_groups * taps * 2, *plane]
    if channels % deformable_groups or offset.shape != offset_shape:
        raise ValueError(f"an offset of shape {offset.shape} does not suit x of {x.shape}")

    sets = images * deformable_groups
    shifts = offset.astype(wide).reshape([sets, rows.taps, columns.taps, 2, *plane]).unbind(3)
    down, across = _tap_positions(rows, x.place), _tap_positions(columns, x.place)
    patches = sample_bilinear(
        x.astype(wide).reshape([sets, channels // deformable_groups, *sizes]),
        (shifts[0] + down[:, None, :, None]).flatten(1),
        (shifts[1] + across[None, :, None, :]).flatten(1),
    )
    if mask is not None:
        patches = patches * mask.astype(wide).reshape([sets, 1, -1])
    patches = patches.reshape([images, channels * taps, *plane])
    filters = weight.astype(wide).reshape([0, -1, 1, 1])
    return nn.functional.conv2d(patches, filters, bias, groups=groups).astype(dtype)


class DeformConv2D(_ConvNd):
    """Applies `deform_conv2d`."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes = 0,
        dilation: Sizes = 1,
        deformable_groups: int = 1,
        groups: int = 1,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
    ) -> None:
        sizes = in_channels, out_channels, kernel_size, stride, padding, dilation, groups
        super().__init__(*sizes, weight_attr=weight_attr, bias_attr=bias_attr)
        self._deformable_groups = deformable_groups

    def forward(self, x: Tensor, offset: Tensor, mask: Tensor | None = None) -> Tensor:
        slide: tuple[Any, Any, Any] = self._stride, self._padding, self._dilation
        groups = self._deformable_groups, self._groups
        return deform_conv2d(x, offset, self.weight, self.bias, *slide, *groups, mask)


class RoIAlign(
    Applying,
    function=roi_align,
    settings="output_size spatial_scale",
    inputs="x boxes boxes_num aligned",
):
    """Applies `roi_align`."""


class RoIPool(Applying, function=roi_pool, settings="output_size spatial_scale"):
    """Applies `roi_pool`."""


class PSRoIPool(Applying, function=psroi_pool, settings="output_size spatial_scale"):
    """Applies `psroi_pool`."""


def read_file(filename: str | os.PathLike[str], name: str | None = None) -> Tensor:
    """The file's bytes, as uint8."""
    return to_tensor(np.fromfile(filename, np.uint8))


@operation
def decode_jpeg(x: Tensor, mode: str = "unchanged", name: str | None = None) -> Tensor:
    """A file's bytes as uint8 [channels, height, width], in "gray" or "rgb" or "unchanged".

    It needs Pillow.
    """
    from PIL import Image

    if mode not in ("unchanged", "gray", "rgb"):
        raise ValueError(f"mode must be 'unchanged', 'gray' or 'rgb', not {mode!r}")
    try:
        with Image.open(io.BytesIO(checked(x).cpu().tobytes()), formats=["JPEG"]) as image:
            is_gray = mode == "gray" or (mode == "unchanged" and image.mode == "L")
            pixels = np.atleast_3d(np.asarray(image.convert("L" if is_gray else "RGB")))
    except OSError as error:
        raise ValueError(f"x does not hold a whole JPEG file ({error})") from None
    return to_tensor(pixels.transpose(2, 0, 1), place=x.place)
