"""What scripts ask before they move a model to CUDA. The answers keep them on the CPU."""

from .._core import synchronize
from .._support import not_offered as _not_offered
from ..memory import empty_cache

__all__ = ["device_count", "empty_cache", "is_available", "synchronize"]
__getattr__ = _not_offered.missing_name_hook(__name__)


def device_count() -> int:
    """Always 0. `device.device_count` counts the GPUs that tensors can use."""
    return 0


def is_available() -> bool:
    """Always False."""
    return False
