"""Inception v3 (Szegedy et al., 2015)."""

from collections.abc import Iterator
from typing import Any

from ... import nn
from ..._core import Tensor, concat
from ..ops import ConvNormActivation
from ._parts import Classifier, chain, old_dropout
from ._published import builder

_WIDE, _TALL = (1, 7), (7, 1)
_STRIDED = "strided"  # a 3 x 3 kernel with a stride of 2 and no padding


def _conv(inputs: int, outputs: int, kernel: Any) -> nn.Layer:
    if kernel == _STRIDED:
        return ConvNormActivation(inputs, outputs, 3, 2, 0)
    sides = kernel if isinstance(kernel, tuple) else (kernel, kernel)
    return ConvNormActivation(inputs, outputs, kernel, 1, [side // 2 for side in sides])


class _Mixed(nn.Layer):
    """Joins the channels of branches, each a list of (channels, kernel), and of a pool.

    With `pooled` channels it keeps the size, and else it halves it. If `forks`, a branch's last
    convolution is a 1 x 3 and a 3 x 1 side by side.
    """

    def __init__(
        self, inputs: int, pooled: int = 0, forks: bool = False, **branches: list[tuple[int, Any]]
    ) -> None:
        super().__init__()
        self._branches: list[tuple[list[str], list[str]]] = []
        for branch, steps in branches.items():
            names = [f"{branch}_{n}" for n in range(1, len(steps) + 1)] if steps[1:] else [branch]
            sizes = [inputs, *(channels for channels, _ in steps)]
            for name, size, (channels, kernel) in zip(names[:-1], sizes, steps, strict=False):
                self.add_sublayer(name, _conv(size, channels, kernel))
            ends = {"a": (1, 3), "b": (3, 1)} if forks and steps[1:] else {"": steps[-1][1]}
            for suffix, kernel in ends.items():
                self.add_sublayer(names[-1] + suffix, _conv(sizes[-2], sizes[-1], kernel))
            self._branches.append((names[:-1], [names[-1] + suffix for suffix in ends]))
        if pooled:
            self.branch_pool = nn.AvgPool2D(3, 1, 1, exclusive=False)
            self.branch_pool_conv = _conv(inputs, pooled, 1)
            self._branches.append((["branch_pool"], ["branch_pool_conv"]))
        else:
            self.add_sublayer("branch_pool", nn.MaxPool2D(3, 2))
            self._branches.append(([], ["branch_pool"]))

    def forward(self, x: Tensor) -> Tensor:
        results = []
        for trunk, ends in self._branches:
            y = x
            for name in trunk:
                y = self._sub_layers[name](y)
            results += [self._sub_layers[name](y) for name in ends]
        return concat(results, 1)


def _blocks() -> Iterator[_Mixed]:
    for inputs, pooled in (192, 32), (256, 64), (288, 64):
        yield _Mixed(
            inputs,
            pooled,
            branch1x1=[(64, 1)],
            branch5x5=[(48, 1), (64, 5)],
            branch3x3dbl=[(64, 1), (96, 3), (96, 3)],
        )
    yield _Mixed(288, branch3x3=[(384, _STRIDED)], branch3x3dbl=[(64, 1), (96, 3), (96, _STRIDED)])
    for n in 128, 160, 160, 192:
        yield _Mixed(
            768,
            192,
            branch1x1=[(192, 1)],
            branch7x7=[(n, 1), (n, _WIDE), (192, _TALL)],
            branch7x7dbl=[(n, 1), (n, _TALL), (n, _WIDE), (n, _TALL), (192, _WIDE)],
        )
    yield _Mixed(
        768,
        branch3x3=[(192, 1), (320, _STRIDED)],
        branch7x7x3=[(192, 1), (192, _WIDE), (192, _TALL), (192, _STRIDED)],
    )
    for inputs in 1280, 2048:
        yield _Mixed(
            inputs,
            192,
            True,
            branch1x1=[(320, 1)],
            branch3x3=[(384, 1), (384, 3)],
            branch3x3dbl=[(448, 1), (384, 3), (384, 3)],
        )


class InceptionV3(Classifier):
    """For images of 299 x 299 pixels."""

    def __init__(self, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        stem = chain(
            conv_1a_3x3=_conv(3, 32, _STRIDED),
            conv_2a_3x3=ConvNormActivation(32, 32, padding=0),
            conv_2b_3x3=_conv(32, 64, 3),
            max_pool=nn.MaxPool2D(3, 2),
            conv_3b_1x1=_conv(64, 80, 1),
            conv_4a_3x3=ConvNormActivation(80, 192, padding=0),
            last_pool=nn.MaxPool2D(3, 2),
        )
        self._add_features(inception_stem=stem, inception_block_list=nn.Sequential(*_blocks()))
        self._add_pool("avg_pool")
        if num_classes > 0:
            self._add_head(dropout=old_dropout(0.2), fc=nn.Linear(2048, num_classes))


inception_v3 = builder("inception_v3", InceptionV3)
