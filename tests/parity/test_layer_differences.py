"""Each difference that the compatibility page lists for attention, convolution and LSTM is real."""

import numpy as np
import paddle as real
import pytest

import paddle_lite_mini as ours


def attend(library, allowed, is_causal):
    values = library.to_tensor(np.array([2, 4], "float32").reshape(1, 2, 1, 1))
    zeros, mask = library.zeros_like(values), library.to_tensor([[allowed]])
    attention = library.nn.functional.scaled_dot_product_attention
    return attention(zeros, zeros, values, mask, is_causal=is_causal).numpy().ravel().tolist()


def test_a_mask_together_with_is_causal():
    allowed = [[True, True], [False, True]]
    assert attend(real, allowed, True) == [2, 3]
    assert attend(ours, allowed, True) == [2, 4]


def test_a_query_that_may_attend_to_nothing():
    allowed = [[True, True], [False, False]]
    assert np.isnan(attend(real, allowed, False)[1])
    assert attend(ours, allowed, False) == [3, 0]


def test_a_kernel_larger_than_its_input():
    def convolve(library):
        image, kernel = library.ones([1, 1, 2, 2]), library.ones([1, 1, 3, 3])
        return library.nn.functional.conv2d(image, kernel, stride=2)

    assert convolve(real).shape == [1, 1, 1, 1]
    with pytest.raises(ValueError, match="does not fit"):
        convolve(ours)


def test_a_weight_assigned_under_its_flat_name():
    def is_used(library):
        lstm, x = library.nn.LSTM(3, 2), library.ones([1, 4, 3])
        before = lstm(x)[0].numpy()
        zeros = library.nn.initializer.Constant(0.0)
        lstm.weight_hh_l0 = library.create_parameter([8, 2], "float32", default_initializer=zeros)
        return not np.array_equal(lstm(x)[0].numpy(), before)

    assert is_used(ours) and not is_used(real)


def test_the_mean_of_smoothed_labels_under_an_ignore_index():
    def loss(library):
        layer = library.nn.CrossEntropyLoss(ignore_index=255, label_smoothing=0.1)
        return layer(library.zeros([1, 2]), library.to_tensor([0])).item()

    assert (loss(ours), loss(real)) == pytest.approx((np.log(2), np.log(2) / 2))


def test_a_centre_crop_that_is_larger_than_the_array():
    shapes = [m.vision.center_crop(np.ones((4, 4, 3)), 8).shape for m in (ours, real)]
    assert shapes == [(4, 4, 3), (2, 2, 3)]
