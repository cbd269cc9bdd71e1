"""Every function, in C or in Python, follows the same rules for keywords, `out=` and errors."""

import inspect
import pickle
import re
import warnings

import numpy as np
import pytest
from api_calls import FUNCTIONS, calls

import paddle_lite_mini as paddle
from paddle_lite_mini import _core
from paddle_lite_mini._support.operation import operation

RULED = {k: f for k, f in FUNCTIONS.items() if isinstance(f, type(_core.add) | _core._Operation)}
ALIASES = {"x": "input", "y": "other", "axis": "dim", "shape": "size", "epsilon": "eps"}

# The functions for which api_calls has no usual arguments that they accept.
UNUSUAL = {
    "where": lambda: [paddle.to_tensor([True, False]), paddle.ones([2]), paddle.zeros([2])],
    "scatter": lambda: [paddle.ones([2, 2]), paddle.to_tensor([1]), paddle.zeros([1, 2])],
    "transpose": lambda: [paddle.arange(6).reshape([2, 3]), [1, 0]],
    "baddbmm": lambda: [paddle.ones([1, 2, 2]) for _ in range(3)],
    "index_add": lambda: [paddle.ones([2]), paddle.to_tensor([1]), 0, paddle.ones([1])],
    "index_put": lambda: [paddle.ones([2]), [paddle.to_tensor([1])], paddle.zeros([1])],
    "masked_scatter": lambda: [paddle.ones([2]), paddle.to_tensor([True]), paddle.zeros([2])],
    "scatter_add": lambda: [paddle.ones([2]), 0, paddle.to_tensor([1]), paddle.ones([1])],
    **dict.fromkeys(("normal", "multinomial", "median"), lambda: [paddle.ones([3])]),
    **dict.fromkeys(("rand", "randn"), lambda: [[2, 3]]),
}


def parameters(name):
    return inspect.signature(RULED[name]).parameters


def call(name, *positional, **keywords):
    paddle.seed(0)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        return RULED[name](*positional, **keywords)


def usual_arguments(name):
    """A maker of positional arguments that the function accepts."""
    if make := UNUSUAL.get(name.rstrip("_")):
        return make
    found = next(each for each in list(calls(name, 300))[::3] if each.attempt())
    return lambda: found.arguments()[0]


def described(result):
    if isinstance(result, list | tuple):
        return [described(item) for item in result]
    return (result.dtype, result.shape, result.tobytes()) if paddle.is_tensor(result) else result


def test_every_function_of_tensors_is_ruled():
    others = {name for name in FUNCTIONS.keys() - RULED.keys() if hasattr(paddle, name)}
    firsts = {name: [*inspect.signature(FUNCTIONS[name]).parameters][:1] for name in others}
    assert {name for name in others if firsts[name] in (["x"], ["input"])} == set()
    assert set(paddle.nn.functional.__all__) <= RULED.keys()


@pytest.mark.parametrize("name", RULED)
def test_binding_errors_and_pickles(name):
    function = RULED[name]
    own = function.__name__
    with pytest.raises(TypeError, match=rf"^{own}: unexpected keyword argument 'colour'$"):
        function(colour=1)
    for parameter, alias in ALIASES.items():
        if parameter in parameters(name) and alias not in parameters(name):
            with pytest.raises(TypeError, match=rf"^{own}: argument '{alias}' is given twice$"):
                function(**{parameter: 0, alias: 0})
    first = next(iter(parameters(name).values()), None)
    if first and first.default is first.empty and first.kind != first.VAR_POSITIONAL:
        with pytest.raises(TypeError, match=rf"^{own}: argument '{first.name}' is missing$"):
            function()

    saved = pickle.dumps(function)
    assert pickle.loads(saved) is function
    assert not re.search(rb"_core|_functions", saved)


@pytest.mark.parametrize("name", RULED)
def test_an_error_starts_with_the_name(name):
    for each in calls(name, 9, odd=[lambda: "text", lambda: paddle.ones([5, 0, 7], "int8")]):
        positional, keywords = each.arguments()
        try:
            call(name, *positional, **keywords)
        except Exception as error:
            assert str(error).startswith(f"{RULED[name].__name__}: "), str(each)


@pytest.mark.parametrize(
    ("name", "operands", "expected"),
    [
        ("bitwise_and_", (3,), 2),
        ("bitwise_or_", (3,), 7),
        ("bitwise_xor_", (3,), 5),
        ("bitwise_not_", (), -7),
        ("bitwise_left_shift_", (1, True), 12),
        ("bitwise_right_shift_", (1, True), 3),
    ],
)
def test_an_in_place_function_takes_its_name_in_the_place_of_out(name, operands, expected):
    x = paddle.to_tensor([6])
    assert getattr(paddle, name)(x, *operands, "label") is x
    assert x.tolist() == [expected]


@pytest.mark.parametrize("name", [name for name in RULED if "out" in parameters(name)])
def test_out(name):
    if name.endswith("_"):
        target, *others = usual_arguments(name)()
        out = paddle.ones([1])
        assert call(name, target, *others, out=out) is target and out.tolist() == target.tolist()
        return
    make = usual_arguments(name)
    result = call(name, *make())
    results = result if isinstance(result, tuple) else (result,)

    def deliver_to(outs, arguments):
        given = call(name, *arguments, out=outs if len(outs) > 1 else outs[0])
        assert list(map(id, given if len(outs) > 1 else [given])) == list(map(id, outs))

    fitting = [paddle.zeros_like(each) for each in results]
    views = [each.detach() for each in fitting]
    deliver_to(fitting, make())
    assert described(views) == described(results) or name == "empty"

    unlike, arguments = [paddle.ones([7, 1], "int8") for _ in results], make()
    before = described(arguments)
    deliver_to(unlike, arguments)
    assert described(unlike) == described(results) or name == "empty"
    unlike[0].zero_()
    assert described(arguments) == before

    for bad in ("text", []):
        with pytest.raises(TypeError, match=rf"^{RULED[name].__name__}: out must be"):
            call(name, *make(), out=bad)


@pytest.mark.parametrize("name", [name for name in RULED if f"{name}_" in RULED])
def test_an_in_place_form_leaves_the_plain_result_in_its_argument(name):
    if name in ("normal", "log_normal", "uniform", "bernoulli"):  # these fill any tensor
        target = paddle.zeros([64])
        assert call(f"{name}_", target) is target and target.any()
        return
    make = usual_arguments(f"{name}_")
    arguments, expected = make(), call(name, *make())
    target = arguments[name == "where"]
    assert call(f"{name}_", *arguments) is target
    assert described(target) == described(expected)


def test_a_body_keeps_its_tensors_when_the_callers_are_converted():
    x, y = paddle.ones([2]), paddle.ones([2])

    @operation
    def dtypes(first, *rest, more=None):
        x.to("int8"), y.to("int8")
        return {each.dtype for each in (first, rest[0], *rest[1], *more)}

    assert dtypes(x, y, [x], more=(y,)) == {paddle.float32}


def test_an_argument_that_is_returned_is_the_callers_own():
    parameter = paddle.nn.Parameter(paddle.ones([2]))
    assert paddle.nn.functional.dropout(parameter, training=False) is parameter
    assert paddle.nn.functional.dropout(parameter, 1.0, inplace=True) is parameter
    assert parameter.tolist() == [0, 0]


def test_a_users_own_exception_passes_unchanged():
    class Refusal(ValueError):
        pass

    class Size:
        def __index__(self):
            raise Refusal("no")

    for function in (paddle.zeros, paddle.rand):
        with pytest.raises(Refusal, match=r"^no$"):
            function([Size()])
