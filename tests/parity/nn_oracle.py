"""Runs one expression, or one layer with the same weights, on both libraries."""

import itertools
import pickle

import numpy as np
import paddle as real
from core_oracle import eval_strictly

import paddle_lite_mini as ours


def evaluate(library, expression, **more):
    """`x(2, 3)` is a random tensor, the same on both libraries, and `t` is to_tensor."""
    random = np.random.default_rng(0)

    def x(*shape, dtype="float32"):
        return library.to_tensor(random.standard_normal(shape).astype(dtype))

    names = {"paddle": library, "nn": library.nn, "F": library.nn.functional, "x": x}
    names |= {"t": library.to_tensor, "ops": library.vision.ops}
    return eval_strictly(library, expression, names | more)


def assert_same(actual, expected, note):
    if expected is None:
        assert actual is None, note
        return
    if isinstance(expected, tuple | list):
        assert type(actual).__name__ == type(expected).__name__, note
        for part, expected_part in zip(actual, expected, strict=True):
            assert_same(part, expected_part, note)
        return
    actual, expected = actual.numpy(), expected.numpy()
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype), note
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=2e-5, err_msg=note)


def spellings(template, *choices):
    return [template.format(*choice) for choice in itertools.product(*choices)]


BOOLS = (False, True)


def assert_same_layer(constructor, call, same_repr=True):
    with ours.utils.unique_name.guard(), real.utils.unique_name.guard():
        mine, theirs = evaluate(ours, constructor), evaluate(real, constructor)
    mine = pickle.loads(pickle.dumps(mine))
    assert not same_repr or repr(mine).replace("paddle.float32", "float32") == repr(theirs)
    assert mine.full_name() == theirs.full_name()
    assert describe_state(mine) == describe_state(theirs)

    random = np.random.default_rng(1)
    for key, tensor in theirs.state_dict().items():
        values = random.uniform(0.5 if "variance" in key else -0.5, 1, tensor.shape)
        tensor.set_value(values.astype("float32"))
    state = {key: tensor.numpy() for key, tensor in theirs.state_dict().items()}
    assert mine.set_state_dict(state) == ([], [])
    for mode in ("train", "eval"):
        for layer in (mine, theirs):
            getattr(layer, mode)()
        assert_same(evaluate(ours, call, m=mine), evaluate(real, call, m=theirs), mode)
        assert_same([*mine.state_dict().values()], [*theirs.state_dict().values()], mode)


def describe_state(layer):
    return [(key, t.name, list(t.shape), t.stop_gradient) for key, t in layer.state_dict().items()]
