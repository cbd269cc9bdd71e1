"""Paddle's four ways to run an exported model, and what each says of a wrong input."""

import numpy as np
import pytest
from processes import run_code

import paddle_lite_mini as paddle
from paddle_lite_mini import inference, static
from paddle_lite_mini.paddlelite import lite

X, IDS = np.array([[1, 2], [0, -1]], "float32"), np.array([2, 3, 4])
EXPECTED = [[[7, 10, 13], [-2, -3, -4]], [4, 9, 16]]
OUTPUTS = ["fetch_name_0", "fetch_name_1"]


def through_handles(config, feed):
    predictor = inference.create_predictor(config)
    outputs = [predictor.get_output_handle(name) for name in predictor.get_output_names()]
    for name, value in feed.items():
        predictor.get_input_handle(name).copy_from_cpu(value)
    predictor.run()
    return [output.copy_to_cpu() for output in outputs]


def through_inference(path, feed):
    return through_handles(inference.Config(path), feed)


def through_jit(path, feed):
    return paddle.jit.load(path)(**feed)


def through_static(path, feed):
    executor = static.Executor(paddle.CPUPlace())
    program, _, targets = static.load_inference_model(path, executor)
    return executor.run(program, feed=feed, fetch_list=targets)


def through_lite(path, feed):
    config = lite.MobileConfig()
    config.set_model_from_file(path)
    predictor = lite.create_paddle_predictor(config)
    for name, value in feed.items():
        predictor.get_input_by_name(name).from_numpy(value)
    predictor.run()
    return [predictor.get_output(i).numpy() for i in range(len(predictor.get_output_names()))]


@pytest.fixture(params=[through_inference, through_jit, through_static, through_lite])
def through(request):
    return request.param


def as_lists(results):
    return [result.tolist() for result in results]


@pytest.mark.parametrize("name", ["", "inference", "inference.json", "inference.pdiparams"])
def test_a_folder_a_prefix_or_either_file_names_the_model(through, pair, name):
    assert as_lists(through(pair / name, {"ids": IDS, "x": X})) == EXPECTED


def read_only(array):
    return np.broadcast_to(array, array.shape)


def misaligned(array):
    return np.ndarray(array.shape, array.dtype, bytearray(b"\0" + array.tobytes()), 1)


@pytest.mark.parametrize(
    "form",
    [
        paddle.to_tensor,
        lambda array: paddle.to_tensor(array.T.copy()).t(),
        lambda array: array[::-1].copy()[::-1],
        lambda array: array.astype(array.dtype.newbyteorder()),
        lambda array: array.astype(int).tolist(),
        np.asfortranarray,
        read_only,
        misaligned,
    ],
)
def test_inputs_in_any_form(through, pair, form):
    assert as_lists(through(pair, {"x": form(X), "ids": form(IDS)})) == EXPECTED


@pytest.mark.parametrize(
    ("feed", "error", "message"),
    [
        ({"y": X, "ids": IDS}, ValueError, "no input named 'y'; its inputs are 'x', 'ids'"),
        ({"x": X}, ValueError, "no value was given for the model's input 'ids'"),
        ({"x": X.astype(float), "ids": IDS}, TypeError, "'x' must be float32, not float64"),
        ({"x": X, "ids": [1.5]}, TypeError, "'ids' must be int64, not float32"),
        ({"x": X[0], "ids": IDS}, ValueError, r"'x' must have rank 2.*\[2\]; is the batch axis"),
        ({"x": X[None], "ids": IDS}, ValueError, r"\[-1, 2\], but its shape is \[1, 2, 2\]$"),
        ({"x": X[:, :1], "ids": IDS}, ValueError, r"\[2, 1\], where the model declares \[-1, 2\]"),
        ({"x": "cat.jpg", "ids": IDS}, (TypeError, ValueError), "'x' cannot be made a tensor"),
    ],
)
def test_a_wrong_input_is_named(through, pair, feed, error, message):
    with pytest.raises(error, match=message):
        through(pair, feed)


def test_a_missing_model(through, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        through(tmp_path / "absent", {})


def test_every_form_of_config(pair):
    files = pair / "inference.json", pair / "inference.pdiparams"
    graph, weights = (file.read_bytes() for file in files)
    configs = [inference.Config() for _ in range(3)]
    configs[0].set_model(*files)
    configs[1].set_prog_file(files[0])
    configs[1].set_params_file(files[1])
    configs[2].set_model_buffer(graph + b"more", len(graph), weights, len(weights))
    configs += [inference.Config(*files), inference.Config(pair, "inference")]
    for config in [*configs, *map(inference.Config, configs)]:
        assert as_lists(through_handles(config, {"x": X, "ids": IDS})) == EXPECTED
    with pytest.raises(ValueError, match="names no model"):
        inference.create_predictor(inference.Config())
    with pytest.raises(ValueError, match="a size is 9, and its buffer has 2 bytes"):
        configs[0].set_model_buffer(b"{}", 9, b"", 0)


def test_switching_the_passes_off(classifier):
    image = np.random.default_rng(0).standard_normal((2, 3, 9, 7), "float32")
    results, steps = [], []
    for is_on in (True, False):
        config = inference.Config(classifier)
        config.switch_ir_optim(is_on)
        predictor = inference.create_predictor(config)
        results += predictor.run([image])
        steps.append(len(predictor._session.model.engine.profile([paddle.to_tensor(image)])))
    np.testing.assert_allclose(*results, rtol=1e-5)
    assert steps[0] < steps[1]


def test_other_devices_and_engines_are_refused():
    with pytest.raises(NotImplementedError, match="only with its own kernels"):
        inference.Config().enable_tensorrt_engine()


def test_a_gpu_that_is_absent_is_refused(pair):
    config = inference.Config(pair)
    config.enable_use_gpu(100, 99)
    assert (config.use_gpu(), config.gpu_device_id()) == (True, 99)
    with pytest.raises(ValueError, match=r"no GPU was found|no gpu:99"):
        inference.create_predictor(config)
    with pytest.raises(ValueError, match=r"no GPU was found|no gpu:99"):
        static.Executor(paddle.CUDAPlace(99))
    config.disable_gpu()
    assert as_lists(through_handles(config, {"x": X, "ids": IDS})) == EXPECTED


@pytest.fixture
def predictor(pair):
    return inference.create_predictor(inference.Config(pair))


def test_handles_copy_unless_asked_to_share(predictor):
    x, ids = map(predictor.get_input_handle, ["x", "ids"])
    products, squares = map(predictor.get_output_handle, OUTPUTS)
    array, tensor = X.copy(), paddle.to_tensor(IDS)
    x.copy_from_cpu(array)
    ids.share_external_data(tensor)
    array[:], tensor[0] = 0, 5
    predictor.run()
    products.copy_to_cpu()[:] = 0
    assert predictor.try_shrink_memory() == 0
    assert as_lists([products.copy_to_cpu(), squares.copy_to_cpu()]) == [EXPECTED[0], [25, 9, 16]]
    assert (squares.shape(), squares.type()) == ([3], inference.DataType.INT64)


def test_no_result_is_read_before_a_run_or_after_a_failed_one(predictor):
    output = predictor.get_output_handle(OUTPUTS[0])
    with pytest.raises(RuntimeError, match=r"has no value; call run\(\) first"):
        output.copy_to_cpu()
    assert as_lists(predictor.run([X, IDS])) == EXPECTED
    predictor.get_input_handle("x").reshape([5, 2])
    with pytest.raises(ValueError, match="no value was given"):
        predictor.run()
    with pytest.raises(RuntimeError, match="has no value"):
        output.copy_to_cpu()
    with pytest.raises(ValueError, match="is an output"):
        output.copy_from_cpu(X)


def test_a_list_of_the_wrong_kind_or_length(predictor):
    with pytest.raises(TypeError, match="expected a list of the inputs, not ndarray"):
        predictor.run(X)
    with pytest.raises(TypeError, match="3 inputs were given, and the model takes 2: 'x', 'ids'"):
        predictor.run([X, IDS, X])


def test_a_loaded_layer(pair, classifier):
    layer = paddle.jit.load(
        pair, model_filename="inference.json", params_filename="inference.pdiparams"
    )
    assert isinstance(layer, paddle.nn.Layer) and not layer.training
    assert layer.inputs == (("x", "float32", (-1, 2)), ("ids", "int64", (-1,)))
    assert [port.name for port in layer.outputs] == OUTPUTS
    assert as_lists(layer(X, ids=IDS)) == EXPECTED
    with pytest.raises(TypeError, match="'x' was given twice"):
        layer(X, x=X)
    with pytest.raises(NotImplementedError, match="neither read nor replaced"):
        layer.set_state_dict({})
    chain = paddle.nn.Sequential(paddle.jit.load(classifier), paddle.nn.Linear(3, 5))
    assert chain(paddle.ones([2, 3, 8, 8])).shape == [2, 5]


def test_what_an_executor_fetches(pair):
    executor, feed = static.Executor(), {"x": X, "ids": IDS}
    graph, weights = (file.read_bytes() for file in sorted(pair.iterdir()))
    program, names, targets = static.load_inference_model(
        None, executor, model_filename=graph, params_filename=weights
    )
    assert names == ["x", "ids"]
    assert as_lists(executor.run(program, feed)) == EXPECTED
    assert as_lists(executor.run(program, feed, [targets[1], OUTPUTS[0]])) == EXPECTED[::-1]
    (squares,) = executor.run(program, feed, targets[1], return_numpy=False)
    assert paddle.is_tensor(squares) and squares.tolist() == EXPECTED[1]
    with pytest.warns(UserWarning, match=r"no inputs named \['z'\]"):
        assert as_lists(executor.run(program, feed | {"z": X})) == EXPECTED
    with pytest.raises(ValueError, match="no output named 'z'"):
        executor.run(program, feed, ["z"])
    with pytest.raises(TypeError, match="one that load_inference_model gave"):
        executor.run(None, feed)


def test_lites_flat_lists(pair):
    config = lite.CxxConfig()
    config.set_model_file(pair / "inference.json")
    config.set_param_file(pair / "inference.pdiparams")
    config.set_valid_places([lite.Place(lite.TargetType.X86, lite.PrecisionType.FP32)])
    predictor = lite.create_paddle_predictor(config)
    x = predictor.get_input(0)
    x.resize([2, 2])
    with pytest.raises(ValueError, match=r"3 elements were given for 'x', whose shape is \[2, 2\]"):
        x.set_float_data([1, 2, 0])
    x.set_float_data([1, 2, 0, -1])
    predictor.get_input(1).from_numpy(IDS)
    predictor.run()
    output = predictor.get_output(0)
    assert (output.shape(), output.float_data()) == ([2, 3], [7, 10, 13, -2, -3, -4])
    assert f"{output.precision()}" == "PrecisionType.FP32"
    with pytest.raises(IndexError, match="no output 2: the model has 2"):
        predictor.get_output(2)
    with pytest.raises(AttributeError, match=r"does not offer paddlelite\.lite\.Opt;"):
        lite.Opt()


def test_the_alias_provides_both_packages():
    run_code("""
        import paddle_lite_mini
        paddle_lite_mini.install_as_paddle()
        import paddle, paddlelite.lite
        from paddle.inference import Config
        from paddlelite.lite import *
        assert Config is paddle_lite_mini.inference.Config
        assert MobileConfig is paddlelite.lite.MobileConfig
        assert paddlelite.lite.__name__ == "paddle_lite_mini.paddlelite.lite"
        paddle.enable_static()
        assert not paddle.in_dynamic_mode()
        paddle.disable_static()
        assert paddle.in_dynamic_mode()
    """)
