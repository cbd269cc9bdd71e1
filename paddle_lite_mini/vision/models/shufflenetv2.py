"""ShuffleNetV2 (Ma et al., 2018)."""

from collections.abc import Callable
from functools import partial

from ... import nn
from ..._core import Tensor, concat
from ..ops import ConvNormActivation
from ._parts import Classifier
from ._published import builder

# By scale, the channels of the three stages and of the last convolution.
_CHANNELS = {
    0.25: (24, 48, 96, 512),
    0.33: (32, 64, 128, 512),
    0.5: (48, 96, 192, 1024),
    1.0: (116, 232, 464, 1024),
    1.5: (176, 352, 704, 1024),
    2.0: (224, 488, 976, 2048),
}
_ACTIVATIONS = {"relu": nn.ReLU, "swish": nn.Swish, None: None}


def _depthwise(channels: int, stride: int) -> nn.Layer:
    return ConvNormActivation(channels, channels, 3, stride, groups=channels, activation_layer=None)


def _shuffled(first: Tensor, second: Tensor) -> Tensor:
    return nn.functional.channel_shuffle(concat([first, second], 1), 2)


class _Unit(nn.Layer):
    """Changes half of the channels."""

    def __init__(self, half: int, conv: Callable[..., nn.Layer]) -> None:
        super().__init__()
        self._conv_pw, self._conv_dw = conv(half, half, 1), _depthwise(half, 1)
        self._conv_linear = conv(half, half, 1)

    def forward(self, x: Tensor) -> Tensor:
        kept, changed = x.chunk(2, 1)
        return _shuffled(kept, self._conv_linear(self._conv_dw(self._conv_pw(changed))))


class _StridedUnit(nn.Layer):
    def __init__(self, inputs: int, half: int, conv: Callable[..., nn.Layer]) -> None:
        super().__init__()
        self._conv_dw_1, self._conv_linear_1 = _depthwise(inputs, 2), conv(inputs, half, 1)
        self._conv_pw_2, self._conv_dw_2 = conv(inputs, half, 1), _depthwise(half, 2)
        self._conv_linear_2 = conv(half, half, 1)

    def forward(self, x: Tensor) -> Tensor:
        first = self._conv_linear_1(self._conv_dw_1(x))
        return _shuffled(first, self._conv_linear_2(self._conv_dw_2(self._conv_pw_2(x))))


class ShuffleNetV2(Classifier):
    """`scale` is 0.25, 0.33, 0.5, 1, 1.5 or 2, and `act` is "relu", "swish" or None."""

    def __init__(
        self,
        scale: float = 1.0,
        act: str | None = "relu",
        num_classes: int = 1000,
        with_pool: bool = True,
    ) -> None:
        super().__init__(num_classes, with_pool)
        if scale not in _CHANNELS or act not in _ACTIVATIONS:
            raise ValueError(f"ShuffleNetV2: there is none of scale {scale!r} and act {act!r}")
        conv = partial(ConvNormActivation, activation_layer=_ACTIVATIONS[act])
        self.scale, inputs, (*stages, last) = scale, 24, _CHANNELS[scale]
        self._add_features(_conv1=conv(3, inputs, 3, 2), _max_pool=nn.MaxPool2D(3, 2, 1))
        for stage, outputs, count in zip((2, 3, 4), stages, (4, 8, 4), strict=True):
            self._add_features(**{f"{stage}_1": _StridedUnit(inputs, outputs // 2, conv)})
            for number in range(2, count + 1):
                self._add_features(**{f"{stage}_{number}": _Unit(outputs // 2, conv)})
            inputs = outputs
        self._add_features(_last_conv=conv(inputs, last, 1))
        self._add_pool("_pool2d_avg")
        if num_classes > 0:
            self._add_head(_fc=nn.Linear(last, num_classes))


shufflenet_v2_x0_25 = builder("shufflenet_v2_x0_25", ShuffleNetV2, 0.25)
shufflenet_v2_x0_33 = builder("shufflenet_v2_x0_33", ShuffleNetV2, 0.33)
shufflenet_v2_x0_5 = builder("shufflenet_v2_x0_5", ShuffleNetV2, 0.5)
shufflenet_v2_x1_0 = builder("shufflenet_v2_x1_0", ShuffleNetV2, 1.0)
shufflenet_v2_x1_5 = builder("shufflenet_v2_x1_5", ShuffleNetV2, 1.5)
shufflenet_v2_x2_0 = builder("shufflenet_v2_x2_0", ShuffleNetV2, 2.0)
shufflenet_v2_swish = builder("shufflenet_v2_swish", ShuffleNetV2, 1.0, "swish")
