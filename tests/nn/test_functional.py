"""What nn.functional and the initializers do beyond the kernels, and what they refuse."""

import numpy as np
import pytest

import paddle_lite_mini as paddle
import paddle_lite_mini.nn.functional as F
from paddle_lite_mini import _core, nn, ones

IMAGE, FILTERS = ones([1, 4, 5, 5]), ones([2, 4, 3, 3])


def test_activations_and_embedding_are_the_c_functions():
    assert [F.relu, F.gelu, F.softmax, F.embedding] == [
        _core.relu,
        _core.gelu,
        _core.softmax,
        _core.embedding,
    ]


@pytest.mark.parametrize(
    ("mode", "kept", "inferred"), [("upscale_in_train", 4, 1), ("downscale_in_infer", 1, 0.25)]
)
def test_dropout(mode, kept, inferred):
    paddle.seed(0)
    layer, x = nn.Dropout(0.75, mode=mode), ones([100, 100])
    values = layer(x).numpy()
    assert set(values.flat) == {0, kept}
    assert (values == 0).mean() == pytest.approx(0.75, abs=0.02)
    assert set(layer.eval()(x).numpy().flat) == {inferred}
    assert set(x.numpy().flat) == {1}


def test_dropout_of_whole_channels():
    paddle.seed(0)
    planes = nn.Dropout2D()(ones([4, 8, 3, 3])).sum([2, 3])
    assert set(planes.numpy().flat) == {0, 18}


def test_batch_norm_in_training_uses_and_tracks_the_batch():
    layer = nn.BatchNorm1D(1, momentum=0.5, epsilon=0)
    assert layer(paddle.to_tensor([[1.0], [5.0]])).tolist() == [[-1], [1]]
    assert (layer._mean.item(), layer._variance.item()) == (1.5, 2.5)


def test_sync_batch_norm_takes_over_the_parameters():
    model = nn.Sequential(nn.BatchNorm2D(4, epsilon=3.0)).eval()
    weight = model[0].weight
    assert nn.SyncBatchNorm.convert_sync_batchnorm(model) is model
    assert (type(model[0]), model[0].weight is weight) == (nn.SyncBatchNorm, True)
    assert set(model(IMAGE).numpy().flat) == {0.5}


def test_fused_linear_may_hold_its_weight_transposed():
    attr = nn.initializer.Assign([[1, 2, 3], [4, 5, 6]])
    layer = paddle.incubate.nn.FusedLinear(3, 2, attr, transpose_weight=True)
    assert layer(ones([3])).tolist() == [6, 15]


def test_a_numpy_integer_serves_as_an_integer():
    assert nn.Pad2D(np.int64(1))(IMAGE).shape == [1, 4, 7, 7]
    index = paddle.to_tensor([[1]])
    assert paddle.zeros([1, 2]).scatter(np.int64(1), index, ones([1, 1])).tolist() == [[0, 1]]


def test_results_that_go_into_a_given_tensor():
    x, out = paddle.to_tensor([[3.0, 4.0]]), ones([1, 2])
    assert F.normalize(x, p=float("inf"), out=out) is out and out.tolist() == [[0.75, 1]]
    assert F.dropout(x, 1.0, inplace=True) is x and x.tolist() == [[0, 0]]


def test_mixed_dtypes_are_promoted():
    assert F.conv2d(IMAGE, FILTERS.cast("bfloat16")).dtype == paddle.float32
    assert F.linear(IMAGE, ones([5, 2], "float64")).dtype == paddle.float64


def test_decoding_from_the_cache_equals_masked_attention():
    paddle.seed(0)
    attention, x = nn.MultiHeadAttention(8, 2), paddle.randn([2, 3, 8])
    whole = attention(x, attn_mask=paddle.tril(ones([3, 3])) > 0)
    cache = attention.gen_cache(x)
    for position in range(3):
        step, cache = attention(x[:, position : position + 1], cache=cache)
        np.testing.assert_allclose(step[:, 0].numpy(), whole[:, position].numpy(), atol=1e-5)


@pytest.mark.parametrize(
    ("initializer", "deviation", "bound"),
    [
        (nn.initializer.Normal(0, 2), 2, np.inf),
        (nn.initializer.Uniform(-3, 3), 3**0.5, 3),
        (nn.initializer.TruncatedNormal(), 0.88, 2),
        (nn.initializer.KaimingNormal(), 0.1, np.inf),
        (nn.initializer.KaimingUniform(), 0.1, 0.174),
        (nn.initializer.XavierNormal(fan_out=600), 0.05, np.inf),
        (nn.initializer.XavierUniform(100, 100), 0.1, 0.174),
    ],
)
def test_initializers_fill_an_existing_parameter(initializer, deviation, bound):
    paddle.seed(0)
    weight = nn.Linear(200, 100).weight
    initializer(weight)
    assert weight.numpy().std() == pytest.approx(deviation, rel=0.03)
    assert np.abs(weight.numpy()).max() <= bound


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("F.conv2d(IMAGE[0], FILTERS)", ValueError, r"conv2d: x must have 4 axes.*\[4, 5, 5\]"),
        ("F.conv2d(IMAGE[:, 1:], FILTERS)", ValueError, "conv2d: .* takes 4 channels, but x has 3"),
        ("F.conv2d(IMAGE, FILTERS, ones([3]))", ValueError, r"conv2d: a bias of shape \[3\]"),
        ("F.conv2d(IMAGE, FILTERS, stride=0)", ValueError, r"conv2d: stride .* not \[0"),
        ("F.conv2d(IMAGE, FILTERS, stride=1.5)", TypeError, "conv2d: stride .*integer, not float"),
        ("F.conv2d(IMAGE, FILTERS, padding='full')", ValueError, "conv2d: padding .*'full'"),
        ("F.conv2d(IMAGE, FILTERS, dilation=3)", ValueError, "conv2d: a kernel .* does not fit"),
        ("F.conv2d(IMAGE, FILTERS, data_format='CHWN')", ValueError, "conv2d: .*'CHWN'"),
        ("F.conv2d(IMAGE.cast('int32'), FILTERS)", TypeError, "conv2d: x .*int32"),
        (
            "F.conv2d(IMAGE.numpy(), FILTERS)",
            TypeError,
            "conv2d: x must be a Tensor, not .*ndarray",
        ),
        ("F.conv2d_transpose(IMAGE, ones([4, 1, 2, 2]), output_size=9)", ValueError, r"\[9, 9\]"),
        ("F.max_pool2d(IMAGE, 9, 1)", ValueError, r"max_pool2d: a window of \[9, 9\]"),
        ("F.adaptive_avg_pool2d(IMAGE, 0)", ValueError, "adaptive_avg_pool2d: output_size"),
        ("F.interpolate(IMAGE)", ValueError, "interpolate: give either size or scale_factor"),
        ("F.interpolate(IMAGE, 3, mode='cubic')", ValueError, "interpolate: mode 'cubic'"),
        ("F.interpolate(IMAGE, 3, antialias=True)", NotImplementedError, "antialias"),
        ("F.instance_norm(IMAGE, use_input_stats=False)", NotImplementedError, "running"),
        ("nn.LSTM(2, 4, proj_size=4)", ValueError, "proj_size"),
        ("nn.LSTMCell(2, 4, None, None, None, None, -2)", ValueError, "proj_size"),
        ("F.pad(IMAGE, [5, 0, 0, 0], 'reflect')", ValueError, "pad: cannot pad a size of 5"),
        ("F.softmax(IMAGE, 4)", IndexError, "softmax: axis 4"),
        ("F.softmax(ones([2], 'int64'))", TypeError, "softmax: x .*int64"),
        ("F.layer_norm(IMAGE, [4])", ValueError, r"layer_norm: .* normalized_shape \[4\]"),
        ("F.layer_norm(IMAGE, 5, ones([4]))", ValueError, r"layer_norm: weight of shape \[4\]"),
        ("F.group_norm(IMAGE, 3)", ValueError, "group_norm: 4 channels cannot form 3"),
        ("nn.BatchNorm2D(3)(IMAGE)", ValueError, "batch_norm: .* does not suit 4 channels"),
        ("nn.BatchNorm1D(4)(IMAGE)", ValueError, "BatchNorm1D: the input must have 2 or 3 axes"),
        ("nn.BatchNorm(4, act='rellu')", ValueError, "BatchNorm: 'rellu' is no activation"),
        ("nn.Linear(4, 2)(IMAGE)", ValueError, r"linear: x of shape \[1, 4, 5, 5\]"),
        ("F.one_hot(paddle.to_tensor([3]), 3)", ValueError, "one_hot: 3 is out of range"),
        ("F.dropout(IMAGE, 1.5)", ValueError, "dropout: p .* not 1.5"),
        ("nn.Embedding(3, 2, padding_idx=3)", ValueError, "Embedding: padding_idx 3"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        eval(call)


@pytest.mark.parametrize(
    ("mode", "expected"), [("circular", [3, 0, 1]), ("reflect", [3, 2, 1]), ("constant", [3, 0, 0])]
)
def test_one_end_is_padded_before_the_other_is_cropped(mode, expected):
    assert F.pad(paddle.arange(4).reshape([1, 1, 4]), [-3, 2], mode).tolist() == [[expected]]


def test_suppression_as_paddledetection_calls_it():
    boxes = paddle.to_tensor([[[0, 0, 2, 2], [0, 0, 2, 2.1], [5, 5, 6, 6]]])
    settings = "background_label", -1, "score_threshold", 0.2, "nms_top_k", 9, "keep_top_k", 9
    with paddle.static.amp.fp16_guard(), paddle.amp.auto_cast(enable=False):
        rows, indices, counts = paddle._legacy_C_ops.multiclass_nms3(
            boxes, paddle.to_tensor([[[1, 0.5, 0.25]]]), None, *settings
        )
    assert rows.tolist() == [[0, 1, 0, 0, 2, 2], [0, 0.25, 5, 5, 6, 6]]
    assert (indices.tolist(), counts.tolist()) == ([[0], [2]], [2])


def test_no_grad_is_a_flag_in_each_of_its_forms():
    with paddle.no_grad():
        assert not paddle.is_grad_enabled()
        assert paddle.enable_grad()(paddle.is_grad_enabled)()
    assert not paddle.no_grad(paddle.is_grad_enabled)()
    assert not paddle.no_grad()(paddle.is_grad_enabled)()
    assert not paddle.set_grad_enabled(False)(paddle.is_grad_enabled)()
    with paddle.set_grad_enabled(False):
        assert not paddle.is_grad_enabled()
    assert paddle.is_grad_enabled()


def test_training_and_export_names_leave_the_function_alone():
    spec = paddle.static.InputSpec([None, 3])
    assert (spec.shape, spec.dtype) == ((-1, 3), paddle.float32)
    assert paddle.jit.to_static(input_spec=[spec])(len) is paddle.jit.not_to_static(len) is len
    assert (paddle.distributed.get_rank(), paddle.distributed.get_world_size()) == (0, 1)
    assert paddle.in_dynamic_mode()
    assert not paddle.is_compiled_with_cuda()


def test_paddles_other_modules_give_the_same_objects():
    assert paddle.tensor.concat is paddle.concat and "matmul" in dir(paddle.tensor)
    assert not hasattr(paddle.tensor, "nn")
    assert paddle.framework.ParamAttr is paddle.base.ParamAttr is paddle.ParamAttr
