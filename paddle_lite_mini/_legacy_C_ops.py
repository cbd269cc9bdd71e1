"""`_C_ops` in Paddle's older convention: the tensors, then each setting's name and its value."""

from typing import Any

from . import _C_ops
from ._core import Tensor
from ._support import not_offered as _not_offered
from .vision import ops

__all__ = ["box_coder", "matrix_nms", "multiclass_nms3", "prior_box"]
__getattr__ = _not_offered.missing_name_hook(__name__)


def _named(settings: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(settings[::2], settings[1::2], strict=True))


def multiclass_nms3(
    bboxes: Tensor, scores: Tensor, rois_num: None, *settings: Any
) -> tuple[Tensor, Tensor, Tensor]:
    """See `_C_ops.multiclass_nms3`."""
    return _C_ops.multiclass_nms3(bboxes, scores, rois_num, **_named(settings))


def matrix_nms(bboxes: Tensor, scores: Tensor, *settings: Any) -> tuple[Tensor | None, ...]:
    """The detections, their indices and their counts; see `vision.ops.matrix_nms`."""
    found, counts, indices = ops.matrix_nms(bboxes, scores, return_index=True, **_named(settings))
    return found, indices, counts


def prior_box(input: Tensor, image: Tensor, *settings: Any) -> tuple[Tensor, Tensor]:
    """See `vision.ops.prior_box`."""
    named = _named(settings)
    steps = named.pop("step_w", 0.0), named.pop("step_h", 0.0)
    return ops.prior_box(input, image, variance=named.pop("variances"), steps=steps, **named)


def box_coder(anchors: Tensor, variances: Tensor | None, boxes: Tensor, *settings: Any) -> Tensor:
    """See `vision.ops.box_coder`."""
    named = _named(settings)
    return ops.box_coder(anchors, named.pop("variance", variances), boxes, **named)
