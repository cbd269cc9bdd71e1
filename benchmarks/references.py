"""What the layers that NumPy lacks should give, written plainly. Only their results are used."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from benchmarks.case import Array


def _taps(
    x: Array, kernel: Sequence[int], stride: int, dilation: int = 1
) -> Iterator[tuple[tuple[int, ...], Array]]:
    """Each position in a kernel, and the view of `x` that it passes over."""
    for tap in itertools.product(*map(range, kernel)):
        cuts = (
            slice(t * dilation, size - (k - 1 - t) * dilation, stride)
            for t, k, size in zip(tap, kernel, x.shape[2:], strict=True)
        )
        yield tap, x[(..., *cuts)]


def _padded(x: Array, padding: int, value: float = 0) -> Array:
    return np.pad(x, [(0, 0)] * 2 + [(padding, padding)] * (x.ndim - 2), constant_values=value)


def convolve(
    x: Array,
    weight: Array,
    bias: Array,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
    groups: int = 1,
) -> Array:
    total: Any = bias.reshape(groups, -1, 1)
    for tap, part in _taps(_padded(x, padding), weight.shape[2:], stride, dilation):
        filters = weight[(..., *tap)].reshape(groups, -1, weight.shape[1])
        total = total + filters @ part.reshape(len(x), groups, weight.shape[1], -1)
    return np.reshape(total, (len(x), len(weight), *part.shape[2:]))


def convolve_transposed(x: Array, weight: Array, bias: Array, stride: int, padding: int) -> Array:
    batch, _, height, width = x.shape
    spread = np.zeros_like(x, shape=(batch, len(weight), height * stride, width * stride))
    spread[..., ::stride, ::stride] = x
    flipped = weight.swapaxes(0, 1)[..., ::-1, ::-1]
    result = convolve(spread, flipped, bias, padding=weight.shape[-1] - 1 - padding)
    return result[..., : result.shape[2] + 1 - stride, : result.shape[3] + 1 - stride]


def max_pool(x: Array, kernel: int, stride: int, padding: int) -> Array:
    parts = [part for _, part in _taps(_padded(x, padding, -np.inf), [kernel] * 2, stride)]
    return np.asarray(np.max(parts, axis=0))


def mean_pool(x: Array, kernel: int, stride: int, padding: int) -> Array:
    """The padding counts as zeros."""
    parts = [part for _, part in _taps(_padded(x, padding), [kernel] * 2, stride)]
    return np.asarray(np.mean(parts, axis=0))


def bilinear(x: Array, size: Sequence[int]) -> Array:
    def matrix(inputs: int, outputs: int) -> Array:
        sources = np.clip((np.arange(outputs) + 0.5) * inputs / outputs - 0.5, 0, inputs - 1)
        return np.maximum(1 - abs(sources[:, None] - np.arange(inputs)), 0).astype(x.dtype)

    return np.asarray(matrix(x.shape[2], size[0]) @ x @ matrix(x.shape[3], size[1]).T)


def attention(query: Array, key: Array, value: Array, causal: bool) -> Array:
    """Each is [batch, length, heads, width]."""
    query, key, value = (x.swapaxes(1, 2) for x in (query, key, value))
    scores = query @ key.swapaxes(2, 3) / query.shape[3] ** 0.5
    if causal:
        scores[..., ~np.tri(scores.shape[3], dtype=bool)] = -np.inf
    weights = np.exp(scores - scores.max(3, keepdims=True))
    return np.asarray(weights / weights.sum(3, keepdims=True) @ value).swapaxes(1, 2)


def _sigmoid(x: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(x / 2))


def recurrent(kind: str, x: Array, *parameters: Array) -> Array:
    """The outputs of an LSTM or GRU over [batch, time, width], with four parameters a layer."""
    for first in range(0, len(parameters), 4):
        input_weight, hidden_weight, input_bias, hidden_bias = parameters[first : first + 4]
        hidden = cell = np.zeros((len(x), hidden_weight.shape[1]), x.dtype)
        outputs = []
        for given in (x @ input_weight.T + input_bias).swapaxes(0, 1):
            kept = hidden @ hidden_weight.T + hidden_bias
            if kind == "LSTM":
                admit, forget, new, emit = np.split(given + kept, 4, axis=1)
                cell = _sigmoid(forget) * cell + _sigmoid(admit) * np.tanh(new)
                hidden = _sigmoid(emit) * np.tanh(cell)
            else:
                reset, update, _ = np.split(_sigmoid(given + kept), 3, axis=1)
                new = np.tanh(np.split(given, 3, 1)[2] + reset * np.split(kept, 3, 1)[2])
                hidden = update * hidden + (1 - update) * new
            outputs.append(hidden)
        x = np.stack(outputs, axis=1)
    return x
