"""DenseNet (Huang et al., 2016)."""

from ... import nn
from ..._core import Tensor, concat
from ._parts import Classifier, chain, old_dropout
from ._published import builder

# By depth: the first convolution's channels, what each layer adds, and each block's layers.
_DEPTHS = {
    121: (64, 32, (6, 12, 24, 16)),
    161: (96, 48, (6, 12, 36, 24)),
    169: (64, 32, (6, 12, 32, 32)),
    201: (64, 32, (6, 12, 48, 32)),
    264: (64, 32, (6, 12, 64, 48)),
}


def _preactivated(inputs: int, outputs: int, kernel: int) -> nn.Layer:
    conv = nn.Conv2D(inputs, outputs, kernel, padding=kernel // 2, bias_attr=False)
    return chain(_batch_norm=nn.BatchNorm(inputs, "relu"), _conv=conv)


class _Growing(nn.Sequential):
    """Appends its layers' result to its input's channels."""

    def forward(self, input: Tensor) -> Tensor:
        return concat([input, super().forward(input)], 1)


class DenseNet(Classifier):
    """`layers` is 121, 161, 169, 201 or 264. A bottleneck is `bn_size` times what a layer adds."""

    def __init__(
        self,
        layers: int = 121,
        bn_size: int = 4,
        dropout: float = 0.0,
        num_classes: int = 1000,
        with_pool: bool = True,
    ) -> None:
        super().__init__(num_classes, with_pool)
        if layers not in _DEPTHS:
            raise ValueError(f"DenseNet: layers must be one of {tuple(_DEPTHS)}, not {layers!r}")
        channels, growth, counts = _DEPTHS[layers]
        stem = chain(
            _conv=nn.Conv2D(3, channels, 7, 2, 3, bias_attr=False),
            _batch_norm=nn.BatchNorm(channels, "relu"),
        )
        self._add_features(conv1_func=stem, pool2d_max=nn.MaxPool2D(3, 2, 1))
        for stage, count in enumerate(counts, 2):
            block = nn.Sequential()
            for number in range(1, count + 1):
                block[f"conv{stage}_{number}"] = chain(
                    _Growing,
                    bn_ac_func1=_preactivated(channels, bn_size * growth, 1),
                    bn_ac_func2=_preactivated(bn_size * growth, growth, 3),
                    dropout_func=old_dropout(dropout) if dropout else None,
                )
                channels += growth
            self._add_features(**{f"db_conv_{stage}": block})
            if stage < 5:
                halving = chain(
                    conv_ac_func=_preactivated(channels, channels // 2, 1),
                    pool2d_avg=nn.AvgPool2D(2, 2),
                )
                self._add_features(**{f"tr_conv{stage}_blk": halving})
                channels //= 2
        self._add_features(batch_norm=nn.BatchNorm(channels, "relu"))
        self._add_pool("pool2d_avg")
        if num_classes > 0:
            self._add_head(out=nn.Linear(channels, num_classes))


densenet121 = builder("densenet121", DenseNet, 121)
densenet161 = builder("densenet161", DenseNet, 161)
densenet169 = builder("densenet169", DenseNet, 169)
densenet201 = builder("densenet201", DenseNet, 201)
densenet264 = builder("densenet264", DenseNet, 264)
