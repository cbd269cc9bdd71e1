"""The layers that pad: one for each rank, and one for each rank and mode."""

from numbers import Integral
from typing import Any

from ..._core import Tensor
from ..._support.operation import aliased
from .. import functional as F
from .layers import Layer


class _Pad(Layer):
    _repr_attributes = ("padding", "_mode", "value", "_data_format")
    _default_format: str

    def __init__(
        self,
        padding: Any,
        mode: str = "constant",
        value: float = 0.0,
        data_format: str | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        sides = 2 * len(self._default_format[2:])
        self.padding = [padding] * sides if isinstance(padding, Integral) else padding
        self._mode, self.value, self._name = mode, value, name
        self._data_format = data_format or self._default_format

    @aliased
    def forward(self, x: Tensor) -> Tensor:
        return F.pad(x, self.padding, self._mode, self.value, self._data_format)


class Pad1D(_Pad):
    """Applies `functional.pad`, with one size or [left, right]."""

    _default_format = "NCL"


class Pad2D(_Pad):
    """Applies `functional.pad`, with one size or [left, right, top, bottom]."""

    _default_format = "NCHW"


class Pad3D(_Pad):
    """Applies `functional.pad`, with one size or [left, right, top, bottom, front, back]."""

    _default_format = "NCDHW"


class _PadInMode(_Pad):
    _fixed_mode = "constant"

    def __init__(
        self, padding: Any, data_format: str | None = None, name: str | None = None
    ) -> None:
        super().__init__(padding, self._fixed_mode, 0.0, data_format, name)


class _ConstantPad(_Pad):
    def __init__(
        self, padding: Any, value: float, data_format: str | None = None, name: str | None = None
    ) -> None:
        super().__init__(padding, "constant", value, data_format, name)


class ZeroPad1D(_PadInMode, Pad1D): ...


class ZeroPad2D(_PadInMode, Pad2D): ...


class ZeroPad3D(_PadInMode, Pad3D): ...


class ConstantPad1D(_ConstantPad, Pad1D): ...


class ConstantPad2D(_ConstantPad, Pad2D): ...


class ConstantPad3D(_ConstantPad, Pad3D): ...


class ReflectionPad1D(_PadInMode, Pad1D):
    _fixed_mode = "reflect"


class ReflectionPad2D(_PadInMode, Pad2D):
    _fixed_mode = "reflect"


class ReflectionPad3D(_PadInMode, Pad3D):
    _fixed_mode = "reflect"


class ReplicationPad1D(_PadInMode, Pad1D):
    _fixed_mode = "replicate"


class ReplicationPad2D(_PadInMode, Pad2D):
    _fixed_mode = "replicate"


class ReplicationPad3D(_PadInMode, Pad3D):
    _fixed_mode = "replicate"


class CircularPad1D(_PadInMode, Pad1D):
    _fixed_mode = "circular"


class CircularPad2D(_PadInMode, Pad2D):
    _fixed_mode = "circular"


class CircularPad3D(_PadInMode, Pad3D):
    _fixed_mode = "circular"
