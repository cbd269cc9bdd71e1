"""Exported models on a device: what runs where, and how each interface chooses it."""

import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from dense import normal
from saved_samples import SAVED
from sketches import Sketch, assert_near, engine_of, run, small_network
from step_cases import STEPS, X, collatz

import paddle_lite_mini as paddle
from paddle_lite_mini import inference, static
from paddle_lite_mini.__main__ import main
from paddle_lite_mini._graph.graph import Value
from paddle_lite_mini._graph.placement import host_work
from paddle_lite_mini.memory import cache_stats

PAIR = np.float32([[1, 2]]), np.int64([3, 4])
EXPECTED = [[[7, 10, 13]], [9, 16]]


def as_lists(results):
    return [each.tolist() for each in results]


def copies(engine, *arrays):
    """Where each copy of one run goes, in order, and how often."""
    steps = engine.profile([paddle.to_tensor(array) for array in arrays])
    return [(step.label.split()[-1], step.count) for step in steps if step.op == "transfer"]


@pytest.mark.parametrize("name", STEPS)
def test_a_step(device, name):
    build, expected = STEPS[name]
    (result,) = engine_of(build, X, device=device).run([paddle.to_tensor(X)])
    assert result.place == paddle.Place(device)
    assert_near(result.numpy(), expected, 1e-6 * (expected.dtype.kind == "f"))


@pytest.mark.parametrize("optimize", [pytest.param(False, marks=pytest.mark.long), True])
def test_a_network_matches_the_cpu_with_no_copy_but_the_inputs(device, optimize):
    image = normal(2, 3, 18, 14)
    engine = engine_of(small_network, image, optimize=optimize, device=device)
    assert_near(run(engine, image)[0], run(engine_of(small_network, image), image)[0], 1e-4)
    assert {side for side, _ in copies(engine, image)} == {"device"}


def test_shapes_are_worked_out_on_the_host(device):
    def build(g, x):
        sizes = g("shape", g.exp(x), dtype="int64")
        rows = g("reduce", g("slice", sizes, [0], [2], None, axes=[0], dropped=[]), [0], **product)
        return g.exp(g("reshape", x, g("concat", rows, [-1], axis=0)))

    product = {"how": "prod", "keeps_axes": True}
    engine = engine_of(build, X, device=device)
    assert_near(run(engine, X)[0], np.exp(X).reshape(12, 5))
    assert copies(engine, X) == [("device", 1)]


@pytest.mark.usefixtures("as_default")
@pytest.mark.parametrize("is_on_device", [False, True])
def test_python_is_called_on_the_host_whatever_the_default_device(device, is_on_device):
    def build(g, x):
        called = g("call", g.neg(x), function=lambda y: y + paddle.ones([5]), is_pure=True)
        return g.add(called, x)

    engine = engine_of(build, X, device=device if is_on_device else "cpu")
    (result,) = engine.run([paddle.to_tensor(X, place="cpu")])
    assert_near(result.numpy(), np.ones_like(X))
    assert paddle.get_device() == device


def test_a_branch_inside_a_loop(device):
    never = np.int64([-1])
    engine = engine_of(collatz, never, never, device=device)
    assert [run(engine, np.int64([n]), never)[0].item() for n in (27, 1, 6)] == [111, 0, 8]


def test_a_loop_counts_on_the_host_and_sums_on_the_device(device):
    def build(g, x):
        body = Sketch()
        total, count = body.graph.inputs = [Value(), Value()]
        counted = body.add(count, 1)
        body.giving((body.less_than(counted, 4), body.add(total, x), counted))
        zeros = g("full", g("shape", x, dtype="int64"), 0.0, dtype="float32")
        return g("while", [True], zeros, [0], body=body.graph, results=2)[0]

    engine = engine_of(build, X, device=device)
    assert_near(run(engine, X)[0], 4 * X)
    assert copies(engine, X) == [("device", 1)] * 2


def test_ctrl_c_stops_a_loop_that_never_waits_for_the_device(device, press_ctrl_c):
    def build(g, x):
        body = Sketch()
        body.graph.inputs = [Value()]
        return g("while", [True], x, body=body.giving(([True], *body.graph.inputs)))

    engine = engine_of(build, X, device=device)
    press_ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        run(engine, X)


def test_threads_share_an_engine_and_the_device(device):
    images = [normal(2, 3, 18 + k, 14) for k in range(4)]
    engine = engine_of(small_network, images[0], device=device)
    expected = [run(engine, image)[0] for image in images]
    used = cache_stats(device)["used_bytes"]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda image: run(engine, image)[0], images * 5))
    for actual, wanted in zip(results, expected * 5, strict=True):
        np.testing.assert_array_equal(actual, wanted)
    assert cache_stats(device)["used_bytes"] == used


def test_a_run_that_does_not_fit_loses_nothing(device, info):
    def build(g, x, sizes):
        return g.exp(g("expand", g.neg(x), sizes))

    engine = engine_of(build, X, np.int64([1]), device=device)
    used = cache_stats(device)["used_bytes"]
    with pytest.raises(MemoryError, match=device):
        run(engine, X, np.int64([info.memory_bytes // 100, *X.shape]))
    assert cache_stats(device)["used_bytes"] == used
    assert_near(run(engine, X, np.int64(X.shape))[0], np.exp(-X))


@pytest.mark.limited
def test_a_model_that_does_not_fit_stays_where_it_was(device, info):
    model = paddle.jit.load(SAVED / "classifier")
    held = [paddle.empty([256], "uint8", device=device)]
    for size in 2 ** np.arange(24, 7, -1):
        with pytest.raises(MemoryError):
            while True:
                held.append(paddle.empty([size], "uint8", device=device))
    del held[0]  # one weight fits
    image, used = normal(1, 3, 5, 5), cache_stats(device)["used_bytes"]
    with pytest.raises(MemoryError) as kept:
        model.to(device)
    assert kept.traceback and cache_stats(device)["used_bytes"] == used
    before = model(image)
    assert before.place.is_cpu_place()
    held.clear()
    assert_near(model.to(device)(image).numpy(), before.numpy())


@pytest.mark.limited
def test_the_driver_reads_nothing_back_during_a_run(device, driver_count):
    image = paddle.to_tensor(normal(2, 3, 18, 14), place=device)
    engine = engine_of(small_network, image.numpy(), device=device)
    before = driver_count("bytes_read"), driver_count("waits")
    engine.run([image])
    assert (driver_count("bytes_read"), driver_count("waits")) == before


def test_a_loaded_layer_moves_with_its_parent(device):
    model = paddle.jit.load(SAVED / "pair")
    parent = paddle.nn.LayerList([model])
    sent = [paddle.to_tensor(array, place=device) for array in PAIR]
    for twin in parent.to(device)[0], pickle.loads(pickle.dumps(model)):
        for inputs in PAIR, sent:
            results = twin(*inputs)
            assert as_lists(results) == EXPECTED
            assert [each.place for each in results] == [sent[0].place] * 2
    assert parent.cpu()[0](*PAIR)[0].place.is_cpu_place()
    with pytest.raises(ValueError, match=r"'x' is on .* the model is on the CPU"):
        model(*sent)


def test_a_model_whose_file_has_changed_does_not_move(device, tmp_path):
    model = paddle.jit.load(shutil.copytree(SAVED / "pair", tmp_path / "pair"))
    os.utime(next(tmp_path.rglob("*.pdiparams")), (0, 0))
    with pytest.raises(ValueError, match="has changed since the model was loaded"):
        model.to(device)
    assert as_lists(model(*PAIR)) == EXPECTED


@pytest.mark.usefixtures("as_default")
def test_the_default_device_takes_all_but_a_predictor(device):
    assert paddle.jit.load(SAVED / "pair")(*PAIR)[0].place == paddle.Place(device)
    assert static.Executor().place == paddle.Place(device)
    predictor = inference.create_predictor(inference.Config(SAVED / "pair"))
    assert predictor.run(PAIR)[0].place.is_cpu_place()


def test_a_config_chooses_the_device(device):
    config = inference.Config(SAVED / "pair")
    config.enable_use_gpu(100, int(device[4:]) if device.startswith("gpu") else device)
    assert config.use_gpu() and f"device: {device}\n" in config.summary()
    predictor = inference.create_predictor(inference.Config(config)).clone()
    assert predictor.run(PAIR)[0].place == paddle.Place(device)
    for name, array in zip(predictor.get_input_names(), PAIR, strict=True):
        predictor.get_input_handle(name).copy_from_cpu(array)
    predictor.run()
    handles = map(predictor.get_output_handle, predictor.get_output_names())
    assert as_lists(handle.copy_to_cpu() for handle in handles) == EXPECTED


def test_an_executor_runs_any_program_on_its_own_place(device):
    executors = [static.Executor(paddle.Place(name)) for name in ("cpu", device)]
    for loader in executors:
        program, names, _ = static.load_inference_model(SAVED / "pair", loader)
        feed = dict(zip(names, PAIR, strict=True))
        for executor in executors:
            assert as_lists(executor.run(program, feed)) == EXPECTED
            assert executor.run(program, feed, return_numpy=False)[0].place == executor.place


def test_what_inspect_lists():
    g, branch = Sketch(X), Sketch()
    (x,) = g.graph.inputs
    g("reshape", x, g("shape", g.neg(x), dtype="int64"))
    g("tile", x, g("call", x, function=None))
    g("expand", x, g("nonzero", x))
    g("if", g.isnan(x), then=branch.giving(x), otherwise=branch.graph)
    assert host_work(g.graph) == {
        "call": "runs on the host",
        "nonzero": "waits for its count",
        "expand": "waits for its sizes",
        "if": "waits for its condition",
    }


def test_bench_takes_a_device(device, monkeypatch, capsys):
    options = ["--device", device, "--seconds", "0", "--shape", "1,3,5,5"]
    monkeypatch.setattr("sys.argv", ["", "bench", str(SAVED / "classifier"), *options])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert f"Latency ({device})" in capsys.readouterr().out
