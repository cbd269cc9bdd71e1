"""Losses against their definitions."""

import itertools
import math

import numpy as np
import pytest

import paddle_lite_mini as paddle
from paddle_lite_mini import nn, to_tensor as t
from paddle_lite_mini.nn import functional as F


def test_cross_entropy_weighs_classes_and_skips_ignored_labels():
    logits = t([[0.5, 0.25, 0.25], [0.1, 0.2, 0.7], [0.3, 0.3, 0.4]]).log()
    loss = nn.CrossEntropyLoss(weight=t([1.0, 2, 3]), ignore_index=255)(logits, t([0, 2, 255]))
    assert loss.item() == pytest.approx(-(math.log(0.5) + 3 * math.log(0.7)) / 4)


def test_a_masked_class_costs_nothing():
    logits = t([[0.0, 0.0, -math.inf]])
    assert F.cross_entropy(logits, t([1])).item() == pytest.approx(math.log(2))
    soft = F.cross_entropy(logits, t([[0.5, 0.5, 0]]), soft_label=True)
    assert soft.item() == pytest.approx(math.log(2))


@pytest.mark.parametrize("label", [-1, 3])
@pytest.mark.parametrize("loss", [F.cross_entropy, F.nll_loss, F.multi_margin_loss])
def test_a_label_out_of_range_is_refused(loss, label):
    with pytest.raises(ValueError, match=f"label {label} is out of range for 3 classes"):
        loss(paddle.ones([1, 3]), t([label]))


def test_extreme_logits_stay_finite():
    losses = F.binary_cross_entropy_with_logits(t([1e4, -1e4]), t([0.0, 0.0]), reduction="none")
    assert losses.tolist() == [1e4, 0]


def test_16_bit_losses_are_computed_wide():
    x = paddle.zeros([1000], "float16")
    x[0] = 1000  # whose square is no float16
    loss = F.mse_loss(x, paddle.zeros_like(x))
    assert (loss.dtype, loss.item()) == (paddle.float16, 1000)


@pytest.mark.parametrize("text", [[1, 2], [1, 1], [2], []])
def test_ctc_sums_over_every_alignment(text):
    chances = np.random.default_rng(0).dirichlet(np.ones(3), 4)
    total = sum(
        chances[range(4), path].prod()
        for path in itertools.product(range(3), repeat=4)
        if [c for c, _ in itertools.groupby(path) if c] == text
    )
    padded = t([[*text, -1, -1, -1][:3]])
    loss = F.ctc_loss(t(np.log(chances)[:, None]), padded, t([4]), t([len(text)]), reduction="sum")
    assert loss.item() == pytest.approx(-math.log(total))


def test_a_triplet_layer_uses_its_distance():
    layer = nn.TripletMarginWithDistanceLoss(lambda a, b: (a - b).abs().sum(1), margin=0.5)
    assert layer(t([[0.0, 0]]), t([[3.0, 4]]), t([[1.0, 1]])).item() == 5.5
