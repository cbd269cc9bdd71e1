"""The same calls on Paddle's interfaces to exported models and on ours give the same answers."""

import numpy as np
import paddle as real
import pytest
from saved_samples import SAVED

import paddle_lite_mini as ours

FOLDER = str(SAVED / "pair")
PREFIX = f"{FOLDER}/inference"
FILES = f"{PREFIX}.json", f"{PREFIX}.pdiparams"
X, IDS = np.array([[1, 2], [0, -1]], "float32"), np.array([2, 3, 4])


def enumerations(paddle):
    kinds = paddle.inference.DataType, paddle.inference.PrecisionType, paddle.inference.PlaceType
    yield [{name: int(value) for name, value in kind.__members__.items()} for kind in kinds]
    yield int(paddle.inference.Config.Precision.Half), int(paddle.inference.Config.Int8)
    for name in ("FLOAT32", "INT64", "INT32", "UINT8"):  # for the others Paddle gives -1
        yield paddle.inference.get_num_bytes_of_data_type(getattr(kinds[0], name))


def config(paddle):
    def answers():
        questions = "model_dir prog_file params_file model_from_memory use_gpu use_xpu ir_optim"
        questions += " mkldnn_enabled tensorrt_engine_enabled glog_info_disabled gpu_device_id"
        return {question: getattr(config, question)() for question in questions.split()}

    for paths in [(), FILES, (FOLDER,), (FOLDER, "inference")]:
        config = paddle.inference.Config(*paths)
        yield answers()
    config.switch_ir_optim(False)
    config.disable_mkldnn()
    config.disable_glog_info()
    config.set_cpu_math_library_num_threads(10)
    config = paddle.inference.Config(config)
    yield answers(), config.cpu_math_library_num_threads()


def predictor(paddle):
    config = paddle.inference.Config(*FILES)
    config.disable_glog_info()
    predictor = paddle.inference.create_predictor(config)
    names = predictor.get_input_names(), predictor.get_output_names()
    x, ids = map(predictor.get_input_handle, names[0])
    handles = [x, ids, *map(predictor.get_output_handle, names[1])]

    def contents():
        return [(h.shape(), h.type().name, h.lod(), h.copy_to_cpu().tolist()) for h in handles]

    yield names, [handle.shape() for handle in handles]
    x.reshape([7, 2])
    yield x.shape()
    x.copy_from_cpu(X)
    shared = paddle.to_tensor(IDS)  # Paddle holds no reference to it
    ids.share_external_data(shared)
    yield predictor.run(), predictor.try_shrink_memory(), contents()
    tensors = [paddle.to_tensor(X[:1]), paddle.to_tensor(IDS)]
    for runner in (predictor, predictor.clone()):
        yield [result.tolist() for result in runner.run(tensors)], contents()


def layer(paddle):
    layer = paddle.jit.load(PREFIX)
    results = layer(paddle.to_tensor(X), IDS)
    yield layer.training, type(results), [result.tolist() for result in results]
    scores = paddle.jit.load(str(SAVED / "classifier" / "inference"))(paddle.ones([1, 3, 5, 5]))
    yield scores.numpy().round(4).tolist()


def executor(paddle):
    paddle.enable_static()
    try:
        yield paddle.in_dynamic_mode()
        executor = paddle.static.Executor(paddle.CPUPlace())
        program, names, targets = paddle.static.load_inference_model(PREFIX, executor)
        yield names, [list(target.shape) for target in targets]
        for options in ({"fetch_list": targets}, {}):
            results = executor.run(program, feed={"x": [[1.0, 2.0]], "ids": IDS}, **options)
            yield [(result.dtype, result.tolist()) for result in results]
    finally:
        paddle.disable_static()


@pytest.mark.parametrize("calls", [enumerations, config, predictor, layer, executor])
def test_same_answers(calls):
    assert list(calls(ours)) == list(calls(real))


def test_each_method_is_one_of_paddles():
    for name in ("Config", "Predictor", "PredictorPool", "Tensor"):
        mine, theirs = (dir(getattr(paddle.inference, name)) for paddle in (ours, real))
        assert [each for each in mine if each not in theirs and not each.startswith("_")] == []
