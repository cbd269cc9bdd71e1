"""A convolution block, deformable convolution, and the box operations of detectors."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import arange, nn, zeros
from .._core import Tensor, to_tensor
from .._not_offered import missing_name_hook
from ..base.param_attr import AttrLike
from ..nn.functional._arguments import (
    Sizes,
    channels_first,
    in_dtype,
    per_axis,
    product_dtypes,
    widened,
)
from ..nn.functional.conv import slides_over
from ..nn.functional.vision import sample_bilinear
from ..nn.layer.conv import _ConvNd

__all__ = ["ConvNormActivation", "DeformConv2D", "deform_conv2d", "nms", "roi_align"]
__getattr__ = missing_name_hook(__name__)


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
    op = "deform_conv2d"
    wide, dtype = product_dtypes(op, channels_first(op, x, "NCHW", 2), weight)
    images, channels, *sizes = x.shape
    rows, columns = slides_over(op, sizes, weight.shape[2:], stride, padding, dilation)
    taps, plane = rows.taps * columns.taps, [rows.outputs, columns.outputs]
    if channels % deformable_groups or offset.shape != [
        images,
        deformable_groups * taps * 2,
        *plane,
    ]:
        raise ValueError(f"{op}: an offset of shape {offset.shape} does not suit x of {x.shape}")

    sets = images * deformable_groups
    shifts = in_dtype(offset, wide).reshape([sets, rows.taps, columns.taps, 2, *plane]).unbind(3)
    down, across = (
        arange(s.taps).unsqueeze(1) * s.dilation + arange(s.outputs) * s.stride + s.first
        for s in (rows, columns)
    )
    patches = sample_bilinear(
        in_dtype(x, wide).reshape([sets, channels // deformable_groups, *sizes]),
        (shifts[0] + down[:, None, :, None]).flatten(1),
        (shifts[1] + across[None, :, None, :]).flatten(1),
    )
    if mask is not None:
        patches = patches * in_dtype(mask, wide).reshape([sets, 1, -1])
    patches = patches.reshape([images, channels * taps, *plane])
    filters = in_dtype(weight, wide).reshape([0, -1, 1, 1])
    return in_dtype(nn.functional.conv2d(patches, filters, bias, groups=groups), dtype)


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


def _check_boxes(op: str, boxes: Tensor) -> None:
    if boxes.shape[1:] != [4]:
        raise ValueError(f"{op}: boxes must have shape [n, 4], not {boxes.shape}")


def nms(
    boxes: Tensor,
    iou_threshold: float = 0.3,
    scores: Tensor | None = None,
    category_idxs: Tensor | None = None,
    categories: Any = None,
    top_k: int | None = None,
) -> Tensor:
    """The indices of the boxes (x1, y1, x2, y2) that no better one of their category overlaps.

    Boxes rank by `scores`, or else by position; the best `top_k` of the survivors are returned.
    """
    _check_boxes("nms", boxes)
    corners = widened(boxes).numpy()
    areas = np.prod(corners[:, 2:] - corners[:, :2], axis=1)
    labels = np.zeros(len(corners)) if category_idxs is None else category_idxs.numpy()
    waiting = np.arange(len(corners))
    if scores is not None:
        waiting = np.argsort(-widened(scores).numpy(), kind="stable")
    if category_idxs is not None and categories is not None:
        waiting = waiting[np.isin(labels[waiting], categories)]
    kept: list[int] = []
    while len(waiting) and len(kept) != top_k:
        best, rest = waiting[0], waiting[1:]
        kept.append(best)
        low = np.maximum(corners[best, :2], corners[rest, :2])
        high = np.minimum(corners[best, 2:], corners[rest, 2:])
        shared = np.prod(np.maximum(high - low, 0), axis=1)
        overlaps = shared > iou_threshold * (areas[best] + areas[rest] - shared)
        waiting = rest[~overlaps | (labels[rest] != labels[best])]
    return to_tensor(np.array(kept, np.int64))


def _bin_weights(start: float, length: float, bins: int, samples: int, size: int) -> Any:
    """[bins, size]: each pixel's share in the mean of a bin's evenly spaced linear samples."""
    samples = samples if samples > 0 else max(math.ceil(length / bins), 1)
    points = start + (np.arange(bins * samples) + 0.5) * (length / (bins * samples))
    shares = np.maximum(1 - np.abs(points.clip(0, size - 1)[:, None] - np.arange(size)), 0)
    shares[(points < -1) | (points > size)] = 0
    return shares.reshape(bins, samples, size).mean(axis=1)


def _used_span(weights: Any) -> slice:
    used = np.flatnonzero(weights.any(axis=0))
    return slice(int(used[0]), int(used[-1]) + 1) if len(used) else slice(0, 0)


def roi_align(
    x: Tensor,
    boxes: Tensor,
    boxes_num: Tensor,
    output_size: Sizes,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = True,
    name: str | None = None,
) -> Tensor:
    """Resize each box (x1, y1, x2, y2) of `x` to `output_size`; `boxes_num` is per image."""
    _check_boxes("roi_align", boxes)
    wide, _ = product_dtypes("roi_align", channels_first("roi_align", x, "NCHW", 2), boxes)
    owners = np.repeat(np.arange(boxes_num.size), boxes_num.numpy()).tolist()
    if boxes_num.shape != x.shape[:1] or len(owners) != boxes.shape[0]:
        raise ValueError(f"roi_align: boxes_num {boxes_num.tolist()} does not count the boxes")
    height, width = per_axis("roi_align", "output_size", output_size, 2)
    images, shortest = in_dtype(x, wide), -math.inf if aligned else 1.0
    result = zeros([len(owners), x.shape[1], height, width], wide)
    corners = (in_dtype(boxes, wide) * spatial_scale - (0.5 if aligned else 0.0)).tolist()
    for box, (left, top, right, bottom) in enumerate(corners):
        down = _bin_weights(top, max(bottom - top, shortest), height, sampling_ratio, x.shape[2])
        across = _bin_weights(left, max(right - left, shortest), width, sampling_ratio, x.shape[3])
        rows, columns = _used_span(down), _used_span(across)
        region = images[owners[box], :, rows, columns]
        result[box] = (
            to_tensor(down[:, rows], wide) @ region @ to_tensor(across[:, columns].T, wide)
        )
    return in_dtype(result, x.dtype)
