"""Splits a call's arguments into its inputs, which may change freely, and its signature."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .._core import Tensor


def flatten(value: Any, inputs: list[Any]) -> object:
    """Append the tensors and floats within `value` to `inputs`, and describe all the rest."""
    if isinstance(value, Tensor):
        inputs.append(value)
        return value.dtype, value.ndim, value.place
    if isinstance(value, float):
        inputs.append(value)
        return type(value)
    if isinstance(value, (tuple, list)):
        return type(value), [flatten(item, inputs) for item in value]
    if isinstance(value, dict):
        return type(value), [(key, flatten(item, inputs)) for key, item in value.items()]
    if type(value).__hash__ is None:
        # It could change between calls without a trace noticing.
        raise TypeError(
            f"fuse: an argument of type {type(value).__name__} is neither a Tensor, a number, "
            "a list, tuple or dict of them, nor hashable"
        )
    return type(value), value


def children(value: Any) -> Iterable[Any] | None:
    """What a container holds, or None for anything else."""
    if isinstance(value, (tuple, list)):
        return value
    return value.values() if isinstance(value, dict) else None


def builder(container: Any) -> Callable[..., Any]:
    """A function that makes a container like this one from its children."""
    kind = type(container)
    if isinstance(container, dict):
        keys = list(container)
        return lambda *items: kind(dict(zip(keys, items, strict=True)))
    return kind if hasattr(kind, "_fields") else lambda *items: kind(items)


def substitute(value: Any, inputs: Iterator[Any]) -> Any:
    """`value` with others in place of the inputs that `flatten` finds in it."""
    if isinstance(value, (Tensor, float)):
        return next(inputs)
    items = children(value)
    return value if items is None else builder(value)(*[substitute(i, inputs) for i in items])
