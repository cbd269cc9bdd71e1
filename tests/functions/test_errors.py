"""Bad input gets the exception that a user expects, in one sentence that names op and value."""

import numpy as np
import pytest
from arrays import share

import paddle_lite_mini as paddle
from paddle_lite_mini import to_tensor as t
from paddle_lite_mini.nn import functional  # noqa: F401

x = t([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
index = t([0, 1])
AxisError = np.exceptions.AxisError


def repeated(*shape):
    """A tensor of any size that takes no memory."""
    return share(np.broadcast_to(np.zeros((), "int8"), shape))


# The call, the exception, and what the message must hold after the function's name.
ERRORS = [
    ("paddle.to_tensor([1], dtype='float33')", TypeError, "float33"),
    ("paddle.to_tensor([1], place='moon')", ValueError, "moon"),
    ("paddle.cast(x, 'uint32')", TypeError, "uint32"),
    ("paddle.cast(x, None)", TypeError, "None"),
    ("paddle.cast('text', 'int32')", TypeError, "str"),
    ("paddle.cast(x)", TypeError, "dtype"),
    ("paddle.add(x, index)", ValueError, r"\[2, 3\].*\[2\]"),
    ("paddle.add(x, None)", TypeError, "None"),
    ("paddle.add(x, x, y=x)", TypeError, "'y'"),
    ("paddle.add(x, x, colour=1)", TypeError, "colour"),
    ("paddle.add(x, x, out=[])", TypeError, "list"),
    ("paddle.exp(x, None, None, None)", TypeError, "4"),
    ("paddle.exp(x.astype('float8_e5m2'))", TypeError, "float8_e5m2"),
    ("paddle.bitwise_and(x, x)", TypeError, "float32"),
    ("paddle.divide(x, x, rounding_mode='up')", ValueError, "up"),
    ("paddle.floor_divide(index, index)", ZeroDivisionError, "zero"),
    ("paddle.where(x, x, x)", TypeError, "float32"),
    ("paddle.where(x > 0, x)", ValueError, "y"),
    ("paddle.masked_fill(x, x > 0, 'text')", TypeError, "str"),
    ("paddle.clip(x, 3, 2)", ValueError, "3.*2"),
    ("paddle.scale(x, act='nothing')", ValueError, "nothing"),
    ("paddle.gather(x, index, 2)", AxisError, "2"),
    ("paddle.gather(x, index, -3)", AxisError, "-3"),
    ("paddle.gather(x, index, 1.5)", TypeError, "float"),
    ("paddle.gather(t(1.0), index)", (ValueError, IndexError), "0"),
    ("paddle.gather(x, t([[0, 1], [1, 0]]))", ValueError, r"\[2, 2\]"),
    ("paddle.gather(x, t([0, 5]), 1)", IndexError, r"5.*\b1\b.*3"),
    ("paddle.gather_nd(x, t([[0, 0, 0]]))", ValueError, "3"),
    ("paddle.gather_nd(x, t(0))", ValueError, "dimension"),
    ("paddle.index_select(x, index, 2)", AxisError, "2"),
    ("paddle.index_sample(x, index)", ValueError, r"\[2\]"),
    ("paddle.index_sample(x, t([[0]] * 3))", ValueError, r"\[3, 1\]"),
    ("paddle.take(x, index, mode='bounce')", ValueError, "bounce"),
    ("paddle.take_along_axis(x, index, 0)", ValueError, r"\[2\]|1"),
    ("paddle.take_along_axis(x, t([[0]] * 3), 1)", ValueError, r"\[3, 1\]"),
    ("paddle.take_along_axis(x, t([[0]] * 3), 1, False)", ValueError, r"\[3, 1\]"),
    ("functional.embedding(index, index)", ValueError, r"\[2\]"),
    ("functional.embedding(index, x, padding_idx=2)", ValueError, "2"),
    ("functional.embedding(t(np.zeros([1] * 9, 'int64')), x)", ValueError, "9|10"),
    ("functional.prelu(x, t([0.1, 0.2]))", ValueError, "2"),
    ("paddle.add(repeated(2**40, 1), repeated(2**40))", ValueError, str(2**40)),
    ("paddle.cast(repeated(2**58), 'complex128')", MemoryError, str(2**62)),
    ("paddle.set_num_threads(0)", ValueError, "0"),
    ("paddle.set_num_threads(1.5)", TypeError, "float"),
]


@pytest.mark.parametrize(("call", "error", "value"), ERRORS, ids=[row[0] for row in ERRORS])
def test_error(call, error, value):
    function = call.partition("(")[0].rpartition(".")[2]
    with pytest.raises(error, match=rf"^{function}\b.*({value})") as caught:
        eval(call)
    assert "\n" not in str(caught.value)
    assert (x.tolist(), index.tolist()) == ([[1, 2, 3], [4, 5, 6]], [0, 1])


def test_an_operator_names_its_op():
    with pytest.raises(ValueError, match=r"^multiply\b"):
        x * index


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: paddle.tril_(x, out="text"), TypeError, "out must be a Tensor"),
        (lambda x: paddle.nn.functional.layer_norm(x, 2, x[0] * 1j), TypeError, "weight must be"),
        (
            lambda x: paddle.nn.functional.scaled_dot_product_attention(1, x, x),
            TypeError,
            "query must be a Tensor",
        ),
        (
            lambda x: paddle.ones([2, 1, 1], "float64") @ paddle.ones([3, 1, 1], "float64"),
            ValueError,
            r"\[2, 1, 1\] and \[3, 1, 1\] cannot be multiplied",
        ),
    ],
)
def test_the_error_names_the_argument_at_fault(call, error, message):
    with pytest.raises(error, match=message):
        call(paddle.ones([2, 2]))


def test_an_error_of_the_users_keeps_its_first_word():
    class Size:
        def __index__(self):
            raise ValueError("mine: no")

    with pytest.raises(ValueError, match="mine: no"):
        paddle.rand([Size()])
