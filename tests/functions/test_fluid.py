"""The deprecated names of fluid.layers, and their axis= and act= forms."""

import itertools
import warnings

import numpy as np
import pytest
from arrays import assert_identical, tensor

import paddle_lite_mini as paddle
import paddle_lite_mini.nn.functional as F
from paddle_lite_mini.fluid import layers

OPS = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "max": np.maximum,
    "min": np.minimum,
    "pow": np.power,
    "mod": np.remainder,
    "floordiv": np.floor_divide,
}
# The second operand's shape, the axis to place it at, and the shape that this amounts to.
FORMS = [
    ((2, 5, 3, 7), -1, (2, 5, 3, 7)),
    ((1,), -1, (1,)),
    ((5,), 1, (5, 1, 1)),
    ((3, 7), 2, (3, 7)),
    ((7,), -1, (7,)),
    ((2, 5), 0, (2, 5, 1, 1)),
    ((3, 1), -1, (3, 1)),
    ((7, 1, 1), 3, (7,)),
]
X, INDEX = paddle.to_tensor([[1, 2], [3, 4]]), paddle.to_tensor([1, 0])
NEW_NAMES = "add subtract multiply divide maximum minimum pow remainder floor_divide"
CALLS = {
    "cast": ((X, "bool"), "cast"),
    "gather": ((X, INDEX), "gather"),
    "gather_nd": ((X, INDEX), "gather_nd"),
    **{
        f"elementwise_{old}": ((X, INDEX + 1), new)
        for old, new in zip(OPS, NEW_NAMES.split(), strict=True)
    },
}

quietly = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.mark.parametrize("name", layers.__all__)
def test_each_call_warns_at_its_line_and_names_the_replacement(name):
    old, (arguments, new_name) = getattr(layers, name), CALLS[name]
    notice = f"fluid.layers.{name} is deprecated; use paddle_lite_mini.{new_name} instead."
    with pytest.warns(DeprecationWarning) as caught:
        results = [old(*arguments).tolist() for _ in range(2)]
    assert [(str(w.message), w.filename) for w in caught] == [(notice, __file__)] * 2
    assert old.__doc__.startswith(notice)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert results[0] == getattr(paddle, new_name)(*arguments).tolist()
        with pytest.raises(DeprecationWarning):
            old(*arguments)


@quietly
@pytest.mark.parametrize("name", OPS)
def test_every_op_in_every_form_from_either_side(name):
    random, op = np.random.default_rng(0), getattr(layers, f"elementwise_{name}")
    for (shape, axis, placed), act in itertools.product(FORMS, [None, "relu", "sigmoid"]):
        x, y = (random.integers(1, 6, size).astype("float32") for size in ((2, 5, 3, 7), shape))
        finish = getattr(F, act) if act else paddle.to_tensor
        for order in (1, -1):
            actual = op(*[tensor(x), tensor(y)][::order], axis=axis, act=act)
            expected = OPS[name](*[x, y.reshape(placed)][::order])
            assert_identical(actual, finish(tensor(expected)).numpy(), f"{shape} at {axis}, {act}")


@quietly
@pytest.mark.parametrize("options", [{"axis": 2}, {"axis": -9}, {"act": "rellu"}])
def test_a_bad_axis_or_activation_is_named(options):
    (value,) = options.values()
    with pytest.raises(ValueError, match=str(value)):
        layers.elementwise_add(X, INDEX, **options)
