"""The two kinds of dataset, and datasets that are made of others."""

import bisect
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from .._core import Tensor
from .._functions.random import randperm

_Sample = TypeVar("_Sample")


class Dataset(Generic[_Sample]):
    """Samples by index. A subclass defines `__getitem__` and `__len__`."""

    def __getitem__(self, idx: int) -> _Sample:
        raise NotImplementedError(f"{type(self).__name__} does not define __getitem__")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} does not define __len__")


class NoLengthError(RuntimeError, ValueError, TypeError):
    """Paddle's streams and loaders raise the first two, and `list()` forgives only the third."""


class IterableDataset(Dataset[_Sample]):
    """A stream of samples. A subclass defines `__iter__`."""

    def __iter__(self) -> Iterator[_Sample]:
        raise NotImplementedError(f"{type(self).__name__} does not define __iter__")

    def __getitem__(self, idx: int) -> _Sample:
        raise RuntimeError(f"{type(self).__name__} is a stream, and cannot be indexed")

    def __len__(self) -> int:
        raise NoLengthError(f"{type(self).__name__} is a stream, and has no length")


def _common_length(owner: object, parts: Sequence[Any]) -> int:
    lengths = {len(part) for part in parts}
    if len(lengths) != 1:
        raise ValueError(f"{type(owner).__name__}: needs one length, not {sorted(lengths)}")
    return lengths.pop()


class TensorDataset(Dataset[tuple[Tensor, ...]]):
    """Sample i is row i of each tensor."""

    def __init__(self, tensors: Sequence[Tensor]) -> None:
        self.tensors = tensors
        _common_length(self, tensors)

    def __getitem__(self, idx: int) -> tuple[Tensor, ...]:
        return tuple(tensor[idx] for tensor in self.tensors)

    def __len__(self) -> int:
        return len(self.tensors[0])


class ComposeDataset(Dataset[tuple[Any, ...]]):
    """Sample i holds the fields of sample i of each dataset."""

    def __init__(self, datasets: Iterable[Dataset[Any]]) -> None:
        self.datasets = list(datasets)
        _common_length(self, self.datasets)

    def __getitem__(self, idx: int) -> tuple[Any, ...]:
        samples = (dataset[idx] for dataset in self.datasets)
        fields = (each if isinstance(each, list | tuple) else [each] for each in samples)
        return tuple(itertools.chain.from_iterable(fields))

    def __len__(self) -> int:
        return len(self.datasets[0])


class ChainDataset(IterableDataset[_Sample]):
    """One stream after another."""

    def __init__(self, datasets: Iterable[IterableDataset[_Sample]]) -> None:
        self.datasets = list(datasets)

    def __iter__(self) -> Iterator[_Sample]:
        return itertools.chain.from_iterable(self.datasets)


class ConcatDataset(Dataset[_Sample]):
    """One indexed dataset after another."""

    def __init__(self, datasets: Iterable[Dataset[_Sample]]) -> None:
        self.datasets = list(datasets)
        self.cumulative_sizes = list(itertools.accumulate(map(len, self.datasets)))

    def __getitem__(self, idx: int) -> _Sample:
        position = range(len(self))[idx]
        which = bisect.bisect_right(self.cumulative_sizes, position)
        return self.datasets[which][position - (self.cumulative_sizes[which - 1] if which else 0)]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1] if self.datasets else 0


class Subset(Dataset[_Sample]):
    """The samples at some indices."""

    def __init__(self, dataset: Dataset[_Sample], indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, idx: int) -> _Sample:
        return self.dataset[self.indices[idx]]

    def __len__(self) -> int:
        return len(self.indices)


def shuffled_indices(count: int) -> list[int]:
    """An order that `seed` decides."""
    return list(randperm(count).tolist()) if count else []


def random_split(
    dataset: Dataset[_Sample], lengths: Sequence[float], generator: object = None
) -> list[Subset[_Sample]]:
    """Disjoint random subsets, of the given lengths, or fractions that add up to 1."""
    total = len(dataset)
    counts = [int(length) for length in lengths]
    if math.isclose(sum(lengths), 1):
        counts = [math.floor(total * fraction) for fraction in lengths]
        for turn in range(total - sum(counts)):
            counts[turn % len(counts)] += 1
    if sum(counts) != total or min(lengths, default=0) < 0:
        raise ValueError(f"random_split: cannot split {total} samples into {list(lengths)}")
    order = iter(shuffled_indices(total))
    return [Subset(dataset, list(itertools.islice(order, count))) for count in counts]
