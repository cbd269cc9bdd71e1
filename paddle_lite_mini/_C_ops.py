"""The one raw operator that detectors call for want of a public function."""

from ._not_offered import missing_name_hook
from .vision._boxes import multiclass_nms3

__all__ = ["multiclass_nms3"]
__getattr__ = missing_name_hook(__name__)
