"""What a predictor holds between filling its inputs, running, and reading its outputs.

Those are three calls, so threads that shared one set of values would read each other's results.
Each thread that fills an input therefore has a set of its own. A thread that never does, such as
one that is only asked to run, works on the set that was filled last.
"""

from __future__ import annotations

import math
import operator
import threading
from collections.abc import Iterable, Sequence

import numpy as np

from .._core import Tensor
from .._support.host import Array
from .graph import dtype_name
from .model import Model
from .ports import Port, as_tensor, position

Slot = Tensor | list[int] | None  # a value, a shape that awaits its elements, or nothing yet


class _Values:
    def __init__(self) -> None:
        self.inputs: dict[int, Slot] = {}
        self.outputs: dict[int, Tensor] = {}


class Session:
    def __init__(self, model: Model, threads: int | None) -> None:
        self.model = model
        self.threads = threads
        self._thread = threading.local()
        self._last = _Values()
        self._last_inputs: dict[int, Slot] = {}  # an input may be filled once, for all threads

    def _values(self) -> _Values:
        return getattr(self._thread, "values", self._last)

    def fill(self, index: int, slot: Slot) -> None:
        self._last = own = vars(self._thread).setdefault("values", _Values())
        own.inputs[index] = slot
        if isinstance(slot, Tensor):
            self._last_inputs[index] = slot

    def input(self, index: int) -> Slot:
        return self._values().inputs.get(index, self._last_inputs.get(index))

    def output(self, index: int) -> Slot:
        return self._values().outputs.get(index)

    def run(self, given: Sequence[object] | None = None) -> list[Tensor]:
        if given is not None:
            for index, tensor in enumerate(self.model.tensors(given)):
                self.fill(index, tensor)
        values = self._values()
        slots = map((self._last_inputs | values.inputs).get, range(len(self.model.inputs)))
        values.outputs = {}  # after a failure, an earlier run's results must not be read
        tensors = [slot if isinstance(slot, Tensor) else None for slot in slots]
        results = self.model.run(tensors, self.threads)
        values.outputs = dict(enumerate(results))
        return results

    def handle(self, kind: str, key: str | int) -> Handle:
        """An input or an output, by name or by position."""
        among = self.model.inputs if kind == "input" else self.model.outputs
        index = key if isinstance(key, int) else position(among, key, kind)
        if not 0 <= index < len(among):
            raise IndexError(f"there is no {kind} {index}: the model has {len(among)}")
        return Handle(self, kind, index, among[index])


class Handle:
    """One input or output of a session. It stays valid from run to run."""

    def __init__(self, session: Session, kind: str, index: int, port: Port) -> None:
        self.port = port
        self._session, self._kind, self._index = session, kind, index

    def _slot(self) -> Slot:
        read = self._session.input if self._kind == "input" else self._session.output
        return read(self._index)

    def _fill(self, slot: Slot) -> None:
        if self._kind == "output":
            raise ValueError(f"{self.port.name!r} is an output, which only a run can fill")
        self._session.fill(self._index, slot)

    def get(self) -> Array:
        """A copy, in NumPy's memory for the reason that `as_tensor` gives."""
        if not isinstance(slot := self._slot(), Tensor):
            remedy = "fill it" if self._kind == "input" else "call run()"
            raise RuntimeError(f"{self._kind} {self.port.name!r} has no value; {remedy} first")
        return np.array(slot.cpu())

    def set(self, value: object, copy: bool = True) -> None:
        self._fill(as_tensor(value, self.port, copy))

    def shape(self) -> list[int] | None:
        slot = self._slot()
        return None if slot is None else list(slot.shape if isinstance(slot, Tensor) else slot)

    def dtype(self) -> str | None:
        slot = self._slot()
        return dtype_name(slot) if isinstance(slot, Tensor) else self.port.dtype

    def resize(self, sizes: Iterable[int]) -> None:
        """The elements stay if there are as many as before."""
        shape = [operator.index(size) for size in sizes]
        if any(size < 0 for size in shape):
            raise ValueError(f"the shape {shape} for {self.port.name!r} has a negative size")
        slot = self._slot()
        if isinstance(slot, Tensor) and math.prod(slot.shape) == math.prod(shape) > 0:
            self._fill(slot.reshape(shape))
        else:
            self._fill(shape)


def thread_limit(count: int) -> int:
    """As in Paddle, a count below 1 means 1."""
    return max(1, operator.index(count))
