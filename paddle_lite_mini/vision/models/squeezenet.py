"""SqueezeNet (Iandola et al., 2016)."""

from ... import nn
from ..._core import Tensor, concat
from ._parts import Classifier, chain, old_dropout
from ._published import builder

# By version: the first convolution's channels, kernel and padding, and the fires before a pool.
_VERSIONS = {"1.0": (96, 7, 0, (3, 7)), "1.1": (64, 3, 1, (2, 4))}


def _conv(inputs: int, outputs: int, kernel: int) -> nn.Layer:
    return chain(_conv=nn.Conv2D(inputs, outputs, kernel, padding=kernel // 2), relu=nn.ReLU())


class _Fire(nn.Layer):
    def __init__(self, inputs: int, narrow: int) -> None:
        super().__init__()
        self._conv = _conv(inputs, narrow, 1)
        self._conv_path1, self._conv_path2 = (_conv(narrow, 4 * narrow, size) for size in (1, 3))

    def forward(self, x: Tensor) -> Tensor:
        x = self._conv(x)
        return concat([self._conv_path1(x), self._conv_path2(x)], 1)


class SqueezeNet(Classifier):
    """`version` is "1.0" or "1.1". Its scores come from a convolution, before the pooling."""

    def __init__(self, version: str, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        if version not in _VERSIONS:
            raise ValueError(f"SqueezeNet: version must be '1.0' or '1.1', not {version!r}")
        self.version, (inputs, kernel, padding, pooled) = version, _VERSIONS[version]
        self._add_features(
            _conv=nn.Conv2D(3, inputs, kernel, 2, padding),
            _relu=nn.ReLU(),
            _pool=nn.MaxPool2D(3, 2),
        )
        for number, narrow in enumerate((16, 16, 32, 32, 48, 48, 64, 64), 1):
            self._add_features(**{f"_conv{number}": _Fire(inputs, narrow)})
            self._feature_names += ["_pool"] if number in pooled else []
            inputs = 8 * narrow
        if num_classes > 0:
            self._add_features(_drop=old_dropout(0.5), _conv9=nn.Conv2D(inputs, num_classes, 1))
        if with_pool:
            self._add_features(
                _relu9=nn.ReLU(), _avg_pool=nn.AdaptiveAvgPool2D(1), _flatten=nn.Flatten()
            )


squeezenet1_0 = builder("squeezenet1_0", SqueezeNet, "1.0")
squeezenet1_1 = builder("squeezenet1_1", SqueezeNet, "1.1")
