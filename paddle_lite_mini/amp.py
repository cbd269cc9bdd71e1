"""Automatic mixed precision, which has no effect on the CPU, here as in Paddle."""

import contextlib
import warnings
from collections.abc import Iterator

from ._support import not_offered as _not_offered

__all__ = [
    "auto_cast",
    "autocast",
    "get_autocast_cpu_dtype",
    "get_autocast_dtype",
    "get_autocast_gpu_dtype",
    "is_autocast_enabled",
    "is_bfloat16_supported",
    "is_float16_supported",
]
__getattr__ = _not_offered.missing_name_hook(__name__)


@contextlib.contextmanager
def auto_cast(enable: bool = True, *options: object, **named_options: object) -> Iterator[None]:
    """A `with` block or decorator that changes no dtype, and warns of that if enabled."""
    if enable:
        warnings.warn('auto_cast has no effect on the CPU; use model.to("bfloat16")', stacklevel=3)
    yield


def autocast(
    device_type: object, dtype: object = "float16", enabled: bool = True, cache_enabled: bool = True
) -> contextlib.AbstractContextManager[None]:
    """`auto_cast`, with PyTorch's parameters."""
    return auto_cast(enabled)


def is_autocast_enabled(device_type: object = None) -> bool:
    """Always False."""
    return False


def get_autocast_dtype(device_type: object = None) -> str:
    """Paddle's default, which is never used."""
    return "float16"


def is_bfloat16_supported(device: object = None) -> bool:
    """Always False, since `auto_cast` never chooses it. Every layer takes 16-bit floats."""
    return False


get_autocast_cpu_dtype = get_autocast_gpu_dtype = get_autocast_dtype
is_float16_supported = is_bfloat16_supported
