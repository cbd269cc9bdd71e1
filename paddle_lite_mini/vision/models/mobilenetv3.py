"""MobileNetV3 (Howard et al., 2019)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ... import nn
from ..._core import Tensor, relu
from ..ops import ConvNormActivation
from ._parts import Classifier, Residual, chain, in_eights
from ._published import with_weights

# Each block's kernel, expanded and output channels, squeeze-and-excitation, activation and stride.
_SMALL = (
    (3, 16, 16, True, nn.ReLU, 2),
    (3, 72, 24, False, nn.ReLU, 2),
    (3, 88, 24, False, nn.ReLU, 1),
    (5, 96, 40, True, nn.Hardswish, 2),
    (5, 240, 40, True, nn.Hardswish, 1),
    (5, 240, 40, True, nn.Hardswish, 1),
    (5, 120, 48, True, nn.Hardswish, 1),
    (5, 144, 48, True, nn.Hardswish, 1),
    (5, 288, 96, True, nn.Hardswish, 2),
    (5, 576, 96, True, nn.Hardswish, 1),
    (5, 576, 96, True, nn.Hardswish, 1),
)
_LARGE = (
    (3, 16, 16, False, nn.ReLU, 1),
    (3, 64, 24, False, nn.ReLU, 2),
    (3, 72, 24, False, nn.ReLU, 1),
    (5, 72, 40, True, nn.ReLU, 2),
    (5, 120, 40, True, nn.ReLU, 1),
    (5, 120, 40, True, nn.ReLU, 1),
    (3, 240, 80, False, nn.Hardswish, 2),
    (3, 200, 80, False, nn.Hardswish, 1),
    (3, 184, 80, False, nn.Hardswish, 1),
    (3, 184, 80, False, nn.Hardswish, 1),
    (3, 480, 112, True, nn.Hardswish, 1),
    (3, 672, 112, True, nn.Hardswish, 1),
    (5, 672, 160, True, nn.Hardswish, 2),
    (5, 960, 160, True, nn.Hardswish, 1),
    (5, 960, 160, True, nn.Hardswish, 1),
)
_conv = partial(
    ConvNormActivation, norm_layer=partial(nn.BatchNorm2D, epsilon=0.001, momentum=0.99)
)


class _SqueezeExcitation(nn.Layer):
    def __init__(self, channels: int) -> None:
        super().__init__()
        narrow = in_eights(channels // 4)
        self.fc1, self.fc2 = nn.Conv2D(channels, narrow, 1), nn.Conv2D(narrow, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        means = nn.functional.adaptive_avg_pool2d(x, 1)
        return x * nn.functional.hardsigmoid(self.fc2(relu(self.fc1(means))))


class _MobileNetV3(Classifier):
    _blocks: Sequence[tuple[int, int, int, bool, type[nn.Layer], int]]
    _hidden: int

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        self.scale, inputs, blocks = scale, in_eights(16 * scale), nn.Sequential()
        self._add_features(
            conv=_conv(3, inputs, 3, 2, activation_layer=nn.Hardswish), blocks=blocks
        )
        for kernel, expanded, channels, excites, activation, stride in self._blocks:
            wide, outputs = in_eights(expanded * scale), in_eights(channels * scale)
            activated = partial(_conv, activation_layer=activation)
            block = chain(
                Residual if (stride, inputs) == (1, outputs) else nn.Sequential,
                expand_conv=None if wide == inputs else activated(inputs, wide, 1),
                bottleneck_conv=activated(wide, wide, kernel, stride, groups=wide),
                mid_se=_SqueezeExcitation(wide) if excites else None,
                linear_conv=_conv(wide, outputs, 1, activation_layer=None),
            )
            blocks.append(block)
            inputs = outputs
        self._add_features(lastconv=_conv(inputs, 6 * inputs, 1, activation_layer=nn.Hardswish))
        self._add_pool("avgpool")
        if num_classes > 0:
            width = in_eights(self._hidden * scale)
            hidden = nn.Linear(6 * inputs, width), nn.Hardswish(), nn.Dropout(0.2)
            self._add_head(classifier=nn.Sequential(*hidden, nn.Linear(width, num_classes)))


class MobileNetV3Small(_MobileNetV3):
    """The small network, with `scale` times the paper's channels."""

    _blocks, _hidden = _SMALL, 1024


class MobileNetV3Large(_MobileNetV3):
    """The large network, with `scale` times the paper's channels."""

    _blocks, _hidden = _LARGE, 1280


def mobilenet_v3_small(
    pretrained: bool = False, scale: float = 1.0, **kwargs: Any
) -> MobileNetV3Small:
    """A MobileNetV3Small; if `pretrained`, with Paddle's ImageNet weights."""
    return with_weights(
        MobileNetV3Small(scale, **kwargs), f"mobilenet_v3_small_x{float(scale)}", pretrained
    )


def mobilenet_v3_large(
    pretrained: bool = False, scale: float = 1.0, **kwargs: Any
) -> MobileNetV3Large:
    """A MobileNetV3Large; if `pretrained`, with Paddle's ImageNet weights."""
    return with_weights(
        MobileNetV3Large(scale, **kwargs), f"mobilenet_v3_large_x{float(scale)}", pretrained
    )
