"""No argument, however odd, crashes a function or makes it leak."""

import gc
import sys

import numpy as np
import pytest
from api_calls import FUNCTIONS, ODD_VALUES, calls
from arrays import assert_identical

import paddle_lite_mini as paddle
from paddle_lite_mini import memory


def meddling(base, *constructor_arguments, **results):
    """Makes objects whose named hooks run `meddle`, and then give these results."""

    def hook(result):
        return lambda self, *args, **kwargs: (self.meddle(), result)[1]

    kind = type("Meddler", (base,), {f"__{name}__": hook(r) for name, r in results.items()})
    kind.is_meddler = True
    return lambda: kind(*constructor_arguments)


MEDDLERS = [
    meddling(object, index=1),
    meddling(object, float=1.0, bool=True),
    meddling(object, array=np.array([1, 0, 1, 0])),
    meddling(object, len=2**62, repr="long"),
    meddling(list, [1, 0], len=7, bool=False),
    meddling(np.int64, 1, index=1, int=1),
]
MEDDLERS += [lambda make=make: [make(), make()] for make in MEDDLERS[:3]]


def convert_tensors(arguments):
    for argument in arguments:
        if paddle.is_tensor(argument):
            argument.to("int8").flatten_()


def empty_lists(arguments):
    for argument in arguments:
        if isinstance(argument, list):
            argument.clear()


def refuse(arguments):
    raise ArithmeticError("raised by an argument")


@pytest.mark.parametrize("meddle", [convert_tensors, empty_lists, refuse])
def test_arguments_that_raise_or_change_the_other_arguments(meddle):
    looks = []
    for name in FUNCTIONS:
        for call in calls(name, 72, odd=MEDDLERS):
            positional, keywords = call.arguments()
            given = [*positional, *keywords.values()]
            given += [item for items in given if type(items) is list for item in items]
            for argument in given:
                if hasattr(argument, "is_meddler"):
                    argument.meddle = lambda given=given: looks.append(meddle(given))
            call.attempt((positional, keywords))
    assert meddle is refuse or len(looks) > 500


def test_a_function_keeps_the_view_that_it_began_with():
    x = paddle.arange(1000, dtype="float64").reshape([2, 500])
    axis = MEDDLERS[0]()
    axis.meddle = lambda: convert_tensors([x])
    assert paddle.gather(x, paddle.to_tensor([499]), axis).tolist() == [[499], [999]]
    assert (x.shape, x.dtype) == ([1000], paddle.int8)


def test_an_array_subclass_cannot_change_under_to_tensor():
    class Shrinking(np.ndarray):
        def __array_finalize__(self, original):
            if self.dtype == np.int64:
                self.dtype = np.int8

    values = np.arange(1000, dtype="uint32")
    assert_identical(paddle.to_tensor(values.view(Shrinking), "int32"), values.astype("int32"))


def holdings():
    """Bytes in tensors, Python's blocks, and references to whatever the calls share."""
    gc.collect()
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()  # it keeps names
    shared = [paddle.Tensor, paddle.float32, paddle.CPUPlace, np.dtype("float32"), *ODD_VALUES]
    blocks = sys.getallocatedblocks()
    return memory.cache_stats()["used_bytes"], blocks, *map(sys.getrefcount, shared)


@pytest.mark.parametrize(
    ("each", "rounds"), [(12, 4), pytest.param(300, 10, marks=pytest.mark.huge)]
)
def test_calls_are_done_or_refused_and_leak_nothing(each, rounds):
    names = sorted(FUNCTIONS.keys() - {"create_parameter"})  # unique_name remembers each by design
    chosen = [call for name in names for call in calls(name, each)]
    if sys.version_info < (3, 11):  # which give a function two blocks at its 1024th call
        sys._deactivate_opcache()
    history = np.array([holdings()] * rounds)  # filled in place, so that it holds no objects
    for row in history:
        paddle.seed(0)
        done = sum(call.attempt() for call in chosen)
        row[:] = holdings()
    assert len(chosen) / 4 < done < len(chosen) * 3 / 4

    # Caches fill in the first round. A leak grows in every one.
    growth = np.diff(history, axis=0)[1:]
    tensor_bytes, blocks, references = growth[:, 0], growth[:, 1], growth[:, 2:]
    assert not tensor_bytes.any()
    assert blocks.min() < 8, blocks  # the interpreter's own caches go on growing by a few
    assert not (references > 0).all(0).any()
    assert not (references < 0).all(0).any()
