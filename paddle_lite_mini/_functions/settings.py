"""The settings and helpers of Paddle's framework that model code names. None changes a result."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from .._core import CPUPlace
from .._support.parsing import as_count

__all__ = [
    "CUDAPinnedPlace",
    "LazyGuard",
    "batch",
    "get_flags",
    "set_flags",
]


# Paddle's defaults, of the flags that model code reads.
_flags: dict[str, Any] = {
    "FLAGS_check_nan_inf": False,
    "FLAGS_eager_delete_tensor_gb": 0.0,
    "FLAGS_enable_pir_api": True,
    "FLAGS_use_mkldnn": False,
    "FLAGS_use_stride_kernel": True,
}


def set_flags(flags: Mapping[str, Any]) -> None:
    """Keep the values for get_flags."""
    if not isinstance(flags, Mapping):
        raise TypeError(f"set_flags: flags must be a dict, not {type(flags).__name__}")
    _flags.update(flags)


def get_flags(flags: str | Sequence[str]) -> dict[str, Any]:
    """The values of one flag or several, by name."""
    names = [flags] if isinstance(flags, str) else tuple(flags)
    if unknown := [name for name in names if name not in _flags]:
        raise ValueError(f"get_flags: {unknown[0]!r} has not been set")
    return {name: _flags[name] for name in names}


class LazyGuard(contextlib.nullcontext[None]):
    """A `with` block that has no effect: a parameter gets its values when it is made."""

    __module__ = "paddle_lite_mini"


class CUDAPinnedPlace:
    """Gives the CPU's place, since copies to a GPU need no special memory."""

    __module__ = "paddle_lite_mini"

    def __new__(cls) -> CPUPlace:  # type: ignore[misc]
        return CPUPlace()


def batch(
    reader: Callable[[], Iterable[Any]], batch_size: int, drop_last: bool = False
) -> Callable[[], Iterator[list[Any]]]:
    """A function that yields what reader() does, in lists of batch_size."""
    if (size := as_count(batch_size, "batch: batch_size")) == 0:
        raise ValueError("batch: batch_size must be above 0")

    def read() -> Iterator[list[Any]]:
        items = iter(reader())
        while len(group := list(itertools.islice(items, size))) >= (size if drop_last else 1):
            yield group

    return read
