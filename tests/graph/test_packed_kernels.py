"""The kernels that only a graph reaches, with packed weights and the channels last."""

import itertools
import math

import numpy as np
import pytest
from dense import normal
from sketches import assert_near, engine_of, run


def assert_passes_keep_the_result(build, *arrays):
    fused, plain = (run(engine_of(build, *arrays, optimize=on), *arrays)[0] for on in (True, False))
    assert_near(fused, plain)


@pytest.mark.parametrize("taps", [2, 3, 5, 7, 9])
@pytest.mark.parametrize(("stride", "dilation"), [(1, 1), (2, 1), (3, 1), (1, 2)])
def test_depthwise_filters_at_every_kind_of_edge(taps, stride, dilation):
    for channels, width, padding in itertools.product((9, 37), (1, 17, 40, 300), (0, 3, 11)):
        if min(width, 5) + 2 * padding <= (taps - 1) * dilation:
            continue
        weight = normal(channels, 1, taps, taps)
        options = {"stride": stride, "dilation": dilation, "padding": padding, "groups": channels}

        def build(g, x, weight=weight, options=options):
            return g.hardswish(g.conv(x, weight, normal(len(weight)), **options))

        assert_passes_keep_the_result(build, normal(1, channels, 5, width))


@pytest.mark.parametrize("channels", [32, 80, 25])
@pytest.mark.parametrize(
    ("size", "padding", "dilation"),
    [((16, 72), 1, 1), ((13, 23), 0, 1), ((9, 130), 6, 1), ((16, 32), 2, 2)],
    ids=str,
)
def test_winograd_reads_and_writes_pixels_where_they_lie(channels, size, padding, dilation):
    def build(g, x):
        weight = normal(channels + 16, channels, 3, 3)
        return g.relu(g.conv(x, weight, normal(len(weight)), padding=padding, dilation=dilation))

    assert_passes_keep_the_result(build, normal(2, channels, *size))


@pytest.mark.parametrize("how", ["mean", "max"])
def test_a_large_image_is_pooled_whole(how):
    x = normal(2, 40, 31, 33) + 1

    def build(g, x):
        same = g.conv(x, np.eye(40, dtype="float32")[..., None, None])
        return g("adaptive_pool", same, [1, 1], how=how)

    assert_near(run(engine_of(build, x), x)[0], getattr(np, how)(x, (2, 3), keepdims=True))


def gelu_after_a_product(x):
    x = np.float32(x)[:, None]
    engine = engine_of(lambda g, x: g.gelu(g.matmul(x, np.ones((1, 1), "float32"))), x)
    assert engine.ops[0] == "linear" and "program" not in engine.ops
    return run(engine, x)[0].ravel()


def test_a_fused_gelu_is_within_its_bound():
    x = np.linspace(-20, 20, 200_001).astype("float32")
    exact = np.array([each * math.erfc(-each / math.sqrt(2)) / 2 for each in x.tolist()])
    assert (abs(gelu_after_a_product(x) - exact) <= 4e-7 * np.maximum(x, 1)).all()


def test_a_fused_gelu_takes_extremes():
    results = gelu_after_a_product([0, np.nan, np.inf, -np.inf, 3e38, -3e38])
    np.testing.assert_allclose(results, [0, np.nan, np.inf, 0, 3e38, 0], atol=1e-30)
