"""Every gather form on a device, and the faults that a kernel reports."""

import gather_cases
import numpy as np
import pytest
from arrays import LAYOUTS, assert_identical, tensor
from gather_cases import ITEM_DTYPES, LARGE, SMALL, embedding, gather, gather_nd

import paddle_lite_mini as paddle

# Rows that are read as vectors, rows that cannot be, and single elements.
VECTORISED = [
    embedding((11, 64), (5, 13)),
    embedding((11, 63), (5, 14)),
    gather_nd((3, 5, 64), (65, 2)),
    gather((70, 9), (64,), 1),
    gather_cases.take((9, 7), (4099,)),
]


def check(case, device, dtype="float32", index_dtype="int64", layouts=("contiguous",) * 2):
    x, index = case.arrays(dtype, index_dtype)
    assert_identical(case.run(x, index, layouts, device), case.expected(x, index), case)


@pytest.mark.parametrize("case", SMALL, ids=str)
def test_every_form(device, case):
    check(case, device)


@pytest.mark.memory_access
@pytest.mark.parametrize("case", VECTORISED, ids=str)
def test_several_positions_per_thread(device, case):
    check(case, device, index_dtype="int32")


@pytest.mark.parametrize("dtype", ITEM_DTYPES)
def test_every_item_size(device, dtype):
    check(VECTORISED[0], device, dtype, "int32")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout(device, layout):
    check(gather((5, 6, 7), (9,), 1), device, layouts=(layout, layout))


@pytest.mark.long
@pytest.mark.parametrize("case", LARGE + VECTORISED, ids=str)
def test_large_forms_in_every_layout(device, case):
    for dtype in ITEM_DTYPES:
        check(case, device, dtype)
    for layout in LAYOUTS:
        check(case, device, "float32", "int32", (layout, layout))


@pytest.mark.memory_access
@pytest.mark.parametrize("bad", [11, -12, 2**31 - 1, -(2**31)])
@pytest.mark.parametrize("case", VECTORISED[:2], ids=str)
def test_a_bad_index_raises_and_the_device_carries_on(device, case, bad):
    x, index = case.arrays(index_dtype="int32")
    index[4, 12] = bad
    with pytest.raises(IndexError, match=rf"{bad} at position \[4, 12\].* 11"):
        case.run(x, index, place=device)
    check(case, device, index_dtype="int32")


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(embedding((11, 1024), (5, 13)), marks=pytest.mark.memory_access),
        gather((700, 11), (100,), 1),
        gather_nd((11, 11, 1024), (65, 2)),
    ],
    ids=str,
)
def test_indices_that_are_checked_apart(device, case):
    x, index = case.arrays()
    for place in 0, -1:
        bad = index.copy()
        bad.flat[place] = 11
        with pytest.raises(IndexError, match="index 11 at position"):
            case.run(x, bad, place=device)
        check(case, device)


@pytest.mark.parametrize("shape", [(), (300, 1)])
def test_divisors_that_are_checked_apart(device, shape):
    divide = paddle.fuse(lambda x, a, b: x + a // b)
    x = paddle.ones([300, 300], "int32", device=device)
    six, three, zero = (paddle.full(shape, n, "int32", device=device) for n in (6, 3, 0))
    with pytest.raises(ZeroDivisionError):
        divide(x, six, zero)
    assert (divide(x, six, three).numpy() == 3).all()


@pytest.mark.memory_access
@pytest.mark.parametrize("bad", [2**32, 2**63 - 1, -(2**63)])
def test_an_index_is_checked_at_full_width(device, bad):
    x, index = (paddle.to_tensor(data, place=device) for data in ([1.0, 2.0], [0, bad]))
    with pytest.raises(IndexError, match=str(bad)):
        paddle.gather(x, index)


@pytest.mark.memory_access
@pytest.mark.parametrize("position", [0, 4095, 4098])
def test_a_zero_divisor_raises_and_changes_nothing(device, position):
    array, divisors = np.arange(4099, dtype="int32"), np.full(4099, 3, "int32")
    x = tensor(array, place=device)
    assert_identical(x // tensor(divisors, place=device), array // 3)
    divisors[position] = 0
    with pytest.raises(ZeroDivisionError):
        x //= tensor(divisors, place=device)
    with pytest.raises(ZeroDivisionError):
        x //= 0
    assert_identical(x, array)


@pytest.mark.parametrize("case", VECTORISED, ids=str)
def test_an_index_computed_in_a_fused_function(device, case):
    x, index = case.arrays()
    fused = paddle.fuse(lambda x, index: case.call(paddle, x, index - 5))
    result = fused(tensor(x, place=device), tensor(index + 5, place=device))
    assert_identical(result, case.expected(x, index))


def test_take_from_a_large_transposed_tensor(device):
    x = np.arange(60_000, dtype="float32").reshape(200, 300)
    index = np.random.default_rng(0).integers(-x.size, x.size, 64)
    source = paddle.to_tensor(x, place=device).T
    picked = source.take(paddle.to_tensor(index, place=device))
    assert_identical(picked, x.T.take(index))
    with pytest.raises(IndexError, match="60000"):
        source.take(paddle.to_tensor([0, x.size], place=device))
