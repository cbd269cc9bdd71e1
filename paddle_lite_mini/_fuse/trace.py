"""A recording of the calls that a function makes, and the conditions under which it is valid."""

from __future__ import annotations

import operator
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from .._core import FuseError, Tensor, _fusing, clone
from .arguments import builder, children, substitute
from .captures import find_owners, variables_of
from .traced_float import TracedFloat

# A function, the slots of its arguments, and the slot of its result.
Step = tuple[Callable[..., Any], list[int], int]


class Recorder:
    """Numbers each value that a traced function handles, and lists the calls between them."""

    def __init__(self) -> None:
        self.constants: list[Any] = []  # by slot; None where the value is an input or a result
        self.steps: list[Step] = []
        self.captured: list[Tensor] = []
        self.reads_floats = self.reads_types = False
        self._variables: dict[int, tuple[int, Any]] = {}  # holds each, so that its id stays its own

    def add_input(self, value: Tensor | float) -> Any:
        """A stand-in for an input: it is told apart even if the same tensor is also captured."""
        stand_in = value.detach() if isinstance(value, Tensor) else TracedFloat(value, self)
        self._add_variable(stand_in)
        return stand_in

    def record(self, function: Callable[..., Any], arguments: Sequence[Any], result: Any) -> int:
        slots = [self.slot_of(argument) for argument in arguments]
        # Whether astype and its like give back their argument depends on its dtype and place.
        self.reads_types |= any(result is tensor for tensor in self.captured)
        slot = self._add_variable(result)
        self.steps.append((function, slots, slot))
        if type(result) in (list, tuple):
            for position, item in enumerate(result):
                if isinstance(item, Tensor):
                    self.steps.append(
                        (operator.itemgetter(position), [slot], self._add_variable(item))
                    )
        return slot

    def slot_of(self, value: Any) -> int:
        if id(value) in self._variables:
            return self._variables[id(value)][0]
        if isinstance(value, slice):
            return self._build(slice, (value.start, value.stop, value.step))
        if (items := children(value)) is not None:
            return self._build(builder(value), items)
        if isinstance(value, Tensor):
            self.captured.append(value)
        self.constants.append(value)
        return len(self.constants) - 1

    def _build(self, function: Callable[..., Any], items: Iterable[Any]) -> int:
        slots = [self.slot_of(item) for item in items]
        slot = self._add_variable(None)
        self.steps.append((function, slots, slot))
        return slot

    def _add_variable(self, value: Any) -> int:
        self.constants.append(None)
        slot = len(self.constants) - 1
        if isinstance(value, Tensor) or type(value) is TracedFloat:
            self._variables[id(value)] = slot, value
        return slot


def _leaves(value: Any) -> Iterator[Any]:
    items = children(value)
    if items is None:
        yield value
    else:
        for item in items:
            yield from _leaves(item)


def _under_public_name(error: FuseError) -> FuseError:
    """The error, naming the library function that was called rather than one that it uses."""
    error.args = (str(error).replace("_fusing:", "fuse:"),)
    for frame, _ in traceback.walk_tb(error.__traceback__):
        module, name = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        is_ours = module.startswith("paddle_lite_mini.") and not module.startswith(__package__)
        if is_ours and name in frame.f_globals and not name.startswith("_"):
            error.args = (f"{name}:{str(error).partition(':')[2]}",)
            break
    return error


class Trace:
    def __init__(
        self,
        function: Callable[..., Any],
        signature: object,
        inputs: list[Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> None:
        recorder = Recorder()
        stand_ins = iter([recorder.add_input(value) for value in inputs])
        traced_args, traced_kwargs = substitute((args, kwargs), stand_ins)
        variables = variables_of(function)
        try:
            result, reads_types, self._reads_sizes = _fusing(
                partial(function, *traced_args, **traced_kwargs), recorder.record
            )
        except FuseError as error:
            raise _under_public_name(error) from None
        for leaf in _leaves(result):
            _check_result(leaf)

        self.signature = signature
        self._result = recorder.slot_of(result)
        self._outputs = [recorder.slot_of(x) for x in _leaves(result) if isinstance(x, Tensor)]
        self._constants, self._steps = recorder.constants, recorder.steps
        self._captured = recorder.captured
        self._reads_types = reads_types or recorder.reads_types
        self._reads_floats = recorder.reads_floats
        self._facts = self._read_facts(inputs)

        owners, unowned = find_owners([function, *_leaves((args, kwargs))], self._captured)
        # A variable that the function itself assigns, such as a counter, is no input to it.
        self._bindings = [binding for binding in variables if binding.holds()] + owners
        self._copy_constant_results(unowned)

    def _copy_constant_results(self, unowned: set[int]) -> None:
        """A tensor that was made while tracing must not be handed out twice."""
        results = {id(self._constants[slot]) for slot in self._outputs} & unowned
        for slot, constant in enumerate(list(self._constants)):
            if id(constant) in results:
                self._steps.insert(0, (clone, [slot], slot))

    def _read_facts(self, inputs: list[Any]) -> list[object]:
        """Whatever the function asked of its values beyond the signature."""
        facts: list[object] = []
        if self._reads_sizes:
            facts += [x.shape for x in (*inputs, *self._captured) if isinstance(x, Tensor)]
        if self._reads_types or self._reads_sizes:
            facts += [(x.dtype, x.ndim, x.place) for x in self._captured]
        if self._reads_floats:
            facts += [x.hex() for x in inputs if isinstance(x, float)]
        return facts

    def still_holds(self, inputs: list[Any]) -> bool:
        for read, value in self._bindings:
            if read() is not value:
                return False
        return not self._facts or self._facts == self._read_facts(inputs)

    def run(self, inputs: list[Any]) -> Any:
        values = inputs + self._constants[len(inputs) :]
        read = values.__getitem__

        def replay() -> tuple[Any, ...]:
            for function, arguments, result in self._steps:
                values[result] = function(*map(read, arguments))
            return tuple(map(read, self._outputs))

        try:
            _fusing(replay)
        except FuseError as error:
            raise _under_public_name(error) from None
        return values[self._result]


def _check_result(value: object) -> None:
    if not (value is None or isinstance(value, (Tensor, int, float, complex, str))):
        raise FuseError(
            f"fuse: a result of type {type(value).__name__} cannot be fused; return tensors and "
            "numbers, or lists, tuples and dicts of them"
        )
