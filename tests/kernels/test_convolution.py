"""Each algorithm for convolution against float64, at the edges of its tiles and blocks."""

import itertools
import os

import numpy as np
import pytest
from arrays import HALVES, assert_identical, tensor
from dense import ALGORITHMS, assert_close_to_sum, convolve, convolve_transposed, normal

import paddle_lite_mini as paddle
import paddle_lite_mini.nn.functional as F

pytestmark = pytest.mark.kernels

RANDOM_CASES = 3000 if os.environ.get("THOROUGH") else 150
CHANNELS_LAST = {1: "NLC", 2: "NHWC", 3: "NDHWC"}


def call(function, x, weight, bias, channels_last, **options):
    if not channels_last:
        return function(tensor(x), tensor(weight), tensor(bias), **options)
    options["data_format"] = CHANNELS_LAST[x.ndim - 2]
    pixels = tensor(np.ascontiguousarray(np.moveaxis(x, 1, -1)))
    result = function(pixels, tensor(weight), tensor(bias), **options)
    assert result.is_contiguous()
    return result.moveaxis(-1, 1)


def check(x_shape, weight_shape, dtype="float32", transposed=False, units=16, **options):
    x, weight = normal(*x_shape, dtype=dtype), normal(*weight_shape, dtype=dtype)
    reference = convolve_transposed if transposed else convolve
    exact, magnitude = reference(x, weight, **options), reference(abs(x), abs(weight), **options)
    bias = normal(exact.shape[1], dtype=dtype)
    by_channel = bias.reshape(-1, *[1] * (x.ndim - 2))
    function = getattr(F, f"conv{x.ndim - 2}d{'_transpose' * transposed}")
    for channels_last in (False, True):
        actual = call(function, x, weight, bias, channels_last, **options)
        note = x_shape, weight_shape, options, channels_last
        assert_close_to_sum(actual, exact + by_channel, magnitude + abs(by_channel), note, units)


def random_cases(transposed):
    generator = np.random.default_rng(transposed)

    def pick(choices, count=None):
        return generator.choice(choices, count).tolist()

    for _ in range(RANDOM_CASES):
        axes, groups = pick([1, 2, 2, 3], 1)[0], pick([1, 1, 2, 9], 1)[0]
        channels, filters = pick([1, 1, 2, 3, 9, 17], 2)
        kernel, stride = pick([1, 1, 2, 3, 3, 5], axes), pick([1, 1, 2, 2, 3], axes)
        dilation, padding = pick([1, 1, 1, 2, 4], axes), pick([0, 0, 1, 2, 6], 2 * axes)
        sizes = pick([1, 2, 3, 7, 8], axes - 1) + pick([1, 4, 15, 16, 17, 33, 70], 1)
        options = {"stride": stride, "padding": padding, "dilation": dilation, "groups": groups}
        reach, pads = (np.array(kernel) - 1) * dilation, np.reshape(padding, (-1, 2)).sum(1)
        if transposed:
            options["output_padding"] = [int(generator.integers(step)) for step in stride]
            fits = ((np.array(sizes) - 1) * stride + reach >= pads).all()
            weight = groups * channels, filters, *kernel
        else:
            fits = (sizes + pads > reach).all()
            weight = groups * filters, channels, *kernel
        if fits:
            yield (pick([1, 3], 1)[0], groups * channels, *sizes), weight, options


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("transposed", [False, True])
def test_random_geometry(dtype, transposed):
    for x, weight, options in random_cases(transposed):
        check(x, weight, dtype, transposed, **options)


@pytest.mark.parametrize(("taps", "stride"), [(3, 1), (3, 2), (5, 1), (5, 2), (7, 1)])
def test_depthwise_at_every_size(taps, stride):
    for height, width in [
        *zip(range(1, 36), itertools.cycle([1, 9, 20])),
        *((5, n) for n in range(1, 36)),
    ]:
        options = {"stride": stride, "padding": taps // 2, "groups": 19}
        check((1, 19, height, width), (19, 1, taps, taps), **options)
    check((2, 3, 9, 40), (6, 1, taps, 4), stride=[stride, 3], dilation=[1, 2], padding=3, groups=3)


def test_winograd_at_every_size():
    sizes = [*itertools.product([6, 7, 8, 9], repeat=2), (3, 63), (3, 64), (4, 65), (70, 3)]
    for size, padding in zip(sizes, itertools.cycle([1, [2, 0, 1, 2], 2])):
        check((2, 24, *size), (25, 24, 3, 3), padding=padding, units=256)
    x, weight = normal(1, 24, 5, 5), normal(24, 24, 3, 3)  # some tiles lie wholly in the padding
    actual = F.conv2d(tensor(x), tensor(weight), padding=9).numpy()
    np.testing.assert_allclose(actual, convolve(x, weight, padding=9), 0, 2e-4)
    for dilation, size in [(2, (15, 31)), ([3, 1], (23, 9)), ([1, 7], (8, 83)), (8, (30, 95))]:
        check((1, 24, *size), (24, 24, 3, 3), padding=dilation, dilation=dilation, units=256)
    for channels, filters in [(31, 63), (63, 31), (64, 64), (65, 33), (129, 65)]:
        check((1, channels, 8, 9), (filters, channels, 3, 3), units=64)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_several_blocks_on_any_number_of_threads(name, three_threads):
    x, weight, options = ALGORITHMS[name]
    check(x, weight, units=64 if "winograd" in name else 16, **options)
    for channels_last in (False, True):
        results = []
        for threads in (1, 2, 5):
            paddle.set_num_threads(threads)
            arrays = normal(*x), normal(*weight), normal(weight[0])
            results.append(call(F.conv2d, *arrays, channels_last, **options))
            assert_identical(results[-1], results[0].numpy(), threads)


@pytest.mark.parametrize("dtype", HALVES)
@pytest.mark.parametrize("name", ALGORITHMS)
def test_sixteen_bit_floats_are_widened_exactly(name, dtype):
    x, weight, options = ALGORITHMS[name]
    narrow = [tensor(normal(*shape)).cast(dtype) for shape in (x, weight, weight[:1])]
    expected = F.conv2d(*(t.cast("float32") for t in narrow), **options).cast(dtype)
    assert_identical(F.conv2d(*narrow, **options), expected.numpy())


@pytest.mark.parametrize("value", [np.nan, np.inf, 3e38])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_an_extreme_value_reaches_only_the_outputs_that_read_it(name, value):
    x_shape, weight_shape, options = ALGORITHMS[name]
    x, weight = normal(*x_shape), np.full(weight_shape, 0.5, "float32")
    x[0, 0, x.shape[2] // 2, x.shape[3] // 2] = value
    actual = F.conv2d(tensor(x), tensor(weight), **options).numpy()
    np.testing.assert_allclose(actual, convolve(x, weight, **options), 1e-4, 1e-3)


def test_a_long_kernel_adds_up_accurately():
    total = F.conv1d(paddle.full([1, 1, 100_010], 0.1), paddle.ones([1, 1, 100_000]))
    np.testing.assert_allclose(total.numpy(), 10_000, 5e-6)


def test_a_kernel_as_large_as_its_image():
    check((1, 2, 150, 260), (3, 2, 140, 150), stride=[1, 20])


def test_no_channels_give_the_bias():
    x, bias = paddle.ones([1, 0, 3, 3]), paddle.to_tensor([1.0, 2.0])
    assert F.conv2d(x, paddle.ones([2, 0, 3, 3]), bias).flatten().tolist() == [1, 2]
    assert F.conv2d_transpose(x, paddle.ones([0, 2, 1, 1]), bias)[0, :, 2, 2].tolist() == [1, 2]
    assert F.conv2d(paddle.zeros([0, 2, 5, 5]), paddle.ones([3, 2, 2, 2])).shape == [0, 3, 4, 4]


@pytest.mark.parametrize("option", ["stride", "padding", "dilation"])
def test_absurd_geometry_is_refused(option):
    options = {"padding": 2**41 * (option == "dilation"), option: 2**40}
    with pytest.raises(ValueError, match=r"below 2\*\*31"):
        F.conv2d(paddle.ones([1, 1, 4, 4]), paddle.ones([1, 1, 2, 2]), **options)
