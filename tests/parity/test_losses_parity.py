"""Each loss, as a function and as a layer, on both libraries."""

import paddle as real
import pytest
from nn_oracle import BOOLS, assert_same, assert_same_layer, evaluate, spellings

import paddle_lite_mini as ours

PAIR, SIGNS, CLASSES = "x(4, 5), x(4, 5)", "x(4, 5).sign()", "t([1, 0, 4, 1])"
CHANCES, WEIGHT = "F.sigmoid(x(4, 5))", "weight=x(5).abs()"
TRIPLE, SOFT = f"{PAIR}, x(4, 5)", "F.softmax(x(4, 5))"
LENGTHS = "t([7, 5, 6]), t([3, 1, 2])"
TEXT = "t([[1, 1, 2], [3, 0, 0], [2, 3, 0]], 'int32')"

# A function, its layer, its inputs, and options beyond the defaults and the reductions.
LOSSES = [
    ("l1_loss", "L1Loss", PAIR, []),
    ("mse_loss", "MSELoss", PAIR, []),
    ("smooth_l1_loss", "SmoothL1Loss", PAIR, ["delta=0.4", "delta=0.4, is_huber=False"]),
    ("binary_cross_entropy", "BCELoss", f"{CHANCES}, {CHANCES}", [WEIGHT]),
    ("binary_cross_entropy", "BCELoss", "t([0.0, 1, 1]), t([1.0, 1, 0])", []),
    (
        "binary_cross_entropy_with_logits", "BCEWithLogitsLoss", f"x(4, 5) * 9, {CHANCES}",
        [WEIGHT, "pos_weight=x(5).abs()"],
    ),
    ("sigmoid_focal_loss", None, f"x(4, 5), {CHANCES}",
        ["normalizer=t([3.0]), alpha=0.6, gamma=1.5"]),
    ("kl_div", "KLDivLoss", "x(4, 5), F.relu(x(4, 5))",
        ["reduction='batchmean'", "log_target=True"]),
    (
        "poisson_nll_loss", "PoissonNLLLoss", "x(4, 5).abs(), x(4, 5).abs() * 3",
        ["log_input=False, epsilon=0.1", "full=True"],
    ),
    ("gaussian_nll_loss", "GaussianNLLLoss", f"{TRIPLE}.abs()", ["full=True, epsilon=0.5"]),
    ("gaussian_nll_loss", "GaussianNLLLoss", f"{PAIR}, x(4).abs()", []),
    ("soft_margin_loss", "SoftMarginLoss", f"x(4, 5), {SIGNS}", []),
    ("hinge_embedding_loss", "HingeEmbeddingLoss", f"x(4, 5), {SIGNS}", ["margin=0.3"]),
    ("margin_ranking_loss", "MarginRankingLoss", f"{PAIR}, {SIGNS}", ["margin=0.3"]),
    ("nll_loss", "NLLLoss", f"x(4, 5), {CLASSES}", [WEIGHT, f"{WEIGHT}, ignore_index=1"]),
    ("nll_loss", "NLLLoss", "x(2, 5, 2), t([[1, 0], [-100, 4]])", [WEIGHT]),
    *(
        (
            "cross_entropy", "CrossEntropyLoss", f"x(4, 5).abs(), {label}",
            [WEIGHT, "ignore_index=1", f"{WEIGHT}, ignore_index=1", "use_softmax=False"],
        )
        for label in (CLASSES, f"{CLASSES}[:, None]")
    ),
    ("cross_entropy", "CrossEntropyLoss", "x(2, 5), t([-100, -100])", []),
    ("cross_entropy", "CrossEntropyLoss", "x(3, 5), t([1, -100, 2])", [WEIGHT]),
    ("cross_entropy", "CrossEntropyLoss", "x(2, 5, 2), t([[1, 0], [255, 4]])", None),
    ("multi_label_soft_margin_loss", "MultiLabelSoftMarginLoss", f"x(4, 5), {CHANCES}", [WEIGHT]),
    (
        "multi_margin_loss", "MultiMarginLoss", f"x(4, 5), {CLASSES}",
        ["p=2, margin=0.5", WEIGHT, f"p=2, {WEIGHT}"],
    ),
    (
        "multi_label_margin_loss", "MultiLabelMarginLoss",
        "x(3, 4), t([[3, 0, -1, 1], [-1, 0, 0, 0], [0, 1, 2, -1]])", [],
    ),
    ("cosine_embedding_loss", "CosineEmbeddingLoss", f"{PAIR}, t([1, -1, -1, 1])", ["margin=-0.3"]),
    ("triplet_margin_loss", "TripletMarginLoss", TRIPLE, ["margin=2, p=1, swap=True"]),
    (
        "triplet_margin_with_distance_loss", "TripletMarginWithDistanceLoss", TRIPLE,
        ["swap=True"],
    ),
    ("ctc_loss", "CTCLoss", f"x(7, 3, 5), {TEXT}, {LENGTHS}", ["blank=4", "zero_infinity=True"]),
    (
        "rnnt_loss", "RNNTLoss",
        f"F.log_softmax(x(3, 7, 4, 5)), {TEXT}, *[n.astype('int32') for n in ({LENGTHS})]",
        ["blank=4", "fastemit_lambda=0.5"],
    ),
]  # fmt: skip
REDUCTIONS = ["", "reduction='sum'", "reduction='none'", "reduction='mean'"]


@pytest.mark.parametrize(
    ("function", "layer", "inputs", "options"), LOSSES, ids=[r[0] for r in LOSSES]
)
def test_losses(function, layer, inputs, options):
    if options is None:  # a segmenter's call
        options = [f"axis=1, ignore_index=255, {reduction}" for reduction in REDUCTIONS]
    else:
        options = REDUCTIONS + options
    calls = [f"F.{function}({inputs}, {option})" for option in options]
    calls += [f"nn.{layer}({option})({inputs})" for option in options if layer]
    for call in calls:
        assert_same(evaluate(ours, call), evaluate(real, call), call)


OTHERS = [
    # Paddle's layer ignores the function that it is given.
    f"F.triplet_margin_with_distance_loss({TRIPLE}, lambda a, b: (a - b).abs().max(1))",
    f"F.cross_entropy(x(4, 5), {CLASSES}, label_smoothing=0.2)",
    f"F.cross_entropy(x(4, 5), {CLASSES}, {WEIGHT}, label_smoothing=0.2, reduction='none')",
    f"F.square_error_cost({PAIR})",
    *spellings("F.{}_loss(t([1, 2]), t([4, 1]), {!r})", ("l1", "mse"), ("sum", "none")),
    *spellings("F.{}(x(3), x(3, dtype='float64'))", ("l1_loss", "mse_loss", "kl_div")),
    # The first label is too long for its input, as its repeat needs a blank.
    f"F.ctc_loss(x(3, 3, 5), {TEXT}, t([3, 1, 2]), t([3, 1, 2]), reduction='none')",
    *spellings("F.log_loss(F.sigmoid(x(4, 1)), F.sigmoid(x(4, 1)){})", ("", ", 0.1")),
    f"F.dice_loss({SOFT}, {CLASSES}[:, None])",
    f"F.npair_loss({PAIR}, t([1.0, 0, 1, 2]))",
    *spellings(
        f"F.cross_entropy(x(4, 5), {SOFT}, soft_label=True, {{}}{{}})",
        ("", f"{WEIGHT}, ", "label_smoothing=0.1, "), REDUCTIONS,
    ),
    "F.cross_entropy(x(4, 5, 3), F.softmax(x(4, 5, 3), 1), None, -100, 'none', True, 1)",
    *spellings(f"F.softmax_with_cross_entropy(x(4, 5), {CLASSES}[:, None], return_softmax={{}})",
        BOOLS),
    f"F.softmax_with_cross_entropy(x(4, 5), {SOFT}, True)",
    f"F.hsigmoid_loss(x(4, 3), {CLASSES}, 5, x(4, 3), x(4, 1))",
    f"F.hsigmoid_loss(x(4, 3), {CLASSES}, 8, x(7, 3))",
    "F.hsigmoid_loss(x(2, 3), t([0, 1]), 4, x(4, 3), x(4, 1), t([[0, 2, -1], [0, 1, 3]]),"
    " t([[1, 0, -1], [0, 0, 1]]))",
    "F.adaptive_log_softmax_with_loss(x(4, 3), t([1, 0, 6, 3]), x(3, 4),"
    " [[x(3, 2), x(2, 3)], [x(3, 1), x(1, 2)]], [2, 5, 7], x(4))",
]  # fmt: skip


@pytest.mark.parametrize("call", OTHERS)
def test_losses_with_other_forms(call):
    assert_same(evaluate(ours, call), evaluate(real, call), call)


@pytest.mark.parametrize(
    ("constructor", "call"),
    [
        ("nn.HSigmoidLoss(3, 5)", f"m(x(4, 3), {CLASSES})"),
        (
            "nn.AdaptiveLogSoftmaxWithLoss(8, 7, [2, 5], nn.initializer.Constant(0.3),"
            " None, 2, True)",
            "[*m(x(4, 8), t([1, 0, 6, 3])), m.log_prob(x(4, 8))]",
        ),
    ],
)
def test_losses_with_parameters(constructor, call):
    assert_same_layer(constructor, call)
