"""Where Paddle 2 kept its DLPack functions."""

from .. import _not_offered
from .._core import from_dlpack, to_dlpack

__all__ = ["from_dlpack", "to_dlpack"]
__getattr__ = _not_offered.missing_name_hook(__name__)
