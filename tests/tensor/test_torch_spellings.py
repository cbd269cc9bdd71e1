"""PyTorch's spellings on a tensor, and the loading of members on first use."""

import copy
import json
import pickle

import numpy as np
import pytest
from processes import run_python

import paddle_lite_mini as paddle


def test_size_is_an_int_that_gives_the_shape_when_called():
    x = paddle.ones([2, 3])
    size = x.size
    x.flatten_()
    assert (size, size(0), size(dim=-1), size()) == (6, 2, 3, [2, 3])
    assert (size() + (4,)).numel() == 24 and size()[:1] == (2,)  # noqa: RUF005
    assert json.dumps(size) == "6" and np.zeros(size).shape == (6,)
    assert type(pickle.loads(pickle.dumps(size))) is type(copy.deepcopy(size)) is int
    with pytest.raises(IndexError, match=r"^size: axis 2"):
        size(2)
    with pytest.raises(TypeError):
        int.__new__(type(size), 10**99)


def test_numpy_promotes_a_size_as_it_does_an_int():
    size = paddle.ones([2, 3]).size
    for values in np.ones(2, "float32"), np.ones(2, "int8"), np.float32(1):
        for result, expected in (values / size, values / 6), (size * values, 6 * values):
            assert (result.dtype, result.tolist()) == (expected.dtype, expected.tolist())
    assert np.add(size, size, dtype="float16") == np.ones(6).sum(initial=size) == 12
    with pytest.raises(TypeError):
        np.add(1, 2, out=size)


def test_a_vast_size_keeps_its_shape():
    size = paddle.ones([1]).as_strided([2**20, 2**19, 2**18], [0, 0, 0]).size
    assert (size, size()) == (2**57, [2**20, 2**19, 2**18])


def test_a_size_and_a_device_are_saved_as_plain_values(tmp_path):
    x, path = paddle.ones([2, 3]), tmp_path / "facts.pdparams"
    paddle.save({x.size: (x.size, x.device), "shape": x.size(), "on": [x.device]}, path)
    assert paddle.load(path) == {6: (6, "cpu"), "shape": [2, 3], "on": ["cpu"]}


def test_a_conversion_by_name_leaves_its_tensor_alone_and_fuses():
    x = paddle.to_tensor([1.5, -2.5])
    assert x.float() is x
    assert (x.long().tolist(), x.half().dtype, x.dtype) == ([1, -2], paddle.half, paddle.float)
    fused = paddle.fuse(lambda x: x.double().clamp(0, 1).mul(x.size(0)).type_as(x))
    assert fused(x).tolist() == [2, 0]


def test_data_shares_memory_both_ways():
    x, y = paddle.zeros([2]), paddle.ones([3], "int8")
    x.data.fill_(4)
    assert x.tolist() == [4, 4]
    x.data = y
    y.zero_()
    assert (x.tolist(), x.dtype) == ([0, 0, 0], paddle.int8)


def test_a_device_serves_as_a_place():
    x = paddle.ones([1])
    assert (x.device, x.device.type, x.device.index) == ("cpu", "cpu", None)
    assert paddle.zeros(2, device=x.device).place == x.place
    assert pickle.loads(pickle.dumps(x.device)) == "cpu"


def test_a_programs_own_attributes_still_stick():
    x = paddle.ones([1])
    x.offset, x.device, x.grad, x.stride = 1, 2, 3, 4
    twin = pickle.loads(pickle.dumps(x))
    assert (twin.offset, twin.device, twin.grad, twin.stride) == (1, 2, 3, 4)


def test_late_modules_load_on_first_use_and_keep_what_the_user_patched():
    run_python(
        "-c",
        """
import sys, paddle_lite_mini as paddle
from unittest.mock import patch
late = {f"paddle_lite_mini.{name}" for name in paddle._late._EXPORTS | paddle._late._MEMBERS}
assert not late & set(sys.modules)
x = paddle.ones([2, 2])
paddle.Tensor.narrow = lambda self: "mine"
with patch.object(paddle.Tensor, "diagonal"):
    assert x.ravel().shape == [4]
assert x.narrow() == "mine" and x.diagonal().shape == [2]
""",
    )


@pytest.mark.parametrize(
    ("shape", "stride", "offset"),
    [([7], [1], 0), ([2], [1], 20), ([2], [-1], 0), ([3], [2**62], 0), ([1], [1], 2), ([1], [], 0)],
)
def test_as_strided_stays_inside_the_memory(shape, stride, offset):
    with pytest.raises(ValueError, match=r"^as_strided: "):
        paddle.ones([6]).as_strided(shape, stride, offset)
