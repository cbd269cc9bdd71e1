"""The ways to reach an op: function, method, operator, in-place form and `out=`."""

import inspect
import math
import operator

import numpy as np
import pytest
from arrays import LAYOUTS, assert_identical, sample, share, tensor
from op_cases import OPS, PUBLIC_OPS, array_count, dtypes_of, random_call

import paddle_lite_mini as paddle
from paddle_lite_mini import _core

ARITHMETIC = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "pow": "pow",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
}
COMPARISONS = {
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less_than",
    "le": "less_equal",
    "gt": "greater_than",
    "ge": "greater_equal",
}


def operands(op):
    """Tensors, then the numbers that the op takes besides."""
    dtype = "float32" if "float32" in dtypes_of(op) else "int32"
    tensors = random_call(op, dtype, (3, 5)).tensors()
    if op == "clip":
        return [tensors[0], -1.0, 2.0]
    count = 1 if op == "scale" else array_count(op)
    return tensors[:count] + [x.item(0) for x in tensors[count:]]


@pytest.mark.parametrize("op", PUBLIC_OPS)
def test_each_op_has_a_function_with_a_true_signature(op):
    function, arguments = getattr(_core, op), operands(op)
    expected = _core._apply(op, *arguments)
    assert_identical(function(*arguments), expected)
    keywords = dict(zip(inspect.signature(function).parameters, arguments, strict=False))
    assert_identical(function(**keywords, name="ignored"), expected)
    assert function.__doc__
    assert getattr(paddle, op, None) is function or getattr(paddle.nn.functional, op) is function


@pytest.mark.parametrize("op", [op for op in OPS if OPS[op]["method"]])
def test_methods(op):
    first, *rest = operands(op)
    assert_identical(getattr(first, op)(*rest), _core._apply(op, first, *rest))


@pytest.mark.parametrize("op", [op for op in OPS if OPS[op]["in_place"]])
def test_in_place_forms_return_their_target(op):
    arguments = operands(op)
    expected = _core._apply(op, *arguments)
    target = arguments[1 if op == "where" else 0]
    assert getattr(_core, f"{op}_")(*arguments) is target
    assert_identical(target, expected)


@pytest.mark.parametrize("op", [op for op in PUBLIC_OPS if "out=" in OPS[op]["signature"]])
def test_out_receives_the_result(op):
    arguments = operands(op)
    expected = _core._apply(op, *arguments).numpy()
    out = tensor(np.zeros_like(expected), "stepped")
    assert getattr(_core, op)(*arguments, out=out) is out
    assert_identical(out, expected)


@pytest.mark.parametrize(("name", "op"), (ARITHMETIC | COMPARISONS).items())
def test_binary_operators_with_tensors_and_numbers_on_either_side(name, op):
    apply, function = getattr(operator, f"__{name}__"), getattr(paddle, op)
    x, y, three = paddle.to_tensor([7, 3, 2]), paddle.to_tensor([[2], [3]]), paddle.to_tensor(3)
    assert_identical(apply(x, y), function(x, y))
    assert_identical(apply(x, 3), function(x, three))
    assert_identical(apply(3, x), function(three, x))
    assert_identical(apply(x, y.numpy()), function(x, y))


@pytest.mark.parametrize(("name", "op"), ARITHMETIC.items())
def test_augmented_assignment_writes_in_place(name, op):
    x = paddle.to_tensor([7, 3, 2], dtype="float32" if op == "divide" else "int32")
    view, expected = x.detach(), getattr(paddle, op)(x, 2)
    assert getattr(operator, f"i{name}")(x, 2) is x
    assert_identical(view, expected)


def test_augmented_assignment_gives_a_new_tensor_if_the_result_does_not_fit():
    x = y = z = paddle.to_tensor([1, 2])
    y /= 2
    z += paddle.to_tensor([[10], [20]])
    assert (x.tolist(), y.tolist(), z.tolist()) == ([1, 2], [0.5, 1], [[11, 12], [21, 22]])


def test_unary_operators():
    x = paddle.to_tensor([-3, 4])
    assert [y.tolist() for y in (-x, +x, abs(x), ~x)] == [[3, -4], [-3, 4], [3, 4], [2, -5]]
    assert (~paddle.to_tensor([True, False])).tolist() == [False, True]


def test_another_type_gets_its_turn():
    class Other:
        def __radd__(self, tensor):
            return "its turn"

    x = paddle.to_tensor([1.0])
    assert x + Other() == "its turn"
    assert (operator.eq(x, None), operator.ne(x, "text")) == (False, True)
    with pytest.raises(TypeError):
        x * "text"


@pytest.mark.parametrize("exponent", [0, 1, 2, 3, 4, -1, -2, 0.5, -0.5, 2.0, 2.5])
def test_powers_by_a_number_agree_with_powers_by_a_tensor(exponent):
    x = paddle.to_tensor([0.0, -0.0, 0.3, -1.7, 5.0, 1e15, math.inf, -math.inf, math.nan])
    by_tensor = x ** paddle.to_tensor([float(exponent)] * 9)
    np.testing.assert_allclose((x**exponent).numpy(), by_tensor.numpy(), rtol=3e-7)


def test_integers_stay_exact_beside_python_numbers():
    x = paddle.to_tensor([2**62 + 1])
    assert (x + 2).item() == 2**62 + 3
    assert (x - (2**62 - 2)).item() == 3
    assert (x == 2**62).item() is False
    assert (x // 3).item() == (2**62 + 1) // 3
    assert (paddle.to_tensor(3) ** 39).item() == 3**39
    assert paddle.clip(x, max=2**62 + 3).item() == paddle.scale(x, 1, 0).item() == 2**62 + 1
    assert (x * 4).item() == 4


def test_comparing_with_a_number_outside_the_dtype_is_exact():
    x = paddle.to_tensor([44, 255], dtype="uint8")
    assert (x < 300).tolist() == (x > -1).tolist() == (x != 300).tolist() == [True, True]


def test_dividing_by_a_number_is_not_multiplying_by_its_reciprocal():
    array = np.arange(1000, dtype="float32")
    assert_identical(tensor(array) / 255, array / np.float32(255))


@pytest.mark.parametrize(("dtype", "size"), [("complex64", 2.0**100), ("complex128", 2.0**1000)])
def test_complex_division_and_magnitude_do_not_overflow_early(dtype, size):
    for scale in (size, 1 / size):
        x = paddle.to_tensor([(3 + 4j) * scale], dtype=dtype)
        assert (x / x.conj()).item() == pytest.approx(-0.28 + 0.96j, rel=1e-6)
        assert abs(x).item() == 5 * scale


@pytest.mark.kernels
@pytest.mark.parametrize("size", [5, 700])
@pytest.mark.parametrize(
    "split",
    [
        lambda a: (a, a),
        lambda a: (a, a.T),
        lambda a: (a[1:], a[:-1]),
        lambda a: (a[:-1], a[1:]),
        lambda a: (a.ravel()[1:], a.ravel()[:-1]),
        lambda a: (a, a[::-1]),
        lambda a: (a, a[0]),
        lambda a: (a, a[:, :1]),
        lambda a: (a, a[1, 1, ...]),
    ],
)
def test_overlapping_operands_are_read_before_any_is_written(split, size, three_threads):
    target, source = split(sample("float32", (size, size)))
    expected = target + source
    share(target).add_(share(source))
    assert_identical(target, expected)


@pytest.mark.kernels
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["int8", "float16", "float64"])
def test_in_place_writes_only_the_targets_elements(layout, dtype):
    store, view = LAYOUTS[layout]
    x, y = sample(dtype, (9, 131)), sample(dtype, 131, seed=1)
    memory = np.array(store(x), order="C")
    share(view(memory)).subtract_(tensor(y))
    assert_identical(memory, store(x - y))


@pytest.mark.parametrize(
    ("change", "error"),
    [
        (lambda x: x.floor_divide_(paddle.to_tensor([2] * 4999 + [0])), ZeroDivisionError),
        (lambda x: operator.imod(x, 0), ZeroDivisionError),
        (lambda x: x.add_(paddle.to_tensor([1, 2])), ValueError),
        (lambda x: x.add_(paddle.to_tensor([[1], [2]])), ValueError),
        (lambda x: x.cast_("text"), (TypeError, ValueError)),
    ],
)
def test_an_error_leaves_the_target_unchanged(change, error):
    x = paddle.to_tensor([9] * 5000)
    with pytest.raises(error):
        change(x)
    assert x.tolist() == [9] * 5000


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x.add_(x),
        lambda x: x.T.exp_(),
        lambda x: paddle.add(x, x, out=x),
    ],
)
def test_read_only_memory_is_never_written(change):
    array = np.ones(4, "float32")
    array.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        change(share(array))
    x = share(array)
    x *= 2
    assert (array.tolist(), x.tolist()) == ([1] * 4, [2] * 4)
