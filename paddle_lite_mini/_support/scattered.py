"""Totals of values that arrive in any order, each for the row of a matrix that an index names."""

from __future__ import annotations

import numpy as np

from .. import _core
from .host import Array, as_tensor

_SHORT_RUN = 32  # so many additions in turn lose no more than `sum` does
_HUGE, _SHRINK = 2.0**1020, 2.0**-64


def combine_rows(totals: Array, rows: Array, values: Array, step: str) -> Array:
    """`totals`, a contiguous matrix, after each row of values is combined into it in turn."""
    target = as_tensor(totals)
    _core._combine_rows(target, as_tensor(rows[:, None]), as_tensor(values, target.dtype), step)
    return totals


def add_rows(start: Array, rows: Array, values: Array, divisors: Array | int = 1) -> Array:
    """(start + the values of each row) / divisors in 64-bit floats, however many there are."""
    if start.dtype.kind == "c":
        parts, values = (np.ascontiguousarray(x).view(x.real.dtype) for x in (start, values))
        return add_rows(parts, rows, values, divisors).view(np.complex128)
    with np.errstate(all="ignore"):
        is_narrow = start.dtype != np.float64
        if is_narrow or np.bincount(rows).max(initial=0) <= _SHORT_RUN:
            totals = combine_rows(start.astype(np.float64, order="C"), rows, values, "add")
            if is_narrow or np.isfinite(totals).all():
                return np.divide(totals, divisors, out=totals)
        sizes = _add_sizes(start, rows, values)
        if (sizes < _HUGE).all():
            return _add_in_two_parts(start, rows, values, sizes) / divisors
        scales = np.where(sizes < _HUGE, 1, _SHRINK)
        start, values = start * scales, values * scales[rows]
        totals = _add_in_two_parts(start, rows, values, _add_sizes(start, rows, values))
        return totals / divisors / scales


def _add_sizes(start: Array, rows: Array, values: Array) -> Array:
    return combine_rows(np.abs(start, order="C"), rows, np.abs(values), "add")


def _add_in_two_parts(start: Array, rows: Array, values: Array, sizes: Array) -> Array:
    """Rounds the terms to a grid on which they add up exactly, and adds the remainders apart.

    `sizes` are the sums of the terms' magnitudes, which no partial sum exceeds.
    """
    shifts = np.ldexp(2.0, np.frexp(sizes)[1], order="C")
    value_shifts = shifts[rows]
    coarse_start, coarse_values = shifts + start - shifts, value_shifts + values - value_shifts
    fine = combine_rows(
        np.subtract(start, coarse_start, order="C"), rows, values - coarse_values, "add"
    )
    coarse = combine_rows(np.ascontiguousarray(coarse_start), rows, coarse_values, "add")
    return np.where(np.isfinite(coarse), coarse + fine, coarse)
