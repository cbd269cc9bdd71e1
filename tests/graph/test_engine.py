"""The engine: its steps, control flow, memory and threads."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from dense import normal
from sketches import Sketch, assert_near, engine_of, run, small_network

import paddle_lite_mini as paddle
from paddle_lite_mini._graph.graph import Value

X = normal(3, 4, 5)
INDEX = np.array([[2, 0], [1, 1]])


def with_slice_set(x):
    x = x.copy()
    x[:, 1, ::2] = 7
    return x


STEPS = {
    "shape": (lambda g, x: g("shape", x, dtype="int32"), np.int32([3, 4, 5])),
    "full": (lambda g, x: g("full", [2], 2**40 + 1, dtype="int64"), np.int64([2**40 + 1] * 2)),
    "arange": (lambda g, x: g("arange", [7], [0], [-3], dtype="int64"), np.int64([7, 4, 1])),
    "scale of integers": (lambda g, x: g.scale([2**40 + 1], 1.0, 1.0), np.int64([2**40 + 2])),
    "squeeze": (lambda g, x: g("squeeze", g("unsqueeze", x, [0, -1]), [0, 1]), X[..., None]),
    "slice": (
        lambda g, x: g("slice", x, [1, -1], [2, -9], [1, -2], axes=[0, 2], dropped=[0]),
        X[1, :, ::-2],
    ),
    "set_slice": (
        lambda g, x: g("set_slice", x, [7], [1, 0], [2, 9], [1, 2], axes=[1, 2], dropped=[1]),
        with_slice_set(X),
    ),
    "expand": (lambda g, x: g("expand", x, [2, -1, 4, -1]), np.stack([X, X])),
    "tile": (lambda g, x: g("tile", x, [2, 1]), np.tile(X, [2, 1])),
    "flip": (lambda g, x: g("flip", x, axes=[-1]), X[..., ::-1]),
    "roll": (lambda g, x: g("roll", x, [2], axes=[1]), np.roll(X, 2, 1)),
    "pad": (
        lambda g, x: g("pad", x, [1, -2], value=0),
        np.pad(X, [(0, 0), (0, 0), (1, 0)])[..., :4],
    ),
    "stack": (lambda g, x: g("stack", x, x, axis=-1), np.stack([X, X], -1)),
    "split": (lambda g, x: g("split", x, [1, -1], axis=1, results=2)[1], X[:, 1:]),
    "select": (lambda g, x: g("select", x, INDEX, axis=1), X[:, INDEX]),
    "gather_nd": (lambda g, x: g("gather_nd", x, INDEX), X[[2, 1], [0, 1]]),
    "nonzero": (lambda g, x: g("nonzero", g.greater_than(x, 1)), np.argwhere(X > 1)),
    "argmin": (lambda g, x: g("reduce", x, [1], how="argmin", keeps_axes=False), X.argmin(1)),
    "max of all": (
        lambda g, x: g("reduce", x, np.int64([]), how="max", keeps_axes=True),
        X.max(keepdims=True),
    ),
    "scan": (lambda g, x: g("scan", x, how="sum", axis=-2), X.cumsum(1)),
    "call": (
        lambda g, x: g("call", [1], x, function=lambda a, b: b.sort(int(a)), is_pure=True),
        np.sort(X, 1),
    ),
}


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("name", STEPS)
def test_a_step(name, optimize):
    build, expected = STEPS[name]
    assert_near(
        run(engine_of(build, X, optimize=optimize), X)[0],
        expected,
        1e-6 * (expected.dtype.kind == "f"),
    )


@pytest.mark.parametrize("layer", [paddle.nn.LSTM, paddle.nn.GRU])
def test_a_cell_with_packed_weights_matches_the_layer(layer):
    layer, x = layer(20, 70, time_major=True), normal(6, 3, 20)
    weights = [each.numpy() for each in layer.parameters()]
    zeros = np.zeros((3, 70), "float32")
    states = [zeros, zeros if isinstance(layer, paddle.nn.LSTM) else None]
    results = 2 + (states[1] is not None)

    def build(g, x):
        return g("cell", x, *weights, *states, None, is_reverse=False, results=results)[0]

    assert_near(run(engine_of(build, x), x)[0], layer(paddle.to_tensor(x))[0].numpy())


def test_inputs_and_constants_are_never_written_to():
    def build(g, x):
        filled = g(
            "set_slice", np.zeros((2, 3, 4, 5), "float32"), x, [0], [1], None, axes=[0], dropped=[0]
        )
        return g.exp(x), g.add(filled, 1.0), x

    engine, given = engine_of(build, X), paddle.to_tensor(X)
    first = engine.run([given])
    first[2][:] = 0
    np.testing.assert_array_equal(given.numpy(), X)
    np.testing.assert_array_equal(engine.run([given])[1].numpy(), first[1].numpy())


def collatz(g, n, limit):
    """Counts the steps to 1, with a branch inside a loop, both of which read outer values."""
    body, even, odd = Sketch(), Sketch(), Sketch()
    value, count = body.graph.inputs = [Value(), Value()]
    three = g.add(g.multiply(n, 0), 3)
    branches = {
        "then": odd.giving(odd.add(odd.multiply(value, three), 1)),
        "otherwise": even.giving(even.floor_divide(value, 2)),
    }
    following = body("if", body.remainder(value, 2), **branches)
    counted = body.add(count, 1)
    goes_on = body.logical_and(body.not_equal(following, 1), body.not_equal(counted, limit))
    looped = body.giving((goes_on, following, counted))
    return g("while", g.not_equal(n, 1), n, [0], body=looped, results=2)[1]


@pytest.mark.parametrize("optimize", [False, True])
def test_a_branch_inside_a_loop(optimize):
    never = np.int64([-1])
    engine = engine_of(collatz, never, never, optimize=optimize)
    assert [run(engine, np.int64([n]), never)[0].item() for n in (27, 1, 6)] == [111, 0, 8]


def test_a_fault_in_a_branch_that_is_not_taken_does_no_harm():
    def build(g, flag):
        bad, good = Sketch(), Sketch()
        return g(
            "if", flag, then=bad.giving(bad.floor_divide([1], 0)), otherwise=good.giving(([5],))
        )

    engine = engine_of(build, np.array([True]))
    assert run(engine, np.array([False]))[0] == 5
    with pytest.raises(ZeroDivisionError):
        run(engine, np.array([True]))


def test_ctrl_c_stops_an_endless_loop():
    never = np.int64([-1])
    engine = engine_of(collatz, never, never)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        run(engine, np.int64([0]), never)
    assert run(engine, np.int64([6]), never)[0] == 8


def test_a_failing_step_is_named_and_the_engine_goes_on():
    engine = engine_of(small_network, normal(1, 3, 8, 8))
    with pytest.raises(ValueError, match=r"^conv: .* takes 3 channels, but x has 4"):
        run(engine, normal(1, 4, 8, 8))
    assert run(engine, normal(1, 3, 8, 8))[0].shape == (1, 16, 10)


def test_a_function_may_keep_its_input_and_run_the_engine_again():
    kept = []

    def keep(x):
        kept.append(x)
        return engine.run([x])[0] if len(kept) == 1 else x

    engine = engine_of(
        lambda g, x: g.neg(g("call", g.add(x, 1.0), function=keep, is_pure=False)), X
    )
    assert_near(run(engine, X)[0], X + 2)
    run(engine, X * 5)
    np.testing.assert_array_equal(kept[0].numpy(), X + 1)


def test_a_tensor_past_all_memory_is_refused_at_once():
    engine = engine_of(lambda g, x: g.exp(g("expand", x, [2**38, 3, 4, 5])), X)
    with pytest.raises(MemoryError):
        run(engine, X)


def test_a_b_a_gives_the_bits_of_a_again():
    a, b = normal(1, 3, 40, 52), normal(2, 3, 90, 31)
    engine = engine_of(small_network, a)
    first, _, again = (run(engine, x)[0] for x in (a, b * np.inf, a))
    np.testing.assert_array_equal(first, again)


def test_a_row_of_a_batch_equals_its_sample_alone():
    batch = normal(5, 3, 22, 30)
    engine = engine_of(small_network, batch)
    for row, sample in zip(run(engine, batch)[0], batch, strict=True):
        assert_near(row, run(engine, sample[None])[0][0])


def test_an_empty_batch_passes_through():
    nothing = normal(0, 3, 8, 8)
    assert run(engine_of(small_network, nothing), nothing)[0].shape == (0, 16, 10)


def test_memory_stays_near_the_need_of_the_largest_shape():
    largest = normal(1, 3, 96, 96)
    alone, engine = (engine_of(small_network, largest) for _ in range(2))
    run(alone, largest)
    used = paddle.memory.cache_stats()["used_bytes"]
    for height, width in np.random.default_rng(0).integers(1, 97, (2000, 2)):
        run(engine, largest[..., :height, :width])
        engine.shrink()
    assert engine.arena_bytes <= 1.5 * alone.arena_bytes
    assert paddle.memory.cache_stats()["used_bytes"] <= used


def test_an_arena_grows_in_one_piece_and_shrinks_when_far_too_large():
    def build(g, sizes):
        ones = g("full", sizes, 1.0, dtype="float32")
        twos, threes = g.add(ones, 1.0), g.add(ones, 2.0)
        return g("reduce", g("concat", twos, threes, axis=0), [0], how="mean", keeps_axes=False)

    engine = engine_of(build, np.int64([1]))
    assert [run(engine, np.int64([size]))[0] for size in (2**23, 2**23, 8)] == [2.5] * 3
    assert engine.arena_bytes < 1.1 * 2**27
    engine.shrink()
    assert engine.arena_bytes == 0


def test_threads_run_one_engine_on_different_shapes_at_once():
    images = [normal(1 + k % 2, 3, 20 + 9 * k, 90 - 7 * k) for k in range(8)]
    engine = engine_of(small_network, images[0])
    expected = [run(engine, x)[0] for x in images]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda x: run(engine, x)[0], images * 20))
    for actual, wanted in zip(results, expected * 20, strict=True):
        np.testing.assert_array_equal(actual, wanted)


def test_a_thread_limit_holds_for_its_run_alone():
    before = paddle.get_num_threads()

    def build(g, x):
        return g(
            "call", x, function=lambda _: paddle.to_tensor(paddle.get_num_threads()), is_pure=False
        )

    engine = engine_of(build, X)
    assert [run(engine, X, threads=most)[0] for most in (1, None, 1000)] == [1, before, before]
    assert paddle.get_num_threads() == before


def test_a_profile_counts_the_turns_of_a_loop():
    never = np.int64([-1])
    times = engine_of(collatz, never, never).profile(
        [paddle.to_tensor([6]), paddle.to_tensor(never)]
    )
    assert max(each.count for each in times) == 9
    assert sum(each.seconds for each in times) > 0
