"""The building blocks from `paddle.vision` that model files use."""

from .._support import not_offered as _not_offered
from . import ops

__all__ = ["ops"]
__getattr__ = _not_offered.missing_name_hook(__name__)
