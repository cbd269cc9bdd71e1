"""Calls of the ops in custom_ops/sources, with what each gives here and in Paddle.

python op_scenarios.py FOLDER    builds them with Paddle, and prints its outcomes as JSON
"""

import json
import sys
from pathlib import Path

import numpy as np

SOURCES = Path(__file__).parents[1] / "custom_ops" / "sources"
SHARED = [str(SOURCES / "basics.cc"), str(SOURCES / "functions.cc")]

X = [0.0, 1.0, 2.0, 3.0]
INTEGERS, FLOATS = ["uint8", "int8", "int16", "int32", "int64"], ["float32", "float64"]
HALVES, COMPLEXES = ["float16", "bfloat16"], ["complex64", "complex128"]
NUMBERS = {"bool": 1, "uint8": 2, "int8": 3, "int16": 5, "int32": 7, "int64": 9, "float32": 10}
NUMBERS |= {"float64": 11, "complex64": 12, "complex128": 13, "float16": 15, "bfloat16": 16}
DISPATCHES = {
    "floating": FLOATS,
    "integral": INTEGERS,
    "complexes": COMPLEXES,
    "floating_half": FLOATS + HALVES,
    "floating_integral": FLOATS + INTEGERS,
    "floating_complex": FLOATS + COMPLEXES,
    "any_number": FLOATS + INTEGERS + COMPLEXES,
}


def times(factor, plus=0):
    return [(value + plus) * factor for value in X]


# In these, x is X as float32, and m is a [2, 4] matrix. A tensor is shown as its values.
SCENARIOS = {
    **{
        f"{op}(x.cast('{dtype}')).cast('float32')": times(2) if dtype in taken else OSError
        for op, taken in DISPATCHES.items()
        for dtype in INTEGERS + FLOATS + HALVES + COMPLEXES + ["bool"]
    },
    **{
        f"(y := converted(x, {number})).dtype == paddle.{dtype}, y.cast('float32')": (
            True,
            [0, 1, 1, 1] if dtype == "bool" else X,
        )
        for dtype, number in NUMBERS.items()
    },
    "hasattr(ops, 'floating_grad'), hasattr(ops, 'floating_grad_grad')": (False, False),
    "floating(x=x)": times(2),
    "filled(x.cast('uint8'), -1)": [[255], [255] * 4],
    "filled(x.cast('int32'), 2**32 - 1)": [[-1], [-1] * 4],
    "small_names(x)": X,
    "floating(m.T)[1]": [2, 10],
    "floating(paddle.zeros([0, 3])).shape == [0, 3]": True,
    "floating(paddle.full([], 2.0))": 4,
    "floating(x.numpy())": ValueError,
    "floating()": TypeError,
    "floating(x, x)": TypeError,
    "describe(m.T)": [4, 2, 4, 2, 2, 1, *b"float32", 8, 10, 1, 0, 0, 1, 1, 0, 1, 0, 4],
    "numbers(x, True, -3, 2**40, 0.5, 0.1)": [[1, -3, 2**40], [0.5, 0.1]],
    "numbers(x, wide=2, single=1, large=0, small=7, flag=False)": [[0, 7, 0], [1, 2]],
    "numbers(x, True, np.int32(4), paddle.full([], 5, 'int64'), np.float32(2), x[3])": [
        [1, 4, 5],
        [2, 3],
    ],
    "numbers(x, 1, 1, 1, 1, 1)": TypeError,
    "numbers(x, True, 1.0, 1, 1, 1)": TypeError,
    "numbers(x, True, True, 1, 1, 1)": TypeError,
    "numbers(x, True, 2**31, 1, 1, 1)": IndexError,
    "numbers(x, True, 1, 1, 'text', 1)": TypeError,
    "lists(x, 'é', (1, 2), range(3, 5), [1, 0.5], ['a', ''])": [
        [3, 4, 1, 2, *"é,a,".encode()],
        [1, 0.5],
    ],
    "lists(x, 'a', [], [], [0], [])": [[97], [0]],
    "lists(x, 'a', np.arange(2), [], [0], [])": TypeError,
    "lists(x, 'a', [0.5], [], [0], [])": TypeError,
    "lists(x, 1, [], [], [0], [])": TypeError,
    "misdeclared(x, 1.0)": OSError,
    "gathered(x[:1], [], None, None)": [0],
    "gathered(x[:1], (x[1:2], x[2:3]), x[3:], [x[:1]])": [1, 2, 0, 3, 3, 3, 0],
    "(y := add_one(x)).tolist(), y.add_(y).tolist(), x": (times(1, 1), times(2, 1), times(2, 1)),
    "add_one(m[:, 0]), m[:, 0]": ([1, 5], [0, 4]),
    "mixed_outputs(x, None), x": ([times(2, 1), None, times(1, 1), times(3, 1)], times(1, 1)),
    "mixed_outputs(x, m[0])[1], m[0]": (times(1, 1), times(1, 1)),
    "add_one_to_each([x, m[0]]), x": ([times(1, 1)] * 2, times(1, 1)),
    "write_anyway(x, m).fill_(9).shape == [4], x, m[0]": (True, [9] * 4, [-2, 1, 2, 3]),
    "[y._is_initialized() for y in leave_out(x)]": [True, False],
    "sharing(m)": [[1, 1, 1, 1, 0, 0, 0, 0, 0], [[1, 1, 2, 3], [4, 5, 6, 7]]],
    "made(x)": [[[0] * 4] * 2, [1] * 4, 1.5, [True] * 3, [2, 2]],
    "[str(y.dtype) for y in made(x)[:2]]": ["paddle.float32"] * 2,
    "[y.cast('float32') for y in small_types(x)[:2]]": [[1, 2.5, 65504], [3, -3, -0.75]],
    "paddle.as_real(small_types(x)[2])": [[-3, 1], [1, 2.5]],
    "failing(x, 'no')": X,
    "failing(x, 'check')": OSError,
    "failing(x, 'bare check')": OSError,
    "failing(x, 'throw')": OSError,
    "failing(x, 'dtype')": ValueError,
    "failing(x, 'empty slice')": ValueError,
    "failing(x, 'mixed')": ValueError,
    "failing(x, 'undefined')": ValueError,
    "failing(x, 'too many')": RuntimeError,
    "failing(x, 'invalid')": ValueError,
    "failing(x, 'range')": IndexError,
    "failing(x, 'unimplemented')": NotImplementedError,
    "failing(x, 'precondition')": RuntimeError,
    "failing(x, 'fatal')": SystemError,
}


def plain(value):
    """Tensors as their values, and an exception as its name. A tuple is told from a list."""
    if isinstance(value, type):
        return value.__name__
    if isinstance(value, tuple):
        return {"tuple": plain(list(value))}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def outcome(paddle, ops, expression):
    x, m = paddle.to_tensor(X), paddle.to_tensor(np.arange(8, dtype="float32").reshape(2, 4))
    names = vars(ops) | {"paddle": paddle, "ops": ops, "np": np, "x": x, "m": m}
    try:
        return plain(eval(expression, names))
    except Exception as error:
        return plain(type(error))


def call_named(paddle, ops, name):
    """The dtype, shape and values that the C++ function gives."""
    random = np.random.default_rng(0)
    floats = random.uniform(0.01, 0.99, (2, 2, 3, 4, 4)).astype("float32")
    result = ops.call_named(
        *map(paddle.to_tensor, [*floats, *random.integers(0, 4, (2, 4, 4))]), name
    )
    values = paddle.as_real(result) if result.is_complex() else result
    return [str(result.dtype), list(result.shape), values.cast("float64").flatten().tolist()]


def function_names(paddle, ops):
    return bytes(map(int, call_named(paddle, ops, "")[2])).decode().splitlines()


def main(folder):
    import paddle
    from paddle.utils.cpp_extension import load

    ops = load("shared", SHARED, extra_cxx_cflags=["-O0", "-g0"], build_directory=folder)
    outcomes = {expression: outcome(paddle, ops, expression) for expression in SCENARIOS}
    for name in function_names(paddle, ops):
        try:
            outcomes[name] = call_named(paddle, ops, name)
        except Exception as error:
            outcomes[name] = str(error)
    print(json.dumps(outcomes))


if __name__ == "__main__":
    main(sys.argv[1])
