"""Small graphs written by hand, to test the engine and the passes without a file."""

import numpy as np
from dense import normal

import paddle_lite_mini as paddle
from paddle_lite_mini._graph.engine import Engine
from paddle_lite_mini._graph.graph import Graph, Node, Value, constant


def as_operand(given):
    return constant(paddle.to_tensor(given)) if isinstance(given, np.ndarray | list) else given


class Sketch:
    """`sketch.relu(x)` adds an elementwise op, and `sketch("softmax", x, axis=1)` any other."""

    def __init__(self, *arrays):
        self.graph = Graph()
        self.graph.inputs = [Value("", a.dtype.name, (-1,) * a.ndim) for a in arrays]

    def __call__(self, kind, /, *inputs, results=None, **options):
        outputs = [Value() for _ in range(results or 1)]
        self.graph.nodes.append(Node(kind, map(as_operand, inputs), outputs, options))
        return outputs if results else outputs[0]

    def __getattr__(self, op):
        return lambda *operands: self("apply", *operands, op=op)

    def conv(self, x, weight, bias=None, stride=1, padding=0, dilation=1, groups=1):
        axes = weight.ndim - 2
        sweep = {"strides": (stride,) * axes, "dilations": (dilation,) * axes, "groups": groups}
        return self("conv", x, weight, bias, padding=(padding,) * 2 * axes, **sweep)

    def matmul(self, x, y, transpose_y=False):
        return self("matmul", x, y, transpose_x=False, transpose_y=transpose_y)

    def batch_norm(self, x, channels):
        mean, weight, bias = (normal(channels, k)[:, 0] for k in (1, 2, 3))
        factor = self.multiply(weight, self.rsqrt(self.add(mean**2, 0.5)))
        shift = self.subtract(bias, self.multiply(mean, factor))
        scaled = self.multiply(x, self("align", factor, x, axis=1))
        return self.add(scaled, self("align", shift, x, axis=1))

    def giving(self, outputs):
        self.graph.outputs = (
            list(map(as_operand, outputs)) if isinstance(outputs, tuple) else [outputs]
        )
        return self.graph


def engine_of(build, *arrays, optimize=True, device="cpu"):
    """`build(sketch, *inputs)` gives the output, or a tuple of them."""
    sketch = Sketch(*arrays)
    return Engine(
        sketch.giving(build(sketch, *sketch.graph.inputs)), optimize, paddle.Place(device)
    )


def run(engine, *arrays, threads=None):
    return [each.numpy() for each in engine.run(list(map(paddle.to_tensor, arrays)), threads)]


def assert_near(actual, expected, share=2e-5):
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(
        actual, expected, rtol=0, atol=share * np.abs(expected).max(initial=0)
    )


def small_network(g, x):
    """One of each kind of layer that a mobile network has, for images of 3 channels."""
    x = g.hardswish(g.batch_norm(g.conv(x, normal(24, 3, 3, 3) / 5, stride=2, padding=1), 24))
    y = g.relu(g.conv(x, normal(24, 1, 3, 3) / 3, normal(24), padding=1, groups=24))
    gate = g.conv(g("adaptive_pool", y, [1, 1], how="mean"), normal(24, 24, 1, 1) / 5)
    y = g.multiply(y, g.hardsigmoid(gate, 0.2, 0.5))
    x = g.add(g.conv(y, normal(24, 24, 3, 3) / 15, padding=1), x)
    rows = g("transpose", g("flatten", x, start=2, stop=3), order=(0, 2, 1))
    return g("softmax", g.matmul(rows, normal(24, 10) / 5), axis=-1, logarithm=False)
