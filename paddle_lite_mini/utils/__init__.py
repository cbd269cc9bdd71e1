"""The helpers from `paddle.utils` that model files import."""

from .._not_offered import missing_name_hook
from . import dlpack, download, unique_name

__all__ = ["dlpack", "download", "unique_name"]
__getattr__ = missing_name_hook(__name__)
