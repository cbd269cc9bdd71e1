"""A quick sample of what scripts/sweep_accuracy.py measures, and the values that must be exact."""

import accuracy
import numpy as np
import pytest
import reference_cast
import reference_ops
from arrays import assert_identical, assert_within_ulps, sample, share, special_values
from op_cases import call

from paddle_lite_mini._core import _apply

pytestmark = pytest.mark.kernels
each_function = pytest.mark.parametrize("op", accuracy.FUNCTIONS)
each_width = pytest.mark.parametrize("dtype", ["float32", "float64"])


def run(op, *arrays):
    arrays = [*arrays, *accuracy.parameters(op, arrays[0].dtype)]
    return _apply(op, *map(share, arrays)).numpy()


@each_function
def test_float32_keeps_its_published_bound(op):
    x = accuracy.hard_inputs("float32", 50_000)
    errors = accuracy.ulp_errors(run(op, x), accuracy.exact(op, x))
    assert errors.max() <= accuracy.published()[op] <= 4, x[errors.argmax()]


@pytest.mark.skipif(np.finfo("longdouble").nmant < 63, reason="needs a wider long double")
@pytest.mark.parametrize("op", [op for op in accuracy.FUNCTIONS if "gelu" not in op])
def test_float64_is_within_four_ulps(op):
    x = accuracy.hard_inputs("float64", 10_000)
    wide = [each.astype("longdouble") for each in (x, *accuracy.parameters(op, "float64"))]
    with np.errstate(all="ignore"):
        expected = reference_ops.APPROXIMATE[op](*wide).astype("longdouble")
    errors = accuracy.ulp_errors(run(op, x), expected)
    assert errors.max() <= 4, x[errors.argmax()]


@pytest.mark.parametrize(
    ("op", "x", "expected"),  # by mpmath
    [
        ("gelu", -37.3, -3.060649577159178e-303),
        ("gelu", -20.1, -7.416258536079994e-89),
        ("gelu", -8.7, -1.4436961568693623e-17),
        ("gelu", -2.9, -0.005410858571113711),
        ("gelu", -0.3, -0.1146265733433142),
        ("gelu", 1.7, 1.6242387133104768),
        ("gelu_tanh", -21.1, -3.9148513340576206e-305),
        ("gelu_tanh", -8.7, -3.1898806604502506e-26),
        ("gelu_tanh", -2.9, -0.004966666235471415),
        ("gelu_tanh", -0.3, -0.11462907645724076),
        ("gelu_tanh", 1.7, 1.624105895551156),
    ],
)
def test_float64_gelu_keeps_its_digits_in_the_negative_tail(op, x, expected):
    assert_within_ulps(run(op, np.array([x])), np.array([expected]), 4)


@each_width
@each_function
def test_zeros_keep_their_sign_and_limits_are_exact(op, dtype):
    x = np.array([0, -0.0, np.inf, -np.inf, np.nan], "float32")
    expected, actual = accuracy.exact(op, x).astype(dtype), run(op, x.astype(dtype))
    if op in ("silu", "gelu", "gelu_tanh", "mish"):
        expected[3] = -0.0
    whole = np.nan_to_num(expected) % 0.5 == 0  # not pi / 2 or ln(2)
    assert_identical(actual[whole], expected[whole], inputs=[x[whole]])


@each_width
def test_results_that_are_whole_numbers_are_exact(dtype):
    info = np.finfo(dtype)
    twos = np.arange(info.minexp - info.nmant, info.maxexp)
    assert_identical(run("log2", np.ldexp(np.ones(1, dtype), twos)), twos.astype(dtype))
    tens = np.arange(11 if dtype == "float32" else 23)
    powers = np.array([10**n for n in tens.tolist()], dtype)
    assert_identical(run("log10", powers), tens.astype(dtype))
    bases, exponents = np.meshgrid(np.arange(-15, 16), np.arange(7))
    powers = run("pow", bases.astype(dtype), exponents.astype(dtype))
    assert_identical(powers, (bases**exponents).astype(dtype))


@each_width
@pytest.mark.parametrize(
    ("op", "low"), [("tanh", -1), ("erf", -1), ("sigmoid", 0), ("sin", -1), ("cos", -1)]
)
def test_bounded_functions_stay_in_their_range(op, low, dtype):
    results = run(op, np.linspace(-40, 40, 400_001, dtype=dtype))
    assert low <= results.min() and results.max() <= 1


@each_width
@pytest.mark.parametrize("op", ["pow", "atan2", "hypot", "logaddexp", "floor_divide", "remainder"])
def test_functions_of_two_operands(op, dtype):
    x = accuracy.hard_inputs(dtype, 20_000)
    for y in (np.roll(x, 1), np.random.default_rng(0).permutation(x)):
        pairs = call(op, dtype, [x, y])
        pairs.check(pairs.run())


@each_width
@pytest.mark.parametrize("op", ["floor_divide", "remainder"])
def test_quotients_next_to_a_whole_number(op, dtype):
    y = sample(dtype, 3000)
    multiples = (y * np.round(sample(dtype, 3000, seed=1) ** 5)).astype(dtype)
    for side in (-np.inf, np.inf):
        for x in (multiples, np.nextafter(multiples, y.dtype.type(side))):
            pairs = call(op, dtype, [x, y])
            pairs.check(pairs.run())


@each_width
@pytest.mark.parametrize("op", ["log", "log2", "log10", "sin", "cos", "tan"])
def test_a_rare_operand_does_not_change_its_neighbours(op, dtype):
    ordinary = abs(sample(dtype, 1500))
    alone = run(op, ordinary)
    for rare in special_values(dtype):
        for position in (0, 511, 512, 1499):
            x, expected = ordinary.copy(), alone.copy()
            x[position], expected[position] = rare, run(op, np.array([rare]))[0]
            assert_identical(run(op, x), expected, inputs=[x])


@pytest.mark.parametrize(
    ("source", "target", "rare"),
    [
        ("float32", "bfloat16", [np.nan, -np.nan, np.inf]),
        ("float32", "int32", [np.nan, 2**31, -(2**31), -3e9]),
        ("float32", "int64", [np.nan, 2**31, -(2**31), -3e9, 1e30]),
        ("float64", "int32", [np.nan, 2**31 - 0.5, 2**31, -(2**31) - 0.5, -3e9]),
        ("float64", "int64", [np.nan, 2**31, -(2**31), -3e9, 1e30]),
        ("int64", "float32", [2**31, -(2**31) - 1, 2**32 + 1, -(2**63)]),
    ],
)
def test_a_cast_meets_a_rare_value_at_every_place_in_a_vector(source, target, rare):
    ordinary = (sample("float32", 70) * 1000).astype(source)
    for value in rare:
        for position in range(ordinary.size):
            x = ordinary.copy()
            x[position] = value
            assert_identical(share(x).astype(target), reference_cast.cast(x, target), inputs=[x])


COMPLEX_FUNCTIONS = (
    *("sqrt", "exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh"),
    *("asin", "acos", "atan", "asinh", "acosh", "atanh"),
)


@pytest.mark.parametrize("op", COMPLEX_FUNCTIONS)
def test_complex_functions_on_their_branch_cuts_and_at_extreme_sizes(op):
    sizes = np.array([0, 1e-40, 1e-20, 1e-4, 0.5, 1, 1.001, 3, 70, 89, 1e5, 1e20, 3e38], "float32")
    parts = np.concatenate([sizes, -sizes])
    z = np.stack(np.meshgrid(parts, parts), -1).view("complex64").ravel()
    points = call(op, "complex64", [z])
    expected = points.expected()
    finite = np.isfinite(expected)
    assert_within_ulps(points.run()[finite], expected[finite], 8, op, [z[finite]])
