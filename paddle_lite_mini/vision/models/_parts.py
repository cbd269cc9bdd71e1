"""What the classifiers share."""

from typing import Any

from ... import nn
from ..._core import Tensor
from ..._support.operation import aliased
from ..._support.parsing import checked


def chain(kind: type[nn.Sequential] = nn.Sequential, /, **layers: nn.Layer | None) -> nn.Sequential:
    """Named layers, one after another. The names are those of the published weights."""
    return kind({name: layer for name, layer in layers.items() if layer is not None})


def old_dropout(share: float) -> nn.Dropout:
    """The kind that scales in inference, which some published weights were trained with."""
    return nn.Dropout(share, mode="downscale_in_infer")


class Classifier(nn.Layer):
    """Features; their pooling, if `with_pool`; and scores, if `num_classes` is positive.

    Each part is a list of sublayers' names, so a sublayer that is replaced is used.
    """

    def __init__(self, num_classes: int, with_pool: bool = True) -> None:
        super().__init__()
        self.num_classes, self.with_pool = num_classes, with_pool
        self._feature_names: list[str] = []
        self._head_names: list[str] = []

    def _add_features(self, **layers: nn.Layer) -> None:
        self._sub_layers.update(layers)
        self._feature_names += layers

    def _add_pool(self, name: str, size: Any = 1) -> None:
        if self.with_pool:
            self._add_features(**{name: nn.AdaptiveAvgPool2D(size)})

    def _add_head(self, **layers: nn.Layer) -> None:
        self._sub_layers.update(layers)
        self._head_names += layers

    def _run(self, names: list[str], x: Tensor) -> Tensor:
        for name in names:
            x = self._sub_layers[name](x)
        return x

    def _scores(self, x: Tensor) -> Tensor:
        return self._run(self._head_names, x.flatten(1)) if self._head_names else x

    def _outputs(self, x: Tensor) -> Any:
        return self._scores(self._run(self._feature_names, x))

    @aliased
    def forward(self, x: Any = None, *, inputs: Any = None) -> Any:
        """Paddle's models call the images `x`, `input` or `inputs`."""
        return self._outputs(checked(inputs if x is None else x))


class Residual(nn.Sequential):
    """Adds its input to its layers' result."""

    def forward(self, input: Tensor) -> Any:
        return input + super().forward(input)


def in_eights(channels: float) -> int:
    """The nearest multiple of 8 that loses no more than a tenth."""
    rounded = max(8, int(channels + 4) // 8 * 8)
    return rounded + 8 if rounded < 0.9 * channels else rounded
