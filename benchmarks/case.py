"""What a benchmark case is, and the seeded data that it draws its inputs from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the name "bfloat16")
import numpy as np

Array = np.ndarray[Any, Any]
Calls = str | tuple[str, ...]

# Rows and columns at each size. A power of two suits vector loops and upsets caches; an odd
# shape does the opposite.
SHAPES = {
    "16": {"even": (4, 4), "odd": (3, 5)},
    "64K": {"even": (256, 256), "odd": (331, 197)},
    "1M": {"even": (1024, 1024), "odd": (773, 1301)},
    "16M": {"even": (4096, 4096), "odd": (5003, 3307)},
}
SMALL_SIZE, *_, LARGEST_SIZE = SHAPES

# The size and shape of a case that has shapes of its own, and so runs once.
OWN_SIZE = "own"
SIZES = [*SHAPES, OWN_SIZE]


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

        def draw(random: np.random.Generator) -> Array:
            values = random.random(shape, dtype=np.float32) * 8 - 4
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
            key, seed + 100, lambda random: random.integers(low, high, shape, dtype)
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
    sizes: tuple[str, ...] = tuple(SHAPES)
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
