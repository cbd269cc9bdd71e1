"""Pickle and copy of tensors, dtypes, places, layers and fused functions."""

import copy
import pickle

import numpy as np
import pytest
from arrays import DTYPES, LAYOUTS, assert_identical, sample, share, tensor

import paddle_lite_mini as paddle
from paddle_lite_mini import nn


def through_pickle(protocol):
    return lambda value: pickle.loads(pickle.dumps(value, protocol))


DEEP = {f"protocol{n}": through_pickle(n) for n in (0, 2, 4, 5)} | {"deepcopy": copy.deepcopy}
deeply = pytest.mark.parametrize("duplicate", DEEP.values(), ids=DEEP)
anyhow = pytest.mark.parametrize("duplicate", [*DEEP.values(), copy.copy], ids=[*DEEP, "copy"])


class Tagged(paddle.Tensor):
    def __init__(self, data):
        self.tags = ["constructed"]


@paddle.fuse
def decorated(x):
    return x * 2 + 1


def plain(x):
    return x * 2 + 1


@anyhow
def test_values_survive_in_memory_of_their_own(duplicate):
    for dtype in DTYPES:
        for shape, layout in [
            ((), "contiguous"),
            ((2, 0), "contiguous"),
            *(((3, 4), x) for x in LAYOUTS),
        ]:
            array = sample(dtype, shape)
            t = tensor(array, layout)
            twin = duplicate(t)
            assert_identical(twin, array)
            assert not np.shares_memory(np.asarray(twin), np.asarray(t))


@anyhow
def test_class_flag_and_attributes_survive(duplicate):
    t = Tagged([1.0])
    t.stop_gradient, t.tags = False, ["set"]
    twin = duplicate(t)
    assert (type(twin), twin.stop_gradient, twin.tags) == (Tagged, False, ["set"])
    assert (twin.tags is t.tags) == (duplicate is copy.copy)


@anyhow
def test_a_duplicate_of_read_only_memory_is_writable(duplicate):
    twin = duplicate(share(np.frombuffer(bytes(3), np.uint8)))
    twin.add_(twin + 1)
    assert twin.tolist() == [1, 1, 1]


@deeply
def test_identity_and_cycles_survive(duplicate):
    t = paddle.to_tensor([1.0])
    t.itself = t
    first, second = duplicate([t, t])
    assert first is second is first.itself is not t


@anyhow
def test_dtypes_and_places(duplicate):
    for name in DTYPES:
        assert duplicate(getattr(paddle, name)) is getattr(paddle, name)
    for place in (paddle.CPUPlace(), paddle.to_tensor(1).place):
        assert duplicate(place) == place


def test_a_view_pickles_only_its_own_elements():
    assert len(pickle.dumps(paddle.to_tensor(np.zeros(100_000))[:3])) < 300


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_protocol_5_passes_the_memory_itself(dtype):
    t, buffers = tensor(sample(dtype, (100, 100))), []
    data = pickle.dumps(t, 5, buffer_callback=buffers.append)
    assert len(data) < 300
    assert np.shares_memory(np.asarray(pickle.loads(data, buffers=buffers)), np.asarray(t))
    misaligned = memoryview(bytearray(b"\0" + buffers[0].raw()))[1:]
    for received in (bytes(buffers[0].raw()), misaligned):
        assert_identical(pickle.loads(data, buffers=[received]), t)


def test_a_buffer_of_the_wrong_size_is_refused():
    data = pickle.dumps(paddle.to_tensor([1.0, 2.0]), 5, buffer_callback=lambda _: None)
    with pytest.raises(ValueError, match="size"):
        pickle.loads(data, buffers=[bytearray(4)])


@deeply
def test_layers_keep_their_results_ties_and_mode(duplicate):
    net = nn.Sequential(nn.Linear(3, 3), nn.BatchNorm1D(3), nn.GELU(), nn.Linear(3, 3))
    net[3].weight = net[0].weight
    net.eval()
    x, twin = tensor(sample("float32", (2, 3))), duplicate(net)
    assert_identical(twin(x), net(x))
    assert twin[3].weight is twin[0].weight is not net[0].weight
    assert type(twin[0].weight) is type(net[0].weight)
    assert list(twin.state_dict()) == list(net.state_dict())


@anyhow
@pytest.mark.parametrize("function", [decorated, paddle.fuse(plain)], ids=["decorated", "wrapped"])
def test_fused_functions(duplicate, function):
    x = paddle.to_tensor([1.0, 2.0])
    assert function(x).tolist() == duplicate(function)(x).tolist() == [3.0, 5.0]
