"""Multi-head attention, and the transformer encoder and decoder."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from ... import concat, full, matmul, triu
from ..._core import Tensor, _attend, float64
from .. import functional as F
from ..functional.attention import attention_weights
from .common import Dropout, Linear
from .container import LayerList
from .layers import Layer
from .norm import LayerNorm

_MASKED_OUT = -1e9


def _convert_attention_mask(attn_mask: Tensor | None, dtype: Any) -> Tensor | None:
    """A mask to add to the scores. In a bool or integer mask, 0 forbids and 1 allows."""
    if attn_mask is None:
        return None
    if not attn_mask.is_floating_point():
        attn_mask = (1 - attn_mask.cast("float32")) * _MASKED_OUT
    return attn_mask.astype(dtype)


def _convert_param_attr_to_list(param_attr: Any, n: int) -> list[Any]:
    """One attribute for each of a block's `n` parts, from either that or a single one."""
    if not isinstance(param_attr, list | tuple):
        return [param_attr] * n
    if len(param_attr) != n:
        raise ValueError(f"expected {n} parameter attributes, not {len(param_attr)}")
    return list(param_attr)


def _can_attend(q: Tensor, k: Tensor, v: Tensor) -> bool:
    return q.dtype == k.dtype == v.dtype != float64


class Cache(NamedTuple):
    """The keys and values so far, as [batch, heads, length, head size]. Each call adds to them."""

    k: Tensor
    v: Tensor


class StaticCache(NamedTuple):
    """Keys and values that stay the same from call to call, such as an encoder's."""

    k: Tensor
    v: Tensor


class MultiHeadAttention(Layer):
    """Attention over [batch, length, features], in `num_heads` independent heads."""

    Cache, StaticCache = Cache, StaticCache

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        kdim: int | None = None,
        vdim: int | None = None,
        need_weights: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
    ) -> None:
        super().__init__()
        if embed_dim < 1 or num_heads < 1 or embed_dim % num_heads:
            raise ValueError(
                f"MultiHeadAttention: {embed_dim} features cannot form {num_heads} equal heads"
            )
        self.embed_dim, self.kdim, self.vdim = embed_dim, kdim or embed_dim, vdim or embed_dim
        self.num_heads, self.head_dim = num_heads, embed_dim // num_heads
        self.dropout, self.need_weights = dropout, need_weights
        self.q_proj = Linear(embed_dim, embed_dim, weight_attr, bias_attr)
        self.k_proj = Linear(self.kdim, embed_dim, weight_attr, bias_attr)
        self.v_proj = Linear(self.vdim, embed_dim, weight_attr, bias_attr)
        self.out_proj = Linear(embed_dim, embed_dim, weight_attr, bias_attr)

    def _split_heads(self, x: Tensor) -> Tensor:
        return x.reshape([0, 0, self.num_heads, self.head_dim]).transpose([0, 2, 1, 3])

    def compute_kv(self, key: Tensor, value: Tensor) -> tuple[Tensor, Tensor]:
        """The projected keys and values, as [batch, heads, length, head size]."""
        return self._split_heads(self.k_proj(key)), self._split_heads(self.v_proj(value))

    def gen_cache(self, key: Tensor, value: Tensor | None = None, type: Any = Cache) -> Any:
        """A StaticCache of the projected inputs, or a Cache: empty, unless `value` is given."""
        if type is StaticCache:
            return StaticCache(*self.compute_kv(key, key if value is None else value))
        if value is not None:
            return Cache(key, value)
        shape = [key.shape[0], self.num_heads, 0, self.head_dim]
        nothing = full(shape, 0, key.dtype, device=key.place)
        return Cache(nothing, nothing.clone())

    def _prepare_qkv(self, query: Tensor, key: Tensor, value: Tensor, cache: Any = None) -> Any:
        q = self._split_heads(self.q_proj(query))
        k, v = cache if isinstance(cache, StaticCache) else self.compute_kv(key, value)
        if isinstance(cache, Cache):
            k, v = cache = Cache(concat([cache.k, k], 2), concat([cache.v, v], 2))
        return (q, k, v) if cache is None else (q, k, v, cache)

    def forward(
        self,
        query: Tensor,
        key: Tensor | None = None,
        value: Tensor | None = None,
        attn_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        """The output; then the weights if `need_weights`, and the new cache if one was given."""
        key, value = query if key is None else key, query if value is None else value
        q, k, v, *extras = self._prepare_qkv(query, key, value, cache)
        mask, scale = _convert_attention_mask(attn_mask, q.dtype), self.head_dim**-0.5
        if self.need_weights or (self.training and self.dropout) or not _can_attend(q, k, v):
            scores = matmul(q * scale, k, transpose_y=True)
            weights = F.softmax(scores) if mask is None else attention_weights(scores + mask)
            weights = F.dropout(weights, self.dropout, training=self.training)
            heads = matmul(weights, v)
            extras = [weights, *extras] if self.need_weights else extras
        else:
            heads = _attend(q, k, v, mask, False, scale).astype(q.dtype)
        output = self.out_proj(heads.transpose([0, 2, 1, 3]).reshape([0, 0, self.embed_dim]))
        return (output, *extras) if extras else output


class _Block(Layer):
    """Attention, once or twice, then a feed-forward network. Each part has a residual and norm."""

    _attentions: tuple[str, ...]

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
        layer_norm_eps: float = 1e-05,
    ) -> None:
        config = {
            name: value for name, value in locals().items() if name not in ("self", "__class__")
        }
        super().__init__()
        self._config, self.normalize_before = config, normalize_before
        self.activation: Callable[[Tensor], Tensor] = getattr(F, activation)
        parts = range(1, len(self._attentions) + 2)
        weights = _convert_param_attr_to_list(weight_attr, len(parts))
        biases = _convert_param_attr_to_list(bias_attr, len(parts))

        attn_dropout = dropout if attn_dropout is None else attn_dropout
        for name, weight, bias in zip(self._attentions, weights, biases, strict=False):
            attention = MultiHeadAttention(
                d_model, nhead, attn_dropout, weight_attr=weight, bias_attr=bias
            )
            self.add_sublayer(name, attention)
        self.linear1 = Linear(d_model, dim_feedforward, weights[-1], biases[-1])
        self.dropout = Dropout(dropout if act_dropout is None else act_dropout)
        self.linear2 = Linear(dim_feedforward, d_model, weights[-1], biases[-1])
        for part in parts:
            self.add_sublayer(f"norm{part}", LayerNorm(d_model, layer_norm_eps))
        for part in parts:
            self.add_sublayer(f"dropout{part}", Dropout(dropout))

    def _attend(
        self,
        attention: Layer,
        norm: Layer,
        dropout: Layer,
        x: Tensor,
        memory: Tensor | None,
        mask: Tensor | None,
        cache: Any,
    ) -> tuple[Tensor, Any]:
        query = norm(x) if self.normalize_before else x
        source = query if memory is None else memory
        if cache is None:
            update = attention(query, source, source, mask)
        else:
            update, cache = attention(query, source, source, mask, cache)
        x = x + dropout(update)
        return x if self.normalize_before else norm(x), cache

    def _feed_forward(self, norm: Layer, dropout: Layer, x: Tensor) -> Any:
        hidden = self.activation(self.linear1(norm(x) if self.normalize_before else x))
        x = x + dropout(self.linear2(self.dropout(hidden)))
        return x if self.normalize_before else norm(x)


class TransformerEncoderLayer(_Block):
    """Self-attention, then a feed-forward network."""

    _attentions = ("self_attn",)

    def forward(self, src: Tensor, src_mask: Tensor | None = None, cache: Any = None) -> Any:
        src, cache = self._attend(
            self.self_attn, self.norm1, self.dropout1, src, None, src_mask, cache
        )
        src = self._feed_forward(self.norm2, self.dropout2, src)
        return src if cache is None else (src, cache)

    def gen_cache(self, src: Tensor) -> Any:
        """An empty Cache for `forward`."""
        return self.self_attn.gen_cache(src)


class TransformerDecoderLayer(_Block):
    """Self-attention, attention to the encoder's `memory`, then a feed-forward network."""

    _attentions = ("self_attn", "cross_attn")

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        own, static = cache or (None, None)
        tgt, own = self._attend(self.self_attn, self.norm1, self.dropout1, tgt, None, tgt_mask, own)
        tgt, static = self._attend(
            self.cross_attn, self.norm2, self.dropout2, tgt, memory, memory_mask, static
        )
        tgt = self._feed_forward(self.norm3, self.dropout3, tgt)
        return tgt if cache is None else (tgt, (own, static))

    def gen_cache(self, memory: Tensor) -> Any:
        """An empty Cache and the StaticCache of `memory`, for `forward`."""
        static = self.cross_attn.gen_cache(memory, memory, StaticCache)
        return self.self_attn.gen_cache(memory), static


class _Stack(Layer):
    def __init__(self, first: _Block, num_layers: int, norm: Layer | None) -> None:
        super().__init__()
        self.layers = LayerList(
            type(first)(**first._config) if i else first for i in range(num_layers)
        )
        self.num_layers, self.norm = num_layers, norm

    def _run(self, x: Tensor, cache: Any, *arguments: Any, **masks: Any) -> Any:
        new_cache = []
        for position, layer in enumerate(self.layers):
            if cache is None:
                x = layer(x, *arguments, **masks)
            else:
                x, updated = layer(x, *arguments, **masks, cache=cache[position])
                new_cache.append(updated)
        if self.norm is not None:
            x = self.norm(x)
        return x if cache is None else (x, new_cache)


class TransformerEncoder(_Stack):
    """`encoder_layer` and more layers like it, with weights of their own, then `norm`."""

    def __init__(self, encoder_layer: _Block, num_layers: int, norm: Layer | None = None) -> None:
        super().__init__(encoder_layer, num_layers, norm)

    def forward(self, src: Tensor, src_mask: Tensor | None = None, cache: Any = None) -> Any:
        return self._run(src, cache, src_mask=_convert_attention_mask(src_mask, src.dtype))

    def gen_cache(self, src: Tensor) -> list[Any]:
        """Each layer's cache."""
        return [layer.gen_cache(src) for layer in self.layers]


class TransformerDecoder(_Stack):
    """`decoder_layer` and more layers like it, with weights of their own, then `norm`."""

    def __init__(self, decoder_layer: _Block, num_layers: int, norm: Layer | None = None) -> None:
        super().__init__(decoder_layer, num_layers, norm)

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        tgt_mask = _convert_attention_mask(tgt_mask, tgt.dtype)
        memory_mask = _convert_attention_mask(memory_mask, memory.dtype)
        return self._run(tgt, cache, memory, tgt_mask=tgt_mask, memory_mask=memory_mask)

    def gen_cache(self, memory: Tensor, do_zip: bool = False) -> list[Any]:
        """Each layer's pair of caches, or with `do_zip` the pair of each layer's caches."""
        caches = [layer.gen_cache(memory) for layer in self.layers]
        return list(zip(*caches, strict=True)) if do_zip else caches


def _attrs_for_blocks(attrs: Any) -> tuple[Any, Any]:
    """An encoder's and a decoder's, from those of self-attention, cross-attention and the rest."""
    if not isinstance(attrs, list | tuple):
        return attrs, attrs
    first, last = attrs[0], attrs[-1]
    return [first, last], [first, first, last] if len(attrs) < 3 else attrs


class Transformer(Layer):
    """A TransformerEncoder, and a TransformerDecoder that attends to its output."""

    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
        custom_encoder: Layer | None = None,
        custom_decoder: Layer | None = None,
    ) -> None:
        super().__init__()
        options: list[Any] = [d_model, nhead, dim_feedforward, dropout, activation]
        options += [attn_dropout, act_dropout, normalize_before]
        attrs: list[Any] = list(zip(*map(_attrs_for_blocks, (weight_attr, bias_attr)), strict=True))
        if custom_encoder is None:
            encoding = TransformerEncoderLayer(*options, *attrs[0])
            custom_encoder = TransformerEncoder(encoding, num_encoder_layers, LayerNorm(d_model))
        if custom_decoder is None:
            decoding = TransformerDecoderLayer(*options, *attrs[1])
            custom_decoder = TransformerDecoder(decoding, num_decoder_layers, LayerNorm(d_model))
        self.encoder, self.decoder = custom_encoder, custom_decoder
        self.d_model, self.nhead = d_model, nhead

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Tensor | None = None,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
    ) -> Any:
        memory = self.encoder(src, src_mask=src_mask)
        return self.decoder(tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask)

    def generate_square_subsequent_mask(self, length: int) -> Tensor:
        """A mask that keeps each position from attending to later ones."""
        return triu(full([length, length], -math.inf), 1)
