"""The fused functions that model files import unconditionally.

Those that they only probe for, with a plain computation to fall back on, are left out on purpose.
"""

from ... import arange
from ..._core import Tensor, concat, linear, stack
from ..._support import not_offered as _not_offered
from ..._support.dtypes import widened
from ...nn.functional import rms_norm, swiglu

__all__ = ["fused_linear", "fused_rms_norm_ext", "fused_rotary_position_embedding", "swiglu"]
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


def fused_rms_norm_ext(
    x: Tensor, scale: Tensor, epsilon: float = 1e-5, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """`rms_norm` over the last axis."""
    return rms_norm(x, x.shape[-1:], scale, epsilon)


def fused_rotary_position_embedding(
    q: Tensor,
    k: Tensor | None = None,
    v: Tensor | None = None,
    sin: Tensor | None = None,
    cos: Tensor | None = None,
    position_ids: Tensor | None = None,
    use_neox_rotary_style: bool = True,
    time_major: bool = False,
    rotary_emb_base: float = 10000.0,
) -> tuple[Tensor | None, ...]:
    """Rotate q, k and v, each [batch, length, heads, head size], by their positions' angles.

    `sin` and `cos` have a row of head size for each position. With `use_neox_rotary_style`
    neighbours turn together, and without it the two halves of a head do.
    """
    length, size = q.shape[0 if time_major else 1], q.shape[-1]
    positions = arange(length)[None] if position_ids is None else position_ids
    if sin is None or cos is None:
        rates = rotary_emb_base ** (arange(0, size, 2, "float64") / -size)
        rates = rates.repeat_interleave(2) if use_neox_rotary_style else rates.tile([2])
        angles = (positions[..., None] * rates).astype(widened(q).dtype)
        tables = [angles.sin(), angles.cos()]
    else:
        tables = [widened(each).reshape([-1, size])[positions] for each in (sin, cos)]
    sines, cosines = ((each.transpose(0, 1) if time_major else each)[:, :, None] for each in tables)

    def rotated(x: Tensor) -> Tensor:
        if use_neox_rotary_style:
            partners = stack([-x[..., 1::2], x[..., ::2]], -1).reshape(x.shape)
        else:
            partners = concat([-x[..., size // 2 :], x[..., : size // 2]], -1)
        return (x * cosines + partners * sines).astype(x.dtype)

    return tuple(None if each is None else rotated(each) for each in (q, k, v))
