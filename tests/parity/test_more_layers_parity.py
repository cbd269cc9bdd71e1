"""The less common functions and layers, the weight hooks and the methods of Layer."""

import numpy as np
import paddle as real
import pytest
from nn_oracle import BOOLS, assert_same, assert_same_layer, evaluate, spellings

import paddle_lite_mini as ours

VOLUME = "x(2, 3, 5, 6, 7)"
CALLS = {
    "activations": [
        *spellings(
            "F.{}(x(3, 4, 6) * 2{})",
            ("celu", "hardshrink", "softshrink", "thresholded_relu", "thresholded_relu_"),
            ("", ", 1.5"),
        ),
        *spellings("F.{}(x(3, 4, 6))", ("softsign", "tanhshrink", "logsigmoid", "swiglu")),
        "F.thresholded_relu(x(9), 0.1, 3.0)", "F.swiglu(x(3, 4), x(3, 4))",
        "paddle.incubate.nn.functional.swiglu(x(3, 4))",
        *spellings("F.maxout(x(2, 6, 3, 4), 2{})", ("", ", -1")),
        "F.rrelu(x(9), training=False)", "F.rrelu(x(9), 0.2, 0.2)",
        "F.gumbel_softmax(x(3, 4) * 1e4, 1e4 , True, 0)", "F.gumbel_softmax(x(3, 4)).sum(-1)",
    ],
    "pools of volumes": [
        *spellings(
            f"F.{{}}_pool3d({VOLUME}, {{}}, ceil_mode={{}})",
            ("max", "avg"), ("2", "3, 2, 1", "[2, 3, 1], [1, 2, 3], 'SAME'"), BOOLS,
        ),
        f"F.max_pool3d({VOLUME}, 3, 2, 1, True)", f"F.max_pool3d({VOLUME}, 2, data_format='NDHWC')",
        f"F.avg_pool3d({VOLUME}, 3, 2, 1, exclusive=False)",
        f"F.avg_pool3d({VOLUME}, 2, divisor_override=3)",
        *spellings(f"F.adaptive_max_pool3d({VOLUME}, [2, None, 3], {{}})", BOOLS),
    ],
    "lp pools": [
        *spellings(
            "F.lp_pool{}, {}, {}, ceil_mode={})",
            ("1d(x(2, 3, 9).abs()", "2d(x(2, 3, 8, 9).abs()"), (1, 2, 3.5, "float('inf')"),
            ("2", "3, 2, 1"), BOOLS,
        ),
        "F.lp_pool2d(x(2, 6, 7, 3), 2, [2, 3], data_format='NHWC')",
    ],
    "unpooling": [
        *spellings(
            "F.max_unpool{0[0]}d(*F.max_pool{0[0]}d({0[1]}, {1}, True), {1})",
            ((1, "x(2, 3, 7)"), (2, "x(2, 3, 7, 9)"), (3, "x(1, 2, 3, 5, 7)")),
            ("3, 2, 1", "3, 2, 0"),
        ),
        "F.max_unpool2d(*F.max_pool2d(x(1, 2, 5, 7), 2, return_mask=True), 2,"
        " output_size=[1, 2, 5, 7])",
    ],
    "fractional pools": [
        *spellings(
            "F.fractional_max_pool2d(x(2, 3, 11, 14), {}, {}, {}, {})",
            (5, [3, 9], [2, 8]), (None, 2, [3, 2]), (0.1, 0.3, 0.95), BOOLS,
        ),
        *spellings(f"F.fractional_max_pool3d({VOLUME}, 3, {{}}, 0.4, True)", (None, 2)),
    ],
    "the rest": [
        "F.bilinear(x(4, 2), x(4, 3), x(5, 2, 3), x(1, 5))",
        *spellings("F.local_response_norm(x(2, 6, 3, 4), {})",
            ("3", "4, 0.5, 0.6, 2.0", "3, 1.0, data_format='NHWC'")),
        "F.local_response_norm(x(2, 6, 3), 2, 1.0, data_format='NCL')",
        *spellings("F.pairwise_distance(x(4, 5), x(4, 5){})",
            ("", ", 1, 0.1, True", ", float('inf')")),
        *spellings("F.temporal_shift(x(6, 8, 2, 9), 3{})", ("", ", 0.3", ", data_format='NHWC'")),
        "F.zeropad2d(x(1, 2, 3, 4), [1, 0, 2, 3])",
        *spellings("F.label_smooth(x(3, 4){})", ("", ", x(1, 4), 0.3")),
        "F.gather_tree(paddle.arange(12).reshape([3, 2, 2]), (x(3, 2, 2) > 0).astype('int64'))",
        *spellings("F.flash_attn_qkvpacked(x(2, 5, 3, 2, 4), causal={})[0]", BOOLS),
        *spellings(
            "F.{}, training=False)",
            ("alpha_dropout(x(3, 4)", "feature_alpha_dropout(x(3, 4)", "dropout1d(x(3, 4)",
                f"dropout3d({VOLUME}"),
        ),
        *spellings("paddle.unique(F.{}alpha_dropout(paddle.ones([20, 20, 2]), 0.3))",
            ("", "feature_")),
        "nn.utils.parameters_to_vector([x(2, 3), x(4)])",
        "nn.Transformer(4, 2, 1, 1, 4).generate_square_subsequent_mask(3)",
    ],
    "initializers": [
        *spellings(
            "paddle.create_parameter({}, 'float32', attr=nn.initializer.{})",
            ([2, 3, 4, 4], [4, 1, 3, 3], [4, 6, 6, 6]), ("Bilinear()", "Dirac()", "Dirac(2)"),
        ),
        *spellings(
            "(nn.init.{}, y)[1]",
            ("eye_(y := x(2, 3))", "ones_(y := x(2))", "zeros_(y := x(2))",
                "constant_(y := x(2), 3)", "dirac_(y := x(2, 3, 3))"),
        ),
        "(nn.initializer.Orthogonal(2)(y := x(3, 2, 2)), y.flatten(1) @ y.flatten(1).T)[1]",
        *spellings("t(1.0 * nn.initializer.calculate_gain({}))",
            ("'tanh'", "'relu'", "'selu'", "'conv2d'", "'leaky_relu'", "'leaky_relu', 0.2")),
        "(nn.init.orthogonal_(y := x(3, 5), 2), y @ y.T)[1]",
        "(nn.init.orthogonal_(y := x(5, 3)), y.T @ y)[1]",
    ],
}  # fmt: skip


@pytest.mark.parametrize("topic", CALLS)
def test_functions(topic):
    for call in CALLS[topic]:
        assert_same(evaluate(ours, call), evaluate(real, call), call)


ON_INPUTS = {
    "m(x(2, 4, 8))": (
        "ZeroPad1D(1) ConstantPad1D([1,2],3.0) ReflectionPad1D(2) ReplicationPad1D(2) "
        "CircularPad1D([2,1],'NLC') LPPool1D(2,3) Fold([3,5],2) Unflatten(2,[2,-1]) SimpleRNN(8,3) "
        "SimpleRNN(8,3,2,'bidirect',activation='relu') SpectralNorm([2,4,8],1,2) "
        "BiRNN(nn.GRUCell(8,3),nn.GRUCell(8,3))"
    ),
    "m(x(2, 4, 6, 8))": (
        "CELU(0.5) Hardshrink() Softshrink(0.2) Softsign() Tanhshrink() ThresholdedReLU(0.3,1.0) "
        "Maxout(2) RReLU(0.2,0.2) Softmax2D() AlphaDropout(0.0) FeatureAlphaDropout(0.0) "
        "ConstantPad2D(1,2.0) ReflectionPad2D([1,0,2,1]) ReplicationPad2D(1) CircularPad2D(2) "
        "LPPool2D(2,3,2) FractionalMaxPool2D(4,None,0.3) LocalResponseNorm(3,0.5)"
    ),
    "m(x(2, 4, 3, 5, 6))": (
        "Pad3D(1,'reflect') ZeroPad3D(1) ConstantPad3D(1,2.0) ReflectionPad3D(1) CircularPad3D(1) "
        "ReplicationPad3D(1) MaxPool3D(2) AvgPool3D(3,2,1) AdaptiveAvgPool3D(2) Dropout3D(0.0) "
        "AdaptiveMaxPool3D(2,True) FractionalMaxPool3D(2,None,0.5) InstanceNorm3D(4) "
        "BatchNorm3D(4)"
    ),
    "m(x(2, 4), x(2, 4))": "Bilinear(4,4,3) PairwiseDistance(1.0) SimpleRNNCell(4,4)",
    "m(*F.max_pool1d(x(2, 3, 8), 2, return_mask=True))": "MaxUnPool1D(2)",
    "m(*F.max_pool2d(x(2, 3, 5, 4), 2, return_mask=True), [5, 4])": "MaxUnPool2D(2)",
    "m(*F.max_pool3d(x(1, 2, 4, 4, 6), 2, return_mask=True))": "MaxUnPool3D(2)",
    "m(x(2, 3, 4), x(2, 5, 4), None, m.generate_square_subsequent_mask(5))": (
        "Transformer(4,2,2,1,6,0.0) Transformer(4,2,1,1,6,0.0,bias_attr=[False,None,False]) "
        "Transformer(4,2,1,1,6,0.0,normalize_before=True,bias_attr=[False,None])"
    ),
    "m(x(2, 4, 5))": (
        "utils.weight_norm(nn.Conv1D(4,3,2)) utils.weight_norm(nn.Conv1DTranspose(4,3,2),dim=1) "
        "utils.weight_norm(nn.Linear(5,3),dim=None) utils.weight_norm(nn.Linear(5,3),dim=-1) "
        "utils.weight_norm(nn.Linear(5,3),'bias') "
        "utils.remove_weight_norm(nn.utils.weight_norm(nn.Conv1D(4,3,2)))"
    ),
}
LAYERS = [(f"nn.{layer}", call) for call, layers in ON_INPUTS.items() for layer in layers.split()]


@pytest.mark.parametrize(("constructor", "call"), LAYERS, ids=[layer for layer, _ in LAYERS])
def test_layers(constructor, call):
    assert_same_layer(constructor, call, same_repr=False)


@pytest.mark.parametrize("layer", ["Conv1D(4, 3, 2)", "Conv1DTranspose(4, 3, 2)", "Linear(5, 3)"])
def test_spectral_norm(layer):
    mine, theirs = (
        evaluate(m, f"nn.utils.spectral_norm(nn.{layer}, 'weight', 2)") for m in (ours, real)
    )
    mine.load_state_dict({key: value.numpy() for key, value in theirs.state_dict().items()})
    for call in ("m.eval()(x(2, 4, 5))", "m.train()(x(2, 4, 5))", "[m.weight_u, m.weight_v]"):
        assert_same(evaluate(ours, call, m=mine), evaluate(real, call, m=theirs), call)


def test_every_pytorch_spelling_names_the_same_layer():
    def spellings(nn):
        classes = {name: cls for name in dir(nn) if isinstance(cls := getattr(nn, name), type)}
        return {name: cls.__name__ for name, cls in classes.items() if name != cls.__name__}

    assert spellings(ours.nn) | {"Parameter": "EagerParamBase"} == spellings(real.nn)


MODEL = "nn.Sequential(nn.Linear(2, 2), nn.Sequential(nn.BatchNorm(2), nn.LayerNorm(2)))"
DTYPES = "[str(p.dtype) for p in m.{}.parameters()]"


@pytest.mark.parametrize(
    "call",
    [
        *spellings(
            DTYPES,
            (
                "half()",
                "double()",
                "type('float64')",
                "float16()",
                "bfloat16()",
                "bfloat16([nn.LayerNorm])",
                "double().float(nn.Linear)",
            ),
        ),
        "[type(layer).__name__ for layer in m.modules()]",
        "[name for name, _ in m.named_modules(prefix='top')]",
        "m.get_parameter('1.1.bias') is m.get_submodule('1.1').bias",
        "m[0].register_buffer('b', x(1), False), list(m.to_static_state_dict())",
        "m.set_submodule('1.0', nn.ReLU()), m.add_module('a', nn.PReLU()), list(m.state_dict())",
        "m[0].register_buffer('b', x(1)), m.get_buffer('0.b').item()",
        "m.register_parameter('p', nn.Parameter(x(1))), list(m.state_dict())",
        "tuple(m.load_state_dict({'0.bias': x(2), 'a': x(1)}, False)), m[0].bias.tolist()",
        "m.load_state_dict(m.state_dict()).missing_keys, m.zero_grad(), m.clear_gradients()",
        "[p.stop_gradient for p in m.requires_grad_(False).parameters()]",
        "nn.utils.vector_to_parameters(x(6), m[0].parameters()), m[0].weight.tolist()",
        "m.set_sublayer('1.0', nn.ReLU()), m.register_module('a', nn.PReLU()), [*m.state_dict()]",
        "m.create_tensor().dtype.name, m.create_variable(dtype='int32').dtype.name",
        "[name for name, _ in m.named_children()], len(list(m.children())), len(m.buffers())",
        "[name for name, _ in (*m.named_sublayers(), *m.named_parameters('top'))]",
        "m.add_sublayer('a', nn.LayerDict({'b': nn.PReLU()})) is m.a, list(m.state_dict())",
        "list(nn.ParameterList(m[0].parameters()).state_dict())",
        "list(nn.SyncBatchNorm.convert_sync_batchnorm(nn.BatchNorm2D(2)).state_dict())",
        "m.register_forward_pre_hook(lambda *_: x(2, 2)).remove(), m.apply(id) is m",
        "(m.register_forward_post_hook(lambda _, inputs, y: inputs[0].shape[0]), m(x(3, 2)))[1]",
        "(m.register_state_dict_hook(lambda state: {'n': len(state)}), m.state_dict())[1]",
        "m._helper.get_default_dtype()",
        "list(nn.ParameterDict({'b': m[0].bias, 'a': m[0].weight}).state_dict())",
    ],
)
def test_methods(call, monkeypatch):
    for query in ("is_float16_supported", "is_bfloat16_supported"):  # or Paddle's go by the CPU
        monkeypatch.setattr(real.amp, query, lambda: True)
    assert evaluate(ours, call, m=evaluate(ours, MODEL)) == evaluate(
        real, call, m=evaluate(real, MODEL)
    )


@pytest.mark.parametrize(
    "setting",
    [
        "Embedding(3,2,1).padding_idx",
        "CosineSimilarity(2).dim",
        "GLU(2).dim",
        "Hardshrink(2).lambd",
        "Softshrink(2).lambd",
        "PairwiseDistance(1,3).eps",
        "PairwiseDistance(1,3).norm",
        "MaxPool3D(2).ksize",
        "AvgPool3D(2).ksize",
        "AdaptiveAvgPool2D(2).output_size",
        "AdaptiveMaxPool2D(2,True).return_indices",
        "AdaptiveMaxPool3D(2,True).return_indices",
        "Fold(1,2,3,4,5).output_size",
        "Fold(1,2,3,4,5).kernel_size",
        "Fold(1,2,3,4,5).dilation",
        "Fold(1,2,3,4,5).padding",
        "Fold(1,2,3,4,5).stride",
    ],
)
def test_a_setting_under_its_other_name(setting):
    constructor, name = setting.split(".")
    mine, theirs = (evaluate(library, f"nn.{constructor}") for library in (ours, real))
    assert getattr(mine, name) == getattr(theirs, name)
    setattr(mine, name, 0)
    assert getattr(mine, name) == 0 and name not in vars(mine)


def test_the_global_initializer_yields_only_to_a_param_attr():
    def weights(library):
        fill = library.nn.initializer
        fill.set_global_initializer(fill.Constant(2), fill.Constant(3))
        try:
            layers = (
                "nn.Linear(1, 1, nn.initializer.Constant(4)), nn.Conv1D(1, 1, 1), nn.BatchNorm2D(1)"
            )
            return [p.item() for p in evaluate(library, f"nn.Sequential({layers})").parameters()]
        finally:
            fill.set_global_initializer(None)

    assert weights(ours) == weights(real)


@pytest.mark.parametrize(
    "call",
    [
        *spellings(
            "(nn.init.{0}(y := x(300, 200){1}), y)[1]",
            (
                "kaiming_normal_",
                "kaiming_uniform_",
                "xavier_normal_",
                "xavier_uniform_",
                "normal_",
                "uniform_",
                "trunc_normal_",
            ),
            ("", ", 0.5"),
        ),
        "F.rrelu(-paddle.ones([300, 200]))",
        "F.gumbel_softmax(x(30000, 2), 2.0)",
    ],
)
def test_random_values_have_the_same_distribution(call):
    quantiles = []
    for library in (ours, real):
        library.seed(0)
        quantiles.append(
            np.quantile(evaluate(library, call).numpy(), [0.05, 0.25, 0.5, 0.75, 0.95])
        )
    np.testing.assert_allclose(*quantiles, atol=0.02 * np.ptp(quantiles[1]))


@pytest.mark.parametrize("cell", ["GRUCell", "LSTMCell"])
@pytest.mark.parametrize(
    "options", ["max_step_num=6", "max_step_num=9, output_time_major=True, return_length=True"]
)
def test_beam_search(cell, options):
    parts = f"nn.LayerList([nn.Embedding(6, 4), nn.{cell}(4, 5), nn.Linear(5, 6)])"
    mine, theirs = evaluate(ours, parts), evaluate(real, parts)
    random = np.random.default_rng(0)
    state = {k: random.standard_normal(v.shape, "float32") for k, v in mine.state_dict().items()}
    mine.set_state_dict(state), theirs.set_state_dict(state)
    states = "x(3, 5)" if cell == "GRUCell" else "(x(3, 5), x(3, 5))"
    call = (
        f"nn.dynamic_decode(nn.BeamSearchDecoder(m[1], 0, 1, 3, m[0], m[2]), {states}, {options})"
    )
    assert_same(evaluate(ours, call, m=mine), evaluate(real, call, m=theirs), call)
