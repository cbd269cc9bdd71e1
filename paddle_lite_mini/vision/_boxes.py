"""Decoding, suppressing and cropping the boxes of detectors. A box is (x1, y1, x2, y2)."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .. import arange, meshgrid, stack, zeros
from .._core import Tensor, minimum, sigmoid, to_tensor, where
from .._support.dtypes import widened
from .._support.host import Array, host_values
from .._support.operation import operation
from .._support.parsing import checked
from ..nn.functional._arguments import (
    Sizes,
    channels_first,
    check_float,
    integers,
    per_axis,
    product_dtypes,
)


def check_boxes(boxes: Tensor) -> None:
    check_float("boxes", boxes)
    if boxes.shape[1:] != [4]:
        raise ValueError(f"boxes must have shape [n, 4], not {boxes.shape}")


def owners_of(boxes: Tensor, counts: Tensor, images: int) -> Array:
    """The image that each box belongs to, given how many each has."""
    numbers = integers("the counts", checked(counts, "the counts"))
    if len(numbers) != images or sum(numbers) != len(boxes) or min(numbers, default=0) < 0:
        raise ValueError(f"{numbers} does not count the boxes of {images} images")
    return np.repeat(np.arange(images), numbers)


def _best_first(scores: Array) -> Array:
    return np.argsort(-scores, kind="stable")


def _survivors(
    corners: Array,
    waiting: Array,
    threshold: float,
    labels: Array | None = None,
    edge: float = 0.0,
    decay: float = 1.0,
) -> Iterator[int]:
    """Each of `waiting` whose overlap with every earlier survivor of its label is small enough.

    `edge` is added to each side. A threshold over 0.5 is multiplied by `decay` at each survivor.
    """
    sides = corners[:, 2:] - corners[:, :2]
    areas = np.prod(np.where(sides < 0, 0, sides + edge), axis=1)
    overlaps = np.zeros(len(waiting))
    while len(waiting):
        best, waiting = waiting[0], waiting[1:]
        yield int(best)
        low = np.maximum(corners[best, :2], corners[waiting, :2])
        high = np.minimum(corners[best, 2:], corners[waiting, 2:])
        shared = np.prod(np.where(high < low, 0, high - low + edge), axis=1)
        if labels is not None:
            shared[labels[waiting] != labels[best]] = 0
        union = areas[best] + areas[waiting] - shared
        overlaps = np.maximum(overlaps[1:], shared / np.where(union > 0, union, np.inf))
        if decay < 1 and threshold > 0.5:
            threshold *= decay
        waiting, overlaps = waiting[overlaps <= threshold], overlaps[overlaps <= threshold]


@operation
def nms(
    boxes: Tensor,
    iou_threshold: float = 0.3,
    scores: Tensor | None = None,
    category_idxs: Tensor | None = None,
    categories: Any = None,
    top_k: int | None = None,
) -> Tensor:
    """The indices of the boxes that no better one of their category overlaps by over the threshold.

    Boxes rank by `scores`, or else by position; the best `top_k` of the survivors are returned.
    """
    check_boxes(boxes)
    for values in (scores, category_idxs):
        if values is not None and values.shape != boxes.shape[:1]:
            raise ValueError(f"a shape of {values.shape} does not suit {len(boxes)} boxes")
    labels = None if category_idxs is None else host_values(category_idxs)
    waiting = np.arange(len(boxes)) if scores is None else _best_first(host_values(scores))
    if labels is not None and categories is not None:
        waiting = waiting[np.isin(labels[waiting], categories)]
    kept = _survivors(host_values(widened(boxes)), waiting, iou_threshold, labels)
    return to_tensor(list(itertools.islice(kept, top_k)), "int64", boxes.place)


def _candidates(
    bboxes: Tensor, scores: Tensor, rois_num: Tensor | None
) -> Iterator[tuple[Array, Array, Array]]:
    """For each image, by class and then by box: the corners, the score and the index."""
    corners, table = host_values(widened(bboxes)), host_values(scores)
    numbers = np.arange(corners.size // 4).reshape(corners.shape[:-1])
    if scores.ndim == 3 and bboxes.shape == [len(scores), scores.shape[2], 4]:
        for own_corners, own, own_numbers in zip(corners, table, numbers, strict=True):
            shared = np.broadcast_to(own_corners, (*own.shape, 4))
            yield shared, own, np.broadcast_to(own_numbers, own.shape)
    elif scores.ndim == 2 and bboxes.shape == [*scores.shape, 4] and rois_num is not None:
        owners = owners_of(bboxes, rois_num, checked(rois_num, "rois_num").size)
        for image in range(rois_num.size):
            is_own = owners == image
            yield corners[is_own].swapaxes(0, 1), table[is_own].T, numbers[is_own].T
    else:
        raise ValueError(f"boxes of {bboxes.shape} and scores of {scores.shape} do not suit")


@operation
def multiclass_nms3(
    bboxes: Tensor,
    scores: Tensor,
    rois_num: Tensor | None,
    score_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    nms_threshold: float = 0.3,
    normalized: bool = True,
    nms_eta: float = 1.0,
    background_label: int = 0,
) -> tuple[Tensor, Tensor, Tensor]:
    """Suppress boxes [images, n, 4] class by class, under scores [images, classes, n].

    Or, if `rois_num` counts each image's regions, boxes [regions, classes, 4] under scores
    [regions, classes].

    Returns rows of (class, score, box), each row's index among all boxes, and each image's count.
    """
    product_dtypes(bboxes, scores)

    def survivors_of(label: int, corners: Array, own: Array) -> Iterator[tuple[float, int, int]]:
        likely = np.flatnonzero(own > score_threshold)
        likely = likely[_best_first(own[likely])][: _limit(nms_top_k)]
        edge = float(not normalized)
        for place in _survivors(
            corners[likely], np.arange(len(likely)), nms_threshold, None, edge, nms_eta
        ):
            yield -own[likely[place]], label, likely[place]

    rows, indices, counts = [], [], []
    for corners, table, numbers in _candidates(bboxes, scores, rois_num):
        by_class = [
            survivors_of(label, corners[label], table[label])
            for label in set(range(len(table))) - {background_label}
        ]
        # Lazily, so that suppression ends as soon as enough boxes are found.
        found = itertools.islice(heapq.merge(*by_class), _limit(keep_top_k))
        # By class, and then regions by position and boxes by score.
        best = sorted(found, key=lambda entry: entry[1:] if scores.ndim == 2 else entry[1:2])
        rows += [[label, -negated, *corners[label, box]] for negated, label, box in best]
        indices += [numbers[label, box] for _, label, box in best]
        counts.append(len(best))
    return (
        to_tensor(np.reshape(rows, (-1, 6)), bboxes.dtype, bboxes.place),
        to_tensor(np.reshape(indices, (-1, 1)), "int32", bboxes.place),
        to_tensor(counts, "int32", bboxes.place),
    )


def _limit(top_k: int) -> int | None:
    return None if top_k < 0 else top_k


@operation
def yolo_box(
    x: Tensor,
    img_size: Tensor,
    anchors: Sequence[int],
    class_num: int,
    conf_thresh: float,
    downsample_ratio: int,
    clip_bbox: bool = True,
    name: str | None = None,
    scale_x_y: float = 1.0,
    iou_aware: bool = False,
    iou_aware_factor: float = 0.5,
) -> tuple[Tensor, Tensor]:
    """Decode a YOLOv3 head into boxes [images, n, 4], in pixels, and scores [images, n, classes].

    `img_size` holds each image's height and width. A box below `conf_thresh` is all zeros.
    """
    check_float("x", channels_first(x, "NCHW", 2))
    (images, channels, height, width), count = x.shape, len(anchors) // 2
    if channels != count * (5 + class_num + iou_aware) or img_size.shape != [images, 2]:
        raise ValueError(
            f"x of shape {x.shape} does not suit {count} anchors, "
            f"{class_num} classes and an img_size of shape {img_size.shape}"
        )
    wide, skipped = widened(x), count * iou_aware
    cells = wide[:, skipped:].reshape([images, count, 5 + class_num, height, width])
    confidence = sigmoid(cells[:, :, 4])
    if iou_aware:
        confidence = (
            confidence ** (1 - iou_aware_factor) * sigmoid(wide[:, :count]) ** iou_aware_factor
        )

    cell_counts = to_tensor([width, height], wide.dtype, x.place)
    positions = [arange(size, device=x.place) for size in (width, height)]
    origins = stack(meshgrid(positions, indexing="xy"), -1)
    fields = cells.transpose([0, 1, 3, 4, 2])
    centres = origins + (sigmoid(fields[..., :2]) - 0.5) * scale_x_y + 0.5
    anchor_sizes = to_tensor(anchors, wide.dtype, x.place).reshape([count, 1, 1, 2])
    sizes = fields[..., 2:4].exp() * anchor_sizes
    pixels = img_size.flip(1).cast(wide.dtype).reshape([images, 1, 1, 1, 2])
    low, high = (
        (centres + sizes * (sign / 2 / downsample_ratio)) * (pixels / cell_counts)
        for sign in (-1, 1)
    )
    if clip_bbox:
        low, high = low.clip(min=0), minimum(high, pixels - 1)
    is_kept = (confidence >= conf_thresh).unsqueeze(-1)
    boxes = where(is_kept, stack([low, high], -2).flatten(-2), 0.0)
    scores = where(is_kept, sigmoid(fields[..., 5:]) * confidence.unsqueeze(-1), 0.0)
    return boxes.flatten(1, 3).astype(x.dtype), scores.flatten(1, 3).astype(x.dtype)


def _bin_weights(start: float, length: float, bins: int, samples: int, size: int) -> Array:
    """[bins, size]: each pixel's share in the mean of a bin's evenly spaced linear samples."""
    samples = samples if samples > 0 else max(math.ceil(length / bins), 1)
    points = start + (np.arange(bins * samples) + 0.5) * (length / (bins * samples))
    shares = np.maximum(1 - np.abs(points.clip(0, size - 1)[:, None] - np.arange(size)), 0)
    shares[(points < -1) | (points > size)] = 0
    means: Array = shares.reshape(bins, samples, size).mean(axis=1)
    return means


def _used_span(weights: Array) -> slice:
    used = np.flatnonzero(weights.any(axis=0))
    return slice(int(used[0]), int(used[-1]) + 1) if len(used) else slice(0, 0)


@operation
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
    check_boxes(boxes)
    wide, _ = product_dtypes(channels_first(x, "NCHW", 2), boxes)
    owners = owners_of(boxes, boxes_num, len(x)).tolist()
    height, width = per_axis("output_size", output_size, 2)
    images, shortest = x.astype(wide), -math.inf if aligned else 1.0
    result = zeros([len(owners), x.shape[1], height, width], wide, device=x.place)
    corners = (boxes.astype(wide) * spatial_scale - (0.5 if aligned else 0.0)).tolist()
    for box, (left, top, right, bottom) in enumerate(corners):
        down = _bin_weights(top, max(bottom - top, shortest), height, sampling_ratio, x.shape[2])
        across = _bin_weights(left, max(right - left, shortest), width, sampling_ratio, x.shape[3])
        rows, columns = _used_span(down), _used_span(across)
        region = images[owners[box], :, rows, columns]
        mixed_rows = to_tensor(down[:, rows], wide, x.place) @ region
        result[box] = mixed_rows @ to_tensor(across[:, columns].T, wide, x.place)
    return result.astype(x.dtype)
