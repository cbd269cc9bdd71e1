"""Evaluates one expression on this library and on the real Paddle."""

import math
import operator
import warnings
from typing import NamedTuple

import numpy as np
import paddle as real
from arrays import dtype_name


class Result(NamedTuple):
    dtype: str
    shape: list
    values: np.ndarray


def to_tensor(library, array):
    if library is real and dtype_name(array) == "bfloat16":
        return real.to_tensor(array.astype("float32")).astype("bfloat16")
    return library.to_tensor(array)


def eval_strictly(library, expression, names):
    """A warning of ours is an error, and Paddle's are ignored."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore" if library is real else "error")
        return eval(expression, names)


def evaluate(library, expression, **arrays):
    """The expression sees `paddle`, `F`, `t` for to_tensor, and each array as a tensor."""
    names = {"paddle": library, "F": library.nn.functional, "t": library.to_tensor, "np": np}
    names |= {"nan": math.nan, "inf": math.inf, "operator": operator}
    names |= {name: to_tensor(library, array) for name, array in arrays.items()}
    value = eval_strictly(library, expression, names)
    if not library.is_tensor(value):
        return value
    dtype = dtype_name(value)
    if dtype == "bfloat16" or dtype.startswith("float8"):
        value = value.astype("float32")
    return Result(dtype, list(value.shape), value.numpy())


def attempt(library, expression, **arrays):
    """The value, or the exception's class."""
    try:
        return evaluate(library, expression, **arrays)
    except Exception as error:
        return type(error)


def assert_agree(actual, expected, note=""):
    if not isinstance(expected, Result):
        assert actual == expected, note
        return
    assert actual[:2] == expected[:2], note
    tolerances = {"float16": 2e-3, "bfloat16": 2e-2, "float32": 1e-5, "float64": 1e-7}
    tolerances |= {"complex64": 1e-4, "complex128": 1e-5}  # Paddle has float32 steps in these
    if tolerance := tolerances.get(expected.dtype):
        np.testing.assert_allclose(actual.values, expected.values, tolerance, tolerance, True, note)
    else:
        np.testing.assert_array_equal(actual.values, expected.values, note)


def assert_all_agree(actual, expected, at="result", atol=1e-6):
    """Of results that may be nested in lists and tuples."""
    if isinstance(expected, list | tuple):
        assert isinstance(actual, list) == isinstance(expected, list), at
        assert len(actual) == len(expected), at
        for k, pair in enumerate(zip(actual, expected, strict=True)):
            assert_all_agree(*pair, f"{at}[{k}]", atol)
    elif isinstance(expected, real.Tensor):
        assert (str(actual.dtype), actual.shape) == (str(expected.dtype), list(expected.shape)), at
        np.testing.assert_allclose(actual.numpy(), expected.numpy(), 2e-5, atol, err_msg=at)
    else:
        assert actual == expected, at
