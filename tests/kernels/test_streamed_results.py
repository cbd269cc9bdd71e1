"""Results too large for the caches take other stores, which must write the same bytes."""

import numpy as np
import pytest

import paddle_lite_mini as paddle

pytestmark = pytest.mark.kernels

COUNT = 8_000_003  # 32 MB of float32


@pytest.fixture(scope="module")
def values():
    return np.random.default_rng(0).random(COUNT, dtype=np.float32)


@pytest.mark.parametrize(
    "compute",
    [
        lambda x: x * 2.5,
        lambda x: x[1:] + x[:-1],
        lambda x: x[: COUNT // 2].astype("float64"),
        lambda x: x[: COUNT // 3 * 3].reshape([-1, 3]) * x[:3],
        lambda x: x[: COUNT // 5 * 5].reshape([-1, 5]) - x[: COUNT // 5].reshape([-1, 1]),
        lambda x: x[: 7_700 * 1037].reshape([-1, 1037]) + x[:1037],
        lambda x: x[:15_400].astype("float16").reshape([-1, 1]) + x[:1038].astype("float16"),
        lambda x: x[:7_700].reshape([-1, 1]) + x[:1037],
    ],
)
def test_large_results_match_numpy(values, compute):
    assert np.array_equal(compute(paddle.to_tensor(values)).numpy(), compute(values))


def test_each_large_result_of_a_fused_function_is_written(values):
    fused = paddle.fuse(lambda x: (x > 0.5, x + 1, (x + 1) * x))
    expected = values > 0.5, values + 1, (values + 1) * values
    for result, wanted in zip(fused(paddle.to_tensor(values)), expected, strict=True):
        assert np.array_equal(result.numpy(), wanted)


@pytest.mark.parametrize("start", [1, 15])
def test_a_large_write_into_a_view_leaves_its_neighbours(values, start):
    target = paddle.zeros([COUNT + 32])
    target[start : start + COUNT] = paddle.to_tensor(values)
    assert np.array_equal(target.numpy(), np.pad(values, (start, 32 - start)))
    target[start : start + COUNT] = 7
    assert np.array_equal(target.numpy(), np.pad(np.full(COUNT, 7), (start, 32 - start)))


def test_a_large_write_may_start_and_end_inside_a_word(values):
    source = values.view("uint8")[:-2]
    target = paddle.zeros([source.size + 8], "uint8")
    target[3:-5] = paddle.to_tensor(source)
    assert np.array_equal(target.numpy(), np.pad(source, (3, 5)))
