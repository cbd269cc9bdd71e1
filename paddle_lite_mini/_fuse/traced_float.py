"""Stands for a float argument during tracing, so that a new value needs no new trace."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core import Tensor

if TYPE_CHECKING:
    from .trace import Recorder


class TracedFloat:
    """Arithmetic on it is recorded. Any other use reads the value, and ties the trace to it.

    It is no subclass of float, because `math.sqrt` would then read it unnoticed. The C half knows
    this class by its name, and reads `value`.
    """

    __slots__ = ("_recorder", "value")

    def __init__(self, value: float, recorder: Recorder) -> None:
        self.value = value
        self._recorder = recorder

    def read(self) -> float:
        self._recorder.reads_floats = True
        return self.value

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.value)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.read(), name)


def _is_traced(value: object) -> bool:
    return type(value) is TracedFloat


def _recorded(operation: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def method(self: TracedFloat, *others: Any) -> Any:
        if any(isinstance(other, Tensor) for other in others):
            return NotImplemented
        operands = (*others, self) if reflected else (self, *others)
        value = operation(*[x.value if _is_traced(x) else x for x in operands])
        result = TracedFloat(value, self._recorder) if isinstance(value, float) else value
        self._recorder.reads_floats |= not _is_traced(result)
        self._recorder.record(operation, operands, result)
        return result

    return method


def _reading(operation: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: TracedFloat, *others: Any, **keywords: Any) -> Any:
        if any(isinstance(other, Tensor) for other in others):
            return NotImplemented
        return operation(
            self.read(), *[x.read() if _is_traced(x) else x for x in others], **keywords
        )

    return method


def _apply_ufunc(
    self: TracedFloat, ufunc: np.ufunc, how: str, *operands: Any, **keywords: Any
) -> Any:
    return getattr(ufunc, how)(*[x.read() if _is_traced(x) else x for x in operands], **keywords)


def _define_methods() -> None:
    methods = {"array": _reading(np.array), "array_ufunc": _apply_ufunc}
    for name in ("neg", "pos", "abs"):
        methods[name] = _recorded(getattr(operator, name))
    for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
        methods[name] = _recorded(getattr(operator, name))
        methods[f"r{name}"] = _recorded(getattr(operator, name), reflected=True)
    for name in ("eq", "ne", "lt", "le", "gt", "ge"):
        methods[name] = _reading(getattr(operator, name))
    for reader in (float, int, bool, complex, hash, repr, str, format, round, divmod, math.trunc):
        methods[reader.__name__] = _reading(reader)
    for name, method in methods.items():
        setattr(TracedFloat, f"__{name}__", method)


_define_methods()
