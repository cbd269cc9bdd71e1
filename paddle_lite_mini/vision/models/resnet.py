"""ResNet (He et al., 2015), and its grouped and wide forms."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ... import nn
from ..._core import Tensor
from ..ops import ConvNormActivation
from ._parts import Classifier
from ._published import builder

_BLOCKS = {
    18: (2, 2, 2, 2),
    34: (3, 4, 6, 3),
    50: (3, 4, 6, 3),
    101: (3, 4, 23, 3),
    152: (3, 8, 36, 3),
}


class _Block(nn.Layer):
    """Adds its input, through `downsample` if there is one, to the result of its convolutions."""

    expansion: int

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: Any = 1,
        downsample: nn.Layer | None = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Callable[[int], nn.Layer] | None = None,
    ) -> None:
        super().__init__()
        spatial = partial(
            nn.Conv2D, kernel_size=3, padding=dilation, dilation=dilation, bias_attr=False
        )
        if self.expansion == 1:
            convs = [spatial(inplanes, planes, stride=stride), spatial(planes, planes)]
        else:
            width = planes * base_width // 64 * groups
            convs = [
                nn.Conv2D(inplanes, width, 1, bias_attr=False),
                spatial(width, width, stride=stride, groups=groups),
                nn.Conv2D(width, planes * self.expansion, 1, bias_attr=False),
            ]
        for number, conv in enumerate(convs, 1):
            self.add_sublayer(f"conv{number}", conv)
            self.add_sublayer(f"bn{number}", (norm_layer or nn.BatchNorm2D)(len(conv.weight)))
        self.relu, self.downsample, self.stride = nn.ReLU(), downsample, stride

    def forward(self, x: Tensor) -> Any:
        change = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        if self.expansion > 1:
            change = self.bn3(self.conv3(self.relu(change)))
        return self.relu(change + (x if self.downsample is None else self.downsample(x)))


class BasicBlock(_Block):
    """Two 3 x 3 convolutions."""

    expansion = 1


class BottleneckBlock(_Block):
    """A 3 x 3 convolution between a narrowing and a widening one."""

    expansion = 4


class ResNet(Classifier):
    """Four stages of `block`. `width` and `groups` shape the bottlenecks."""

    def __init__(
        self,
        block: Any,
        depth: int = 50,
        width: int = 64,
        num_classes: int = 1000,
        with_pool: bool = True,
        groups: int = 1,
    ) -> None:
        super().__init__(num_classes, with_pool)
        if depth not in _BLOCKS:
            raise ValueError(f"ResNet: depth must be one of {tuple(_BLOCKS)}, not {depth!r}")
        self.groups, self.base_width, self.inplanes = groups, width, 64
        self._add_features(conv1=nn.Conv2D(3, 64, 7, 2, 3, bias_attr=False), bn1=nn.BatchNorm2D(64))
        self._add_features(relu=nn.ReLU(), maxpool=nn.MaxPool2D(3, 2, 1))
        for stage, count in enumerate(_BLOCKS[depth]):
            layer = self._make_layer(block, 64 << stage, count, 2 if stage else 1)
            self._add_features(**{f"layer{stage + 1}": layer})
        self._add_pool("avgpool", (1, 1))
        if num_classes > 0:
            self._add_head(fc=nn.Linear(self.inplanes, num_classes))

    def _make_layer(self, block: Any, planes: int, blocks: int, stride: int = 1) -> nn.Sequential:
        inputs, self.inplanes = self.inplanes, planes * block.expansion
        shortcut = None
        if stride != 1 or inputs != self.inplanes:
            shortcut = ConvNormActivation(inputs, self.inplanes, 1, stride, activation_layer=None)
        shape = self.groups, self.base_width
        first = block(inputs, planes, stride, shortcut, *shape)
        return nn.Sequential(
            first, *(block(self.inplanes, planes, 1, None, *shape) for _ in range(1, blocks))
        )


resnet18 = builder("resnet18", ResNet, BasicBlock, 18)
resnet34 = builder("resnet34", ResNet, BasicBlock, 34)
resnet50 = builder("resnet50", ResNet, BottleneckBlock, 50)
resnet101 = builder("resnet101", ResNet, BottleneckBlock, 101)
resnet152 = builder("resnet152", ResNet, BottleneckBlock, 152)
resnext50_32x4d = builder("resnext50_32x4d", ResNet, BottleneckBlock, 50, width=4, groups=32)
resnext50_64x4d = builder("resnext50_64x4d", ResNet, BottleneckBlock, 50, width=4, groups=64)
resnext101_32x4d = builder("resnext101_32x4d", ResNet, BottleneckBlock, 101, width=4, groups=32)
resnext101_64x4d = builder("resnext101_64x4d", ResNet, BottleneckBlock, 101, width=4, groups=64)
resnext152_32x4d = builder("resnext152_32x4d", ResNet, BottleneckBlock, 152, width=4, groups=32)
resnext152_64x4d = builder("resnext152_64x4d", ResNet, BottleneckBlock, 152, width=4, groups=64)
wide_resnet50_2 = builder("wide_resnet50_2", ResNet, BottleneckBlock, 50, width=128)
wide_resnet101_2 = builder("wide_resnet101_2", ResNet, BottleneckBlock, 101, width=128)
