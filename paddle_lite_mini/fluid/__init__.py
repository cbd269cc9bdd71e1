"""The names of Paddle 1.x that still work here. Each call issues a DeprecationWarning."""

from .._not_offered import missing_name_hook
from . import layers

__all__ = ["layers"]
__getattr__ = missing_name_hook(__name__)
