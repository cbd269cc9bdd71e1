"""Finding and choosing devices, waiting for them, and managing their memory.

Where a function takes a device, None means the one that `set_device` chose.
"""

from __future__ import annotations

from typing import NamedTuple

from paddle_lite_mini import _core
from paddle_lite_mini._core import Place, get_device, set_device, synchronize

__all__ = [
    "CacheStats",
    "DeviceInfo",
    "cache_stats",
    "device_count",
    "empty_cache",
    "get_available_device",
    "get_device",
    "list_devices",
    "set_cache_limit",
    "set_device",
    "synchronize",
]


class DeviceInfo(NamedTuple):
    """A device other than the CPU."""

    name: str  # what `to` and `set_device` take
    model: str
    runtime: str
    memory_bytes: int
    largest_tensor_bytes: int
    has_float64: bool


class CacheStats(NamedTuple):
    """The memory and the kernels that a device holds."""

    used_bytes: int  # by tensors
    cached_bytes: int  # freed, and kept for reuse
    limit_bytes: int  # on cached_bytes
    hits: int
    misses: int
    kernels: int  # compiled so far


def list_devices() -> list[DeviceInfo]:
    """Every device other than the CPU. The first call loads the drivers."""
    return [DeviceInfo(*fields) for fields in _core._describe_devices()]


def get_available_device() -> list[str]:
    """The names of the real GPUs."""
    return [device.name for device in list_devices() if device.name.startswith("gpu")]


def device_count() -> int:
    """The number of real GPUs."""
    return len(get_available_device())


def cache_stats(device: Place | str | None = None) -> CacheStats:
    """What a device holds now, and how often it has reused a buffer."""
    return CacheStats(*_core._device_cache_stats(device))


def set_cache_limit(limit_bytes: int, device: Place | str | None = None) -> None:
    """Keep at most this much freed memory on a device; at first, a quarter of all that it has."""
    _core._set_device_cache_limit(limit_bytes, device)


def empty_cache(device: Place | str | None = None) -> None:
    """Give a device's freed memory back to its driver."""
    _core._empty_device_cache(device)
