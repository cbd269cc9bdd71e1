"""fluid.layers.elementwise_* on a device, with every broadcast, `axis` and `act`."""

import itertools

import numpy as np
import pytest
from arrays import assert_identical, assert_within_ulps, tensor
from op_cases import OPS, REAL_ULPS, SPECIAL_ULPS
from reference_ops import SPECIAL

import paddle_lite_mini as paddle
from paddle_lite_mini.fluid import layers

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

FUNCTIONS = [getattr(layers, name) for name in layers.__all__ if name.startswith("elementwise")]
IMAGE = (2, 5, 3, 7)
SPANS = {
    f"{IMAGE[start:stop]} at {start}": (IMAGE[start:stop], start)
    for start, stop in itertools.combinations(range(len(IMAGE) + 1), 2)
}
PLACEMENTS = SPANS | {"no axis": ((), -1), "trailing ones": ((7, 1, 1), 3)}


def operand(shape, seed):
    return np.random.default_rng(seed).uniform(0.5, 2, shape).astype("float32")


def assert_as_on_the_cpu(calls, x, y, device, together=True):
    """A call is a function and its options. Fused, they cost one compilation."""

    def apply_all(x, y):
        return tuple(function(x, y, **options) for function, options in calls)

    on_device = paddle.fuse(apply_all) if together else apply_all
    results = on_device(tensor(x, place=device), tensor(y, place=device))
    for call, result, expected in zip(calls, results, apply_all(tensor(x), tensor(y)), strict=True):
        assert result.place == paddle.Place(device)
        if call[1]["act"] in SPECIAL:
            assert_within_ulps(result.numpy(), expected.numpy(), SPECIAL_ULPS, call, scale=1.0)
        elif call[0] is layers.elementwise_pow or call[1]["act"] not in (None, "relu"):
            assert_within_ulps(result.numpy(), expected.numpy(), REAL_ULPS, call)
        else:
            assert_identical(result, expected, str(call))


def every_op(**options):
    return [(f, options | {"act": act}) for f in FUNCTIONS for act in (None, "relu")]


def activations():
    def is_taken(name):
        try:
            layers.elementwise_add(paddle.ones([1]), paddle.ones([1]), act=name)
        except (TypeError, ValueError):
            return False
        return True

    return [*filter(is_taken, OPS), "swish", "hard_swish", "hard_sigmoid"]


@pytest.fixture(params=[True, pytest.param(False, marks=pytest.mark.long)], ids=["fused", "alone"])
def together(request):
    return request.param


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_every_axis_from_either_side(device, together, placement):
    shape, axis = PLACEMENTS[placement]
    for x, y in itertools.permutations([operand(IMAGE, 0), operand(shape, 1)]):
        assert_as_on_the_cpu(every_op(axis=axis), x, y, device, together)


def test_every_broadcast(device):
    """Along each axis, both operands are whole or one of them has a single element."""
    for x_is_thin, y_is_thin in itertools.product(itertools.product([0, 1], repeat=4), repeat=2):
        if not np.logical_and(x_is_thin, y_is_thin).any():
            x, y = (operand(np.where(thin, 1, IMAGE), sum(thin)) for thin in (x_is_thin, y_is_thin))
            assert_as_on_the_cpu(every_op(), x, y, device)


def test_every_activation(device, together):
    calls = [(layers.elementwise_sub, {"axis": 1, "act": act}) for act in activations()]
    assert len(calls) > 50
    for start in range(0, len(calls), 20):
        x, y = operand(IMAGE, 0), operand(IMAGE[1], 1)
        assert_as_on_the_cpu(calls[start : start + 20], x, y, device, together)
