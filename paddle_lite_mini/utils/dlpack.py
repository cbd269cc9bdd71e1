"""Where Paddle 2 kept its DLPack functions."""

from .._core import from_dlpack, to_dlpack
from .._support import not_offered as _not_offered

__all__ = ["from_dlpack", "to_dlpack"]
__getattr__ = _not_offered.missing_name_hook(__name__)
