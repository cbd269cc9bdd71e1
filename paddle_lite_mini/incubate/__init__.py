"""The part of `paddle.incubate` that model files name."""

from .._support import not_offered as _not_offered
from . import nn

__all__ = ["nn"]
__getattr__ = _not_offered.missing_name_hook(__name__)
