"""The pooling of `nn.functional` as layers."""

from typing import Any

from ..._core import Tensor
from ..._support.operation import aliased
from .. import functional as F
from ..functional._arguments import Padding, Sizes
from ._applying import Applying
from .layers import Layer, another_name_for


class _Pool(Layer):
    _repr_attributes = ("kernel_size", "stride", "padding")
    kernel_size = another_name_for("ksize")

    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None,
        padding: Padding,
        ceil_mode: bool,
        name: str | None,
    ) -> None:
        super().__init__()
        self.ksize, self.stride, self.padding = kernel_size, stride, padding
        self.ceil_mode, self.name = ceil_mode, name


class MaxPool1D(_Pool):
    """Applies `functional.max_pool1d`."""

    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Padding = 0,
        return_mask: bool = False,
        ceil_mode: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(kernel_size, stride, padding, ceil_mode, name)
        self.return_mask = return_mask

    @aliased
    def forward(self, x: Tensor) -> Any:
        return F.max_pool1d(
            x, self.ksize, self.stride, self.padding, self.return_mask, self.ceil_mode
        )


class MaxPool2D(_Pool):
    """Applies `functional.max_pool2d`."""

    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Padding = 0,
        return_mask: bool = False,
        ceil_mode: bool = False,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(kernel_size, stride, padding, ceil_mode, name)
        self.return_mask, self.data_format = return_mask, data_format

    def forward(self, x: Tensor) -> Any:
        window = self.ksize, self.stride, self.padding
        return F.max_pool2d(x, *window, self.return_mask, self.ceil_mode, self.data_format)


class AvgPool1D(_Pool):
    """Applies `functional.avg_pool1d`."""

    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Padding = 0,
        exclusive: bool = True,
        ceil_mode: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(kernel_size, stride, padding, ceil_mode, name)
        self.exclusive = exclusive

    def forward(self, x: Tensor) -> Tensor:
        return F.avg_pool1d(
            x, self.ksize, self.stride, self.padding, self.exclusive, self.ceil_mode
        )


class AvgPool2D(_Pool):
    """Applies `functional.avg_pool2d`."""

    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Padding = 0,
        ceil_mode: bool = False,
        exclusive: bool = True,
        divisor_override: float | None = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(kernel_size, stride, padding, ceil_mode, name)
        self.exclusive, self.divisor, self.data_format = exclusive, divisor_override, data_format

    def forward(self, x: Tensor) -> Tensor:
        window = self.ksize, self.stride, self.padding, self.ceil_mode
        return F.avg_pool2d(x, *window, self.exclusive, self.divisor, self.data_format)


class AdaptiveAvgPool1D(Layer):
    """Applies `functional.adaptive_avg_pool1d`."""

    _repr_attributes = ("output_size",)

    def __init__(self, output_size: int, name: str | None = None) -> None:
        super().__init__()
        self.output_size, self.name = output_size, name

    def forward(self, input: Tensor) -> Tensor:
        return F.adaptive_avg_pool1d(input, self.output_size)


class AdaptiveAvgPool2D(Layer):
    """Applies `functional.adaptive_avg_pool2d`."""

    _repr_attributes = ("_output_size",)
    output_size = another_name_for("_output_size")

    def __init__(
        self, output_size: Any, data_format: str = "NCHW", name: str | None = None
    ) -> None:
        super().__init__()
        self._output_size, self._data_format, self._name = output_size, data_format, name

    @aliased
    def forward(self, x: Tensor) -> Tensor:
        return F.adaptive_avg_pool2d(x, self._output_size, self._data_format)


class _AdaptiveMaxPool(Layer):
    _repr_attributes = ("_output_size", "_return_mask")
    return_indices = another_name_for("_return_mask")

    @aliased
    def __init__(
        self, output_size: Any, return_mask: bool = False, name: str | None = None
    ) -> None:
        super().__init__()
        self._output_size, self._return_mask, self._name = output_size, return_mask, name


class AdaptiveMaxPool1D(_AdaptiveMaxPool):
    """Applies `functional.adaptive_max_pool1d`."""

    @aliased
    def forward(self, x: Tensor) -> Any:
        return F.adaptive_max_pool1d(x, self._output_size, self._return_mask)


class AdaptiveMaxPool2D(_AdaptiveMaxPool):
    """Applies `functional.adaptive_max_pool2d`."""

    @aliased
    def forward(self, x: Tensor) -> Any:
        return F.adaptive_max_pool2d(x, self._output_size, self._return_mask)


class MaxPool3D(
    Applying,
    function=F.max_pool3d,
    settings="kernel_size stride padding return_mask ceil_mode data_format name",
):
    ksize = another_name_for("kernel_size")


class AvgPool3D(
    Applying,
    function=F.avg_pool3d,
    settings="kernel_size stride padding ceil_mode exclusive divisor_override data_format name",
):
    ksize = another_name_for("kernel_size")


class AdaptiveAvgPool3D(
    Applying, function=F.adaptive_avg_pool3d, settings="output_size data_format name"
): ...


class AdaptiveMaxPool3D(
    Applying, function=F.adaptive_max_pool3d, settings="output_size return_mask name"
):
    return_indices = another_name_for("return_mask")


class LPPool1D(
    Applying,
    function=F.lp_pool1d,
    settings="norm_type kernel_size stride padding ceil_mode data_format name",
): ...


class LPPool2D(
    Applying,
    function=F.lp_pool2d,
    settings="norm_type kernel_size stride padding ceil_mode data_format name",
): ...


class FractionalMaxPool2D(
    Applying,
    function=F.fractional_max_pool2d,
    settings="output_size kernel_size random_u return_mask name",
): ...


class FractionalMaxPool3D(
    Applying,
    function=F.fractional_max_pool3d,
    settings="output_size kernel_size random_u return_mask name",
): ...


class MaxUnPool1D(
    Applying,
    function=F.max_unpool1d,
    settings="kernel_size stride padding data_format output_size name",
    inputs="x indices output_size",
): ...


class MaxUnPool2D(
    Applying,
    function=F.max_unpool2d,
    settings="kernel_size stride padding data_format output_size name",
    inputs="x indices output_size",
): ...


class MaxUnPool3D(
    Applying,
    function=F.max_unpool3d,
    settings="kernel_size stride padding data_format output_size name",
    inputs="x indices output_size",
): ...
