"""`to` converts the tensor itself; `copy_to` copies."""

import gc

import numpy as np
import pytest
from arrays import LAYOUTS, assert_identical, sample, share, tensor

import paddle_lite_mini as paddle


@pytest.fixture
def x():
    return paddle.to_tensor([[1.5, -2.5], [3.0, 4.0]])


def assert_unchanged(x):
    assert (x.dtype, x.tolist()) == (paddle.float32, [[1.5, -2.5], [3.0, 4.0]])


@pytest.mark.parametrize(
    ("args", "kwargs"),
    [
        ((), {}),
        (("cpu",), {}),
        ((paddle.CPUPlace(),), {}),
        (("float32",), {}),
        (("cpu", None), {}),
        ((), {"device": "cpu"}),
        ((), {"device": None, "dtype": None, "blocking": None}),
        ((), {"blocking": False}),
        ((), {"non_blocking": True}),
        ((), {"copy": False}),
    ],
)
def test_to_returns_self_when_there_is_nothing_to_do(x, args, kwargs):
    assert x.to(*args, **kwargs) is x
    assert_unchanged(x)


@pytest.mark.parametrize(
    ("args", "kwargs"),
    [
        (("int32",), {}),
        ((paddle.int32,), {}),
        ((np.int32,), {}),
        (("int32", False), {}),
        (("cpu", "int32"), {}),
        (("cpu", "int32", True), {}),
        ((paddle.CPUPlace(), paddle.int32), {}),
        (("cpu",), {"dtype": "int32"}),
        ((), {"dtype": "int32"}),
        ((), {"device": "cpu", "dtype": "int32", "blocking": True}),
        (("int32",), {"non_blocking": True}),
        ((paddle.to_tensor([0], dtype="int32"),), {}),
        ((), {"other": paddle.to_tensor([0], dtype="int32")}),
    ],
)
def test_to_converts_the_tensor_itself(x, args, kwargs):
    assert x.to(*args, **kwargs) is x
    assert (x.dtype, x.tolist()) == (paddle.int32, [[1, -2], [3, 4]])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_to_reads_any_layout(layout):
    array = sample("float32", (5, 7))
    assert_identical(tensor(array, layout).to("float64"), array.astype("float64"))


def test_to_keeps_the_class_and_the_attributes():
    class Weight(paddle.Tensor):
        pass

    weight = Weight([1.0], stop_gradient=False)
    weight.name, weight.note = "w", "kept"
    assert weight.to("float64") is weight
    assert type(weight) is Weight
    assert (weight.name, weight.note, weight.stop_gradient) == ("w", "kept", False)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_only_copy_gives_a_new_tensor(x, dtype):
    copy = x.to(dtype, copy=True)
    copy += 1
    assert (copy.dtype, copy.tolist()) == (getattr(paddle, dtype), [[2.5, -1.5], [4.0, 5.0]])
    assert_unchanged(x)


def test_earlier_views_keep_the_old_data(x):
    view, export = x.detach(), np.asarray(x)
    x.to("int8")
    x += 1
    del x
    gc.collect()
    _reuse_of_freed_memory = [paddle.to_tensor([[9.0] * 2] * 2) for _ in range(10)]
    assert_unchanged(view)
    assert export.tolist() == view.tolist()


def test_to_does_not_write_the_memory_that_it_leaves():
    array = np.array([1.5, 2.5], "float32")
    share(array).to("int32")
    assert array.tolist() == [1.5, 2.5]


@pytest.mark.parametrize(
    ("args", "kwargs", "error"),
    [
        (("float33",), {}, (TypeError, ValueError)),
        (("tpu", "int32"), {}, ValueError),
        (("gpu:4096", "int32"), {}, (RuntimeError, ValueError)),
        (("cpu", "float33"), {}, (TypeError, ValueError)),
        ((3.5,), {}, TypeError),
        (("int32",), {"dtype": "int64"}, TypeError),
        (("int32",), {"colour": "red"}, TypeError),
    ],
)
def test_a_failed_conversion_changes_nothing(x, args, kwargs, error):
    with pytest.raises(error):
        x.to(*args, **kwargs)
    assert_unchanged(x)


@pytest.mark.parametrize(
    ("args", "kwargs"),
    [
        (("cpu",), {}),
        ((paddle.CPUPlace(), False), {}),
        ((), {"place": paddle.CPUPlace(), "blocking": True}),
    ],
)
@pytest.mark.filterwarnings("error")
def test_copy_to_always_copies(x, args, kwargs):
    copy = x.copy_to(*args, **kwargs)
    assert_unchanged(copy)
    copy += 1
    assert_unchanged(x)


def test_typed_copy_to_works_and_warns_at_the_callers_line(x):
    with pytest.warns(DeprecationWarning, match="cast.*copy_to") as caught:
        copies = [x.copy_to("cpu", dtype="int32") for _ in range(2)]
    assert [warning.filename for warning in caught] == [__file__] * 2
    assert copies[0].tolist() == [[1, -2], [3, 4]]
    assert_unchanged(x)
    assert "deprecated" in paddle.Tensor.copy_to.__doc__


@pytest.mark.filterwarnings("error")
def test_typed_copy_to_raises_when_warnings_are_errors(x):
    with pytest.raises(DeprecationWarning):
        x.copy_to("cpu", dtype="int32")
