"""Layers that Paddle fuses on a GPU. Here they are the ordinary computation."""

from ..._core import Tensor
from ..._support import not_offered as _not_offered
from ...base.param_attr import AttrLike
from ...nn import Layer
from . import functional

__all__ = ["FusedLinear", "functional"]
__getattr__ = _not_offered.missing_name_hook(__name__)


class FusedLinear(Layer):
    """Linear, whose weight is [out_features, in_features] if `transpose_weight`."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        transpose_weight: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self.transpose_weight, self.name = transpose_weight, name
        shape = [out_features, in_features] if transpose_weight else [in_features, out_features]
        self.weight = self.create_parameter(shape, weight_attr)
        self.bias = self.create_parameter([out_features], bias_attr, is_bias=True)

    def forward(self, input: Tensor) -> Tensor:
        return functional.fused_linear(input, self.weight, self.bias, self.transpose_weight)
