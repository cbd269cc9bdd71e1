"""Our matrix products against float64, at every edge of a tile, a chain and a block."""

import itertools

import numpy as np
import pytest
from arrays import HALVES, assert_identical, share, tensor
from dense import assert_close_to_sum, normal

import paddle_lite_mini as paddle

pytestmark = pytest.mark.kernels

LAYOUTS = {
    "rows": lambda a: a,
    "columns": lambda a: np.ascontiguousarray(a.swapaxes(-1, -2)).swapaxes(-1, -2),
    "scattered": lambda a: np.repeat(a, 2, -1)[..., ::2],
    "reversed": lambda a: np.ascontiguousarray(a[..., ::-1, :])[..., ::-1, :],
}


def check_product(a, b, note=""):
    exact = a.astype("float64") @ b
    assert_close_to_sum(share(a) @ share(b), exact, np.abs(a) @ np.abs(b), (a.shape, b.shape, note))


@pytest.mark.parametrize("layout", ["rows", "columns"])
def test_every_height_and_width(layout):
    a, b = normal(17, 19), normal(19, 131)
    for rows, columns in itertools.product(range(1, 18), [*range(1, 67), 127, 128, 131]):
        check_product(a[:rows], LAYOUTS[layout](b[:, :columns].copy()))


@pytest.mark.parametrize(("left", "right"), list(itertools.product(LAYOUTS, LAYOUTS)))
def test_every_depth_in_every_layout(left, right):
    depths = [0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 255, 256, 257, 513, 2049, 4200]
    for depth, (rows, columns) in itertools.product(depths, [(1, 1), (3, 21), (31, 1), (29, 70)]):
        check_product(LAYOUTS[left](normal(rows, depth)), LAYOUTS[right](normal(depth, columns)))


@pytest.mark.parametrize("shape", [(400, 1100, 530), (2, 300, 2100), (700, 9, 3000), (2000, 70, 5)])
@pytest.mark.parametrize("layout", ["rows", "columns"])
def test_several_blocks_on_any_number_of_threads(shape, layout, three_threads):
    a, b = (LAYOUTS[layout](normal(*part)) for part in (shape[:2], shape[1:]))
    check_product(a, b)
    expected = (share(a) @ share(b)).numpy()
    for threads in (1, 2, 7):
        paddle.set_num_threads(threads)
        assert_identical(share(a) @ share(b), expected, threads)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((5, 3, 9, 17), (5, 3, 17, 20)),
        ((5, 1, 9, 17), (3, 17, 20)),
        ((9, 17), (4, 17, 1)),
        ((4, 3, 9, 17), (17, 20)),
        ((17,), (2, 3, 17, 5)),
        ((2, 3, 5, 17), (17,)),
        ((17,), (17,)),
        ((2, 0, 17), (17, 3)),
        ((0, 2, 17), (1, 17, 3)),
    ],
)
def test_batches_and_vectors(left, right):
    check_product(normal(*left), normal(*right))
    if len(left) > 2:
        check_product(normal(*left).swapaxes(0, -2).copy().swapaxes(0, -2), normal(*right))


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("turned", [False, True])
def test_sixteen_bit_operands_are_widened_exactly(dtype, turned):
    for rows, depth, columns in [(1, 70, 33), (3, 300, 17), (50, 37, 70), (50, 600, 1)]:
        a, b = (tensor(normal(*shape)).cast(dtype) for shape in [(rows, depth), (depth, columns)])
        if turned:
            a, b = a.T.contiguous().T, b.T.contiguous().T
        wide_a, wide_b = (t.T.cast("float32").T if turned else t.cast("float32") for t in (a, b))
        expected = wide_a @ wide_b
        assert_identical(wide_a @ b, expected.numpy())
        assert_identical(a @ b, expected.cast(dtype).numpy())


def test_a_long_dot_product_is_as_accurate_as_a_sum():
    tenths = paddle.full([3_000_000], 0.1)
    assert float(tenths @ paddle.ones_like(tenths)) == pytest.approx(float(tenths.sum()), rel=2e-6)


def test_an_infinity_stays_in_its_row_and_column():
    a, b = normal(13, 20), normal(20, 37)
    a[4, 19], b[0, 36] = np.inf, np.nan
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(paddle.isfinite(share(a) @ share(b)), np.isfinite(a @ b))
