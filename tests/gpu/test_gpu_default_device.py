"""What a function makes for its own use goes where its operands are, not to the default device."""

import pytest
from arrays import assert_identical, sample, tensor

import paddle_lite_mini as paddle
import paddle_lite_mini.nn.functional as F
from paddle_lite_mini import nn
from paddle_lite_mini.vision import ops


def x(*shape):
    return tensor(sample("float32", shape))


def on_cpu(values, dtype):
    return paddle.to_tensor(values, dtype, "cpu")


def filled(initializer, weight):
    initializer(weight)
    return weight


def loaded(layer):
    layer.set_state_dict({"weight": sample("float32", (2, 2))})
    return layer.weight


ON_CPU = {
    "transposed convolution": lambda: F.conv2d_transpose(x(1, 2, 3, 3), x(2, 2, 3, 3)),
    "fold": lambda: F.fold(x(1, 9, 9), 5, 3, 2, 1),
    "positions of maxima": lambda: F.max_pool2d(x(1, 2, 4, 4), 2, return_mask=True)[1],
    "causal attention": lambda: F.scaled_dot_product_attention(
        *[x(1, 3, 2, 4)] * 3, is_causal=True
    ),
    "affine_grid": lambda: F.affine_grid(x(1, 2, 3), [1, 1, 4, 5]),
    "dropout": lambda: F.dropout(x(4, 4)),
    "pad": lambda: F.pad(x(2, 3), [1, 0, 0, 2]),
    "one_hot": lambda: F.one_hot(on_cpu([2, 0], "int64")),
    "sequence_mask": lambda: F.sequence_mask(on_cpu([1, 3], "int64")),
    "initial states": lambda: nn.LSTM(4, 3).cpu()(x(2, 3, 4))[0],
    "empty cache": lambda: nn.MultiHeadAttention(4, 2).gen_cache(x(1, 3, 4)).k,
    "truncated normal": lambda: filled(nn.initializer.TruncatedNormal(), x(20, 20)),
    "state from arrays": lambda: loaded(nn.Linear(2, 2, bias_attr=False).cpu()),
    "nms": lambda: ops.nms(x(9, 4)),
    "multiclass_nms3": lambda: paddle.concat(
        paddle._C_ops.multiclass_nms3(x(1, 9, 4), x(1, 2, 9), None, -9, 9, 9)[:2], 1
    ),
    "yolo_box": lambda: ops.yolo_box(
        x(1, 7, 2, 2), on_cpu([[64, 80]], "int32"), [10, 13], 2, 0.3, 16
    )[0],
    "roi_align": lambda: ops.roi_align(x(1, 2, 5, 5), x(2, 4).abs(), on_cpu([2], "int32"), 2),
    "deform_conv2d": lambda: ops.deform_conv2d(x(1, 2, 4, 4), x(1, 8, 3, 3), x(3, 2, 2, 2)),
}


@pytest.mark.parametrize("name", ON_CPU)
def test_cpu_work_does_not_depend_on_the_default_device(name, request):
    paddle.seed(0)
    expected = ON_CPU[name]()
    request.getfixturevalue("as_default")
    paddle.seed(0)
    result = ON_CPU[name]()
    assert result.place == paddle.CPUPlace()
    assert_identical(result, expected)
