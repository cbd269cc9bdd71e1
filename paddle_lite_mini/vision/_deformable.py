"""Deformable convolution (Dai et al., 2017)."""

from typing import Any

from .. import arange, nn
from .._core import Place, Tensor
from .._support.operation import operation
from ..base.param_attr import AttrLike
from ..nn.functional._arguments import Sizes, channels_first, product_dtypes
from ..nn.functional._sampling import sample_bilinear
from ..nn.functional._slides import Slide, slides_over
from ..nn.layer.conv import _ConvNd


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
