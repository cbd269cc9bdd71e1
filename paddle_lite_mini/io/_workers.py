"""Reading batches, in this process or in others."""

import collections
import itertools
import multiprocessing.connection
import os
import random
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from typing import Any, NamedTuple

import numpy as np

from .._core import set_num_threads
from .._functions.random import seed
from ._samplers import in_groups


class WorkerInfo(NamedTuple):
    id: int
    num_workers: int
    dataset: Any
    seed: int


class Reader:
    """Makes the batch of some indices, or, given None, the next batch of a stream."""

    def __init__(
        self, dataset: Any, collate: Callable[[Any], Any] | None, size: int | None, drop_last: bool
    ) -> None:
        self.dataset, self.collate, self.size, self.drop_last = dataset, collate, size, drop_last
        self.stream: Iterator[Any] | None = None

    def read(self, indices: Iterable[Any] | None) -> list[Any]:
        """A list of the one batch, which is empty when the stream has ended."""
        if indices is None:
            if self.stream is None:
                self.stream = in_groups(self.dataset, self.size or 1, self.drop_last)
            samples = next(self.stream, [])
        else:
            samples = [self.dataset[index] for index in indices]
        if indices is None and not samples:
            return []
        batch = samples[0] if self.size is None else samples
        return [batch if self.collate is None else self.collate(batch)]

    def read_all(self, requests: Iterable[Iterable[Any] | None]) -> Iterator[Any]:
        for indices in requests:
            if not (answer := self.read(indices)):
                return
            yield answer[0]


# What a worker process knows.
_info: WorkerInfo | None = None
_reader: Reader
_worker_init_fn: Callable[[int], object] | None


def get_worker_info() -> WorkerInfo | None:
    """In a loader's worker, its `id`, `num_workers`, `dataset` and `seed`. Elsewhere, None."""
    return _info


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    multiprocessing.connection.wait([parent.sentinel])
    os._exit(1)


def _start(
    reader: Reader, info: WorkerInfo, worker_init_fn: Callable[[int], object] | None
) -> None:
    global _info, _reader, _worker_init_fn
    _info, _reader, _worker_init_fn = info, reader, worker_init_fn
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    set_num_threads(1)
    for reseed in (random.seed, np.random.seed, seed):  # or forks would all draw the same numbers
        reseed(info.seed)


def _read(indices: Iterable[Any] | None) -> list[Any]:
    return _reader.read(indices)


def _prepare(worker: int) -> int:
    """A task rather than part of `_start`, so that its error reaches the caller."""
    if _worker_init_fn is not None:
        _worker_init_fn(worker)
    return os.getpid()


def read_in_workers(
    reader: Reader,
    requests: Iterable[Iterable[Any] | None],
    count: int,
    prefetch: int,
    timeout: float,
    worker_init_fn: Callable[[int], object] | None,
) -> Iterator[Any]:
    """The batches, in order. Each worker is a pool of one, since a stream must stay with it."""
    requests = iter(requests)
    pending: collections.deque[tuple[ProcessPoolExecutor, Future[list[Any]]]] = collections.deque()

    def ask(pool: ProcessPoolExecutor) -> None:
        for indices in itertools.islice(requests, 1):
            pending.append((pool, pool.submit(_read, indices)))

    first_seed = np.random.randint(2**31)
    infos = [WorkerInfo(each, count, reader.dataset, first_seed + each) for each in range(count)]
    pools = [
        ProcessPoolExecutor(1, initializer=_start, initargs=(reader, info, worker_init_fn))
        for info in infos
    ]
    try:
        started = [pool.submit(_prepare, each) for each, pool in enumerate(pools)]
        process_ids = {pool: start.result() for pool, start in zip(pools, started, strict=True)}
        for pool in pools * prefetch:
            ask(pool)
        while pending:
            pool, answer = pending.popleft()
            if not wait([answer], timeout or None).done:
                for busy in {pool, *(each for each, rest in pending if not rest.done())}:
                    os.kill(process_ids[busy], signal.SIGKILL)
                raise TimeoutError(f"DataLoader: no batch came within {timeout} seconds")
            for batch in answer.result():
                ask(pool)
                yield batch
    finally:
        for pool in pools:
            pool.shutdown(cancel_futures=True)
