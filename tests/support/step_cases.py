"""Graphs that every device must run alike: one for each kind of step, and a loop."""

import numpy as np
from dense import normal
from sketches import Sketch

from paddle_lite_mini._graph.graph import Value

X = normal(3, 4, 5)
INDEX = np.array([[2, 0], [1, 1]])


def with_slice_set(x):
    x = x.copy()
    x[:, 1, ::2] = 7
    return x


STEPS = {
    "shape": (lambda g, x: g("shape", x, dtype="int32"), np.int32([3, 4, 5])),
    "full": (lambda g, x: g("full", [2], 2**40 + 1, dtype="int64"), np.int64([2**40 + 1] * 2)),
    "arange": (lambda g, x: g("arange", [7], [0], [-3], dtype="int64"), np.int64([7, 4, 1])),
    "scale of integers": (lambda g, x: g.scale([2**40 + 1], 1.0, 1.0), np.int64([2**40 + 2])),
    "squeeze": (lambda g, x: g("squeeze", g("unsqueeze", x, [0, -1]), [0, 1]), X[..., None]),
    "slice": (
        lambda g, x: g("slice", x, [1, -1], [2, -9], [1, -2], axes=[0, 2], dropped=[0]),
        X[1, :, ::-2],
    ),
    "set_slice": (
        lambda g, x: g("set_slice", x, [7], [1, 0], [2, 9], [1, 2], axes=[1, 2], dropped=[1]),
        with_slice_set(X),
    ),
    "expand": (lambda g, x: g("expand", x, [2, -1, 4, -1]), np.stack([X, X])),
    "tile": (lambda g, x: g("tile", x, [2, 1]), np.tile(X, [2, 1])),
    "flip": (lambda g, x: g("flip", x, axes=[-1]), X[..., ::-1]),
    "roll": (lambda g, x: g("roll", x, [2], axes=[1]), np.roll(X, 2, 1)),
    "pad": (
        lambda g, x: g("pad", x, [1, -2], value=0),
        np.pad(X, [(0, 0), (0, 0), (1, 0)])[..., :4],
    ),
    "stack": (lambda g, x: g("stack", x, x, axis=-1), np.stack([X, X], -1)),
    "split": (lambda g, x: g("split", x, [1, -1], axis=1, results=2)[1], X[:, 1:]),
    "select": (lambda g, x: g("select", x, INDEX, axis=1), X[:, INDEX]),
    "gather_nd": (lambda g, x: g("gather_nd", x, INDEX), X[[2, 1], [0, 1]]),
    "nonzero": (lambda g, x: g("nonzero", g.greater_than(x, 1)), np.argwhere(X > 1)),
    "argmin": (lambda g, x: g("reduce", x, [1], how="argmin", keeps_axes=False), X.argmin(1)),
    "max of all": (
        lambda g, x: g("reduce", x, np.int64([]), how="max", keeps_axes=True),
        X.max(keepdims=True),
    ),
    "scan": (lambda g, x: g("scan", x, how="sum", axis=-2), X.cumsum(1)),
    "call": (
        lambda g, x: g("call", [1], x, function=lambda a, b: b.sort(int(a)), is_pure=True),
        np.sort(X, 1),
    ),
}


def collatz(g, n, limit):
    """Counts the steps to 1, with a branch inside a loop, both of which read outer values."""
    body, even, odd = Sketch(), Sketch(), Sketch()
    value, count = body.graph.inputs = [Value(), Value()]
    three = g.add(g.multiply(n, 0), 3)
    branches = {
        "then": odd.giving(odd.add(odd.multiply(value, three), 1)),
        "otherwise": even.giving(even.floor_divide(value, 2)),
    }
    following = body("if", body.remainder(value, 2), **branches)
    counted = body.add(count, 1)
    goes_on = body.logical_and(body.not_equal(following, 1), body.not_equal(counted, limit))
    looped = body.giving((goes_on, following, counted))
    return g("while", g.not_equal(n, 1), n, [0], body=looped, results=2)[1]
