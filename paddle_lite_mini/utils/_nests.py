"""Values nested in lists, tuples and dicts. A dict's go in the order of its keys, sorted."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any


def is_sequence(seq: object) -> bool:
    return isinstance(seq, dict | Sequence) and not isinstance(seq, str)


def flatten(nest: Any) -> list[Any]:
    """The leaves."""
    if not is_sequence(nest):
        return [nest]
    parts = [nest[key] for key in sorted(nest)] if isinstance(nest, dict) else nest
    return [leaf for part in parts for leaf in flatten(part)]


def _refill(nest: Any, leaves: Iterator[Any]) -> Any:
    if not is_sequence(nest):
        return next(leaves)
    if isinstance(nest, dict):
        filled = {key: _refill(nest[key], leaves) for key in sorted(nest)}
        return type(nest)((key, filled[key]) for key in nest)
    parts = [_refill(part, leaves) for part in nest]
    return type(nest)(*parts) if hasattr(nest, "_fields") else type(nest)(parts)


def pack_sequence_as(structure: Any, flat_sequence: Sequence[Any]) -> Any:
    """`structure`, with other leaves."""
    if (count := len(flatten(structure))) != len(flat_sequence):
        raise ValueError(
            f"pack_sequence_as: {count} leaves cannot take {len(flat_sequence)} values"
        )
    return _refill(structure, iter(flat_sequence))


def map_structure(func: Callable[..., Any], *structure: Any) -> Any:
    """The first structure, with `func` of the matching leaves of all."""
    leaves = zip(*map(flatten, structure), strict=True)
    return pack_sequence_as(structure[0], [func(*each) for each in leaves])
