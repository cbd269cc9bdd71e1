"""Checks and times cases on one library, inside that library's process."""

from __future__ import annotations

import contextlib
import os
import struct
import time
import timeit
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks import cases
from benchmarks.case import Array, Case, Data
from benchmarks.libraries import LIBRARIES, NumPy

Key = tuple[str, str]  # group and case name

BATCH_SECONDS = 0.001  # long enough for the clock, short enough to fall between interruptions
DEVICE_BATCH_SECONDS = 0.005  # long enough to hide the wait at the end of the queue
SLOW_SECONDS = 0.05  # beyond this, a second call is no faster for following the first


@dataclass
class Check:
    """What one call of a case showed."""

    problem: str | None = None
    runs: bool = True
    traffic: int = 0  # bytes of inputs and result


def difference(actual: Array, expected: Array, tolerance: float) -> str | None:
    if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
        return f"gives {actual.dtype}{actual.shape}, not {expected.dtype}{expected.shape}"
    if expected.itemsize == 2 and not tolerance:  # NumPy is slow to compare 16-bit floats
        actual, expected = actual.view("uint16"), expected.view("uint16")
    if np.array_equal(actual, expected):
        return None
    if tolerance:
        count = max(1, expected.size >> 16)  # pieces that stay in the cache
        pairs = zip(*(np.array_split(x.ravel(), count) for x in (actual, expected)), strict=True)
        if all(np.allclose(a, e, tolerance, tolerance) for a, e in pairs):
            return None
    return "gives values that differ from NumPy's"


class Bench:
    """One library, with the cases of one shape loaded."""

    def __init__(self, name: str, threads: int, device: str) -> None:
        self.name = name
        self.library = LIBRARIES[name](threads, device)
        self.reference = NumPy(threads, "cpu")
        self.batch_seconds = BATCH_SECONDS if device == "cpu" else DEVICE_BATCH_SECONDS
        self.groups = cases.load()
        self.use_shape(1, 1)

    def describe(self) -> str:
        return self.library.describe()

    def use_shape(self, rows: int, columns: int) -> None:
        self.data = Data(rows, columns)
        self.tensors: dict[int, tuple[Array, Any]] = {}
        self.timers: dict[Key, list[timeit.Timer]] = {}

    def check(self, key: Key, compare: bool) -> Check:
        """Load a case and call each spelling, comparing its result with NumPy's if asked."""
        case = self.groups[key[0]][key[1]]
        arrays = dict(case.inputs(self.data))
        check = Check()
        if compare:
            expected = self._expected(case, arrays)
            check.traffic = expected.nbytes + sum(array.nbytes for array in arrays.values())
        try:
            names, calls = self._bind(case, arrays)
            for call in calls:
                result = eval(call, names)
                if compare and not check.problem:
                    is_tensor = hasattr(result, "numpy")  # and not a number, a list or an array
                    actual = self.library.to_numpy(result) if is_tensor else np.asarray(result)
                    check.problem = difference(actual, expected, case.tolerance)
            self.timers[key] = [timeit.Timer(call, globals=names) for call in calls]
        except Exception as error:
            check.problem = f"raises {type(error).__name__}"
            check.problem += f": {error}" if self.name == "ours" else ""
            check.runs = False
        return check

    def time_warm(self, key: Key, seconds: float) -> float:
        """The fastest batch's time per call, spending about `seconds` on each spelling."""
        return min(self._best_batch(timer, seconds) for timer in self.timers[key])

    def time_cold(self, key: Key) -> float | None:
        """The first call's time, in a fork of this process, which must not have run any op."""
        case = self.groups[key[0]][key[1]]
        arrays = dict(case.inputs(self.data))
        times = [self._first_call(case, arrays, i) for i in range(len(case.calls(self.name)))]
        return min(filter(None, times), default=None)

    def _expected(self, case: Case, arrays: dict[str, Array]) -> Array:
        if case.expected:
            return case.expected(**arrays)
        names = self.reference.names() | arrays
        exec(case.setup.get(self.reference.alias, ""), names)
        return np.asarray(eval(case.calls("numpy")[0], names))

    def _bind(self, case: Case, arrays: dict[str, Array]) -> tuple[dict[str, Any], tuple[str, ...]]:
        """The names that a case's expressions see, and the expressions."""
        inputs = {name: self._tensor(array) for name, array in arrays.items()}
        names = self.library.names() | inputs | {"inputs": inputs}
        exec(case.setup.get(self.library.alias, ""), names)
        calls = case.calls(self.name)
        if case.fuse and self.name == "ours":
            arguments = ", ".join(inputs)
            names["fused"] = eval(f"paddle.fuse(lambda {arguments}: {calls[0]})", names)
            calls = (f"fused({arguments})",)
        return names, calls

    def _tensor(self, array: Array) -> Any:
        if not array.flags.c_contiguous:
            return self._tensor(array.T).T
        if id(array) not in self.tensors:  # the entry keeps the array, and so its id, alive
            self.tensors[id(array)] = array, self.library.from_numpy(array)
        return self.tensors[id(array)][1]

    def _per_call(self, timer: timeit.Timer, count: int) -> float:
        self.library.synchronize()
        if self.library.device == "cpu":
            return timer.timeit(count) / count
        start = time.perf_counter()  # one stretch, since a device also works between two
        timer.timeit(count)
        self.library.synchronize()
        return (time.perf_counter() - start) / count

    def _best_batch(self, timer: timeit.Timer, seconds: float) -> float:
        deadline = time.perf_counter() + seconds
        best = self._per_call(timer, 1)
        while best < SLOW_SECONDS:
            best = min(best, self._per_call(timer, max(1, int(self.batch_seconds / best))))
            if time.perf_counter() > deadline:
                break
        return best

    def _first_call(self, case: Case, arrays: dict[str, Array], spelling: int) -> float | None:
        reader, writer = os.pipe()
        if (child := os.fork()) == 0:
            with contextlib.suppress(Exception):  # a call that fails writes nothing
                names, calls = self._bind(case, arrays)
                timer = timeit.Timer(f"result = {calls[spelling]}", globals=names)
                os.write(writer, struct.pack("d", self._per_call(timer, 1)))
            os._exit(0)
        os.close(writer)
        with open(reader, "rb") as pipe:
            answer = pipe.read()
        os.waitpid(child, 0)
        return struct.unpack("d", answer)[0] if answer else None
