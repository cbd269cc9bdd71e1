"""Matrix products that are cut into blocks for our threads."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from arrays import share

import paddle_lite_mini as paddle
from paddle_lite_mini import _core


def whole_numbers(*shape, dtype="float32"):
    """Their products are exact, in whatever order they are added."""
    return np.random.default_rng(shape).integers(-4, 5, shape).astype(dtype)


def layouts(a):
    yield a
    yield np.ascontiguousarray(a.swapaxes(-1, -2)).swapaxes(-1, -2)
    yield np.concatenate([a, a], -1)[..., : a.shape[-1]]
    yield np.repeat(a, 2, -1)[..., ::2]


@pytest.mark.parametrize("threads", [1, 2, 3, 6, 100])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_every_block_is_computed(three_threads, threads, dtype):
    paddle.set_num_threads(threads)
    shapes = [(1, 700, 900), (900, 700, 1), (131, 90, 157), (9, 300, 401), (400, 1, 500), (2, 3, 4)]
    for rows, depth, columns in shapes:
        a, b = whole_numbers(rows, depth, dtype=dtype), whole_numbers(depth, columns, dtype=dtype)
        expected = np.einsum("ij,jk", a, b)
        for left, right in zip(layouts(a), reversed(list(layouts(b))), strict=True):
            np.testing.assert_array_equal((share(left) @ share(right)).numpy(), expected)


def test_batches_broadcast(three_threads):
    for first, second in itertools.product([(), (1,), (5, 1), (5, 14)], [(1,), (14,), (5, 1)]):
        a, b = whole_numbers(*first, 33, 40), whole_numbers(*second, 40, 21)
        expected = np.einsum("...ij,...jk", a, b)
        np.testing.assert_array_equal((share(a) @ share(b)).numpy(), expected)


def test_python_threads_multiply_at_once(three_threads):
    a = whole_numbers(200, 200)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda scale: (share(a * scale) @ share(a)).numpy(), range(16)))
    np.testing.assert_array_equal(results, np.arange(16)[:, None, None] * np.einsum("ij,jk", a, a))


def test_what_does_not_suit_is_declined_untouched():
    a, result = whole_numbers(4, 4), np.zeros((4, 4), "float32")
    for other in [a[:3], a[:, :3], a[0], a[None], a[::-1], a.astype("d"), a.astype(">f4"), None]:
        assert not _core._pooled_product(a, other, result)
    assert not _core._pooled_product(a, a, np.broadcast_to(result, (4, 4)))
    assert not result.any()
