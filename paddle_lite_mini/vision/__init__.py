"""The building blocks from `paddle.vision` that model files use."""

from .._not_offered import missing_name_hook
from . import ops

__all__ = ["ops"]
__getattr__ = missing_name_hook(__name__)
