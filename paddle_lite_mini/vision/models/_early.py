"""LeNet (LeCun et al., 1998) and AlexNet (Krizhevsky et al., 2012)."""

from ... import nn
from ._parts import Classifier, chain, old_dropout
from ._published import builder


class LeNet(Classifier):
    """For gray images of 28 x 28 pixels."""

    def __init__(self, num_classes: int = 10) -> None:
        super().__init__(num_classes)
        first = nn.Conv2D(1, 6, 3, padding=1), nn.ReLU(), nn.MaxPool2D(2, 2)
        second = nn.Conv2D(6, 16, 5), nn.ReLU(), nn.MaxPool2D(2, 2)
        self._add_features(features=nn.Sequential(*first, *second))
        if num_classes > 0:
            self._add_head(
                fc=nn.Sequential(
                    nn.Linear(400, 120), nn.Linear(120, 84), nn.Linear(84, num_classes)
                )
            )


def _pooled(inputs: int, outputs: int, kernel: int, stride: int, padding: int) -> nn.Layer:
    conv = nn.Conv2D(inputs, outputs, kernel, stride, padding)
    return chain(_conv=conv, relu=nn.ReLU(), _pool=nn.MaxPool2D(3, 2))


class AlexNet(Classifier):
    """For images of 224 x 224 pixels."""

    def __init__(self, num_classes: int = 1000) -> None:
        super().__init__(num_classes)
        self._add_features(
            _conv1=_pooled(3, 64, 11, 4, 2),
            _conv2=_pooled(64, 192, 5, 1, 2),
            _conv3=nn.Conv2D(192, 384, 3, padding=1),
            _relu3=nn.ReLU(),
            _conv4=nn.Conv2D(384, 256, 3, padding=1),
            _relu4=nn.ReLU(),
            _conv5=_pooled(256, 256, 3, 1, 1),
        )
        if num_classes > 0:
            self._add_head(_drop1=old_dropout(0.5), _fc6=nn.Linear(9216, 4096), _relu6=nn.ReLU())
            self._add_head(_drop2=old_dropout(0.5), _fc7=nn.Linear(4096, 4096), _relu7=nn.ReLU())
            self._add_head(_fc8=nn.Linear(4096, num_classes))


alexnet = builder("alexnet", AlexNet)
