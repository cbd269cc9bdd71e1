"""GoogLeNet (Szegedy et al., 2014)."""

from collections.abc import Sequence

from ... import nn
from ..._core import Tensor, concat, relu
from ._parts import Classifier, chain, old_dropout
from ._published import builder

# Each module's channels: in; 1 x 1; before and after the 3 x 3; likewise the 5 x 5; after the pool.
_MODULES = {
    "3a": (192, 64, 96, 128, 16, 32, 32),
    "3b": (256, 128, 128, 192, 32, 96, 64),
    "4a": (480, 192, 96, 208, 16, 48, 64),
    "4b": (512, 160, 112, 224, 24, 64, 64),
    "4c": (512, 128, 128, 256, 24, 64, 64),
    "4d": (512, 112, 144, 288, 32, 64, 64),
    "4e": (528, 256, 160, 320, 32, 128, 128),
    "5a": (832, 256, 160, 320, 32, 128, 128),
    "5b": (832, 384, 192, 384, 48, 128, 128),
}


def _conv(inputs: int, outputs: int, kernel: int = 1, stride: int = 1) -> nn.Layer:
    return chain(_conv=nn.Conv2D(inputs, outputs, kernel, stride, kernel // 2, bias_attr=False))


class _Inception(nn.Layer):
    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        inputs, ones, before_threes, threes, before_fives, fives, pooled = channels
        self._conv1 = _conv(inputs, ones)
        self._conv3r, self._conv3 = _conv(inputs, before_threes), _conv(before_threes, threes, 3)
        self._conv5r, self._conv5 = _conv(inputs, before_fives), _conv(before_fives, fives, 5)
        self._pool, self._convprj = nn.MaxPool2D(3, 1, 1), _conv(inputs, pooled)

    def forward(self, x: Tensor) -> Tensor:
        wider = self._conv3(self._conv3r(x)), self._conv5(self._conv5r(x))
        return relu(concat([self._conv1(x), *wider, self._convprj(self._pool(x))], 1))


class GoogLeNet(Classifier):
    """Returns its main result, and those of the two auxiliary classifiers."""

    def __init__(self, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        self._add_features(_conv=_conv(3, 64, 7, 2), _pool=nn.MaxPool2D(3, 2))
        self._add_features(_conv_1=_conv(64, 64), _conv_2=_conv(64, 192, 3))
        for name, channels in _MODULES.items():
            self._feature_names += ["_pool"] if name.endswith("a") else []
            self._add_features(**{f"_ince{name}": _Inception(channels)})
        self._add_pool("_pool_5")
        if num_classes > 0:
            self._add_head(_drop=old_dropout(0.4), _fc_out=nn.Linear(1024, num_classes))
            for side, inputs in (1, 512), (2, 528):
                self.add_sublayer(f"_conv_o{side}", _conv(inputs, 128))
                self.add_sublayer(f"_fc_o{side}", nn.Linear(1152, 1024))
                self.add_sublayer(f"_drop_o{side}", old_dropout(0.7))
                self.add_sublayer(f"_out{side}", nn.Linear(1024, num_classes))

    def _auxiliary(self, side: int, x: Tensor) -> Tensor:
        x = nn.functional.avg_pool2d(x, 5, 3) if self.with_pool else x
        if not self._head_names:
            return x
        x = self._run([f"_fc_o{side}"], self._run([f"_conv_o{side}"], x).flatten(1))
        # Only the first has an activation in the network that Paddle's weights are for.
        return self._run([f"_drop_o{side}", f"_out{side}"], relu(x) if side == 1 else x)

    def _outputs(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        names = self._feature_names
        first, second = (names.index(name) + 1 for name in ("_ince4a", "_ince4d"))
        early = self._run(names[:first], x)
        late = self._run(names[first:second], early)
        return (
            self._scores(self._run(names[second:], late)),
            self._auxiliary(1, early),
            self._auxiliary(2, late),
        )


googlenet = builder("googlenet", GoogLeNet)
