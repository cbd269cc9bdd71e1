"""Choosing among a detector's boxes: region proposals, their pyramid levels, and Matrix NMS."""

import itertools
import math

import numpy as np

from .._core import Tensor, concat, to_tensor
from .._support.dtypes import widened
from .._support.host import Array, host_values
from .._support.operation import operation
from .._support.parsing import checked
from ..nn.functional._arguments import channels_first, product_dtypes
from ._anchors import decoded
from ._boxes import _best_first, _limit, _survivors, check_boxes, owners_of

_GREATEST_GROWTH = math.log(1000 / 16)


def _areas(low: Array, high: Array, edge: float) -> Array:
    areas: Array = np.prod(np.where(high < low, 0, high - low + edge), axis=-1)
    return areas


def _decays(corners: Array, edge: float, sigma: float | None) -> Array:
    """What each box's score is multiplied by, for its overlaps with the boxes before it."""
    low, high = corners[:, :2], corners[:, 2:]
    areas = _areas(low, high, edge)
    shared = _areas(np.maximum(low[:, None], low), np.minimum(high[:, None], high), edge)
    with np.errstate(all="ignore"):
        overlaps = np.tril(np.where(shared > 0, shared / (areas[:, None] + areas - shared), 0), -1)
        worst = overlaps.max(1, initial=0)
        each = (
            (1 - overlaps) / (1 - worst)
            if sigma is None
            else np.exp((worst**2 - overlaps**2) * sigma)
        )
    decays: Array = np.fmin.reduce(each, 1, initial=1)
    return decays


@operation
def matrix_nms(
    bboxes: Tensor,
    scores: Tensor,
    score_threshold: float,
    post_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    use_gaussian: bool = False,
    gaussian_sigma: float = 2.0,
    background_label: int = 0,
    normalized: bool = True,
    return_index: bool = False,
    return_rois_num: bool = True,
    name: str | None = None,
) -> tuple[Tensor, Tensor | None, Tensor | None]:
    """Lower the scores [images, classes, n] of boxes [images, n, 4] that better ones overlap.

    Returns rows of (class, score, box), each image's count, and each row's index among all boxes.
    """
    product_dtypes(bboxes, scores)
    if scores.ndim != 3 or bboxes.shape != [len(scores), scores.shape[2], 4]:
        raise ValueError(f"boxes of {bboxes.shape} and scores of {scores.shape} do not suit")
    all_corners, sigma = host_values(widened(bboxes)), gaussian_sigma if use_gaussian else None
    rows, counts = [np.empty((0, 7))], []
    for image, table in enumerate(host_values(widened(scores))):
        found = [np.empty((0, 7))]
        for label in np.flatnonzero((table > score_threshold).any(1)):
            if label != background_label:
                likely = np.flatnonzero(table[label] > score_threshold)
                likely = likely[_best_first(table[label, likely])][: _limit(nms_top_k)]
                corners = all_corners[image, likely]
                lowered = table[label, likely] * _decays(corners, float(not normalized), sigma)
                labels, indices = np.full(len(likely), label), likely + image * table.shape[1]
                found.append(
                    np.column_stack([labels, lowered, corners, indices])[lowered > post_threshold]
                )
        candidates = np.concatenate(found)
        rows.append(candidates[_best_first(candidates[:, 1])[: _limit(keep_top_k)]])
        counts.append(len(rows[-1]))
    kept = np.concatenate(rows)
    return (
        to_tensor(kept[:, :6], bboxes.dtype, bboxes.place),
        to_tensor(counts, "int32", bboxes.place) if return_rois_num else None,
        to_tensor(kept[:, 6:], "int32", bboxes.place) if return_index else None,
    )


@operation
def generate_proposals(
    scores: Tensor,
    bbox_deltas: Tensor,
    img_size: Tensor,
    anchors: Tensor,
    variances: Tensor,
    pre_nms_top_n: int = 6000,
    post_nms_top_n: int = 1000,
    nms_thresh: float = 0.5,
    min_size: float = 0.1,
    eta: float = 1.0,
    pixel_offset: bool = False,
    return_rois_num: bool = False,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor | None]:
    """Faster R-CNN's proposals: the best anchors, moved, clipped to the image and suppressed.

    `scores` is [images, anchors, height, width], and `img_size` each image's height and width.
    Returns the boxes, their scores and each image's count. An image with none gets one of zeros.
    """
    wide, _ = product_dtypes(channels_first(scores, "NCHW", 2), bbox_deltas)
    images, count, *plane = scores.shape
    sizes = {checked(anchors, "anchors").size, checked(variances, "variances").size}
    if (
        bbox_deltas.shape != [images, 4 * count, *plane]
        or sizes != {4 * count * math.prod(plane)}
        or checked(img_size, "img_size").shape != [images, 2]
    ):
        raise ValueError(
            f"the deltas, sizes and anchors do not suit scores of shape {scores.shape}"
        )
    edge, place = float(pixel_offset), scores.place
    anchors, variances = (t.astype(wide).reshape([-1, 4]) for t in (anchors, variances))
    deltas = bbox_deltas.astype(wide).transpose([0, 2, 3, 1]).reshape([images, *anchors.shape])
    chances = host_values(scores.astype(wide).transpose([0, 2, 3, 1]).flatten(1))
    rows, counts = [np.empty((0, 5))], []
    for image, extent in enumerate(host_values(img_size.astype(wide))[:, ::-1]):
        order = _best_first(chances[image])[: pre_nms_top_n if pre_nms_top_n > 0 else None]
        best = to_tensor(order, place=place)
        shifts, growths = (deltas[image][best] * variances[best]).chunk(2, 1)
        moved = decoded(
            anchors[best], concat([shifts, growths.clip(max=_GREATEST_GROWTH)], 1), edge
        )
        corners = np.minimum(host_values(moved), np.tile(extent - edge, 2)).clip(min=0)
        sides = corners[:, 2:] - corners[:, :2] + edge
        kept = np.flatnonzero((sides >= max(min_size, 1)).all(1))
        if nms_thresh > 0:
            survivors = _survivors(corners, kept, nms_thresh, None, edge, eta)
            kept = np.fromiter(itertools.islice(survivors, max(post_nms_top_n, 0) or None), int)
        found = np.column_stack([corners[kept], chances[image, order[kept]]])
        rows.append(found if len(found) else np.zeros((1, 5)))
        counts.append(len(rows[-1]))
    table = np.concatenate(rows)
    return (
        to_tensor(table[:, :4], scores.dtype, place),
        to_tensor(table[:, 4:], scores.dtype, place),
        to_tensor(counts, "int32", place) if return_rois_num else None,
    )


@operation
def distribute_fpn_proposals(
    fpn_rois: Tensor,
    min_level: int,
    max_level: int,
    refer_level: int,
    refer_scale: int,
    pixel_offset: bool = False,
    rois_num: Tensor | None = None,
    name: str | None = None,
) -> tuple[list[Tensor], Tensor, list[Tensor] | None]:
    """Sort boxes among a pyramid's levels: a side of `refer_scale` belongs to `refer_level`.

    Returns each level's boxes, the indices that restore their order, and each level's `rois_num`.
    """
    check_boxes(fpn_rois)
    if not 0 <= max_level - min_level < 100 or refer_scale <= 0:
        raise ValueError(
            f"levels {min_level} to {max_level} at a scale of {refer_scale} do not suit"
        )
    corners, place = host_values(widened(fpn_rois)), fpn_rois.place
    sides = np.sqrt(_areas(corners[:, :2], corners[:, 2:], float(pixel_offset)))
    levels = np.floor(np.log2(sides.astype(float) / refer_scale + 1e-6) + refer_level)
    levels = np.nan_to_num(levels).clip(min_level, max_level)
    members = [np.flatnonzero(levels == level) for level in range(min_level, max_level + 1)]
    boxes = [fpn_rois[to_tensor(indices, place=place)] for indices in members]
    restoring = to_tensor(np.argsort(np.concatenate(members))[:, None], "int32", place)
    if rois_num is None:
        return boxes, restoring, None
    owners = owners_of(fpn_rois, rois_num, checked(rois_num, "rois_num").size)
    counts = [np.bincount(owners[indices], minlength=rois_num.size) for indices in members]
    return boxes, restoring, [to_tensor(each, "int32", place) for each in counts]
