import itertools

import gather_cases
import numpy as np
import pytest
from arrays import DTYPES, LAYOUTS, LENGTHS, assert_identical, share
from gather_cases import ITEM_DTYPES, LARGE, SMALL

import paddle_lite_mini as paddle
from paddle_lite_mini.nn.functional import embedding

pytestmark = pytest.mark.kernels

INDEX_DTYPES = ("int32", "int64")
WITH_INDICES = [case for case in SMALL if np.prod(case.index_shape)]
ONE_OF_EACH_FORM = list({case.name: case for case in reversed(WITH_INDICES)}.values())


def check(case, dtype, index_dtype="int64", layouts=("contiguous", "contiguous")):
    x, index = case.arrays(dtype, index_dtype)
    note = f"{case}, {dtype}, {index_dtype}, {layouts}"
    assert_identical(case.run(x, index, layouts), case.expected(x, index), note)


@pytest.mark.parametrize("case", SMALL, ids=str)
def test_every_dtype(case):
    for dtype, index_dtype in itertools.product(DTYPES, INDEX_DTYPES):
        check(case, dtype, index_dtype)


@pytest.mark.parametrize("case", SMALL, ids=str)
def test_every_layout(case):
    for dtype, layouts in itertools.product(ITEM_DTYPES, itertools.product(LAYOUTS, repeat=2)):
        check(case, dtype, layouts=layouts)


@pytest.mark.parametrize("dtype", ITEM_DTYPES)
def test_every_index_length_and_row_length(dtype):
    for length in LENGTHS:
        check(gather_cases.gather((3, length), (4,), 0), dtype)
        for index_dtype in INDEX_DTYPES:
            check(gather_cases.gather((2, 23), (length,), 1), dtype, index_dtype)


@pytest.mark.parametrize("dtype", ["float32", "int64"])
def test_every_short_axis(dtype):
    for size in range(1, 70):
        check(gather_cases.gather((3, size), (41,), 1), dtype)
        check(gather_cases.take_along_axis((3, size), (3, 41), 1), dtype)


@pytest.mark.parametrize("case", LARGE, ids=str)
def test_large_enough_for_threads(case, three_threads):
    check(case, "float32")
    check(case, "uint8", "int32", ("transposed", "stepped"))


@pytest.mark.parametrize("case", [*WITH_INDICES, *LARGE], ids=str)
def test_a_bad_index_is_found_wherever_it_is(case, three_threads):
    for index_dtype in INDEX_DTYPES:
        x, good = case.arrays("float32", index_dtype)
        bounds, info = np.broadcast_to(case.bound, good.shape), np.iinfo(index_dtype)
        for position in {0, good.size // 2, good.size - 1}:
            bound = int(bounds.flat[position])
            # The last of these is in range if only its low 32 bits are read.
            for value in (bound, -bound - 1, info.min, info.max, min(2**32, info.max)):
                index = good.copy()
                index.flat[position] = value
                with pytest.raises(IndexError, match=rf"{case.name}.* {value}\b.*\b{bound}\b"):
                    case.call(paddle, share(x), share(index))


def test_the_first_bad_index_is_the_one_named(three_threads):
    index = np.zeros(400_000, "int64")
    index[[123_456, 300_000, 399_999]] = 77, 88, 99
    with pytest.raises(IndexError, match=r"77\b.*123456"):
        paddle.gather(paddle.to_tensor([1.0, 2.0]), paddle.to_tensor(index))


@pytest.mark.parametrize(
    "case",
    [
        gather_cases.gather((3, 0), (1,), 0),
        gather_cases.gather((0, 3), (1,), 1),
        gather_cases.gather((0, 0), (1,), 0, "index_select"),
        gather_cases.gather_nd((3, 0), (1, 1)),
        gather_cases.take((0,), (1,)),
        gather_cases.take_along_axis((0, 3), (1, 1), 1),
        gather_cases.embedding((3, 0), (1,)),
    ],
    ids=str,
)
def test_indices_are_checked_when_there_is_nothing_to_copy(case):
    with pytest.raises(IndexError):
        case.run(np.zeros(case.source_shape), np.full(case.index_shape, 3))


@pytest.mark.parametrize("case", ONE_OF_EACH_FORM, ids=str)
@pytest.mark.parametrize("index_dtype", ["float32", "bool", "complex64"])
def test_an_index_must_be_an_integer(case, index_dtype):
    with pytest.raises(TypeError, match=f"{case.name}.*{index_dtype}"):
        case.run(*case.arrays("float32", index_dtype))


@pytest.mark.parametrize("case", ONE_OF_EACH_FORM, ids=str)
def test_the_result_has_memory_of_its_own(case):
    x, index = case.arrays()
    expected = case.expected(x, index).copy()
    result = case.call(paddle, share(x), share(index))
    x[...] = 0
    assert_identical(result, expected)


@pytest.fixture
def x():
    return paddle.to_tensor([[1, 2, 3], [4, 5, 6]])


def test_gather_takes_rows_unless_given_an_axis_which_may_be_a_tensor(x):
    index = paddle.to_tensor([1])
    assert x.gather(index).tolist() == x.gather(index, None).tolist() == [[4, 5, 6]]
    for axis in (1, np.int32(1), paddle.to_tensor(1), paddle.to_tensor([-1], dtype="int32")):
        assert x.gather(index, axis).tolist() == [[2], [5]]


def test_take_wraps_or_clips_when_asked(x):
    index = paddle.to_tensor([7, -1, -8, 2**63 - 1, -(2**63)])
    assert paddle.take(x, index, mode="wrap").tolist() == [2, 6, 5, 2, 5]
    assert paddle.take(x, index, mode="clip").tolist() == [6, 1, 1, 6, 1]


@pytest.mark.parametrize("index_dtype", INDEX_DTYPES)
@pytest.mark.parametrize("mode", ["raise", "wrap", "clip"])
@pytest.mark.parametrize("index_shape", [(), (0,), (7,), (3, 200), (9000,)], ids=str)
def test_take_from_a_tensor_that_is_not_flat(index_shape, mode, index_dtype):
    x = np.arange(60_000, dtype="float32").reshape(30, 1, 40, 50).transpose(3, 1, 0, 2)[::-1, :, 1:]
    reach = x.size * (1 if mode == "raise" else 3)
    index = np.random.default_rng(0).integers(-reach, reach, index_shape).astype(index_dtype)
    index.flat[:2] = [-x.size, x.size - 1]
    tensors = share(x), paddle.to_tensor(index)
    expected = np.asarray(np.take(x, index, mode=mode))
    assert_identical(paddle.take(*tensors, mode=mode), expected)
    fused = paddle.fuse(lambda x, index: paddle.take(x, index + 0, mode=mode) * 2)
    assert_identical(fused(*tensors), np.asarray(expected * 2))


@pytest.mark.parametrize("bad", [6000, -6001, 2**63 - 1, -(2**63)])
def test_take_from_a_transposed_tensor_names_a_bad_index(bad):
    with pytest.raises(IndexError, match=rf"index {bad} at position \[1\] .* of size 6000"):
        paddle.take(paddle.zeros([60, 100]).T, paddle.to_tensor([0, bad]))


@pytest.mark.parametrize(
    "call",
    [
        "x.take(i)",
        "x.take(i, mode='wrap')",
        "x.take(i, mode='clip')",
        "paddle.fuse(lambda x, i: x.take(i + 0))(x, i)",
        "x.gather_nd(i.reshape([1, 2]))",
        "x.take_along_axis(i.reshape([1, 2]), 0, broadcast=False)",
        "x[i, i]",
        "x[[1, 2], 3]",
        "paddle.to_tensor(x.item(2**30 + 5))",
    ],
)
def test_a_few_elements_are_picked_without_a_copy_of_the_source(call):
    """The windows overlap, so they are not flat, and a copy of them would take 16 terabytes."""
    windows = np.lib.stride_tricks.sliding_window_view(np.full(2**23, 7, "int8"), 2**22)
    picked = eval(call, {"paddle": paddle, "x": share(windows), "i": paddle.to_tensor([1, 2])})
    assert (picked == 7).all()


@pytest.mark.parametrize("mode", ["wrap", "clip"])
def test_no_mode_takes_from_an_empty_tensor(mode):
    with pytest.raises(IndexError, match="take"):
        paddle.take(paddle.to_tensor([]), paddle.to_tensor([0]), mode=mode)


def test_take_along_axis_without_broadcasting_has_the_shape_of_the_index(x):
    index = paddle.to_tensor([[2, 0]])
    assert paddle.take_along_axis(x, index, 1, broadcast=False).tolist() == [[3, 1]]


@pytest.mark.parametrize("padding_idx", [2, -1])
def test_embedding_gives_zeros_for_the_padding_row(padding_idx):
    weight = paddle.to_tensor([[1.0, 2.0], [3.0, 4.0], [np.nan, np.inf]])
    rows = embedding(paddle.to_tensor([2, 0, -1]), weight, padding_idx=padding_idx)
    assert rows.tolist() == [[0, 0], [1, 2], [0, 0]]
    assert np.isnan(weight.numpy()[2, 0])


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_many_rows_of_every_short_length(dtype):
    for length in range(1, 70):
        for table_rows in (50, 300_000 // length):  # within the core's cache, and beyond it
            check(gather_cases.gather((table_rows, length), (601,), 0), dtype)


@pytest.mark.parametrize("index_dtype", INDEX_DTYPES)
def test_a_few_items_from_each_of_many_rows(index_dtype):
    for count, dtype in itertools.product(range(1, 9), ITEM_DTYPES):
        check(gather_cases.gather((701, 5), (count,), 1), dtype, index_dtype)
        check(gather_cases.take_along_axis((701, 5), (701, count), 1), dtype, index_dtype)
        check(gather_cases.take_along_axis((5, count), (701, count), 0), dtype, index_dtype)


@pytest.mark.parametrize("length", [2047, 2049, 4096, 5203, 8192, 8193])
def test_long_rows_of_a_large_table(length, three_threads):
    for count in (1, 2, 67):
        check(gather_cases.gather((150, length), (count,), 0), "uint8")
