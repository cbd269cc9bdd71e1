"""Finding and choosing devices, and waiting for them."""

from __future__ import annotations

from typing import NamedTuple

from .. import _core
from .._core import get_device, set_device, synchronize
from .._modes import is_compiled_with_cuda
from .._support import not_offered as _not_offered
from . import cuda
from ._builds import (
    get_all_custom_device_type,
    get_all_device_type,
    get_available_custom_device,
    get_cudnn_version,
    is_compiled_with_cinn,
    is_compiled_with_custom_device,
    is_compiled_with_distribute,
    is_compiled_with_ipu,
    is_compiled_with_rocm,
    is_compiled_with_xpu,
)

__all__ = [
    "DeviceInfo",
    "cuda",
    "device_count",
    "get_all_custom_device_type",
    "get_all_device_type",
    "get_available_custom_device",
    "get_available_device",
    "get_cudnn_version",
    "get_device",
    "is_compiled_with_cinn",
    "is_compiled_with_cuda",
    "is_compiled_with_custom_device",
    "is_compiled_with_distribute",
    "is_compiled_with_ipu",
    "is_compiled_with_rocm",
    "is_compiled_with_xpu",
    "list_devices",
    "set_device",
    "synchronize",
]
__getattr__ = _not_offered.missing_name_hook(__name__)


class DeviceInfo(NamedTuple):
    """A device other than the CPU."""

    name: str  # what `to` and `set_device` take
    model: str
    runtime: str
    memory_bytes: int
    largest_tensor_bytes: int
    has_float64: bool


def list_devices() -> list[DeviceInfo]:
    """Every device other than the CPU. The first call loads the drivers."""
    return [DeviceInfo(*fields) for fields in _core._describe_devices()]


def get_available_device() -> list[str]:
    """The names of the real GPUs."""
    return [device.name for device in list_devices() if device.name.startswith("gpu")]


def device_count() -> int:
    """The number of real GPUs."""
    return len(get_available_device())
