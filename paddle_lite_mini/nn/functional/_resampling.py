"""Pooling and interpolation as tables: for each output along an axis, what it reads."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._core import Tensor, _adopt_array, _resample
from ..._support.host import Array

# A model asks for the same few tables on every call.
cached = functools.lru_cache(maxsize=256)


class Table(NamedTuple):
    windows: Tensor  # [outputs, 2]: where each starts, and its length
    weights: Tensor | None  # [outputs, the longest length], or None to take the maximum


def window_table(starts: Array, ends: Array, divisors: Array | None) -> Table:
    """The maximum of each window, or its sum over its divisor."""
    windows = np.stack([starts, ends - starts], axis=1)
    if divisors is None:
        return Table(_adopt_array(windows), None)
    # A window that gives 0 / 0 reads one element, with a weight of NaN.
    windows[divisors == 0] = 0, 1
    shares = 1 / np.where(divisors == 0, np.nan, divisors)
    weights = np.repeat(shares[:, None], windows[:, 1].max(initial=1), axis=1)
    return Table(_adopt_array(windows), _adopt_array(weights))


def tap_table(first: Array, weights: Array, size: int) -> Table:
    """Weighted sums of consecutive positions from `first`. Beyond an edge lies the edge's value."""
    positions = np.clip(first[:, None] + np.arange(weights.shape[1]), 0, size - 1)
    starts = positions[:, 0]
    folded = np.zeros(weights.shape)
    np.add.at(folded, (np.arange(len(first))[:, None], positions - starts[:, None]), weights)
    windows = np.stack([starts, positions[:, -1] + 1 - starts], axis=1)
    return Table(_adopt_array(windows), _adopt_array(folded))


@cached
def _unchanged(size: int) -> Table:
    return window_table(np.arange(size), np.arange(1, size + 1), None)


def resample(x: Tensor, tables: Sequence[Table]) -> Tensor:
    """Apply one table to each of the last one, two or three axes of `x`."""
    if len(tables) == 1:
        return _resample(x.unsqueeze(-2), *_unchanged(1), *tables[0]).squeeze(-2)
    x = _resample(x, *tables[-2], *tables[-1])
    if len(tables) == 2:
        return x
    height, width = x.shape[-2:]
    planes = _resample(x.flatten(-2), *tables[0], *_unchanged(height * width))
    return planes.reshape([*planes.shape[:-1], height, width])
