"""Reshaping, joining, splitting and repeating, against NumPy."""

import itertools

import numpy as np
import pytest
from arrays import DTYPES, LAYOUTS, assert_identical, sample, share, tensor

import paddle_lite_mini as paddle
from paddle_lite_mini._core import _borrow_array

A = np.arange(24).reshape(2, 3, 4)
VIEWS = {
    "transpose([2, 0, -2])": A.transpose(2, 0, 1),
    "transpose(0, -1)": A.swapaxes(0, 2),
    "permute(1, 2, 0)": A.transpose(1, 2, 0),
    "moveaxis([0, 1], [2, 0])": np.moveaxis(A, [0, 1], [2, 0]),
    "T": A.T,
    "mT": A.swapaxes(1, 2),
    "unsqueeze([0, -1])": A[None, ..., None],
    "unsqueeze([0, 2]).squeeze([1, 2])": A[None],
    "unflatten(-1, [-1, 2])": A.reshape(2, 3, 2, 2),
    "unbind(1)[2]": A[:, 2],
}
COPIES = {
    "expand(2, -1, 3, -1)": np.stack([A, A]),
    "broadcast_to([2, 3, 4])": A,
    "tile([1])": A,
    "tile([2, 1, 3, 2])": np.tile(A, (2, 1, 3, 2)),
    "tile([0, 2])": np.tile(A, (0, 2)),
    "flip([0, -1])": A[::-1, :, ::-1],
    "roll(5)": np.roll(A, 5),
    "roll([-1, 9], [1, 2])": np.roll(A, (-1, 9), (1, 2)),
    "repeat_interleave(2)": A.repeat(2),
    "repeat_interleave(3, 1)": A.repeat(3, 1),
    "repeat_interleave(paddle.to_tensor([2, 0, 1]), -2)": A.repeat([2, 0, 1], 1),
    "split([1, -1, 1], 2)[1]": A[..., 1:3],
    "chunk(3, axis=1)[2]": A[:, 2:],
    "unstack(-1)[3]": A[..., 3],
}


def shares_memory(x, y):
    return np.shares_memory(_borrow_array(x), _borrow_array(y))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("call", VIEWS | COPIES)
def test_views_and_copies(call, layout):
    x = tensor(A, layout)
    result = eval(f"x.{call}")
    assert_identical(result, (VIEWS | COPIES)[call])
    assert shares_memory(result, x) == (call in VIEWS)


def test_reshape_copies_only_where_numpy_must():
    sizes = (1, 2, 3, 4, 6, 8, 12, 24)
    shapes = [s for r in (1, 2, 3) for s in itertools.product(sizes, repeat=r) if np.prod(s) == 24]
    big = np.arange(4 * 6 * 8).reshape(4, 6, 1, 8)
    sources = [big[:2, :3, :, :4], big[:1, :, :, ::2], big[::-2, ::2, :, ::2], big[:, :, :, 0], A]
    for source in sources:
        for order, shape in itertools.product(itertools.permutations(range(source.ndim)), shapes):
            a = source.transpose(order)
            result = share(a).reshape(shape)
            assert result.tolist() == a.reshape(shape).tolist()
            assert shares_memory(result, share(a)) == np.shares_memory(a.reshape(shape), a)


def test_sizes_are_inferred_copied_and_read_from_tensors():
    x = tensor(A)
    assert x.reshape([0, -1]).shape == x.flatten(1).shape == [2, 12]
    assert x.reshape([paddle.shape(x)[2], paddle.to_tensor([-1]), np.int32(2)]).shape == [4, 3, 2]
    assert x.reshape(6, 4).shape == x.view(-1, 4).shape == x.flatten(0, -2).shape == [6, 4]
    assert x[:0].reshape([-1, 4]).shape == [0, 4] and x[:0].reshape([0, -1]).shape == [0, 12]
    assert x[0, 0, 0].flatten().shape == [1] and paddle.rank(x).item() == 3


def test_in_place_forms_change_the_tensor_and_not_its_views():
    x = tensor(A)
    before = x[...]
    assert x.flatten_(1).unsqueeze_(0).squeeze_().t_().reshape_([3, 4, 2]) is x
    assert x.transpose_([2, 0, 1]).shape == before.shape == [2, 3, 4]
    assert_identical(x, A)


def test_views_as_another_dtype():
    a = sample("float32", (3, 4))
    for dtype in ("int32", "uint8", "float64"):
        assert_identical(share(a)[::2].view(dtype), a[::2].view(dtype))
    for layout in LAYOUTS:
        pairs = tensor(a.reshape(3, 2, 2), layout)
        assert_identical(pairs.as_complex(), a.view("complex64"))
        assert_identical(tensor(a.view("complex64"), layout).as_real(), pairs)
    x = share(a).reshape([6, 2])
    assert shares_memory(x.as_complex().as_real(), x)


@pytest.mark.parametrize("dtype", DTYPES)
def test_joining_pieces_of_every_layout(dtype):
    for axis, width in itertools.product(range(3), (0, 1, 2, 5)):
        pieces = [sample(dtype, (3, 2, width), seed) for seed in range(len(LAYOUTS))]
        tensors = list(map(tensor, pieces, LAYOUTS))
        assert_identical(paddle.concat(tensors, axis), np.concatenate(pieces, axis))
        assert_identical(paddle.stack(tensors, ~axis), np.stack(pieces, ~axis))


@pytest.mark.usefixtures("three_threads")
@pytest.mark.parametrize(
    ("rows", "widths"),
    [(1, [70001, 0, 3, 200000]), (7, [4096, 1, 30011]), (30011, [1, 4, 3]), (50, [*range(150)])],
)
def test_joining_many_or_large_pieces(rows, widths):
    pieces = [sample("int32", (rows, width), width) for width in widths]
    assert_identical(paddle.concat([share(a) for a in pieces], 1), np.concatenate(pieces, 1))


def test_joined_dtypes_are_promoted():
    joined = paddle.concat([paddle.to_tensor([1]), paddle.to_tensor([0.5])])
    assert (joined.tolist(), joined.dtype) == ([1, 0.5], paddle.float32)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("x.reshape([5, -1])", ValueError, r"reshape: shape \[2, 3, 4\] cannot become \[5, -1\]"),
        ("x.reshape([-1, -1])", ValueError, "cannot become"),
        ("x.reshape([0, 0, 0, 0])", ValueError, "cannot become"),
        ("x.reshape([2**62, 2**62, -1])", ValueError, "cannot become"),
        ("x[:0].reshape([2**62, 0])", ValueError, "too large"),
        ("x.reshape([2.0, 12])", TypeError, "float"),
        ("x.T.view([24])", ValueError, "use reshape"),
        ("x.T.view('int32')", ValueError, "whole int32"),
        ("x.transpose([0, 0, 1])", ValueError, "not a permutation"),
        ("x.transpose(2, 0, 1)", TypeError, "at most 3"),
        ("x.moveaxis([0, 1], [2, 2])", ValueError, "distinct"),
        ("x.t()", ValueError, "more than 2"),
        ("x.flatten(2, 1)", ValueError, "comes after"),
        ("x.squeeze(3)", IndexError, "axis 3"),
        ("x.unsqueeze([0] * 7)", ValueError, "at most 9"),
        ("x.expand([2, 3, 5])", ValueError, "does not broadcast"),
        ("x.expand([-1, 2, 3, 4])", ValueError, "negative"),
        ("x.tile([-1])", ValueError, "repeat -1 times"),
        ("x.tile([2**62])", ValueError, "too many"),
        ("x.repeat_interleave(paddle.to_tensor([1, -1]), 0)", ValueError, "repeat -1 times"),
        ("x.roll([1, 2], 0)", ValueError, "one entry"),
        ("x.split(5, 1)", ValueError, "5 equal sections"),
        ("x.split([1, 1], 1)", ValueError, r"sections \[1, 1\] do not add up to the size 3"),
        ("x.split([-1, -1])", ValueError, "do not add up"),
        ("x[:0].chunk(2**60)", MemoryError, "no memory"),
        ("paddle.empty([2**50, 0]).unbind()", MemoryError, "no memory"),
        ("x.unstack(num=3)", ValueError, "num is 3"),
        ("x.as_real()", TypeError, "complex"),
        ("x.astype('float32').as_complex()", ValueError, "end with 2"),
        ("paddle.concat([])", ValueError, "at least one"),
        ("paddle.concat(x)", TypeError, "list or tuple"),
        ("paddle.concat([x, None])", TypeError, "NoneType"),
        ("paddle.concat([x, x[0]])", ValueError, "differ in more than axis 0"),
        ("paddle.stack([x, x[:1]])", ValueError, r"stack: shapes \[2, 3, 4\] and \[1, 3, 4\]"),
    ],
)
def test_bad_shapes(call, error, message):
    with pytest.raises(error, match=message):
        eval(call, {"paddle": paddle, "x": tensor(A)})


@pytest.mark.kernels
@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "float64"])
@pytest.mark.parametrize("channels", [2, 3, 4, 5])
def test_channels_move_first_and_last(dtype, channels):
    for size in ((1, 7), (5, 13), (131, 257)):
        for shape, order in (((*size, channels), [2, 0, 1]), ((channels, *size), [1, 2, 0])):
            image = sample(dtype, shape)
            moved = tensor(image).transpose(order).contiguous()
            assert_identical(moved, image.transpose(order), f"{shape}")
