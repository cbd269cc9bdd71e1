"""What fuse takes, when it traces again, and what it refuses."""

import collections
import copy
import math
import pickle
import threading

import numpy as np
import pytest
from arrays import assert_identical, sample, tensor

import paddle_lite_mini as paddle
from paddle_lite_mini import _core, memory


def floats(*shape, seed=0, dtype="float32"):
    return tensor(sample(dtype, shape, seed))


def counted(function):
    """The fused function, and a list that gains an item each time it is traced."""
    traces = []

    def traced(*args, **kwargs):
        traces.append(None)
        return function(*args, **kwargs)

    return paddle.fuse(traced), traces


@paddle.fuse
def gelu(x):
    """Written out."""
    return 0.5 * x * (1 + paddle.tanh(0.7978845608 * (x + 0.044715 * x**3)))


def test_decorator_keeps_the_name_and_doc():
    assert (gelu.__name__, gelu.__doc__) == ("gelu", "Written out.")
    x = floats(5, 7)
    assert_identical(gelu(x), gelu.__wrapped__(x))


def test_several_results_of_several_shapes():
    Pair = collections.namedtuple("Pair", "total mask")

    def function(x, row):
        doubled = row * 2
        return {"pair": Pair(x + doubled, x > row), "rest": [doubled, x, doubled, 3, None]}

    x, row = floats(4, 70), floats(70, seed=1)
    fused, eager = paddle.fuse(function)(x, row=row), function(x, row)
    assert type(fused["pair"]) is Pair
    for actual, expected in zip(fused["pair"], eager["pair"], strict=True):
        assert_identical(actual, expected)
    doubled, passed, again, *rest = fused["rest"]
    assert_identical(doubled, row * 2)
    assert passed is x and again is doubled and rest == [3, None]


@pytest.mark.parametrize("width", [3, 384, 5000])
def test_embedding_lookup_with_scale_and_positions(width):
    def embed(table, ids, positions):
        return paddle.gather(table, ids + 1).cast("float32") * 2.5 + positions

    table, positions = floats(50, width, dtype="bfloat16"), floats(40, width)
    ids = tensor(np.arange(40) * 7 % 49)
    assert_identical(paddle.fuse(embed)(table, ids, positions), embed(table, ids, positions))


def test_indexing_with_a_tensor_is_a_gather():
    def function(table, ids):
        return table[ids % 5, 1:] * 2

    table, ids = floats(5, 70), tensor(np.arange(12).reshape(3, 4))
    assert_identical(paddle.fuse(function)(table, ids), function(table, ids))


def test_views_of_arguments():
    def outer(column, row):
        return column[:, None] * row.reshape([1, -1])

    fused, traces = counted(outer)
    for size in (3, 8):
        column, row = floats(size), floats(size + 1)
        assert_identical(fused(column, row), outer(column, row))
    assert len(traces) == 1


def test_new_shapes_and_floats_do_not_trace_again():
    def blend(x, y, weight):
        return x * (1 - weight) + weight / 2 * y

    fused, traces = counted(blend)
    for shape, weight in [((2, 3), 0.25), ((5, 1), -3.0), ((0, 4), 1e30)]:
        x, y = floats(*shape), floats(*shape, seed=1)
        assert_identical(fused(x, y, weight), blend(x, y, weight))
    assert len(traces) == 1
    fused(x.cast("float64"), y, 0.5)
    fused(x, y, 0.5)
    assert len(traces) == 2


@pytest.mark.parametrize(
    "use",
    [math.sqrt, np.sqrt, round, lambda s: 1 if s > 2 else -1, lambda s: max(s, 3.0)],
)
def test_a_float_that_python_reads_is_never_stale(use):
    def function(x, s):
        assert isinstance(s, float)
        return x * use(s)

    fused, x = paddle.fuse(function), floats(4)
    for s in (1.0, 4.0, 9.0, 1.0):
        assert_identical(fused(x, s), function(x, s))


def test_a_shape_that_python_reads_is_never_stale():
    fused, traces = counted(lambda x: x / x.shape[0])
    for size in (2, 5, 2):
        assert_identical(fused(floats(size)), floats(size) / size)
    assert len(traces) == 2


def test_the_cache_is_bounded():
    fused, traces = counted(lambda x, n: x + n)
    x = floats(2)
    for n in [*range(100), 99, 0]:
        assert_identical(fused(x, n), x + n)
    assert len(traces) == 101 and len(fused._traces) == 32


def test_captured_tensors_are_read_at_call_time():
    weight, x = floats(3), floats(3, seed=1)
    fused, traces = counted(lambda x: x * weight)
    fused(x)
    weight.add_(1)
    assert_identical(fused(x), x * weight)
    weight.to("float64")
    assert_identical(fused(x), x * weight)
    assert_identical(fused(weight), weight * weight)
    assert len(traces) == 2


def test_a_captured_tensor_passed_as_the_argument_stays_captured():
    weight, x = floats(3), floats(3, seed=1)
    fused = paddle.fuse(lambda x: x - weight * 2)
    fused(weight)
    assert_identical(fused(x), x - weight * 2)


def test_a_captured_dtype_is_never_stale():
    weight, x = floats(3), floats(3, seed=1)

    def function(x):
        return x.cast(weight.dtype), weight.astype("float32"), weight + 0

    fused = paddle.fuse(function)
    for dtype in ("float32", "float16"):
        weight.to(dtype)
        for actual, expected in zip(fused(x), function(x), strict=True):
            assert_identical(actual, expected)


def test_rebound_variables_and_replaced_weights_are_noticed():
    class Block:
        def __init__(self):
            self.parts = {"weights": [floats(3)]}

        @paddle.fuse
        def apply(self, x):
            return x * self.parts["weights"][0] + offset

    block, x, offset = Block(), floats(3, seed=1), 1.0
    block.apply(x)
    offset = 2.0
    assert_identical(block.apply(x), x * floats(3) + 2.0)
    block.parts["weights"][0] = floats(3, seed=2)
    assert_identical(block.apply(x), x * floats(3, seed=2) + 2.0)


def test_in_place_ops_on_intermediates():
    def function(x):
        y = alias = x * 2
        y += 1
        y.exp_().to("float16")
        return alias

    x = floats(9)
    assert_identical(paddle.fuse(function)(x), function(x))


def test_fused_functions_nest():
    x = floats(9)
    assert_identical(paddle.fuse(lambda x: gelu(x + 1) * 2)(x), gelu(x + 1) * 2)


CAPTURED = paddle.to_tensor([1.0, 2.0, 3.0])


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("bool", lambda x: x if x[0] > 0 else -x),
        ("sum", lambda x: x / x.sum()),
        ("sum", lambda x: x / CAPTURED.sum()),
        ("item", lambda x: x * CAPTURED.item(0)),
        ("numpy", lambda x: (x + 1).numpy()),
        ("sort", lambda x: paddle.sort(x)),
        ("reshape", lambda x: (x + 1).reshape([3, 1])),
        ("gather", lambda x: paddle.gather(x + 1, paddle.to_tensor([0]))),
        ("__getitem__", lambda x: x[x > 0]),
        ("fuse", lambda x: x[: paddle.to_tensor(2)].shape[0] * x),
        ("add_", lambda x: x.add_(1)),
        ("to", lambda x: x.to("float16")),
        ("rand", lambda x: x + paddle.rand([3])),
    ],
)
def test_refusals_name_the_operation(name, function):
    x = floats(3)
    with pytest.raises(paddle.FuseError, match=rf"^{name}\b.*cannot be fused"):
        paddle.fuse(function)(x)
    assert_identical(x, floats(3))
    assert_identical(x + 1, x.numpy() + 1)


def test_too_long_a_chain_is_refused():
    def long(x):
        for _ in range(500):
            x = x + 1
        return x

    with pytest.raises(paddle.FuseError, match="at most 400 steps"):
        paddle.fuse(long)(floats(3))


def test_a_limit_that_the_result_crosses_names_fuse():
    with pytest.raises(paddle.FuseError, match=r"^fuse: .* at most 40 tensors"):
        paddle.fuse(lambda xs: sum(xs[1:], xs[0]))([floats(3) for _ in range(40)])


def test_mutable_arguments_are_refused():
    with pytest.raises(TypeError, match="ndarray"):
        gelu(np.zeros(3))


def test_an_escaped_intermediate_has_no_elements():
    escaped = []
    paddle.fuse(lambda x: escaped.append(x * 2) or x + 1)(floats(3))
    for use in (lambda t: t.numpy(), lambda t: t + 1, lambda t: t.cast("int8"), gelu, repr):
        with pytest.raises(paddle.FuseError):
            use(escaped[0])


def test_errors_in_unused_values_are_still_raised():
    x, zeros = paddle.to_tensor([1, 2]), paddle.to_tensor([1, 0])
    with pytest.raises(ZeroDivisionError):
        paddle.fuse(lambda x, y: (x // y, x + y)[1])(x, zeros)
    with pytest.raises(IndexError, match=r"index 2 at position \[1\]"):
        paddle.fuse(lambda x: (paddle.gather(x, x), x + 1)[1])(x)


def test_a_chain_too_large_for_the_caches():
    def chain(x, row):
        return paddle.abs((x * row + 1) * x - 2)

    x, row = floats(2001, 1703), floats(1703)
    assert_identical(paddle.fuse(chain)(x, row), chain(x, row))


def test_only_the_results_are_allocated():
    x = floats(1 << 20)
    gelu(x)
    before = memory.cache_stats()
    result = gelu(x)
    after = memory.cache_stats()
    assert after["hits"] + after["misses"] == before["hits"] + before["misses"] + 1
    assert after["used_bytes"] - before["used_bytes"] == result.size * 4


def test_other_threads_stay_eager_during_a_trace():
    x, seen = floats(3), []

    def function(y):
        thread = threading.Thread(target=lambda: seen.append(((x + 1).numpy(), _core._is_fusing())))
        thread.start()
        thread.join()
        return y + 1

    paddle.fuse(function)(x)
    assert_identical(seen[0][0], x + 1)
    assert not seen[0][1]


def test_pickle_and_copy():
    x = floats(3)
    for fused in (gelu, paddle.fuse(paddle.tanh)):
        for twin in (pickle.loads(pickle.dumps(fused)), copy.deepcopy(fused)):
            assert_identical(twin(x), fused(x))
