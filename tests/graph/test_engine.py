"""The engine: its steps, control flow, memory and threads."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import sketches
from dense import normal
from processes import run_code
from sketches import Sketch, assert_near, engine_of, run, small_network
from step_cases import STEPS, X, collatz

import paddle_lite_mini as paddle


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


def test_ctrl_c_stops_an_endless_loop(press_ctrl_c):
    never = np.int64([-1])
    engine = engine_of(collatz, never, never)
    press_ctrl_c()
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


@pytest.mark.skipif(
    sys.platform != "linux" or "LD_PRELOAD" in os.environ, reason="a sanitizer reserves terabytes"
)
def test_what_fitted_once_fits_again_though_there_is_no_room_to_spare():
    code = f"""
        import resource, sys
        sys.path.append({str(Path(sketches.__file__).parent)!r})
        import numpy as np
        from sketches import engine_of, run

        def build(g, sizes):
            ones = g("full", sizes, 1.0, dtype="float32")
            joined = g("concat", g.add(ones, 1.0), g.add(ones, 2.0), axis=0)
            return g("slice", joined, [-1], [2**62], None, axes=[0], dropped=[])

        engine = engine_of(build, np.int64([1]))
        mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (mapped + (400 << 20),) * 2)
        print([run(engine, np.int64([size]), threads=1)[0].item() for size in (2**24, 8, 2**24)])
    """
    assert run_code(code) == "[3.0, 3.0, 3.0]\n"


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
