"""Paddle Lite's package. `install_as_paddle` makes `import paddlelite` give it."""

from . import lite

__all__ = ["lite"]
