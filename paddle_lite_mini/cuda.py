"""`device.cuda` under PyTorch's name."""

from ._support import not_offered as _not_offered
from .device.cuda import device_count, empty_cache, is_available, synchronize

__all__ = ["device_count", "empty_cache", "is_available", "synchronize"]
__getattr__ = _not_offered.missing_name_hook(__name__)
