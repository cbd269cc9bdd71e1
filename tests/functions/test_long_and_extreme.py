"""Sums stay accurate however long they are, and finite input with a finite result gives it."""

import math

import numpy as np
import pytest
from arrays import tensor
from dense import normal

import paddle_lite_mini as paddle
import paddle_lite_mini.nn.functional as F

HUGE = {"float32": 3e38, "float64": 1.7e308}
NORMS = {
    "layer": lambda x: F.layer_norm(x, x.size),
    "group": lambda x: F.group_norm(x.reshape([1, 2, -1]), 1),
    "instance": lambda x: F.instance_norm(x.reshape([1, 1, -1])),
    "batch": lambda x: F.batch_norm(x[:, None], x[:1].clone(), x[:1].clone(), training=True),
}


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
@pytest.mark.parametrize("shape", [(300_000,), (300_000, 3), (2000, 1030)])
def test_a_running_sum_is_correctly_rounded_for_equal_terms(dtype, shape):
    term = np.array(0.1, dtype)
    totals = tensor(np.full(shape, term)).cumsum(0).numpy().reshape(shape[0], -1)
    expected = (np.arange(1, shape[0] + 1) * term.real.astype("float64")).astype(dtype)
    np.testing.assert_array_equal(totals, np.broadcast_to(expected[:, None], totals.shape))


@pytest.mark.parametrize("dtype", HUGE)
def test_a_running_sum_keeps_infinity_nan_and_negative_zero(dtype):
    totals = paddle.to_tensor([-0.0, 1, math.inf, 1, -math.inf, 1], dtype).cumsum().tolist()
    assert list(map(str, totals)) == ["-0.0", "1.0", "inf", "inf", "nan", "nan"]


@pytest.mark.parametrize("dtype", HUGE)
def test_sums_and_means_do_not_overflow_on_the_way(dtype):
    huge = np.array(HUGE[dtype], dtype).item()
    x = paddle.to_tensor([[huge, huge, -huge], [1, 2, 3], [huge] * 3, [1, -math.inf, 1]], dtype)
    assert x.sum(1).tolist() == [huge, 6, math.inf, -math.inf]
    assert x.T.mean(0).tolist() == pytest.approx([huge / 3, 2, huge, -math.inf])
    assert float(paddle.full([5000], huge, dtype).mean()) == pytest.approx(huge, 1e-5)
    assert complex(paddle.complex(x[0], x[1]).sum()) == complex(huge, 6)


@pytest.mark.parametrize("dtype", HUGE)
@pytest.mark.parametrize("norm", NORMS)
def test_the_norm_of_a_constant_is_zero(norm, dtype):
    for value in (0.1, 1e4 / 3, -1e20, HUGE[dtype]):
        assert not NORMS[norm](paddle.full([1002], value, dtype)).any()


@pytest.mark.parametrize("dtype", HUGE)
@pytest.mark.parametrize("norm", NORMS)
def test_a_norm_of_huge_or_distant_values(norm, dtype):
    units = np.array([3, -1, 2, 0, -3, 1] * 7, dtype)
    expected = (units - units.mean()) / units.std()
    for values in (units * (HUGE[dtype] / 4), units * 1e19, units * 64 + 2**29):
        actual = NORMS[norm](tensor(values)).numpy().ravel()
        np.testing.assert_allclose(actual, expected, 1e-5)


def test_a_norm_of_tiny_values_without_epsilon():
    assert F.layer_norm(paddle.to_tensor([1e-30, -1e-30]), 2, epsilon=0).tolist() == [1, -1]


def test_the_cosine_of_huge_vectors():
    a, b = paddle.to_tensor([[3e30, 4e30], [0, 0]]), paddle.to_tensor([[4e30, 3e30], [1, 0]])
    assert F.cosine_similarity(a, b).tolist() == pytest.approx([0.96, 0])


def test_the_cosine_of_a_huge_vector_with_a_tiny_one_or_with_zeros():
    a, b = paddle.to_tensor([[3e-30, 4e-30], [0, 0]]), paddle.to_tensor([[4e30, 3e30], [3e38, 0]])
    assert F.cosine_similarity(a, b).tolist() == pytest.approx([0.96, 0])
    assert F.cosine_similarity(b, a).tolist() == pytest.approx([0.96, 0])


@pytest.mark.parametrize("dtype", HUGE)
@pytest.mark.parametrize(("p", "expected"), [(1, 0.25), (2, 0.5)])
def test_normalizing_a_vector_whose_length_overflows(dtype, p, expected):
    x = paddle.to_tensor([[HUGE[dtype]] * 4, [1e-3] * 4], dtype)
    np.testing.assert_allclose(F.normalize(x, p).numpy(), expected, 1e-6)


@pytest.mark.parametrize(("dtype", "term"), [("bfloat16", 1), ("float16", 0.1), ("float32", 0.1)])
def test_fold_rounds_a_long_sum_once(dtype, term):
    patches = paddle.full([1, 400, 400], term, dtype)
    result, total = F.fold(patches, [1, 799], [1, 400]), patches[0, 0].cast("float64").sum()
    assert (result.dtype, result.max().item()) == (patches.dtype, total.cast(dtype).item())


@pytest.mark.parametrize("equation", ["i->", "i,i", "i,i,i"])
def test_a_long_einsum_is_as_accurate_as_a_sum(equation):
    tenths = paddle.full([3_000_000], 0.1)
    operands = [tenths, *[paddle.ones_like(tenths)] * equation.count(",")]
    assert float(paddle.einsum(equation, *operands)) == pytest.approx(300_000, 2e-6)


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("bhqd,bhkd->bhqk", [(2, 3, 20, 16), (2, 3, 21, 16)]),
        ("...ij,...jk", [(4, 1, 20, 16), (3, 16, 5)]),
        ("a...,a...->...", [(30, 1, 40), (30, 6, 1)]),
        ("iij, jB", [(20, 20, 4), (4, 3)]),
        ("ij,jk,kl->li", [(30, 40), (40, 2), (2, 50)]),
        ("ij,k->kj", [(30, 40), (7,)]),
        ("ij,,j->", [(30, 40), (), (1,)]),
        ("ji", [(30, 40)]),
        ("ij->ij", [(30, 40)]),
    ],
)
def test_a_large_einsum_gives_numpys_values_in_new_memory(equation, shapes):
    arrays = [np.asarray(normal(*shape)) for shape in shapes]
    tensors = [tensor(array) for array in arrays]
    result = paddle.einsum(equation, *tensors)
    np.testing.assert_allclose(result.numpy(), np.einsum(equation, *arrays), 1e-4, 1e-4)
    result.zero_()
    assert np.array_equal(tensors[0].numpy(), arrays[0])


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (7, 17)])
def test_a_long_product_does_not_drift(rows, columns, dtype):
    depth = 500_001
    x, y = paddle.full([rows, depth], 0.1, dtype), paddle.ones([depth, columns], dtype)
    np.testing.assert_allclose((x @ y).numpy(), depth * float(np.float32(0.1)), 3e-6)


def test_a_long_product_keeps_its_batches_bias_and_refusals():
    x, y, bias = normal(2, 3, 70_001), normal(70_001, 5), normal(5)
    actual = F.linear(tensor(x), tensor(y), tensor(bias)).numpy()
    np.testing.assert_allclose(actual, x.astype("float64") @ y + bias, 0, 1e-3)
    with pytest.raises(ValueError, match=r"\[2, 3, 70001\] and \[5\] cannot"):
        tensor(x) @ tensor(bias)


@pytest.mark.parametrize("shape", [(1, 1, 300_000), (1, 300_000, 1)])
def test_a_long_convolution_does_not_drift(shape):
    result = F.conv1d(paddle.full(shape, 0.1), paddle.ones(shape))
    assert result.dtype == paddle.float32
    assert result.item() == pytest.approx(300_000 * float(np.float32(0.1)), 1e-7)


@pytest.mark.parametrize(("q", "k", "v"), [(0.1, 0.1, 3e38), (1e19, 1e19, 2), (-1e30, 1e30, 2)])
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_attention_does_not_overflow_on_the_way(q, k, v, dtype):
    q, k, v = (paddle.full([1, 9, 2, 5], value, dtype) for value in (q, k, v))
    for options in {}, {"is_causal": True}, {"attn_mask": paddle.arange(9) > 2}:
        assert F.scaled_dot_product_attention(q, k, v, **options).tolist() == v.tolist()


def test_attention_ignores_what_a_masked_key_holds():
    q, k, v = (normal(1, 6, 1, 4) for _ in range(3))
    expected = F.scaled_dot_product_attention(tensor(q), tensor(k[:, :5]), tensor(v[:, :5]))
    k[:, 5], v[:, 5] = np.nan, np.inf
    actual = F.scaled_dot_product_attention(tensor(q), tensor(k), tensor(v), paddle.arange(6) < 5)
    np.testing.assert_allclose(actual.numpy(), expected.numpy(), 0, 1e-6)


def test_the_mean_of_huge_integers():
    rows = [[2**62] * 4, [-(2**63)] * 4, [2**63 - 1] * 3 + [5], [-7, 0, 0, 0]]
    expected = [2**62, -(2**63), (3 * (2**63 - 1) + 5) // 4, -1]
    assert paddle.to_tensor(rows).mean(1).tolist() == expected


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_lerp_between_ends_that_are_far_apart(dtype):
    most = float(np.finfo(dtype).max)
    ends = paddle.full([3], most, dtype)
    weights = paddle.to_tensor([0, 0.5, 1], dtype)
    assert paddle.lerp(-ends, ends, weights).tolist() == [-most, 0, most]
