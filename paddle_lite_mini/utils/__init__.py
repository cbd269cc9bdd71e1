"""The helpers from `paddle.utils` that model files import."""

from .._support import not_offered as _not_offered
from . import dlpack, download, unique_name

__all__ = ["dlpack", "download", "unique_name"]
__getattr__ = _not_offered.missing_name_hook(__name__)
