"""The cache of freed CPU memory, which spares new tensors their page faults."""

from ._core import cache_stats, empty_cache, set_cache_limit

__all__ = ["cache_stats", "empty_cache", "set_cache_limit"]
