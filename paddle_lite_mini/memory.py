"""Each device's cache of freed memory, which spares new tensors page faults and driver calls."""

from ._core import cache_stats, empty_cache, set_cache_limit
from ._support import not_offered as _not_offered

__all__ = ["cache_stats", "empty_cache", "set_cache_limit"]
__getattr__ = _not_offered.missing_name_hook(__name__)
