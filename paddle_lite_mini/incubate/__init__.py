"""The part of `paddle.incubate` that model files name."""

from .._not_offered import missing_name_hook
from . import nn

__all__ = ["nn"]
__getattr__ = missing_name_hook(__name__)
