"""Where Paddle 2 kept its DLPack functions."""

from .._core import from_dlpack, to_dlpack

__all__ = ["from_dlpack", "to_dlpack"]
