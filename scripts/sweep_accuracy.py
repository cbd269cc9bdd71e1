"""Measure the worst error of each approximated function, in units in the last place.

    python scripts/sweep_accuracy.py [--dtype float64] [--exponents LOW HIGH] [FUNCTION...]

Every float32 input is tried; float64 is sampled, and needs x86's long double and mpmath.
Set PADDLE_LITE_MINI_ISA=baseline to measure the code for CPUs without FMA.
"""

import argparse
import math
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

import accuracy
import reference_ops

import paddle_lite_mini as paddle
from paddle_lite_mini._core import _adopt_array, _apply, _borrow_array

# The reference costs far more than the function, but is smooth. So each block of neighbouring
# floats is first compared with a cubic through four of its points, which the others check.
BLOCK = 4096
KNOTS, CHECKS = [0, 1024, 3072, BLOCK - 1], [512, 2048]
POWERS = np.vander(np.linspace(-1, 1, BLOCK), len(KNOTS))
CUBIC = np.linalg.solve(POWERS[KNOTS].T, POWERS.T)
CUBIC_TOLERANCE = 1e-4  # ULP
CACHED_BLOCKS = 24
BLOCKS_AT_ONCE = 1024

Worst = tuple[float, float]  # an error, and the input that has it


def run(op: str, x: np.ndarray) -> np.ndarray:
    operands = map(_adopt_array, [x, *accuracy.parameters(op, x.dtype)])
    return _borrow_array(_apply(op, *operands))


def floats(starts: np.ndarray, offsets: ArrayLike) -> np.ndarray:
    return (starts[:, None] + np.asarray(offsets, "uint32")).view("float32")


def fractional_bits(values: np.ndarray) -> np.ndarray:
    """Where values fall among float32's bit patterns, which are one ULP apart."""
    size = np.fmin(abs(values), 2.0**128)
    binade = np.frexp(np.fmax(size, 2.0**-126))[1]
    return np.ldexp(size, 24 - binade) + (binade + 125) * 2.0**23 + np.signbit(values) * 2.0**31


def error_bounds(op: str, starts: np.ndarray) -> np.ndarray:
    """For each block, a number that its errors do not exceed."""
    exact = accuracy.exact(op, floats(starts, KNOTS + CHECKS))
    points = fractional_bits(exact)
    origins = points[:, :1].astype("uint32")
    knots, checks = np.hsplit(points - origins, [len(KNOTS)])
    undefined = np.isnan(exact)
    smooth = (abs(knots @ CUBIC[:, CHECKS] - checks).max(1) < CUBIC_TOLERANCE) & ~undefined.any(1)
    slack = 2 * CUBIC_TOLERANCE + abs(knots).max(1) * 2.0**-20  # the rest is done in float32

    bounds, offsets = np.full(len(starts), np.inf), np.arange(BLOCK, dtype="uint32")
    knots, cubic = knots.astype("float32"), CUBIC.astype("float32")
    for first in range(0, len(starts), CACHED_BLOCKS):
        some = slice(first, first + CACHED_BLOCKS)
        if undefined[some].all():
            bounds[some] = 0 if np.isnan(run(op, floats(starts[some], offsets))).all() else np.inf
        elif smooth[some].any():
            bits = run(op, floats(starts[some], offsets)).view("uint32")
            bits -= origins[some]
            gaps = bits.view("int32").astype("float32")
            gaps -= knots[some] @ cubic
            worst = np.abs(gaps, out=gaps).max(1) + slack[some]
            bounds[some] = np.where(smooth[some], worst, np.inf)
    return bounds


def worst_of(op: str, x: np.ndarray, exact: Callable[[str, np.ndarray], np.ndarray]) -> Worst:
    errors = accuracy.ulp_errors(run(op, x), exact(op, x))
    return float(errors.max()), float(x.flat[errors.argmax()])


def sweep_float32(op: str, low: int, high: int) -> Worst:
    """Every input with an exponent from `low` to `high`, and a sample of the others."""
    worst = worst_of(op, accuracy.hard_inputs("float32", 100_000), accuracy.exact)
    positive = np.arange((low + 127) << 23, (high + 128) << 23, BLOCK).astype("uint32")
    for starts in np.concatenate([positive, positive | 1 << 31]).reshape(-1, BLOCKS_AT_ONCE):
        suspects = starts[error_bounds(op, starts) > worst[0]]
        for first in range(0, len(suspects), CACHED_BLOCKS):
            x = floats(suspects[first : first + CACHED_BLOCKS], np.arange(BLOCK))
            worst = max(worst, worst_of(op, x, accuracy.exact))
    return worst


def exact_for_float64(op: str, x: np.ndarray) -> np.ndarray:
    """In long double, or by mpmath where NumPy lacks the function."""
    from mpmath import mp

    mp.prec = 80
    precise = {"erf": mp.erf, "gelu": lambda x: x * mp.ncdf(x)}
    operands = [x, *accuracy.parameters(op, "float64")]
    values = reference_ops.APPROXIMATE[op](*(each.astype("longdouble") for each in operands))
    values = values.astype("longdouble")
    if op in precise:
        modest = abs(x) < 40
        values[modest] = [np.longdouble(str(precise[op](mp.mpf(each)))) for each in x[modest]]
    return values


def sample_float64(op: str) -> Worst:
    return worst_of(op, accuracy.hard_inputs("float64", 200_000), exact_for_float64)


@np.errstate(all="ignore")
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("functions", nargs="*", default=accuracy.FUNCTIONS)
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float32")
    parser.add_argument("--exponents", nargs=2, type=int, default=(-127, 128), help="of float32")
    options = parser.parse_args()
    paddle.set_num_threads(1)
    print(f"{options.dtype} with {paddle.get_instruction_set()}")
    for op in options.functions:
        error, x = (
            sweep_float32(op, *options.exponents)
            if options.dtype == "float32"
            else sample_float64(op)
        )
        print(f"{op:10} {math.ceil(error * 100) / 100:.2f} ULP at {x:.9g}", flush=True)


if __name__ == "__main__":
    main()
