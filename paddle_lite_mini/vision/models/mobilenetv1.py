"""MobileNet (Howard et al., 2017)."""

from typing import Any

from ... import nn
from ..ops import ConvNormActivation
from ._parts import Classifier, chain
from ._published import with_weights

# Each block's name, its channels and its stride.
_BLOCKS = (
    *(("2_1", 64, 1), ("2_2", 128, 2), ("3_1", 128, 1), ("3_2", 256, 2)),
    *(("4_1", 256, 1), ("4_2", 512, 2), *((f"5_{n}", 512, 1) for n in range(1, 6))),
    *(("5_6", 1024, 2), ("6", 1024, 1)),
)


class MobileNetV1(Classifier):
    """Depthwise separable convolutions, with `scale` times the paper's channels."""

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        self.scale, inputs = scale, int(32 * scale)
        self._add_features(conv1=ConvNormActivation(3, inputs, 3, 2))
        for name, channels, stride in _BLOCKS:
            outputs = int(channels * scale)
            block = chain(
                _depthwise_conv=ConvNormActivation(inputs, inputs, 3, stride, groups=inputs),
                _pointwise_conv=ConvNormActivation(inputs, outputs, 1),
            )
            self._add_features(**{f"conv{name}": block})
            inputs = outputs
        self._add_pool("pool2d_avg")
        if num_classes > 0:
            self._add_head(fc=nn.Linear(inputs, num_classes))


def mobilenet_v1(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> MobileNetV1:
    """A MobileNetV1; if `pretrained`, with Paddle's ImageNet weights."""
    return with_weights(MobileNetV1(scale, **kwargs), f"mobilenet_v1_x{float(scale)}", pretrained)
