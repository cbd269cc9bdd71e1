"""A fused function sees every change between its calls, and keeps nothing from them."""

import dataclasses
import functools
import gc
import math
import types
import weakref

import numpy as np
import pytest
from arrays import assert_identical

import paddle_lite_mini as paddle
from paddle_lite_mini import nn

X = paddle.to_tensor([1.0, 5.0])


@pytest.mark.parametrize(
    "use",
    [
        lambda s: s / 2,
        math.sqrt,
        np.sqrt,
        round,
        lambda s: 1 if s > 2 else -1,
        lambda s: paddle.full([1], s),
        lambda s: paddle.full_like(X, s),
        lambda s: paddle.Tensor([s]),
        lambda s: paddle.linspace(0, s, 2),
        lambda s: paddle.arange(s, s + 2),
    ],
)
def test_every_use_of_a_float_argument(use):
    fused = paddle.fuse(lambda x, s: x * use(s))
    for s in (1.0, 4.0, 9.0, 1.0):
        assert_identical(fused(X, s), X * use(s))


def test_shapes_and_dtypes():
    weight = paddle.ones([1])

    def function(x, end):
        return (x / len(x)).cast(weight.dtype) * x[:end].shape[0] + paddle.linspace(0, 1, 1)

    fused = paddle.fuse(function)
    try:
        for size, dtype in ((2, "float32"), (5, "float16"), (3, "float64")):
            weight.to(dtype)
            paddle.set_default_dtype(dtype)
            x, end = paddle.arange(size), paddle.to_tensor(size - 1)
            assert_identical(fused(x, end), function(x, end))
    finally:
        paddle.set_default_dtype("float32")


class Slots:
    __slots__ = ("value",)


class Hidden:
    def __init__(self):
        self._box = [None]

    value = property(lambda self: self._box[0], lambda self, new: self._box.__setitem__(0, new))


OWNERS = [
    types.SimpleNamespace,
    functools.partial(types.ModuleType, "settings"),
    functools.partial(type, "Settings", (), {}),
    Slots,
    Hidden,
    nn.Layer,
]


@pytest.mark.parametrize("make_owner", OWNERS)
@pytest.mark.parametrize("make_value", [float, np.float32, paddle.to_tensor])
def test_a_replaced_attribute(make_owner, make_value):
    owner = make_owner()
    captures, takes = paddle.fuse(lambda x: x + owner.value), paddle.fuse(lambda x, o: x + o.value)
    for number in (1.0, 7.0):
        owner.value = make_value(number)
        assert captures(X).tolist() == takes(X, owner).tolist() == [1 + number, 5 + number]


def test_a_tensor_with_two_names():
    tensors = dict.fromkeys("ab", X)
    fused = paddle.fuse(lambda x: x - tensors["b"] * 2)
    assert fused(X).tolist() == [-1, -5]
    tensors["b"] = X + 1
    assert fused(X).tolist() == [-3, -7]


def test_a_layers_hooks_and_settings():
    chain = nn.Sequential(nn.ReLU())
    fused = paddle.fuse(chain)
    assert fused(-X).tolist() == [0, 0]
    chain.register_forward_pre_hook(lambda layer, inputs: inputs[0] + 2)
    assert fused(-X).tolist() == [1, 0]
    chain[0] = nn.LeakyReLU(0.5)
    assert fused(-X).tolist() == [1, -1.5]


def test_arguments_are_the_callers_own_objects():
    class Tagged(paddle.Tensor):
        pass

    @dataclasses.dataclass(frozen=True)
    class Options:
        bias: paddle.Tensor

    fused = paddle.fuse(lambda x, options: (x, x + options.bias))
    for bias in (X, -X):
        x = Tagged(X)
        passed, total = fused(x, Options(bias))
        assert passed is x
        assert_identical(total, X + bias)


@pytest.mark.parametrize(
    "create", [paddle.arange, paddle.eye, paddle.ones, lambda n: paddle.arange(n + 1)[1:]]
)
def test_no_two_calls_share_a_result(create):
    fused = paddle.fuse(create)
    fused(3).add_(10)
    assert_identical(fused(3), create(3))


def test_nothing_of_a_call_stays_alive():
    class Scale(nn.Layer):
        def __init__(self):
            super().__init__()
            self.weight = paddle.ones([2])

        @paddle.fuse
        def forward(self, x):
            return x * self.weight

    layer, x = Scale(), X.clone()
    references = [weakref.ref(each) for each in (layer, layer.weight, x, layer(x))]
    del layer, x
    gc.collect()
    assert [reference() for reference in references] == [None] * 4
