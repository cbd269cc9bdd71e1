"""The less common names that Paddle's toolkits call, on both libraries."""

import hashlib
import itertools
import zipfile

import numpy as np
import paddle as real
import pytest
from nn_oracle import BOOLS, assert_same, evaluate, spellings

import paddle_lite_mini as ours
from paddle_lite_mini import _internals
from paddle_lite_mini.incubate.nn import functional as fused

BOXES = "x({}, 2, 2).abs().cumsum(-2).flatten(-2)".format
CALLS = [
    *spellings(
        "paddle.text.viterbi_decode(x(3, 6, 5), x(5, 5), t({}), {})", ([6, 1, 3], [2, 4, 4]), BOOLS
    ),
    "paddle.text.ViterbiDecoder(x(4, 4).astype('float64'))(x(1, 3, 4).astype('float64'), t([3]))",
    "paddle._legacy_C_ops.prior_box(x(1, 2, 3, 5), x(1, 3, 30, 40), 'min_sizes', [8.0],"
    " 'aspect_ratios', [2.0], 'variances', [0.1, 0.2, 0.3, 0.4], 'flip', True, 'clip', False,"
    " 'step_w', 4.0, 'step_h', 6.0)",
    f"paddle._legacy_C_ops.box_coder({BOXES(5)}, None, {BOXES(3)}, 'variance', [.1, .2, .3, .4])",
    f"paddle._legacy_C_ops.matrix_nms({BOXES('1, 20')}, F.sigmoid(x(1, 3, 20)), 'keep_top_k', 5,"
    " 'score_threshold', 0.1, 'post_threshold', 0.1, 'nms_top_k', 9)",
]


@pytest.mark.parametrize("call", CALLS)
def test_functions(call):
    assert_same(evaluate(ours, call), evaluate(real, call), call)


@pytest.mark.parametrize("lengths", [[0], [4], [1, 1]])
def test_viterbi_refuses_lengths_that_do_not_suit(lengths):
    with pytest.raises(ValueError, match="viterbi_decode"):
        ours.text.viterbi_decode(ours.ones([1, 3, 2]), ours.ones([2, 2]), ours.to_tensor(lengths))


@pytest.mark.parametrize("paddle", [ours, real])
def test_zero_copy_shares_the_memory(paddle):
    array = np.zeros(3, "float32")
    tensor = paddle.Tensor(array, zero_copy=True)
    array[1] = 5
    assert tensor.tolist() == [0, 5, 0]


def test_zero_copy_copies_what_it_cannot_share():
    read_only = np.frombuffer(bytes(8), "int32")
    assert ours.Tensor(read_only, zero_copy=True).fill_(1).tolist() == [1, 1]
    assert ours.Tensor(np.eye(2)[:, 1], zero_copy=True).is_contiguous()


def test_mmap_storage(tmp_path):
    np.arange(10, dtype="int32").tofile(path := str(tmp_path / "numbers"))
    for where in [("uint8", 4, 12), ("int32", 0, 10), ("int32", 8, 11), ("uint8", 4, 4)]:
        slices = [each.MmapStorage(path, 40).get_slice(*where).tolist() for each in (ours, real)]
        assert slices[0] == slices[1]
    assert ours.MmapStorage(path, 40).get_slice("int32", 32).tolist() == [8, 9]
    with pytest.raises(ValueError, match="bytes 0 to 44"):
        ours.MmapStorage(path, 40).get_slice("int32", 0, 11)


def test_the_helpers_of_downloads(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "data.zip", "w") as archive:
        archive.writestr("words/a.txt", "a")
    assert ours.utils.download._decompress(str(path)) == str(tmp_path / "words")
    assert (tmp_path / "words/a.txt").read_text() == "a"
    assert _internals.md5file(path) == hashlib.md5(path.read_bytes()).hexdigest()
    endpoints = ["b:2", "a:9", "b:1"]
    unique = [each.utils.download._get_unique_endpoints(endpoints[:]) for each in (ours, real)]
    assert unique[0] == unique[1]


@pytest.mark.parametrize(
    ("by_neighbours", "time_major", "has_tables"), [*itertools.product(BOOLS, repeat=3)]
)
def test_rotary_embedding_is_a_complex_product(by_neighbours, time_major, has_tables):
    """Paddle has this function only on a GPU."""
    x, positions = (
        np.random.default_rng(0).normal(size=(2, 3, 4, 6)),
        np.array([[0, 1, 2], [4, 4, 1]]),
    )
    angles = np.arange(5)[:, None] * 100.0 ** (-np.arange(3) / 3)
    first, second = np.s_[::2, 1::2] if by_neighbours else np.s_[:3, 3:]
    turned = (x[..., first] + 1j * x[..., second]) * np.exp(1j * angles[positions][:, :, None])
    table = np.empty((5, 6))
    table[:, first] = table[:, second] = angles
    tables = [ours.to_tensor(f(table)) if has_tables else None for f in (np.sin, np.cos)]
    order = [1, 0, 2, 3] if time_major else [0, 1, 2, 3]
    q = ours.to_tensor(x.transpose(order))

    *results, v = fused.fused_rotary_position_embedding(
        q, q, None, *tables, ours.to_tensor(positions), by_neighbours, time_major, 100.0
    )

    assert v is None
    for result in (each.numpy().transpose(order) for each in results):
        np.testing.assert_allclose(result[..., first] + 1j * result[..., second], turned)


def test_fused_rms_norm():
    x = np.arange(6.0).reshape(2, 3)
    result, factors = fused.fused_rms_norm_ext(ours.to_tensor(x), ours.full([3], 2.0), 0.5)
    np.testing.assert_allclose(factors, ((x**2).mean(1) + 0.5) ** -0.5)
    np.testing.assert_allclose(result, 2 * x * factors.numpy()[:, None])


@pytest.mark.parametrize("paddle", [ours, real])
def test_what_toolkits_expect_of_a_layer(paddle):
    layer = paddle.nn.Embedding(3, 2, 1)
    assert (layer.padding_idx, layer._helper.get_default_dtype()) == (1, "float32")
    with pytest.warns(UserWarning, match="is not found in the provided dict"):
        layer.set_state_dict({})
