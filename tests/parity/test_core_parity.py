"""Where Paddle gives a result, so do we, with the same shape, dtype and values."""

import inspect

import gather_cases
import numpy as np
import paddle as real
import pytest
from arrays import ARITHMETIC_DTYPES, COMPLEXES, DTYPES, HALVES, INTEGERS, sample
from core_oracle import Result, assert_agree, attempt, evaluate
from op_cases import PUBLIC_OPS, array_count

import paddle_lite_mini as ours

FUNCTIONS = [
    *PUBLIC_OPS,
    *("to_tensor", "is_tensor", "cast", "clone", "numel", "masked_fill", "mod", "prelu", "swish"),
    *("gather", "gather_nd", "index_select", "index_sample", "take", "take_along_axis"),
    *("embedding", "get_default_dtype", "set_default_dtype"),
]
SPECIAL_CALLS = {"where": "paddle.where(z != 0, x, y)", "clip": "paddle.clip(x, 1, 3)"}
SPECIAL_CALLS |= {"scale": "paddle.scale(x, 3, 1)", "polygamma": "paddle.polygamma(x, 1)"}
# Outside their domains these give NaN, where Paddle raises or gives infinity.
SPECIAL_CALLS |= {"erfinv": "paddle.erfinv(x / 9)"}
# Paddle reads past the end of y if that has another shape than x.
SPECIAL_CALLS |= {op: f"paddle.{op}(z.abs() + 1, z * z)" for op in ("gammainc", "gammaincc")}

# The dtypes on which we differ; see test_core_differences.py.
UNLIKE = {
    "divide": ("bool",),
    **dict.fromkeys(("deg2rad", "rad2deg"), ("bool", "uint8", "int8", "int16", *COMPLEXES)),
    **dict.fromkeys(("gcd", "lcm"), ("bool", *HALVES, "float32", "float64", *COMPLEXES)),
    **dict.fromkeys(("stanh", "sinc", "softsign"), COMPLEXES),
    "ldexp": (*HALVES, *COMPLEXES),
}


def modest(dtype, shape, seed):
    """Values on which no op overflows or divides by zero."""
    if dtype == "bool":
        return sample(dtype, shape, seed) | (seed == 1)
    if dtype in INTEGERS:
        low = 1 if seed == 1 or dtype == "uint8" else -4
        return np.random.default_rng(seed).integers(low, 5, shape).astype(dtype)
    return sample(dtype, shape, seed)


def compare_where_paddle_can(expression, **arrays):
    """Returns whether Paddle gave a result."""
    expected = attempt(real, expression, **arrays)
    if isinstance(expected, Result):
        note = f"{expression} on {[f'{a.dtype}{a.shape}' for a in arrays.values()]}"
        assert_agree(evaluate(ours, expression, **arrays), expected, note)
    return isinstance(expected, Result)


@pytest.mark.parametrize("op", PUBLIC_OPS)
def test_op_on_every_dtype(op):
    module = "paddle" if hasattr(real, op) else "F"
    expression = SPECIAL_CALLS.get(op, f"{module}.{op}({', '.join('xyz'[: array_count(op)])})")
    compared = []
    for dtype in ARITHMETIC_DTYPES:
        for shapes in [[(3, 7)] * 3, [(3, 1), (7,), (3, 7)], [()] * 3]:
            arrays = {name: modest(dtype, shapes[i], i) for i, name in enumerate("xyz")}
            if dtype not in UNLIKE.get(op, ()):
                compared.append(compare_where_paddle_can(expression, **arrays))
    assert any(compared)


@pytest.mark.parametrize("symbol", ["+", "-", "*", "/", "//", "%", "**", "==", "<", "&"])
def test_promotion(symbol):
    # test_core_differences.py has what is left out: bool with / and &, and // by a 0-d tensor.
    compared = []
    for dtype in ARITHMETIC_DTYPES[symbol in ("/", "&") :]:
        x = modest(dtype, 5, 1)
        for number in ("True", "3", "2.5", "(2+1j)"):
            compared.append(compare_where_paddle_can(f"x {symbol} {number}", x=x))
            compared.append(compare_where_paddle_can(f"{number} {symbol} x", x=x))
        for other in ARITHMETIC_DTYPES:
            for shape in [5] if symbol == "//" else [5, ()]:
                y = modest(other, shape, 1)
                compared.append(compare_where_paddle_can(f"x {symbol} y", x=x, y=y))
    assert any(compared)


@pytest.mark.parametrize("source", DTYPES)
def test_cast_to_every_dtype(source):
    x = np.array([0, 1, 2.75, 7.3, 100.1], "float32")
    expressions = [f"x.astype('{source}').astype('{target}')" for target in DTYPES]
    assert sum(compare_where_paddle_can(expression, x=x) for expression in expressions)


@pytest.mark.parametrize("case", gather_cases.SMALL, ids=str)
def test_gather(case):
    x, index = case.arrays()
    index = np.asarray(index % np.array(case.bound, "int64"))
    expected = case.call(real, real.to_tensor(x), real.to_tensor(index))
    actual = case.call(ours, ours.to_tensor(x), ours.to_tensor(index))
    assert (actual.shape, actual.tolist()) == (list(expected.shape), expected.tolist())


@pytest.mark.parametrize("name", FUNCTIONS)
def test_names_signatures_methods_and_in_place_forms(name):
    def parameters(function):
        return [
            (p.name, p.default, p.kind) for p in inspect.signature(function).parameters.values()
        ]

    homes = [(ours, real), (ours.nn.functional, real.nn.functional)]
    functions = [(getattr(a, name), getattr(b, name)) for a, b in homes if hasattr(b, name)]
    assert functions
    for function, paddles in functions:
        assert parameters(function)[: len(parameters(paddles))] == parameters(paddles)
    for a, b in [*homes, (ours.Tensor, real.Tensor)]:
        assert not [form for form in (name, f"{name}_") if hasattr(b, form) > hasattr(a, form)]


CALLS = """
t(True)
t([1, 2.5, True])
t([[1, 2], [3, 4j]])
t([[], []])
t((1, 2))
t(np.float64(0.1))
t([np.float64(0.1)])
t([np.int32(1), np.int32(2)])
t([np.ones(2), np.zeros(2)])
t([t(1.0), t(2.0)])
t([t(0.1, "float64")])
t([1.9, -1.9], dtype="int32")
t(np.array([16256], "uint16"), dtype="bfloat16")
t(x, dtype=paddle.float64, stop_gradient=False).stop_gradient
x.shape, x.ndim, x.dim(), x.size, len(x), x.stop_gradient, str(x.dtype), str(x.place)
x.item(4), x.item(1, 2), x.tolist(), paddle.get_default_dtype(), paddle.get_device()
bool(t([2])), int(t(2.7)), float(t(2)), x == None
x.numel()
x.T
x.T.contiguous()
x.detach().clone().cpu()
x.to("float64")
x.to("cpu", paddle.int32)
x.to(i)
x.to(device="cpu", dtype="float16", blocking=True)
x.cast_("int32")
x + np.float32(2)
x + np.ones(3, "float32")
x.add_(t([1.0, 2.0, 3.0]))
x.add_(t([2.5], "float64"))
x.less_than_(t(2.0))
i.divide_(t(2))
paddle.add(x, x, alpha=2)
paddle.subtract(x, x, alpha=0.5)
paddle.divide(x, t(2.0), rounding_mode="trunc")
paddle.divide(i, t(2), rounding_mode="floor")
paddle.multiply(input=x, other=x)
paddle.pow(x, 2)
i ** 2.5
t([2, 1, -1, -1, 0]) ** t([-1, -1, -1, -2, 0])
t([1.0, -1, 0, 5, inf, 5, -5]) // t([0.0, 0, 0, inf, 2, -inf, 0.3])
t([1.0, 5, inf, 5, -4]) % t([0.0, inf, 2, -inf, 2])
t([1, -8, 1, -8, -8], "int32") << t([31, 2, 32, -1, 40], "int32")
t([1, -8, 1, -8, -8], "int32") >> t([31, 2, 32, -1, 40], "int32")
paddle.bitwise_right_shift(t([-8, -8], "int32"), t([2, 40], "int32"), is_arithmetic=False)
paddle.heaviside(t([nan, 0, 0, 1]), t([1.0, nan, 0.5, nan]))
paddle.sign(t([nan, -0.0, -3]))
paddle.angle(t([nan, -0.0, -1, 1]))
paddle.round(t([0.5, 1.5, 2.5, -2.5]))
paddle.round(t([1.26, 135.0]), decimals=1)
t([447.0, 500, 1e9, inf, -inf]).astype("float8_e4m3fn")
t([1e9, -1e9, 1e-5, nan]).astype("float8_e5m2")
paddle.where(x > 2, 1, 2)
paddle.where(x > 2, x, 0.5)
paddle.where(x > 2, 1.5, 0.5)
paddle.masked_fill(x, t([True, False, True]), -inf)
paddle.masked_fill(i, t([True, False]), 2.7)
paddle.masked_fill(x, x > 2, t(7.0))
paddle.clip(t([nan, -inf, inf, 1.0]), 0, 2)
paddle.clip(x, min=t(2.0))
paddle.clip(i, 0.5, 0.75)
paddle.scale(x, 2.0, 1.0, bias_after_scale=False)
paddle.scale(x, t(2.0), act="tanh")
paddle.scale(i, 2.5, 1.5)
paddle.lerp(x, -x, 0.25)
paddle.isclose(t([1.0, nan, inf]), t([1.1, nan, inf]), rtol=0.2, equal_nan=True)
paddle.nan_to_num(t([nan, inf, -inf]))
paddle.nan_to_num(t([nan, inf, -inf]), nan=1.0, posinf=2.0, neginf=3.0)
F.gelu(x, approximate=True)
F.leaky_relu(x, 0.2)
F.elu(x, 0.5)
F.selu(x, 1.5, 2.0)
F.hardsigmoid(x, 0.2, 0.4)
F.hardtanh(x, -2, 3)
F.softplus(x, 2, 5)
F.swish(x)
F.prelu(x, t([0.1]))
F.prelu(x, t([0.1, 0.2, 0.3]))
F.prelu(t(-np.ones((1, 2, 2, 3), "float32")), t([0.1, 0.2, 0.3]), data_format="NHWC")
paddle.gather(x, i)
paddle.gather(x, i, t(1))
paddle.gather(x, 1, t([[0, 2], [1, 1]]))
paddle.index_select(x, t([[1], [0]]))
paddle.take(x, t([7, -1, -8]), mode="wrap")
paddle.take(x, t([7, -1, -8]), mode="clip")
paddle.take_along_axis(x, t([[2, 0]]), 1, broadcast=False)
F.embedding(i, x, padding_idx=-1)
"""


@pytest.mark.parametrize("expression", CALLS.strip().splitlines())
def test_call(expression):
    arrays = {"x": np.array([[1, -2, 3], [-4.5, 5, 6]], "float32"), "i": np.array([1, 0])}
    assert_agree(evaluate(ours, expression, **arrays), evaluate(real, expression, **arrays))
