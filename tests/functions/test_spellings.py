"""The other spellings of a call that Paddle takes, where they change more than a name."""

import numpy as np
import pytest

import paddle_lite_mini as paddle
from paddle_lite_mini import nn, to_tensor as t

F = nn.functional

# x is [[1, 2, 4], [8, 16, 32]], and i picks the last of the first row and the first of the second.
CALLS = [
    ("x.gather(dim=1, index=i)", [[4], [8]]),
    ("x.gather(-1, index=i)", [[4], [8]]),
    ("paddle.gather(input=x, dim=0, index=t([[1, 0, 1]]))", [[8, 2, 32]]),
    ("x.gather(i, axis=1)", [[4, 1], [32, 8]]),
    ("x.gather(t([2, 0]), dim=1)", [[4, 1], [32, 8]]),
    ("x.index_select(1, index=t([1]))", [[2], [16]]),
    ("x.scatter(1, index=i, value=0)", [[1, 2, 0], [0, 16, 32]]),
    ("x.scatter(1, i, t([[3.0], [5.0]]), 'add')", [[1, 2, 7], [13, 16, 32]]),
    ("x.scatter_(1, i, t([[3.0], [5.0]]), 'multiply')", [[1, 2, 12], [40, 16, 32]]),
    ("x.sum(1, True, 'int8') * 4", [[28], [-32]]),
    ("x.argmax(dim=1, keepdims=True)", [[2], [2]]),
    ("x.transpose(axis0=0, axis1=1)[0]", [1, 8]),
    ("x.cumsum_()", [1, 3, 7, 15, 31, 63]),
    ("x.cumprod_(0, 'int32')[1]", [8, 32, 128]),
    ("paddle.zeros([4, 1, 2]).softmax()[0]", [[0.25, 0.25]]),
    ("paddle.zeros([1, 2, 1, 4]).softmax()[0, 0, 0]", [0.5] * 4),
    ("paddle.zeros([1, 2, 1, 4]).softmax(axis=-1)[0, 0, 0]", [0.25] * 4),
    ("t([1, 5]).bitwise_left_shift_(t([3, 1]), out=None)", [8, 10]),
    ("paddle.empty([2]).bernoulli_(t([2.0, -1.0]))", [1, 0]),
    ("paddle.empty([1]).uniform_(**{'from': 3, 'to': 3})", [3]),
    ("paddle.tensor([1.5], 'int32', device='cpu')", [1]),
    ("paddle.Tensor(value=np.ones(1), device='cpu')", [1]),
    ("t(paddle.get_device(x))", -1),
    ("F.normalize(input=t([[3.0], [4.0]]), dim=0, eps=10)", [[0.3], [0.4]]),
    ("F.group_norm(t([[[0.0, 2.0]]]), 1, t([4.0]), t([1.0]), 3.0)", [[[-1, 3]]]),
    ("F.group_norm(t([[[0.0, 2.0]]]), 1, 3.0, t([4.0]), t([1.0]))", [[[-1, 3]]]),
    ("F.adaptive_max_pool1d(input=x[None], output_size=1, return_indices=True)[1]", [[[2], [2]]]),
    ("nn.LayerNorm(2, eps=3.0)(t([0.0, 2.0]))", [-0.5, 0.5]),
    ("nn.Pad1D(1)(input=x[None, :1])", [[[0, 1, 2, 4, 0]]]),
    ("nn.GLU(dim=0).forward(input=t([6.0, 0.0]))", [3]),
]


@pytest.mark.parametrize(("call", "expected"), CALLS, ids=[call for call, _ in CALLS])
def test_call(call, expected):
    tensors = {"x": t([[1.0, 2.0, 4.0], [8.0, 16.0, 32.0]]), "i": t([[2], [0]])}
    result = eval(call, globals() | tensors)
    assert result.shape == list(np.shape(expected))
    np.testing.assert_allclose(result.numpy(), expected, rtol=1e-6)


def test_an_argument_cannot_have_two_names_at_once():
    x = paddle.ones([1, 1])
    with pytest.raises(TypeError, match="axis or dim"):
        x.gather(t([[0]]), axis=0, dim=0)
    with pytest.raises(TypeError, match=r"LayerNorm.*two names"):
        nn.LayerNorm(1, epsilon=0.1, eps=0.2)


def test_the_methods_of_layers():
    net = nn.Sequential().append(module=nn.Linear(1, 1))
    net.register_buffer("scratch", paddle.ones([1]), persistent=False)
    assert (len(net.parameters(recurse=False)), len(net.parameters(recurse=True))) == (0, 2)
    for state in (net.state_dict(prefix="a."), net.state_dict(None, "a.")):
        assert list(state) == ["a.0.weight", "a.0.bias"]
        assert type(state["a.0.bias"]) is paddle.Tensor
    assert net.state_dict(None, "", True)["0.bias"] is net[0].bias
    assert "scratch" in net.state_dict(include_non_persistable_buffer=True)


def test_a_parameter_from_a_shape():
    made = paddle.base.framework.EagerParamBase([3, 1], "float64", name="w", trainable=False)
    assert (made.shape, made.dtype, made.name) == ([3, 1], paddle.float64, "w")
    assert made.stop_gradient
    assert not nn.Parameter(shape=[1], dtype="int8", need_clip=False).need_clip
    with pytest.raises(TypeError, match="colour"):
        nn.Parameter(made, colour=1)


def test_an_lstm_with_a_projection():
    lstm = nn.LSTM(3, 4, 2, "bidirect", proj_size=2)
    outputs, (hidden, cell) = lstm(paddle.ones([5, 6, 3]))
    assert (outputs.shape, hidden.shape, cell.shape) == ([5, 6, 4], [4, 5, 2], [4, 5, 4])


def test_spellings_of_the_first_release_that_paddle_lacks():
    for kind, before_name in (
        (nn.LSTMCell, [None] * 4),
        (nn.LSTM, [1, "forward", False, 0, *[None] * 4]),
    ):
        assert kind(3, 4, *before_name, "name").proj_size == 0
    x = t([[1.0, 2.0]])
    paddle.Tensor.put_along_axis_(x=x, indices=t([[0]]), values=5.0, axis=1)
    assert x.tolist() == [[5, 2]]
    images, weight = paddle.arange(8.0).reshape([1, 2, 4]), t([2.0, 3.0])
    expected = nn.functional.group_norm(images, 1, 0.5, weight).tolist()
    assert nn.functional.group_norm(images, 1, t(0.5), weight).tolist() == expected


def test_one_size_in_a_list_serves_every_axis():
    x = paddle.ones([1, 1, 4, 4])
    assert nn.functional.unfold(x, 2, strides=[2]).shape == [1, 4, 4]
