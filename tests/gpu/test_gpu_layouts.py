"""Each way in which a kernel walks memory: broadcasts, strides, vector lanes and their tails."""

import itertools

import numpy as np
import pytest
from arrays import LAYOUTS, assert_identical, sample, tensor
from gather_cases import ITEM_DTYPES

import paddle_lite_mini as paddle
from paddle_lite_mini.fluid import layers

ARITHMETIC = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide}

# Threads take several positions only in larger tensors, where a row may end among them or not.
IMAGES = {"small": (2, 5, 3, 7), "ragged rows": (2, 5, 21, 23), "whole rows": (2, 5, 21, 24)}

# The broadcasts of Paddle Lite's Metal kernel, as the shapes of x and y.
METAL_FORMS = {
    "same shape": lambda n, c, h, w: ((n, c, h, w), (n, c, h, w)),
    "one number": lambda n, c, h, w: ((n, c, h, w), (1,)),
    "channel": lambda n, c, h, w: ((n, c, h, w), (1, c, 1, 1)),
    "plane": lambda n, c, h, w: ((n, c, h, w), (h, w)),
    "width": lambda n, c, h, w: ((n, c, h, w), (w,)),
    "y has one row": lambda n, c, h, w: ((n, c, h, w), (n, c, 1, w)),
    "y has one column": lambda n, c, h, w: ((n, c, h, w), (n, c, h, 1)),
    "x has one row": lambda n, c, h, w: ((n, c, 1, w), (n, c, h, w)),
    "x has one column": lambda n, c, h, w: ((n, c, h, 1), (n, c, h, w)),
}


def operands(form, image):
    return [sample("float32", shape, i) for i, shape in enumerate(METAL_FORMS[form](*image))]


def expected(name, act, x, y):
    result = ARITHMETIC[name](x, y)
    return np.maximum(result, 0) if act else result


@paddle.fuse
def all_arithmetic(x, y):
    results = (x + y, x - y, x * y, x / y)
    return (*results, *(paddle.nn.functional.relu(result) for result in results))


@pytest.mark.parametrize("image", IMAGES)
@pytest.mark.parametrize("form", METAL_FORMS)
def test_arithmetic_with_and_without_relu(device, form, image):
    x, y = operands(form, IMAGES[image])
    results = all_arithmetic(tensor(x, place=device), tensor(y, place=device))
    cases = itertools.product([None, "relu"], ARITHMETIC)
    for (act, name), result in zip(cases, results, strict=True):
        assert_identical(result, expected(name, act, x, y), f"{name}, {act}")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("act", [None, "relu"])
@pytest.mark.parametrize("name", ARITHMETIC)
def test_legacy_axis_and_act(device, name, act):
    x, y = operands("channel", IMAGES["small"])
    function = getattr(layers, f"elementwise_{name}")
    result = function(tensor(x, place=device), tensor(y.ravel(), place=device), axis=1, act=act)
    assert result.place == paddle.Place(device)
    assert_identical(result, expected(name, act, x, y))


@pytest.mark.long
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("form", METAL_FORMS)
def test_each_arithmetic_form_alone(device, form):
    for image, name, act in itertools.product(IMAGES.values(), ARITHMETIC, [None, "relu"]):
        x, y = operands(form, image)
        function = getattr(layers, f"elementwise_{name}")
        result = function(tensor(x, place=device), tensor(y, place=device), act=act)
        assert_identical(result, expected(name, act, x, y), f"{name}, {act}, {image}")


@pytest.mark.memory_access
@pytest.mark.parametrize("shape", [(3, 5), (67, 63), (3, 461, 3), (3, 461, 4), (17, 9, 45)])
def test_every_layout_in_one_kernel(device, shape):
    arrays = [sample("int32", shape, seed) for seed in range(len(LAYOUTS))]
    tensors = map(tensor, arrays, LAYOUTS, itertools.repeat(device))
    mixed = paddle.fuse(lambda a, b, c, d, e: (a - b) * c ^ d + e)
    assert_identical(mixed(*tensors), mixed(*map(tensor, arrays)))


@pytest.mark.memory_access
@pytest.mark.parametrize("dtype", ITEM_DTYPES)
def test_every_tail_of_every_item_size(device, dtype):
    for length in range(4096, 4096 + 33):
        array = sample(dtype, length)
        assert_identical(tensor(array, place=device).clone(), array)


@pytest.mark.memory_access
def test_views_at_every_alignment(device):
    array = sample("int16", 4200)
    x = tensor(array, place=device)
    for start in range(17):
        assert_identical(x[start:] + 1, array[start:] + 1)


@pytest.mark.memory_access
@pytest.mark.parametrize("columns", [slice(4, 68), slice(1, 66), slice(None, None, -2)])
def test_a_store_touches_only_its_view(device, columns):
    array = sample("float32", (131, 72))
    x = tensor(array, place=device)
    x[:, columns] = 7
    array[:, columns] = 7
    assert_identical(x, array)


@pytest.mark.memory_access
def test_overlapping_operands_are_read_first(device):
    array = sample("float32", (70, 70))
    x = tensor(array, place=device)
    x += x.T
    assert_identical(x, array + array.T)


@pytest.mark.memory_access
def test_nine_axes(device):
    array, order = sample("float32", (2, 3) * 4 + (5,)), range(8, -1, -1)
    assert_identical(tensor(array, place=device).transpose(list(order)), array.transpose(order))


@pytest.mark.parametrize("shape", [(), (1,), (0,), (3, 0, 2)])
def test_tiny_and_empty_tensors(device, shape):
    array = sample("float32", shape)
    assert_identical(tensor(array, place=device) * 2, np.asarray(array * 2))


@pytest.mark.long
def test_offsets_beyond_32_bits(device):
    rows = 2**21 + 3
    x = paddle.empty([rows, 1024], "uint8").to(device)
    x[:] = tensor(np.arange(1024).astype("uint8"), place=device)
    x[-1] += 1
    picked = paddle.gather(x, paddle.to_tensor([0, rows - 2, rows - 1], place=device))
    assert_identical(picked, (np.arange(1024) + np.array([[0], [0], [1]])).astype("uint8"))
