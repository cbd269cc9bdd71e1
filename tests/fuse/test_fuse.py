"""What fuse takes, and what it refuses."""

import collections
import copy
import pickle
import threading
import types

import numpy as np
import pytest
from arrays import assert_identical, sample, tensor

import paddle_lite_mini as paddle
from paddle_lite_mini import memory


def floats(*shape, seed=0, dtype="float32"):
    return tensor(sample(dtype, shape, seed))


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

    fused = paddle.fuse(outer)
    for size in (3, 8):
        column, row = floats(size), floats(size + 1)
        assert_identical(fused(column, row), outer(column, row))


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


def test_arrays_and_other_objects_go_in_and_out():
    def function(x, array, self):
        return types.SimpleNamespace(total=x + array, scaled=x * self.scale)

    x, array, settings = floats(3), sample("float32", (3,), 1), types.SimpleNamespace(scale=3)
    result = paddle.fuse(function)(x, array, self=settings)
    assert_identical(result.total, x + array)
    assert_identical(result.scaled, x * 3)


def test_values_that_the_function_keeps_are_computed_too():
    kept = []

    def function(x):
        kept.extend(x + step for step in range(90))
        return x * 2

    x = floats(3)
    assert_identical(paddle.fuse(function)(x), x * 2)
    for step, value in enumerate(kept):
        assert_identical(value, x + step)


def test_an_error_of_the_functions_own_comes_once_and_spoils_nothing():
    kept = []

    def function(x):
        kept.append(x * 2)
        return {}["absent"]

    with pytest.raises(KeyError, match="absent"):
        paddle.fuse(function)(floats(3))
    (value,) = kept
    assert_identical(value, floats(3) * 2)


def test_a_value_from_a_pass_that_failed_has_no_elements():
    kept, x = [], paddle.to_tensor([1, 0])
    with pytest.raises(ZeroDivisionError):
        paddle.fuse(lambda x: kept.append(1 // x))(x)
    for use in (lambda t: t.numpy(), lambda t: t + 1, lambda t: t.cast("int8"), gelu, repr):
        with pytest.raises(paddle.FuseError):
            use(kept[0])


def test_the_function_may_handle_a_bad_index():
    def look_up(table, ids):
        try:
            return table[ids + 1] * 2
        except IndexError:
            return -table

    table = paddle.to_tensor([1.0, 2.0])
    assert paddle.fuse(look_up)(table, paddle.to_tensor([0])).tolist() == [4]
    assert paddle.fuse(look_up)(table, paddle.to_tensor([1])).tolist() == [-1, -2]


def test_a_bad_index_is_raised_even_if_a_second_run_would_miss_it():
    batches = iter(paddle.to_tensor([[5], [0]]).unbind())
    with pytest.raises(IndexError):
        paddle.fuse(lambda table: table[next(batches)])(floats(2))


def test_a_bad_divisor_comes_before_a_later_error():
    with pytest.raises(ZeroDivisionError, match="floor_divide"):
        paddle.fuse(lambda x: (1 // x) + floats(3))(paddle.to_tensor([1, 0]))


def test_a_tensor_of_one_value_takes_no_memory_until_it_must():
    def floor_at_zero(x):
        return paddle.where(x > 0, x, paddle.zeros_like(x))

    x = floats(1 << 16)
    memory.empty_cache()
    result = paddle.fuse(floor_at_zero)(x)
    assert memory.cache_stats()["cached_bytes"] < x.size
    assert_identical(result, floor_at_zero(x))


@pytest.mark.parametrize(
    "use",
    [
        lambda x, ones: ones,
        lambda x, ones: ones.T[1:] * 2,
        lambda x, ones: ones.reshape([-1])[x.cast("int32") % 6],
        lambda x, ones: x[paddle.ones_like(x, "int64")],
        lambda x, ones: x.clip(max=paddle.full_like(x[0, 0], 0.5)),
        lambda x, ones: paddle.nn.functional.prelu(x, paddle.full_like(x[0], 0.5)),
        lambda x, ones: paddle.to_tensor([ones, x]),
        lambda x, ones: x // paddle.full_like(x, 3, "int8") + paddle.full([3], 0.1, "bfloat16"),
    ],
)
def test_uses_of_a_tensor_of_one_value(use):
    x = floats(2, 3)
    result = paddle.fuse(lambda x: use(x, paddle.ones_like(x)))(x)
    assert_identical(result.add_(1), use(x, paddle.ones_like(x)) + 1)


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


def test_other_threads_stay_eager_during_a_call():
    x, seen = floats(3), []

    def function(y):
        thread = threading.Thread(target=lambda: seen.append((x + 1).numpy()))
        thread.start()
        thread.join()
        return y + 1

    paddle.fuse(function)(x)
    assert_identical(seen[0], x + 1)


def test_pickle_and_copy():
    x = floats(3)
    for fused in (gelu, paddle.fuse(paddle.tanh)):
        for twin in (pickle.loads(pickle.dumps(fused)), copy.deepcopy(fused)):
            assert_identical(twin(x), fused(x))
