"""What a benchmark case is, and the seeded data that it draws its inputs from."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the name "bfloat16")
import numpy as np

Array = np.ndarray[Any, Any]
Calls = str | tuple[str, ...]

# The elements at each size, roughly.
ELEMENTS = {"16": 16, "64K": 1 << 16, "1M": 1 << 20, "16M": 1 << 24}
SMALL_SIZE, *_, LARGEST_SIZE = ELEMENTS

# The size and shape of a case that has shapes of its own, and so runs once.
OWN_SIZE = "own"
SIZES = [*ELEMENTS, OWN_SIZE]


def rows_and_columns(size: str, shape: str, seed: int) -> tuple[int, int]:
    """A power of two, which is "even", suits vector loops and upsets caches. An "odd" shape does
    the opposite, and is drawn from the seed so that nothing can be tuned for it."""
    if size == OWN_SIZE:
        return 0, 0
    side = math.isqrt(ELEMENTS[size])
    if shape == "even":
        return side, side
    draw = random.Random(f"{seed} {size}")
    if size == SMALL_SIZE:
        return draw.choice([(3, 5), (5, 3)])
    rows = round(side * 2 ** draw.uniform(-1.5, 1.5)) | 1
    return rows, round(ELEMENTS[size] * draw.uniform(0.9, 1.1) / rows) | 1


class Data:
    """Random arrays for one shape. Equal requests share an array, which has the same values in
    every process; `seed` tells two arrays of one shape apart."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows = rows
        self.columns = columns
        self.count = rows * columns
        self._arrays: dict[tuple[object, ...], Array] = {}

    def floats(self, *shape: int, dtype: str = "float32", seed: int = 0) -> Array:
        """Uniform in [-4, 4); rows by columns unless a shape is given."""
        shape = shape or (self.rows, self.columns)

        def draw(generator: np.random.Generator) -> Array:
            values = generator.random(shape, dtype=np.float32) * 8 - 4
            if dtype.startswith("complex"):
                values = values + 1j * values[::-1]
            return values.astype(dtype, copy=False)

        return self._shared(("floats", shape, dtype), seed, draw)

    def integers(
        self, low: int, high: int, *shape: int, dtype: str = "int64", seed: int = 0
    ) -> Array:
        """Uniform in [low, high); rows by columns unless a shape is given."""
        shape = shape or (self.rows, self.columns)
        key = ("integers", low, high, shape, dtype)
        return self._shared(
            key, seed + 100, lambda generator: generator.integers(low, high, shape, dtype)
        )

    def _shared(self, key: tuple[object, ...], seed: int, draw: Callable[[Any], Array]) -> Array:
        key = (*key, seed)
        if key not in self._arrays:
            self._arrays[key] = draw(np.random.default_rng(seed))
        return self._arrays[key]


@dataclass(frozen=True)
class Case:
    """One job, spelled for each library as an expression over the inputs' names.

    A tuple gives several spellings, of which the fastest counts. NumPy's first spelling also
    gives the expected result, unless `expected` does. A column-major input reaches each library
    as a transposed view.
    """

    name: str
    inputs: Callable[[Data], Mapping[str, Array]]
    numpy: Calls
    torch: Calls
    paddle: Calls
    ours: Calls = ()  # Paddle's first spelling, unless given
    others: Mapping[str, Calls] = field(default_factory=dict)  # by name in libraries.LIBRARIES
    fuse: bool = False  # whether our expression goes through `fuse`
    tolerance: float = 0.0  # absolute and relative
    sizes: tuple[str, ...] = tuple(ELEMENTS)
    setup: Mapping[str, str] = field(default_factory=dict)  # untimed code; ours is Paddle's
    expected: Callable[..., Array] | None = None  # takes the inputs as keywords

    def calls(self, library: str) -> tuple[str, ...]:
        if library == "ours" and not self.ours:
            return self.calls("paddle")[:1]
        calls: Calls = self.others.get(library) or getattr(self, library, ())
        return (calls,) if isinstance(calls, str) else calls


def same(
    name: str, inputs: Callable[[Data], Mapping[str, Array]], call: str, **options: Any
) -> Case:
    """A case that every library spells alike."""
    return Case(name, inputs, numpy=call, torch=call, paddle=call, **options)
