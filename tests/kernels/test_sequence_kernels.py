"""Attention against float64, and the recurrent layers' loop in C against their cells in Python."""

import copy
import itertools

import numpy as np
import pytest
from arrays import HALVES, assert_identical, tensor
from dense import normal

import paddle_lite_mini as paddle
import paddle_lite_mini.nn.functional as F
from paddle_lite_mini import nn

pytestmark = pytest.mark.kernels


def attention(q, k, v, mask=None, is_causal=False):
    q, k, v = (t.astype("float64").swapaxes(1, 2) for t in (q, k, v))
    k, v = (np.repeat(t, q.shape[1] // t.shape[1], 1) for t in (k, v))
    scores = q @ k.swapaxes(2, 3) / np.sqrt(q.shape[3])
    if mask is not None:
        scores = np.where(mask, scores, -np.inf) if mask.dtype == bool else scores + mask
    if is_causal:
        scores = np.where(np.tri(*scores.shape[2:], dtype=bool), scores, -np.inf)
    weights = np.exp(scores - scores.max(3, keepdims=True, initial=-1e300))
    return (weights @ v / np.maximum(weights.sum(3, keepdims=True), 1e-300)).swapaxes(1, 2)


def check_attention(queries, keys, size=8, mask=None, is_causal=False, dtype="float32"):
    q = normal(2, queries, 4, size, dtype=dtype) * 2
    k, v = normal(2, keys, 2, size, dtype=dtype), normal(2, keys, 2, size + 3, dtype=dtype)
    given = None if mask is None else tensor(mask)
    actual = F.scaled_dot_product_attention(tensor(q), tensor(k), tensor(v), given, 0, is_causal)
    np.testing.assert_allclose(actual.numpy(), attention(q, k, v, mask, is_causal), 0, 1e-5)


@pytest.mark.parametrize("is_causal", [False, True])
def test_attention_at_every_size(is_causal):
    for length in [*range(1, 35), 95, 96, 97]:
        check_attention(length, length, is_causal=is_causal)
        check_attention(5, length, length, is_causal=is_causal)
    for queries, keys in [(1, 4200), (3, 0), (700, 600), (90, 1100)]:
        check_attention(queries, keys, is_causal=is_causal)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shape", [(2, 4, 90, 600), (2, 1, 1, 600), (90, 1), (600,)])
def test_attention_masks(shape, dtype):
    allowed = normal(*shape) > 0.3
    if shape[-1] > 1:
        allowed.reshape(-1, 600)[0, :550] = False  # so that a whole block of keys is masked
    for mask, is_causal in itertools.product(
        [allowed, normal(*shape) * 9, np.where(allowed, 0, -np.inf)], [False, True]
    ):
        check_attention(90, 600, mask=mask, is_causal=is_causal, dtype=dtype)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_query_that_may_attend_to_nothing_gives_zeros(dtype):
    x = tensor(normal(1, 2, 1, 4, dtype=dtype))
    result = F.scaled_dot_product_attention(x, x, x, paddle.to_tensor([[True, False], [False] * 2]))
    assert result[0, :, 0].tolist() == [x[0, 0, 0].tolist(), [0] * 4]


def test_a_nan_in_a_query_stays_in_its_row():
    q, k = normal(1, 9, 1, 4), normal(1, 20, 1, 4)
    q[0, 3, 0, 1] = np.nan
    result = F.scaled_dot_product_attention(tensor(q), tensor(k), tensor(k))
    assert result.isnan().sum([0, 2, 3]).tolist() == [0, 0, 0, 4, 0, 0, 0, 0, 0]


def in_python(layer):
    """A hook on each cell makes the layer call it at every step."""
    hooked = copy.deepcopy(layer).to("float64")
    for cell in hooked.sublayers():
        cell.register_forward_pre_hook(lambda *arguments: None)
    return hooked


def flattened(results):
    outputs, states = results
    return [outputs, *(states if isinstance(states, tuple) else [states])]


@pytest.mark.parametrize("kind", [nn.LSTM, nn.GRU])
@pytest.mark.parametrize("time_major", [False, True])
def test_recurrent_layers_at_every_size(kind, time_major):
    sizes = [*((2, 3, size) for size in range(1, 19)), (1, 4, 64), (7, 1, 65), (26, 5, 270)]
    for batch, steps, size in sizes:
        layer = kind(5, size, 2, "bidirect", time_major)
        x = tensor(normal(steps, batch, 5) if time_major else normal(batch, steps, 5))
        first = [tensor(normal(4, batch, size) * scale) for scale in (1, -2)]
        lengths = paddle.arange(batch) % (steps + 1) if size % 2 else None
        results = []
        for model, dtype in (layer, "float32"), (in_python(layer), "float64"):
            states = tuple(state.cast(dtype) for state in first)
            results.append(model(x.cast(dtype), states if kind is nn.LSTM else states[0], lengths))
        for actual, expected in zip(*map(flattened, results), strict=True):
            np.testing.assert_allclose(actual.numpy(), expected.numpy(), 0, 1e-5)


def test_one_cell_gives_outputs_past_a_samples_length():
    layer, x = nn.RNN(nn.LSTMCell(3, 4)), tensor(normal(2, 5, 3))
    lengths = paddle.to_tensor([2, 4])
    expected = in_python(layer)(x.cast("float64"), None, lengths)[0]
    np.testing.assert_allclose(layer(x, None, lengths)[0].numpy(), expected.numpy(), 0, 1e-6)


@pytest.mark.parametrize("name", ["weight_hh_l0", "bias_ih_l1_reverse"])
def test_a_parameter_replaced_under_its_flat_name_is_used(name):
    replaced, x = nn.LSTM(3, 2, 2, "bidirect"), tensor(normal(1, 4, 3))
    zeroed = copy.deepcopy(replaced)
    getattr(zeroed, name).zero_()
    setattr(replaced, name, copy.deepcopy(getattr(zeroed, name)))
    assert_identical(replaced(x)[0], zeroed(x)[0].numpy())
    assert len(replaced.parameters()) == len(zeroed.parameters())


def results_of(x, lstm):
    heads = x.reshape([2, 150, 4, 16])
    return [F.scaled_dot_product_attention(heads, heads, heads, is_causal=True), lstm(x)[0]]


def test_results_do_not_depend_on_threads(three_threads):
    x, lstm = tensor(normal(2, 150, 64)), nn.LSTM(64, 200)
    shared = results_of(x, lstm)
    paddle.set_num_threads(1)
    for actual, expected in zip(results_of(x, lstm), shared, strict=True):
        assert_identical(actual, expected.numpy())


@pytest.mark.parametrize("dtype", HALVES)
def test_sixteen_bit_floats_are_rounded_once(dtype):
    x, lstm = tensor(normal(2, 150, 64)).cast(dtype), nn.LSTM(64, 20).to(dtype)
    narrow = results_of(x, lstm)
    for actual, wide in zip(narrow, results_of(x.cast("float32"), lstm.to("float32")), strict=True):
        assert_identical(actual, wide.cast(dtype).numpy())


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_layer_that_gives_its_weights_gives_zeros_for_a_masked_query(dtype):
    layer = nn.MultiHeadAttention(4, 2, need_weights=True).to(dtype)
    mask = paddle.to_tensor([[0, 0], [-np.inf, -np.inf]], dtype)
    output, weights = layer(paddle.ones([1, 2, 4], dtype), attn_mask=mask)
    assert weights[0, 0].tolist() == [[0.5, 0.5], [0, 0]]
    assert not output[0, 1].any()


def test_attention_takes_none_for_training():
    x = paddle.ones([1, 2, 1, 4], "float64")
    assert F.scaled_dot_product_attention(x, x, x, None, 0.5, training=None).equal_all(x)


def test_a_cell_runs_to_lengths_in_an_array():
    layer, x = nn.RNN(nn.GRUCell(2, 3)), paddle.ones([2, 4, 2])
    _, expected = layer(x, None, paddle.to_tensor([1, 3]))
    assert layer(x, None, np.array([1, 3]))[1].allclose(expected, atol=1e-6)
