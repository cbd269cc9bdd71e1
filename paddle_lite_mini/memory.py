"""Each device's cache of freed memory, which spares new tensors page faults and driver calls."""

from ._core import cache_stats, empty_cache, set_cache_limit

__all__ = ["cache_stats", "empty_cache", "set_cache_limit"]
