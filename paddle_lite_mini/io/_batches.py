"""From samples to a batch of tensors."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._core import Tensor, stack, to_tensor


def default_collate_fn(batch: Sequence[Any]) -> Any:
    """Stack the samples field by field, through lists, tuples and dicts. Text stays a list."""
    first = batch[0]
    if isinstance(first, str | bytes):
        return list(batch)
    if isinstance(first, Tensor | np.ndarray):
        if len(shapes := {tuple(np.shape(each)) for each in batch}) > 1:
            raise ValueError(
                f"DataLoader: cannot stack samples of shapes {sorted(shapes)}; "
                "resize or pad them, or pass a collate_fn"
            )
        return stack(list(batch)) if isinstance(first, Tensor) else np.stack(batch)
    if isinstance(first, numbers.Number | np.bool_):
        return np.array(batch)
    if isinstance(first, Mapping):
        return {key: default_collate_fn([each[key] for each in batch]) for key in first}
    if isinstance(first, Sequence):
        if len(lengths := set(map(len, batch))) > 1:
            raise ValueError(f"DataLoader: cannot stack samples of lengths {sorted(lengths)}")
        return [default_collate_fn(field) for field in zip(*batch, strict=True)]
    raise TypeError(
        f"DataLoader: cannot stack a {type(first).__name__}; "
        "make it an array or a tensor, or pass a collate_fn"
    )


def with_tensors(batch: Any, place: Any) -> Any:
    """The batch with a tensor for each array, and a list for each tuple."""
    if isinstance(batch, np.ndarray) or (isinstance(batch, Tensor) and place is not None):
        return to_tensor(batch, place=place)
    if isinstance(batch, Mapping):
        return {key: with_tensors(value, place) for key, value in batch.items()}
    if isinstance(batch, list | tuple):
        return [with_tensors(field, place) for field in batch]
    return batch
