"""Scaled dot-product attention."""

import math

from ... import _core, arange, matmul
from ..._core import Tensor, softmax, where
from ..._support.operation import operation
from ._arguments import check_float, check_tensor, product_dtypes
from .common import dropout

__all__ = ["scaled_dot_product_attention"]


@operation
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    training: bool = True,
    backend: str | None = None,
    scale: float | None = None,
    enable_gqa: bool = True,
    name: str | None = None,
) -> Tensor:
    """softmax(query @ key.T * scale + mask) @ value, over [batch, length, heads, head size].

    A bool mask is True where attention is allowed. `scale` is 1 / sqrt(head size) by default. With
    `enable_gqa`, several heads of the query may share one of the key and value.
    """
    wide, dtype = product_dtypes(query, key)
    check_float("value", value)
    if query.ndim not in (3, 4) or not query.ndim == key.ndim == value.ndim:
        raise ValueError(f"shapes {query.shape}, {key.shape} and {value.shape} do not suit")
    if backend not in (None, "math"):
        raise NotImplementedError(f"the backend {backend!r} is not offered")
    heads, shared_heads = query.shape[-2], key.shape[-2]
    if heads != shared_heads:
        if not enable_gqa or not shared_heads or heads % shared_heads:
            raise ValueError(f"{heads} heads cannot share {shared_heads} keys")
        key, value = (t.repeat_interleave(heads // shared_heads, -2) for t in (key, value))

    heads_first = [0, 2, 1, 3] if query.ndim == 4 else [1, 0, 2]
    q, k, v = (t.astype(wide).transpose(heads_first) for t in (query, key, value))
    scores = matmul(q * (q.shape[-1] ** -0.5 if scale is None else scale), k, transpose_y=True)
    if is_causal:
        rows, columns = (arange(size, device=scores.place) for size in scores.shape[-2:])
        scores = where(columns <= rows.unsqueeze(1), scores, -math.inf)
    if attn_mask is not None:
        check_tensor("attn_mask", attn_mask)
        if attn_mask.dtype == _core.bool:
            scores = where(attn_mask, scores, -math.inf)
        else:
            scores = scores + attn_mask.astype(wide)
    weights = dropout(softmax(scores), dropout_p, training=training)
    return matmul(weights, v).transpose(heads_first).astype(dtype)
