"""The names of Paddle 1.x that still work here. Each call issues a DeprecationWarning."""

from .._support import not_offered as _not_offered
from . import layers

__all__ = ["layers"]
__getattr__ = _not_offered.missing_name_hook(__name__)
