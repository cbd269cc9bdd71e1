"""References in float64 for products and convolutions, and the bounds that results must keep."""

import itertools

import numpy as np

EPSILON = {"float32": 2.0**-24, "float64": 2.0**-53}

# x, weight and options that reach each algorithm, with several blocks.
ALGORITHMS = {
    "pointwise": ((2, 40, 13, 30), (50, 40, 1, 1), {}),
    "pointwise in groups": ((2, 40, 13, 30), (50, 20, 1, 1), {"groups": 2}),
    "pointwise of one pixel": ((3, 300, 1, 1), (70, 300, 1, 1), {}),
    "direct": ((2, 70, 45, 39), (37, 70, 3, 3), {"stride": 2, "padding": 1}),
    "direct over images": ((9, 10, 5, 4), (260, 10, 3, 2), {"padding": 1}),
    "direct over wide rows": ((1, 3, 9, 2000), (8, 3, 5, 5), {"stride": 2, "dilation": 2}),
    "depthwise": ((2, 37, 43, 270), (37, 1, 3, 3), {"groups": 37, "padding": 1}),
    "depthwise, strided": ((2, 70, 14, 14), (70, 1, 5, 5), {"groups": 70, "stride": 2}),
    "winograd": ((2, 70, 21, 75), (45, 70, 3, 3), {"padding": 1}),
    "winograd, dilated": ((1, 24, 23, 31), (24, 24, 3, 3), {"padding": 2, "dilation": 2}),
    "winograd of one block": ((1, 130, 11, 11), (140, 130, 3, 3), {"padding": 1}),
}


def normal(*shape, dtype="float32"):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def assert_close_to_sum(actual, expected, magnitude, note="", units=16):
    """Within `units` roundings of `magnitude`, the sum of the absolute values of the terms."""
    actual = np.asarray(actual)
    assert actual.shape == expected.shape, note
    excess = np.abs(actual - expected) - units * EPSILON[actual.dtype.name] * magnitude
    assert (excess <= 0).all(), (note, np.unravel_index(excess.argmax(), excess.shape))


def _per_axis(value, axes):
    return list(value) if isinstance(value, list | tuple) else [value] * axes


def _pairs(padding, axes):
    amounts = _per_axis(padding, axes)
    return np.broadcast_to(np.reshape(amounts, (axes, -1)), (axes, 2)).tolist()


def _taps(kernel, counts, stride, dilation):
    """Each tap, with the positions of the padded signal that it meets."""
    strides, gaps = _per_axis(stride, len(kernel)), _per_axis(dilation, len(kernel))
    for tap in itertools.product(*map(range, kernel)):
        parts = zip(tap, gaps, counts, strides, strict=True)
        yield (
            (..., *tap),
            (..., *(slice(t * g, t * g + (n - 1) * s + 1, s) for t, g, n, s in parts)),
        )


def _mix(matrix, signal, groups):
    """[groups * out, in] times [images, groups * in, ...], in each group."""
    grouped = signal.reshape(len(signal), groups, matrix.shape[1], -1)
    mixed = matrix.reshape(groups, -1, matrix.shape[1]) @ grouped
    return mixed.reshape(len(signal), -1, *signal.shape[2:])


def convolve(x, weight, stride=1, padding=0, dilation=1, groups=1):
    axes, kernel = x.ndim - 2, np.array(weight.shape[2:])
    padded = np.pad(x.astype("float64"), [(0, 0), (0, 0), *_pairs(padding, axes)])
    room = np.array(padded.shape[2:]) - (kernel - 1) * dilation - 1
    taps = _taps(kernel, room // stride + 1, stride, dilation)
    return sum(_mix(weight[tap], padded[met], groups) for tap, met in taps)


def convolve_transposed(x, weight, stride=1, padding=0, output_padding=0, dilation=1, groups=1):
    kernel, sizes = np.array(weight.shape[2:]), np.array(x.shape[2:])
    turned = weight.reshape(groups, -1, *weight.shape[1:]).swapaxes(1, 2)
    turned = turned.reshape(-1, *turned.shape[2:])
    spans = (sizes - 1) * stride + (kernel - 1) * dilation + 1 + output_padding
    padded = np.zeros((len(x), len(turned), *spans))
    for tap, met in _taps(kernel, sizes, stride, dilation):
        padded[met] += _mix(turned[tap], x.astype("float64"), groups)
    pairs = zip(_pairs(padding, len(sizes)), spans, strict=True)
    return padded[(..., *(slice(before, span - after) for (before, after), span in pairs))]
