"""Results are right past 2**31 elements, and costs grow in step with size. Run with -m huge."""

import time

import numpy as np
import pytest
from arrays import share

import paddle_lite_mini as paddle
from paddle_lite_mini import memory

pytestmark = pytest.mark.huge

# A prime period, so that a position that wraps at a power of two reads another value.
PERIOD = 251
ROWS = 2**31 // PERIOD + 1000
PATTERN = np.arange(PERIOD, dtype="uint8")


@pytest.fixture(scope="module")
def x():
    return share(np.tile(PATTERN, ROWS))


def assert_repeats(tensor, pattern):
    """Compares a stretch at a time, to need little more memory."""
    flat, stretch = np.asarray(tensor).reshape(-1), np.tile(pattern, 4096)
    assert (flat.size, flat.dtype) == (ROWS * PERIOD, pattern.dtype)
    for start in range(0, flat.size, stretch.size):
        part = flat[start : start + stretch.size]
        assert np.array_equal(part, stretch[: part.size]), start


def test_cast(x):
    assert_repeats(x.cast("int16"), PATTERN.astype("int16"))


def test_broadcast(x):
    assert_repeats(x.reshape([ROWS, PERIOD]) + share(PATTERN), PATTERN * 2)
    assert_repeats(paddle.ones([ROWS, 1], "uint8") + share(PATTERN), PATTERN + 1)


def test_gather_from_far_positions(x):
    positions = np.array([0, 2**31 - 1, 2**31, 2**31 + 7, x.size - 1, -1, -(2**31) - 3])
    assert x.gather(share(positions)).tolist() == (positions % PERIOD).tolist()
    last = paddle.to_tensor([[ROWS - 1, 17]], "int32")
    assert x.reshape([ROWS, PERIOD]).gather_nd(last).tolist() == [17]


def test_gather_of_many(x):
    rows = paddle.arange(ROWS - 1, -1, -1, "int32")
    assert_repeats(x.reshape([ROWS, PERIOD]).gather(rows), PATTERN)


def test_reductions_and_slices(x):
    assert x.sum(dtype="int64").item() == ROWS * sum(range(PERIOD))
    marked = x.clone()
    marked[2**31 + 5] = 255
    assert marked.argmax().item() == 2**31 + 5
    assert (marked == 255).nonzero().tolist() == [[2**31 + 5]]


def cost(function, size):
    """The least CPU time of several calls, and the most memory that one holds."""
    x, index = paddle.ones([size // 1000, 1000]), paddle.randperm(size // 1000)
    memory.empty_cache()
    before, seconds = memory.cache_stats()["used_bytes"], []
    for _ in range(7):
        start = time.thread_time()
        function(x, index)
        seconds.append(time.thread_time() - start)
    stats = memory.cache_stats()  # the cache now holds every block that a call used
    return np.array([min(seconds), stats["used_bytes"] + stats["cached_bytes"] - before])


SCALED = {
    "cast": lambda x, index: x.cast("float16"),
    "gather": lambda x, index: x.gather(index),
    "broadcast": lambda x, index: x + x[0],
    "fused": paddle.fuse(lambda x, index: (x.gather(index) * 2).tanh()),
}


@pytest.mark.parametrize("name", SCALED)
def test_ten_times_the_size_costs_about_ten_times_as_much(name):
    threads = paddle.get_num_threads()
    paddle.set_num_threads(1)
    try:
        time_ratio, memory_ratio = cost(SCALED[name], 160_000_000) / cost(SCALED[name], 16_000_000)
    finally:
        paddle.set_num_threads(threads)
    print(f"{name}: {time_ratio:.1f} times the time, {memory_ratio:.1f} times the memory")
    assert 8.5 < memory_ratio < 11.5  # blocks are rounded up by an eighth at most
    assert time_ratio < 30  # the smaller size may fit the CPU's cache
