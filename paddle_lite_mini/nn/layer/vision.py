"""Layers that move pixels between channels and space."""

from ..._core import Tensor
from .. import functional as F
from .layers import Layer


class PixelShuffle(Layer):
    """Applies `functional.pixel_shuffle`."""

    _repr_attributes = ("_upscale_factor",)

    def __init__(
        self, upscale_factor: int, data_format: str = "NCHW", name: str | None = None
    ) -> None:
        super().__init__()
        self._upscale_factor, self._data_format, self._name = upscale_factor, data_format, name

    def forward(self, x: Tensor) -> Tensor:
        return F.pixel_shuffle(x, self._upscale_factor, self._data_format)


class PixelUnshuffle(Layer):
    """Applies `functional.pixel_unshuffle`."""

    _repr_attributes = ("_downscale_factor",)

    def __init__(
        self, downscale_factor: int, data_format: str = "NCHW", name: str | None = None
    ) -> None:
        super().__init__()
        self._downscale_factor, self._data_format, self._name = downscale_factor, data_format, name

    def forward(self, x: Tensor) -> Tensor:
        return F.pixel_unshuffle(x, self._downscale_factor, self._data_format)


class ChannelShuffle(Layer):
    """Applies `functional.channel_shuffle`."""

    _repr_attributes = ("_groups",)

    def __init__(self, groups: int, data_format: str = "NCHW", name: str | None = None) -> None:
        super().__init__()
        self._groups, self._data_format, self._name = groups, data_format, name

    def forward(self, x: Tensor) -> Tensor:
        return F.channel_shuffle(x, self._groups, self._data_format)
