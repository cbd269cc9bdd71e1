"""A call survives Python code that runs in its midst, and a target that changes on the way."""

import contextlib
import operator

import numpy as np
import pytest

import paddle_lite_mini as paddle
from paddle_lite_mini import _core


class Zero:
    """An integer that runs `action` whenever it is read."""

    def __init__(self, action):
        self.action = action

    def __index__(self):
        self.action()
        return 0


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.add_(t),
        lambda t: operator.iadd(t, 1),
        lambda t: paddle.exp(t, out=t),
        lambda t: t.cast_("float16"),
    ],
    ids=["add_", "+=", "out=", "cast_"],
)
def test_an_argument_cannot_change_a_captured_tensor_inside_fuse(change):
    captured = paddle.ones([4])
    fused = paddle.fuse(lambda x: x.unsqueeze(Zero(lambda: change(captured))) + 1)
    with pytest.raises(paddle.FuseError, match="in place"):
        fused(paddle.ones([4]))
    assert (captured.tolist(), captured.dtype) == ([1, 1, 1, 1], paddle.float32)


@pytest.mark.parametrize("gather", [paddle.gather, paddle.index_select])
def test_a_fused_gather_into_its_own_index(gather):
    def look_up(x, index):
        shifted = index + 1
        gather(x, shifted, out=shifted)
        return shifted * 2

    x, index = paddle.to_tensor([10, 20, 30]), paddle.to_tensor([1, -1, 0])
    assert paddle.fuse(look_up)(x, index).tolist() == look_up(x, index).tolist() == [60, 20, 40]


@pytest.mark.parametrize("divisor", [2, 0])
def test_a_refused_division_leaves_nothing_for_fuse_to_check(divisor):
    def divide_numbers():
        with contextlib.suppress(TypeError):
            paddle.floor_divide(4, divisor)

    fused = paddle.fuse(lambda x: x.unsqueeze(Zero(divide_numbers)))
    assert fused(paddle.ones([2])).tolist() == [[1, 1]]


def test_an_array_subclass_cannot_change_while_it_is_adopted():
    class Deepening(np.ndarray):
        def __array_finalize__(self, original):
            if self.dtype.isnative:
                self.shape = (1,) * 20 + self.shape

    swapped = np.arange(3, dtype=np.dtype("int64").newbyteorder()).view(Deepening)
    assert _core._adopt_array(swapped).tolist() == [0, 1, 2]
