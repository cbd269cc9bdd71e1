"""Deprecated spellings of cast, gather and the elementwise operations."""

from typing import Any, Protocol

from .. import _core
from .._core import Tensor
from .._support import not_offered as _not_offered
from .._support.deprecation import deprecated

__all__ = [
    "cast",
    "elementwise_add",
    "elementwise_div",
    "elementwise_floordiv",
    "elementwise_max",
    "elementwise_min",
    "elementwise_mod",
    "elementwise_mul",
    "elementwise_pow",
    "elementwise_sub",
    "gather",
    "gather_nd",
]
__getattr__ = _not_offered.missing_name_hook(__name__)


@deprecated("fluid.layers.cast", "paddle_lite_mini.cast")
def cast(x: Tensor, dtype: Any) -> Tensor:
    """Return `x` converted to `dtype`."""
    return _core.cast(x, dtype)


@deprecated("fluid.layers.gather", "paddle_lite_mini.gather")
def gather(input: Tensor, index: Tensor, overwrite: bool = True) -> Tensor:
    """Take the rows of `input` at `index`. `overwrite` concerned only the gradient."""
    return _core.gather(input, index, 0)


@deprecated("fluid.layers.gather_nd", "paddle_lite_mini.gather_nd")
def gather_nd(input: Tensor, index: Tensor, name: str | None = None) -> Tensor:
    """Take the slices of `input` at the coordinates along the last axis of `index`."""
    return _core.gather_nd(input, index)


class _LegacyElementwise(Protocol):
    def __call__(
        self, x: Tensor, y: Tensor, axis: int = -1, act: str | None = None, name: str | None = None
    ) -> Tensor: ...


def _legacy(old_name: str, op_name: str) -> _LegacyElementwise:
    def elementwise(
        x: Tensor, y: Tensor, axis: int = -1, act: str | None = None, name: str | None = None
    ) -> Tensor:
        """The operand of lower rank is placed at `axis`; -1 is ordinary broadcasting.

        `act` names an activation, which is applied in the same pass.
        """
        return _core._elementwise(op_name, x, y, axis, act)

    elementwise.__name__ = elementwise.__qualname__ = old_name
    return deprecated(f"fluid.layers.{old_name}", f"paddle_lite_mini.{op_name}")(elementwise)


elementwise_add = _legacy("elementwise_add", "add")
elementwise_sub = _legacy("elementwise_sub", "subtract")
elementwise_mul = _legacy("elementwise_mul", "multiply")
elementwise_div = _legacy("elementwise_div", "divide")
elementwise_max = _legacy("elementwise_max", "maximum")
elementwise_min = _legacy("elementwise_min", "minimum")
elementwise_pow = _legacy("elementwise_pow", "pow")
elementwise_mod = _legacy("elementwise_mod", "remainder")
elementwise_floordiv = _legacy("elementwise_floordiv", "floor_divide")
