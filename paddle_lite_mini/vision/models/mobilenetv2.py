"""MobileNetV2 (Sandler et al., 2018)."""

from functools import partial
from typing import Any

from ... import nn
from ..ops import ConvNormActivation
from ._parts import Classifier, Residual, chain, in_eights
from ._published import with_weights

# Each stage's expansion, channels, blocks and stride.
_STAGES = (
    *((1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2)),
    *((6, 96, 3, 1), (6, 160, 3, 2), (6, 320, 1, 1)),
)
_conv = partial(ConvNormActivation, activation_layer=nn.ReLU6)


def _inverted_residual(inputs: int, outputs: int, stride: int, expansion: int) -> nn.Layer:
    wide = inputs * expansion
    layers = nn.Sequential(
        *([_conv(inputs, wide, 1)] if expansion > 1 else []),
        _conv(wide, wide, 3, stride, groups=wide),
        nn.Conv2D(wide, outputs, 1, bias_attr=False),
        nn.BatchNorm2D(outputs),
    )
    return chain(Residual if (stride, inputs) == (1, outputs) else nn.Sequential, conv=layers)


class MobileNetV2(Classifier):
    """Inverted residuals, with `scale` times the paper's channels."""

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        inputs, self.last_channel = in_eights(32 * scale), in_eights(1280 * max(scale, 1))
        features = nn.Sequential(_conv(3, inputs, 3, 2))
        for expansion, channels, count, first_stride in _STAGES:
            for stride in (first_stride, *[1] * (count - 1)):
                outputs = in_eights(channels * scale)
                features.append(_inverted_residual(inputs, outputs, stride, expansion))
                inputs = outputs
        self._add_features(features=features.append(_conv(inputs, self.last_channel, 1)))
        self._add_pool("pool2d_avg")
        if num_classes > 0:
            self._add_head(
                classifier=nn.Sequential(nn.Dropout(0.2), nn.Linear(self.last_channel, num_classes))
            )


def mobilenet_v2(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> MobileNetV2:
    """A MobileNetV2; if `pretrained`, with Paddle's ImageNet weights."""
    return with_weights(MobileNetV2(scale, **kwargs), f"mobilenet_v2_x{float(scale)}", pretrained)
