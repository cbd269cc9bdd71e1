"""The fused functions that model files import unconditionally.

Those that they probe for, with a plain computation to fall back on, are left out on purpose.
"""

from ..._core import Tensor, linear
from ..._support import not_offered as _not_offered
from ...nn.functional import swiglu

__all__ = ["fused_linear", "swiglu"]
__getattr__ = _not_offered.missing_name_hook(__name__)


def fused_linear(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    transpose_weight: bool = False,
    name: str | None = None,
) -> Tensor:
    """`linear`, whose weight is [out_features, in_features] if `transpose_weight`."""
    return linear(x, weight.T if transpose_weight else weight, bias)
