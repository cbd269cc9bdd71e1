"""VGG (Simonyan and Zisserman, 2014)."""

from collections.abc import Sequence
from typing import Any

from ... import nn
from ._parts import Classifier
from ._published import with_weights

# The convolutions between one pool and the next.
_REPEATS = {11: (1, 1, 2, 2, 2), 13: (2, 2, 2, 2, 2), 16: (2, 2, 3, 3, 3), 19: (2, 2, 4, 4, 4)}


class VGG(Classifier):
    """Three linear layers over any `features` of 512 channels."""

    def __init__(self, features: nn.Layer, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        self._add_features(features=features)
        self._add_pool("avgpool", (7, 7))
        if num_classes > 0:
            first = nn.Linear(512 * 7 * 7, 4096), nn.ReLU(), nn.Dropout()
            second = nn.Linear(4096, 4096), nn.ReLU(), nn.Dropout()
            self._add_head(classifier=nn.Sequential(*first, *second, nn.Linear(4096, num_classes)))


def make_layers(cfg: Sequence[int | str], batch_norm: bool = False) -> nn.Sequential:
    """A 3 x 3 convolution for each number of channels, and a pool for each "M"."""
    layers, inputs = nn.Sequential(), 3
    for outputs in cfg:
        if isinstance(outputs, str):
            layers.append(nn.MaxPool2D(2, 2))
        else:
            norms = [nn.BatchNorm2D(outputs)] if batch_norm else []
            layers.extend([nn.Conv2D(inputs, outputs, 3, padding=1), *norms, nn.ReLU()])
            inputs = outputs
    return layers


def _vgg(depth: int, pretrained: bool, batch_norm: bool, options: dict[str, Any]) -> VGG:
    cfg: list[int | str] = []
    for channels, repeats in zip((64, 128, 256, 512, 512), _REPEATS[depth], strict=True):
        cfg += [*[channels] * repeats, "M"]
    name = f"vgg{depth} with batch norm" if batch_norm else f"vgg{depth}"
    return with_weights(VGG(make_layers(cfg, batch_norm), **options), name, pretrained)


def vgg11(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> VGG:
    """A VGG of 11 layers."""
    return _vgg(11, pretrained, batch_norm, kwargs)


def vgg13(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> VGG:
    """A VGG of 13 layers."""
    return _vgg(13, pretrained, batch_norm, kwargs)


def vgg16(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> VGG:
    """A VGG of 16 layers."""
    return _vgg(16, pretrained, batch_norm, kwargs)


def vgg19(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> VGG:
    """A VGG of 19 layers."""
    return _vgg(19, pretrained, batch_norm, kwargs)
