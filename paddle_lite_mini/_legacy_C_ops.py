"""`_C_ops` in Paddle's older convention: the tensors, then each setting's name and its value."""

from typing import Any

from . import _C_ops
from ._core import Tensor
from ._support import not_offered as _not_offered

__all__ = ["multiclass_nms3"]
__getattr__ = _not_offered.missing_name_hook(__name__)


def multiclass_nms3(
    bboxes: Tensor, scores: Tensor, rois_num: None, *settings: Any
) -> tuple[Tensor, Tensor, Tensor]:
    """See `_C_ops.multiclass_nms3`."""
    named = dict(zip(settings[::2], settings[1::2], strict=True))
    return _C_ops.multiclass_nms3(bboxes, scores, rois_num, **named)
