"""The orders in which a loader reads a dataset.

As in Paddle, shuffling draws on NumPy's global generator, so one `np.random.seed` gives both
libraries the same order.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any, Generic, TypeVar

import numpy as np

from ._datasets import IterableDataset, shuffled_indices

_Item = TypeVar("_Item")


def checked_count(owner: object, name: str, count: object) -> int:
    if not isinstance(count, int | np.integer) or count < 1:
        owner = type(owner).__name__
        raise ValueError(f"{owner}: {name} must be a positive integer, not {count!r}")
    return int(count)


def in_groups(items: Iterable[_Item], size: int, drop_last: bool) -> Iterator[list[_Item]]:
    rest = iter(items)
    while len(group := list(itertools.islice(rest, size))) >= (size if drop_last else 1):
        yield group


class Sampler(Generic[_Item]):
    """Yields indices into `data_source`. A subclass defines `__iter__`, and perhaps `__len__`."""

    def __init__(self, data_source: Any = None) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[_Item]:
        raise NotImplementedError(f"{type(self).__name__} does not define __iter__")


class SequenceSampler(Sampler[int]):
    """Every index, in order."""

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler[int]):
    """`num_samples` random indices, by default as many as there are, or those of `generator`."""

    def __init__(
        self,
        data_source: Sized,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Iterator[int] | None = None,
    ) -> None:
        super().__init__(data_source)
        self.replacement, self._num_samples, self.generator = replacement, num_samples, generator
        if num_samples is not None:
            checked_count(self, "num_samples", num_samples)
        if not replacement and self.num_samples > len(data_source):
            raise ValueError(f"RandomSampler: {num_samples} samples need replacement=True")

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        if self.generator is not None:
            return itertools.islice(self.generator, len(self))
        return map(int, np.random.choice(len(self.data_source), len(self), self.replacement))

    def __len__(self) -> int:
        return self.num_samples


class WeightedRandomSampler(Sampler[int]):
    """`num_samples` indices, each as likely as its weight says. A matrix draws for each row."""

    def __init__(self, weights: Any, num_samples: int, replacement: bool = True) -> None:
        self.weights, self.replacement = weights, replacement
        self.num_samples = checked_count(self, "num_samples", num_samples)

    def __iter__(self) -> Iterator[int]:
        for row in np.atleast_2d(np.asarray(self.weights, "float64")):
            if not (row.min() >= 0 and 0 < row.sum() < np.inf):
                raise ValueError("WeightedRandomSampler: weights must be finite, >= 0, not all 0")
            draws = np.random.choice(len(row), self.num_samples, self.replacement, row / row.sum())
            yield from draws.tolist()

    def __len__(self) -> int:
        return self.num_samples * len(np.atleast_2d(self.weights))


class SubsetRandomSampler(Sampler[int]):
    """The given indices, shuffled."""

    def __init__(self, indices: Sequence[int]) -> None:
        self.indices = indices

    def __iter__(self) -> Iterator[int]:
        return (self.indices[each] for each in shuffled_indices(len(self)))

    def __len__(self) -> int:
        return len(self.indices)


def _group_count(total: int, size: int, drop_last: bool) -> int:
    return total // size if drop_last else -(-total // size)


class BatchSampler(Sampler[list[int]]):
    """Lists of `batch_size` indices, from either a dataset or another sampler."""

    def __init__(
        self,
        dataset: Any = None,
        sampler: Any = None,
        shuffle: bool = False,
        batch_size: int = 1,
        drop_last: bool = False,
    ) -> None:
        if (dataset is None) == (sampler is None) or (shuffle and dataset is None):
            raise ValueError("BatchSampler: give a dataset, which it can shuffle, or a sampler")
        if isinstance(dataset, IterableDataset):
            raise TypeError("BatchSampler: an IterableDataset has no indices")
        if sampler is None:
            sampler = RandomSampler(dataset) if shuffle else SequenceSampler(dataset)
        self.sampler, self.shuffle, self.drop_last = sampler, shuffle, drop_last
        self.batch_size = checked_count(self, "batch_size", batch_size)

    def __iter__(self) -> Iterator[list[int]]:
        return in_groups(self.sampler, self.batch_size, self.drop_last)

    def __len__(self) -> int:
        return _group_count(len(self.sampler), self.batch_size, self.drop_last)


class DistributedBatchSampler(BatchSampler):
    """The batches that fall to one of `num_replicas` readers. Samples repeat to even them out."""

    def __init__(
        self,
        dataset: Sized,
        batch_size: int,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = False,
        drop_last: bool = False,
    ) -> None:
        self.dataset, self.shuffle, self.drop_last, self.epoch = dataset, shuffle, drop_last, 0
        self.batch_size = checked_count(self, "batch_size", batch_size)
        self.nranks = checked_count(
            self, "num_replicas", 1 if num_replicas is None else num_replicas
        )
        self.local_rank = rank or 0
        if self.local_rank not in range(self.nranks):
            raise ValueError(f"DistributedBatchSampler: rank {rank} is not below {self.nranks}")
        self.num_samples = _group_count(len(dataset), self.nranks, drop_last=False)
        self.total_size = self.num_samples * self.nranks

    def set_epoch(self, epoch: int) -> None:
        """Choose the next shuffle."""
        self.epoch = epoch

    def __iter__(self) -> Iterator[list[int]]:
        order = np.resize(np.arange(len(self.dataset)), self.total_size)
        if self.shuffle:
            np.random.RandomState(self.epoch).shuffle(order)
            self.epoch += 1
        rounds = in_groups(order.tolist(), self.batch_size * self.nranks, drop_last=False)
        for indices in rounds:
            share = len(indices) // self.nranks
            if share == self.batch_size or not self.drop_last:
                yield indices[self.local_rank * share :][:share]

    def __len__(self) -> int:
        return _group_count(self.num_samples, self.batch_size, self.drop_last)
