"""Metrics, distributions and `summary` give what Paddle's give."""

import re

import numpy as np
import paddle as real
import pytest

import paddle_lite_mini as ours


def namespace(paddle):
    random = np.random.default_rng(0)
    chances = random.random((40, 1), "float32")
    chances[:4] = 0.5
    labels = random.integers(0, 5, (40, 1))
    arrays = {
        "scores": random.random((40, 5), "float32"),
        "labels": labels,
        "one_hot": np.eye(5, dtype="float32")[labels[:, 0]],
        "chances": chances,
        "both": np.hstack([1 - chances, chances]),
        "truth": labels % 2,
        "loc": random.normal(size=(2, 3)).astype("float32"),
        "scale": random.random((2, 3), "float32") + 0.5,
    }

    def scored(metric, *batch):
        """What each step of two rounds gives."""
        steps = [metric.accumulate()]
        for part in (slice(0, 24), slice(24, 40), None, slice(8, 40)):
            if part is None:
                metric.reset()
                continue
            computed = metric.compute(*(each[part] for each in batch))
            given = computed if isinstance(computed, tuple) else [computed]
            steps += [metric.update(*given), metric.accumulate()]
        return [float(x) for step in steps if step is not None for x in np.ravel(step)]

    tensors = {name: paddle.to_tensor(array) for name, array in arrays.items()}
    tools = {"scored": scored, "tensor": paddle.to_tensor}
    return vars(paddle.metric) | vars(paddle.distribution) | tensors | tools


CASES = [
    "scored(Accuracy(), scores, labels)",
    "scored(Accuracy((1, 3)), scores, labels[:, 0])",
    "scored(Accuracy((2,)), scores, one_hot)",
    "Accuracy((1, 2)).compute(scores.reshape([8, 5, 5]), labels.reshape([8, 5, 1]))",
    "scored(Precision(), chances, truth)",
    "scored(Recall(), chances, truth)",
    "scored(Auc(), both, truth)",
    "scored(Auc(num_thresholds=7), both, truth)",
    "accuracy(scores, labels)",
    "accuracy(scores, labels, k=3)",
    *[
        f"{distribution}.{member}"
        for distribution in ("Normal(loc, scale)", "Normal(0.5, 2.0)", "Gumbel(loc, scale)")
        for member in ("mean", "variance", "entropy()", "log_prob(scale)", "prob(scale)")
    ],
    "Normal([0.0, 1.0, 2.0], 3.0).probs(loc)",
    "kl_divergence(Normal(loc, scale), Normal(scale, scale * 2))",
    "Gumbel(loc, scale).cdf(scale)",
    "Gumbel(loc, scale).stddev",
    "Uniform(loc, loc + scale).entropy()",
    "Uniform(loc, loc + scale).log_prob(scale)",
    "Uniform(0.0, 2.0).probs(loc)",
    "Categorical(loc).entropy()",
    "Categorical(loc).kl_divergence(Categorical(scale))",
    "Categorical(scale).probs(tensor([2, 0]))",
    "Categorical(scale).log_prob(tensor([[2], [0]]))",
    "Categorical(scale[0]).probs(tensor([[2, 1], [0, 0]]))",
]
DRAWN = [
    "Normal(loc, scale)",
    "Normal(1.0, 2.0)",
    "Uniform(loc, loc + scale)",
    "Gumbel(loc, scale)",
    "Categorical(loc)",
]


def array(value):
    return value.numpy() if hasattr(value, "numpy") else np.array(value)


@pytest.mark.parametrize("case", CASES)
def test_the_result_is_paddles(case):
    found, expected = (array(eval(case, namespace(paddle))) for paddle in (ours, real))
    np.testing.assert_allclose(found, expected, rtol=2e-5, atol=1e-6, strict=True)


@pytest.mark.parametrize("case", DRAWN)
def test_draws_have_paddles_shape_mean_and_spread(case):
    ours.seed(0), real.seed(0)
    found, expected = (array(eval(case, namespace(p)).sample([40_000])) for p in (ours, real))
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    for statistic in (np.mean, np.std):
        np.testing.assert_allclose(statistic(found, 0), statistic(expected, 0), atol=0.06)


@pytest.mark.parametrize(
    "metric", ["Accuracy()", "Accuracy((1, 5), 'top')", "Precision()", "Recall('r')", "Auc()"]
)
def test_a_metrics_name(metric):
    assert eval(metric, vars(ours.metric)).name() == eval(metric, vars(real.metric)).name()


@pytest.mark.parametrize(
    ("model", "arguments"),
    [
        ("nn.Linear(3, 4)", "(2, 3)"),
        ("nn.Sequential(nn.Conv2D(1, 9, 3), nn.BatchNorm2D(9), nn.ReLU())", "(None, 1, 99, 99)"),
        ("nn.Sequential(nn.Embedding(2000, 8), nn.LSTM(8, 3))", "(1, 5), 'int64'"),
        ("nn.MultiHeadAttention(4, 2)", "[(1, 3, 4), (1, 5, 4), (1, 5, 4)]"),
        ("nn.Linear(3, 4)", "static.InputSpec([None, 3])"),
        ("nn.TransformerEncoderLayer(4, 2, 8)", "input=ones([1, 3, 4])"),
    ],
)
def test_summary(model, arguments, capsys):
    def summarize(paddle):
        names = {name: getattr(paddle, name) for name in ("nn", "static", "ones", "summary")}
        names["net"] = eval(model, names)
        counts = eval(f"summary(net, {arguments})", names)
        # Paddle numbers layers through the whole process, and its columns have other widths.
        words = re.sub(r"-\d+|-{9,}|={9,}", "", capsys.readouterr().out).split()
        return counts, words, names["net"].training

    assert summarize(ours) == summarize(real)
