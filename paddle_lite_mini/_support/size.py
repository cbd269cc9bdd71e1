"""What `x.size()` gives, and what NumPy makes of `x.size`."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex

from .. import _core


def ufunc_of_plain_ints(call: tuple[Any, ...], options: dict[str, Any] | None) -> Any:
    """NumPy takes a subclass of int for an int64, which would widen `float32_array / x.size`."""

    def plain(value: Any) -> Any:
        if type(value) is tuple:  # as `out` is
            return tuple(map(plain, value))
        return int(value) if type(value) is _core._ElementCount else value

    ufunc, how, *inputs = map(plain, call)
    return getattr(ufunc, how)(*inputs, **{k: plain(v) for k, v in (options or {}).items()})


class Size(list[int]):
    """A shape. It is a list that also joins with, and equals, a tuple."""

    __module__ = "paddle_lite_mini"

    def __init__(self, sizes: Iterable[SupportsIndex] = (), /) -> None:
        super().__init__(map(operator.index, sizes))

    def numel(self) -> int:
        return math.prod(self)

    def __getitem__(self, key: Any) -> Any:
        found = super().__getitem__(key)
        return Size(found) if isinstance(key, slice) else found

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, list | tuple):
            return NotImplemented
        return Size([*self, *other])

    def __radd__(self, other: Any) -> Any:
        return Size(other) + self if isinstance(other, list | tuple) else NotImplemented

    def __mul__(self, times: SupportsIndex) -> Size:
        return Size(super().__mul__(times))

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return super().__eq__(list(other) if isinstance(other, tuple) else other)

    def __ne__(self, other: object) -> bool:
        return super().__ne__(list(other) if isinstance(other, tuple) else other)

    def __repr__(self) -> str:
        return f"paddle.Size({list(self)})"
