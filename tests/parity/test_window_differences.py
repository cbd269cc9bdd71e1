"""Each difference that the compatibility page lists for pooling and resizing is real."""

from math import inf, isnan, nan

import numpy as np
import paddle as real

import paddle_lite_mini as ours


def on_both(function, rows, *arguments, **options):
    """Paddle's results and ours for one image, each as an array or a list of arrays."""
    for library in real, ours:
        x = library.to_tensor(np.array([[rows]], "float32"))
        result = getattr(library.nn.functional, function)(x, *arguments, **options)
        yield [y.numpy() for y in result] if isinstance(result, tuple) else result.numpy()


def test_nan_in_max_pooling():
    theirs, mine = on_both("max_pool2d", [[3, nan], [2, 0]], 2)
    assert theirs.item() == 2 and isnan(mine.item())
    assert all(isnan(y.item()) for y in on_both("max_pool2d", [[3, 1], [2, nan]], 2))
    _, (maximum, mask) = on_both("max_pool2d", [[3, nan], [7, nan]], 2, return_mask=True)
    assert isnan(maximum.item()) and mask.item() == 1


def test_max_pooling_of_negative_infinity():
    theirs, mine = on_both("max_pool1d", [-inf, -inf], 2, return_mask=True)
    assert [y.item() for y in theirs] == [np.finfo("float32").min, -1]
    assert [y.item() for y in mine] == [-inf, 0]


def test_same_padding_with_a_mask():
    theirs, mine = on_both("max_pool1d", [1, 2, 3, 4, 5], 2, 2, "SAME", return_mask=True)
    assert [y.ravel().tolist() for y in theirs] == [[2, 4], [1, 3]]
    assert [y.ravel().tolist() for y in mine] == [[2, 4, 5], [1, 3, 4]]


def test_area_with_channels_last():
    pixels = [[1, 10, 100], [3, 30, 300]]
    theirs, mine = on_both("interpolate", pixels, [1, 1], mode="area", data_format="NHWC")
    assert theirs.tolist() == [[[[74]]]]
    assert mine.tolist() == [[[[2, 20, 200]]]]
