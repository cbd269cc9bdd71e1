"""The same layers, weights and calls on both libraries."""

import functools
import inspect

import numpy as np
import paddle as real
import pytest
from nn_oracle import BOOLS, assert_same, assert_same_layer, evaluate, spellings

import paddle_lite_mini as ours

PADDINGS = (0, 1, [2, 1], [0, 1, 1, 0], [[0, 0], [0, 0], [1, 2], [0, 1]], "'SAME'", "'valid'")
RESIZES = (
    *(f"size={size}" for size in ([13, 5], [1, 1], [7, 30], [21, 22], "t([3, 4], 'int32')")),
    *(f"scale_factor={scale}" for scale in (2, 0.5, 1.7, 3, 0.3, [1.1, 2.5])),
    "size=[t([4], 'int32'), 9]",
    "scale_factor=1.7, recompute_scale_factor=True",
)

CALLS = {
    "conv2d": spellings(
        "F.conv2d(x(2, 6, 9, 12), x({}), x(12), {}, {}, {})",
        ("12, 6, 3, 3", "12, 6, 1, 1", "12, 6, 2, 4"), (1, 2, [3, 1]), PADDINGS, (1, [2, 3]),
    ),
    "grouped conv2d": spellings(
        "F.conv2d(x(2, 6, 9, 12), {}, stride={}, padding={}, dilation={})",
        ("x(4, 3, 3, 3), groups=2", "x(6, 1, 3, 3), x(6), groups=6", "x(12, 1, 4, 2), groups=6"),
        (1, 2, [3, 1]), PADDINGS, (1, 2),
    ),
    "conv1d": spellings(
        "F.conv1d(x(2, 4, 11), {}, stride={}, padding={}, dilation=2)",
        ("x(6, 4, 3), x(6)", "x(4, 1, 4), groups=4"), (1, 2), (0, [2], [1, 3], "'SAME'"),
    ),
    "conv3d": [
        "F.conv3d(x(2, 4, 5, 6, 7), x(6, 2, 3, 2, 3), x(6), [1, 2, 1], [1, 0, 2], [2, 1, 1], 2)",
        "F.conv3d(x(1, 5, 6, 7, 4), x(3, 4, 3, 3, 3), None, 2, 'SAME', data_format='NDHWC')",
        "F.conv3d(x(1, 2, 4, 4, 4), x(3, 2, 2, 2, 2), padding=[0, 1, 2, 0, 1, 1])",
        "F.conv3d_transpose(x(2, 4, 3, 4, 5), x(4, 3, 3, 2, 3), x(6), 2, 1, 1, 2, [1, 2, 1])",
        "F.conv3d_transpose(x(1, 2, 3, 3, 3), x(2, 2, 3, 3, 3), stride=2, output_size=[8, 7, 8])",
        "nn.Conv3D(2, 3, 2, 2, 1, padding_mode='replicate', weight_attr=nn.initializer.Assign("
        "x(3, 2, 2, 2, 2)))(x(1, 2, 3, 4, 5))",
        "nn.Conv3DTranspose(2, 3, 2, 2, weight_attr=nn.initializer.Assign("
        "x(2, 3, 2, 2, 2)))(x(1, 2, 3, 4, 5))",
    ],
    "conv2d_transpose": [
        *spellings(
            "F.conv2d_transpose(x(2, 4, 5, 6), {}, stride={}, padding={}, dilation={})",
            ("x(4, 3, 3, 3), x(3)", "x(4, 3, 4, 2), groups=2", "x(4, 1, 4, 4), groups=4"),
            (1, 2, [3, 2]), PADDINGS, (1, 2),
        ),
        "F.conv2d_transpose(x(1, 2, 3, 3), x(2, 2, 3, 3), None, 2, 1, output_padding=1)",
        "F.conv2d_transpose(x(1, 2, 3, 3), x(2, 2, 3, 3), stride=2, output_size=[8, 7])",
        "F.conv1d_transpose(x(2, 2, 5), x(2, 3, 4), x(3), stride=2, padding=1)",
    ],
    "max_pool": spellings(
        "F.max_pool2d(x(2, 3, 9, 12), {}, {}, {}, ceil_mode={})",
        (2, 3, [3, 5]), (None, 1, 2), PADDINGS[:-1], BOOLS,
    ),
    "avg_pool": spellings(
        "F.avg_pool2d(x(2, 3, 9, 12), {}, {}, {}, ceil_mode={}, exclusive={})",
        (3, [4, 5]), (None, 1, 2), PADDINGS[:-1], BOOLS, BOOLS,
    ),
    "other pools": [
        *spellings("F.adaptive_{}_pool2d(x(2, 3, 9, 12), {})", ("avg", "max"), (1, [None, 7], 14)),
        *spellings("F.adaptive_{}_pool1d(x(2, 3, 11), {})", ("avg", "max"), (1, 4)),
        *spellings("F.avg_pool1d(x(2, 3, 10), 3, 2, 1, {}, {})", BOOLS, BOOLS),
        "F.avg_pool2d(x(1, 2, 5, 5), 2, 2, 1, ceil_mode=True)",
        "F.avg_pool2d(x(1, 2, 5, 5), 3, 2, 1, divisor_override=4)",
        "F.max_pool2d(x(1, 2, 1, 5), 2)",
        "F.max_pool2d(x(2, 3, 9, 12), 3, 2, 1, return_mask=True)",
        "F.max_pool1d(x(2, 3, 9), 3, 2, 1, return_mask=True)",
        "F.adaptive_max_pool2d(x(2, 3, 9, 12), [2, 5], return_mask=True)",
        "F.adaptive_avg_pool3d(x(1, 2, 5, 6, 7), [2, 4, 3])",
    ],
    "pools with a kernel larger than the padded input": [
        *spellings(
            "F.{}_pool2d(x(1, 2, 2, 3), {}{})",
            ("max", "avg"), ("4", "7, 7, 1", "[3, 2], 1"), ("", ", ceil_mode=True"),
        ),
        "F.avg_pool2d(x(1, 2, 2, 3), 7, 7, 1, exclusive=False)",
        *spellings("F.max_pool2d(x(1, 2, 2, 3), {}, return_mask=True)", ("4", "[3, 2], 1")),
    ],
    "pools with empty windows": [
        *spellings(
            "F.max_pool2d(x(1, 2, 5, 6), {}, ceil_mode=True{})",
            ("2, 2, 1", "1, 4", "2, 1, 3"), ("", ", return_mask=True"),
        ),
        *spellings(
            "F.avg_pool2d(x(1, 2, 5, 6), {}, ceil_mode=True, exclusive={})",
            ("2, 2, 1", "1, 4", "1, 3", "2, 1, 3", "2, 1, [0, 3, 3, 0]"), BOOLS,
        ),
    ],
    "resizing to a size of one": spellings(
        "F.interpolate({}, align_corners={}, align_mode={})",
        (
            "x(1, 2, 6), [1], mode='linear'", "x(1, 2, 6), None, 0.3, mode='linear'",
            "x(1, 2, 4, 5, 6), [1, 3, 1], mode='trilinear'",
            "x(1, 2, 4, 5, 6), None, 0.3, mode='trilinear'",
        ),
        BOOLS, (0, 1),
    ),
    "nearest": spellings("F.interpolate(x(2, 3, 7, 10), {})", RESIZES),
    "bilinear and bicubic": spellings(
        "F.interpolate(x(2, 3, 7, 10), {}, mode='{}', align_corners={}, align_mode={})",
        RESIZES, ("bilinear", "bicubic"), BOOLS, (0, 1),
    ),
    "other resizing": [
        *spellings("F.interpolate(x(1, 1, {}, 2), [{}, 2])", range(1, 30), range(2, 90, 3)),
        "F.interpolate(x(2, 3, 7), [12], mode='linear')",
        "F.interpolate(x(1, 2, 3, 4, 5), [4, 7, 3], mode='trilinear')",
        "F.upsample(x(1, 2, 7, 9), [3, 4], mode='area')",
    ],
    "channels last": spellings(
        "F.{}, data_format='NHWC')",
        (
            "conv2d(x(2, 7, 8, 3), x(4, 3, 3, 3), x(4), 2, [[0, 0], [1, 0], [2, 1], [0, 0]]",
            "conv2d_transpose(x(2, 4, 5, 3), x(3, 2, 2, 2), x(2), 2",
            "max_pool2d(x(2, 7, 8, 3), 2", "avg_pool2d(x(2, 7, 8, 3), 3, 2, 1",
            "adaptive_avg_pool2d(x(2, 7, 8, 3), 2",
            "interpolate(x(2, 7, 8, 3), [9, 3], mode='bilinear'",
            "pad(x(2, 7, 8, 3), [1, 2, 3, 0], 'reflect'",
            "pixel_shuffle(x(2, 3, 4, 8), 2", "pixel_unshuffle(x(2, 4, 6, 3), 2",
            "channel_shuffle(x(2, 3, 4, 6), 2", "prelu(x(2, 3, 4, 5), x(5)",
            "group_norm(x(2, 3, 4, 6), 2, 1e-3, x(6), x(6)",
            "batch_norm(x(2, 3, 4, 5), x(5), x(5).abs(), x(5), x(5)",
        ),
    ),
    "pad": [
        *spellings(
            "F.pad({}, '{}', 1.5)",
            ("x(2, 3, 4, 5), [1, 2, 3, 0]", "x(2, 3, 5), [2, 1]", "x(1, 2, 3, 4, 5), [1, 2] * 3"),
            ("constant", "reflect", "replicate", "circular"),
        ),
        *spellings(
            "F.pad(x(1, 2, 4, 6), {}, '{}', 1.5)",
            ([-1, 2, 3, -2], [-5, 3, 0, -1], [-7, 3, 2, -5], [-1, -2, 0, 0]),
            ("constant", "reflect", "replicate", "circular"),
        ),
        *spellings("F.pad(x(2, 3), [1, 0, 0, 2], pad_from_left_axis={})", BOOLS),
        *spellings("F.pad(x(1, 2, 3, 4), {})", ([1, 2], [-1, 0, 1, -2], [0, 1, 2] * 2, [0, 1] * 4)),
        "F.pad(x(1, 2, 3, 4), t([1, 2, 0, 1], 'int32'))",
    ],
    "sampling": [
        *spellings(
            "F.grid_sample(x(2, 3, 5, 6), x(2, 4, 7, 2), '{}', '{}', {})",
            ("bilinear", "nearest"), ("zeros", "border", "reflection"), BOOLS,
        ),
        *spellings("F.affine_grid(x(2, 2, 3), [2, 1, 4, 5], {})", BOOLS),
        *spellings(
            "ops.roi_align(x(2, 3, 9, 11), t([[1., 2, 14, 9], [-3, 4, 5, 30], [6, 6, 7, 6.5]]),"
            " t([2, 1], 'int32'), (2, 3), 0.5, {}, {})",
            (-1, 2), BOOLS,
        ),
        "ops.deform_conv2d(x(2, 4, 6, 7), x(2, 18, 6, 7), x(5, 4, 3, 3), x(5), padding=1)",
        "ops.deform_conv2d(x(2, 4, 7, 7), x(2, 24, 3, 2), x(6, 2, 2, 3), None, 2, 0, 2, 2, 2,"
        " x(2, 12, 3, 2))",
        "ops.DeformConv2D(4, 6, 3, 2, 1, 1, 1, 2, nn.initializer.Assign(x(6, 2, 3, 3)))"
        "(x(2, 4, 6, 8), x(2, 18, 3, 4))",
        *spellings(
            "ops.nms((x(40, 1, 2) + t([[0.], [2.]])).reshape([40, 4]), 0.3{})",
            ("", ", x(40)", ", x(40).abs(), paddle.arange(40) % 3, [0, 1, 2], 9"),
        ),
    ],
    "detection": [
        *spellings(
            "ops.yolo_box(x(2, 21 + 3 * {0}, 4, 4), t([[90, 70], [64, 80]], 'int32'),"
            " [10, 13, 16, 30, 33, 23], 2, 0.3, 16, {1}, None, 1.05, {0})",
            BOOLS, BOOLS,
        ),
        *spellings(
            "paddle._C_ops.multiclass_nms3((x(2, 60, 1, 2) + t([[0.], [2.]])).flatten(2),"
            " x(2, 3, 60), None, {}, 0.6, {}, {})",
            ("0.1, 20, 9", "0.0, -1, -1", "9.0, 5, 5"), BOOLS, ("1.0, -1", "0.9, 1"),
        ),
    ],
    "the rest": [
        *spellings("F.{}(x(3, 4, 70), {})", ("softmax", "log_softmax", "glu"), (1, -1)),
        *spellings("F.normalize(x(3, 4, 5), {}, {})", (1, 2, 3.5), (0, -1)),
        *spellings(
            "F.scaled_dot_product_attention(x(2, 3, 4, 8), x(2, 5, 4, 8), x(2, 5, 4, 8){})",
            ("", ", is_causal=True", ", x(2, 1, 3, 5)", ", x(3, 5) > -1", ", scale=0.5"),
        ),
        "F.scaled_dot_product_attention(x(2, 3, 4, 8), x(2, 5, 2, 8), x(2, 5, 2, 8))",
        "F.softmax(x(5), dtype='float64')",
        "F.softmax(x())",
        *spellings(
            "paddle.create_parameter({}, 'float32', attr=nn.initializer.Assign(x(2, 3)))",
            ([2, 3], [6], [2]),
        ),
        "F.linear(x(2, 3, 4), x(4, 5), x(5))",
        "F.linear(x(4), x(4, 5))",
        "F.layer_norm(x(2, 3, 4, dtype='d'), [3, 4], x(12, dtype='d'))",
        "F.cosine_similarity(x(3, 4, 5), x(3, 4, 1))",
        "F.cosine_similarity(x(3, 4) * 1e-5, x(3, 4) * 1e-5)",
        "F.one_hot(t([[1], [3]]), 5)",
        "F.one_hot(t([2, 0]))",
        "F.sequence_mask(t([1, 3]), 4)",
        "F.unfold(x(2, 3, 6, 7), [2, 3], 2, [1, 0, 2, 1], [2, 1])",
        "nn.Unfold([2, 3], 2, 1, [1, 2])(x(2, 3, 6, 7))",
        "F.fold(x(2, 12, 20), [5, 6], 2)",
        "F.fold(x(1, 9, 9), 5, 3, 2, 1)",
        "F.dropout(x(3, 4), 0.3, training=False, mode='downscale_in_infer')",
        "F.dropout(x(3, 4), 1.0)",
        "F.prelu(x(3, 4), x(1))",
    ],
}  # fmt: skip


@pytest.mark.parametrize("topic", CALLS)
def test_functions(topic):
    for call in CALLS[topic]:
        assert_same(evaluate(ours, call), evaluate(real, call), call)


IMAGE, SEQUENCE = "m(x(2, 4, 6, 8))", "m(x(2, 4, 8))"
ACTIVATIONS = (
    "ReLU() ReLU6() LeakyReLU(0.2) PReLU(4) ELU(0.5) SELU() GELU() GELU(True) Silu() Swish() "
    "Sigmoid() LogSigmoid() Hardsigmoid() Hardswish() Hardtanh(-0.5,0.3) Mish() Softplus(2,1) "
    "Tanh('named') Softmax(1) LogSoftmax() GLU()"
)
IMAGE_LAYERS = (
    "Identity(3) Flatten() Linear(8,3) Linear(8,3,bias_attr=False) Dropout(0.0) Dropout2D(0.0) "
    "Conv2D(4,6,3,2,1,2,2) Conv2D(4,2,3,padding=1,padding_mode='reflect',bias=False) "
    "Conv2DTranspose(4,6,3,2,1,1) BatchNorm(4,'hard_swish') BatchNorm(4,is_test=True) "
    "BatchNorm(4,trainable_statistics=True) BatchNorm(4,'relu',use_global_stats=True) "
    "BatchNorm2D(4,0.5,1e-2) BatchNorm2D(4,weight_attr=False,bias_attr=False) "
    "BatchNorm2D(8,data_format='NHWC') BatchNorm2D(4,use_global_stats=False) LayerNorm([6,8]) "
    "LayerNorm(8,bias=False) GroupNorm(2,4) InstanceNorm2D(4) MaxPool2D(3,2,1) "
    "AvgPool2D(3,2,ceil_mode=True) AdaptiveAvgPool2D(2) AdaptiveMaxPool2D(3) Upsample(None,2) "
    "Upsample([3,9],mode='bicubic') UpsamplingNearest2D(None,2) UpsamplingBilinear2D([4,4]) "
    "Pad2D(1,'replicate') ZeroPad2D([1,0,2,0]) PixelShuffle(2) PixelUnshuffle(2) ChannelShuffle(2)"
)
SEQUENCE_LAYERS = (
    "Conv1D(4,6,3,padding=1) Conv1D(4,4,3,padding=2,groups=4,padding_mode='circular') "
    "Conv1DTranspose(4,2,3,2) BatchNorm1D(4) InstanceNorm1D(4) MaxPool1D(2) AvgPool1D(3,2,1) "
    "AdaptiveAvgPool1D(3) AdaptiveMaxPool1D(3) Pad1D([1,2]) GRU(8,3) LSTM(8,3,time_major=True) "
    "LSTM(8,3,2,'bidirectional') GRU(8,3,2,'bidirect') MultiHeadAttention(8,2,need_weights=True)"
)
ENCODER = "nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 6, 0.0, {}), 2, nn.LayerNorm(8))"
DECODER = "nn.TransformerDecoder(nn.TransformerDecoderLayer(8, 2, 6, 0.0, {}), 2)"
LAYERS = [
    *((f"nn.{layer}", IMAGE) for layer in f"{ACTIVATIONS} {IMAGE_LAYERS}".split()),
    *((f"nn.{layer}", SEQUENCE) for layer in SEQUENCE_LAYERS.split()),
    ("ops.ConvNormActivation(4, 6, 5, 2)", IMAGE),
    ("nn.Embedding(5, 3, padding_idx=-1)", "m(t([[4, 0], [2, 2]]))"),
    ("nn.CosineSimilarity()", "m(x(2, 3), x(2, 3))"),
    ("nn.LSTMCell(4, 3)", "m(x(2, 4), (x(2, 3), x(2, 3)))"),
    ("nn.LSTMCell(4, 3, proj_size=2)", "m(x(2, 4), (x(2, 2), x(2, 3)))"),
    ("nn.GRUCell(4, 3, bias_ih_attr=False)", "m(x(2, 4))"),
    ("nn.LSTM(8, 3, 2, 'bidirect')", "m(x(2, 4, 8), (x(4, 2, 3), x(4, 2, 3)), t([2, 4]))"),
    ("nn.RNN(nn.GRUCell(8, 3), True)", "m(x(2, 4, 8), None, t([2, 4]))"),
    ("nn.MultiHeadAttention(8, 2, 0, 3, 5)", "m(x(2, 4, 8), x(2, 6, 3), x(2, 6, 5), x(4, 6) > 0)"),
    (ENCODER.format("'gelu'"), "m(x(2, 4, 8), x(2, 1, 4, 4))"),
    (ENCODER.format("normalize_before=True"), "m(x(2, 4, 8), cache=m.gen_cache(x(2, 4, 8)))"),
    (DECODER.format("bias_attr=[False, None, False]"), "m(x(2, 3, 8), x(2, 4, 8), x(3, 3))"),
    (
        DECODER.format("normalize_before=True"),
        "m(x(2, 1, 8), y := x(2, 4, 8), cache=m(x(2, 2, 8), y, cache=m.gen_cache(y))[1])",
    ),
]  # fmt: skip


@pytest.mark.parametrize(("constructor", "call"), LAYERS, ids=[layer for layer, _ in LAYERS])
def test_layers(constructor, call):
    assert_same_layer(constructor, call)


@pytest.mark.parametrize(
    "layer",
    [
        "nn.Linear(300, 200)",
        "nn.Embedding(300, 200)",
        "nn.Conv2D(90, 120, 3, groups=3)",
        "nn.Conv2DTranspose(60, 90, 3)",
        "nn.LSTMCell(200, 100)",
        *spellings(
            "nn.Conv2D(60, 90, 3, weight_attr=nn.initializer.{})",
            [
                "KaimingNormal()",
                "KaimingUniform(None, 1.0, 'leaky_relu', 'fan_out')",
                "XavierNormal(gain=2.0)",
                "XavierUniform(10, 20)",
                "TruncatedNormal(0.0, 0.02)",
                "TruncatedNormal(1.0, 2.0, 0.5, 4.0)",
            ],
        ),
    ],
)
def test_initial_weights_have_the_same_distribution(layer):
    quantiles = []
    for library in (ours, real):
        library.seed(0)
        weight = evaluate(library, layer).parameters()[0].numpy()
        quantiles.append(np.quantile(weight, [0.02, 0.25, 0.5, 0.75, 0.98]))
    np.testing.assert_allclose(*quantiles, atol=0.02 * np.ptp(quantiles[1]))


@pytest.mark.parametrize("namespace", ["nn", "nn.functional", "nn.initializer", "vision.ops"])
def test_parameters_have_paddles_names_and_order(namespace):
    mine, theirs = (functools.reduce(getattr, namespace.split("."), m) for m in (ours, real))
    # Paddle gives Parameter no signature, and swish is silu itself.
    for name in sorted(set(mine.__all__) - {"Parameter", "swish"}):
        if callable(getattr(mine, name)):
            names = [list(inspect.signature(getattr(m, name)).parameters) for m in (mine, theirs)]
            assert names[0] == names[1], name
