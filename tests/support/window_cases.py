"""Poolings and interpolations at the sizes where their loops change, and plain references."""

import itertools
import math
import os
from typing import NamedTuple

import numpy as np

import paddle_lite_mini.nn.functional as F

THOROUGH = bool(os.environ.get("THOROUGH"))
FORMATS = {1: ("NCL", "NLC"), 2: ("NCHW", "NHWC"), 3: ("NCDHW", "NDHWC")}

# Each side of one, two and four vectors of every instruction set.
EDGES = range(1, 70) if THOROUGH else (1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65)


class Pool(NamedTuple):
    """`sizes` are the kernel's or, with no stride, those of an adaptive pool's output."""

    statistic: str  # max, mean or padded mean
    shape: tuple
    sizes: tuple
    stride: tuple = ()
    padding: int = 0
    ceil_mode: bool = False

    def call(self, x, **options):
        name = f"{'max' if self.statistic == 'max' else 'avg'}_pool{len(self.sizes)}d"
        if not self.stride:
            return getattr(F, f"adaptive_{name}")(x, self.sizes, **options)
        if self.statistic != "max":
            options["exclusive"] = self.statistic == "mean"
        window = self.sizes, self.stride, self.padding
        return getattr(F, name)(x, *window, ceil_mode=self.ceil_mode, **options)

    def windows(self, axis):
        """The slice that each output reads along an axis, and what a mean divides it by."""
        size, taps, padding = self.shape[axis + 2], self.sizes[axis], self.padding
        if self.stride:
            step = self.stride[axis]
            room = size + 2 * padding - taps + self.ceil_mode * (step - 1)
            starts = range(-padding, (math.trunc(room / step) + 1) * step - padding, step)
            spans = [(start, start + taps) for start in starts]
        else:
            spans = [(i * size // taps, -(-(i + 1) * size // taps)) for i in range(taps)]
        counted = padding * (self.statistic == "padded mean")
        return [
            (slice(max(start, 0), max(end, 0)), min(end, size + counted) - max(start, -counted))
            for start, end in spans
        ]

    def exact(self, x):
        lowest, divisors = np.finfo(x.dtype).min, np.ones(())
        x = x.astype(np.longdouble)
        for axis in range(len(self.sizes)):
            windows = self.windows(axis)
            parts = [np.moveaxis(x, axis + 2, 0)[part] for part, _ in windows]
            if self.statistic == "max":
                rows = [part.max(0, initial=-np.inf if len(part) else lowest) for part in parts]
            else:
                rows = [part.sum(0) for part in parts]
            x = np.stack(rows, axis + 2)
            divisors = np.multiply.outer(divisors, [divisor for _, divisor in windows])
        with np.errstate(invalid="ignore"):
            return x if self.statistic == "max" else x / divisors

    def positions(self, x):
        numbers = np.arange(math.prod(x.shape[2:]), dtype="int32").reshape(x.shape[2:])
        windows = [[part for part, _ in self.windows(axis)] for axis in range(len(self.sizes))]
        found = [
            numbers[box].ravel()[x[(..., *box)].reshape(*x.shape[:2], -1).argmax(2)]
            if numbers[box].size
            else np.full(x.shape[:2], -1, "int32")
            for box in itertools.product(*windows)
        ]
        return np.stack(found, 2).reshape(*x.shape[:2], *map(len, windows))


def _cubic(distance):
    near = 1.25 * distance**3 - 2.25 * distance**2 + 1
    return np.where(distance <= 1, near, -0.75 * (distance - 1) * (distance - 2) ** 2)


class Resize(NamedTuple):
    mode: str
    shape: tuple
    sizes: tuple
    align_corners: bool = False

    def call(self, x, **options):
        return F.interpolate(x, self.sizes, None, self.mode, self.align_corners, **options)

    def step(self, axis):
        size, count = self.shape[axis + 2], self.sizes[axis]
        if count == 1 and (self.align_corners or len(self.sizes) == 2):
            return 0
        return (size - 1) / (count - 1) if self.align_corners else size / count

    def taps(self, axis):
        """Pairs of arrays: a position for each output, and its weight."""
        outputs, step = np.arange(self.sizes[axis]), self.step(axis)
        if self.mode == "nearest":
            return [((outputs.astype("float32") * np.float32(step)).astype(int), 1)]
        sources = outputs * step if self.align_corners else (outputs + 0.5) * step - 0.5
        reach, weigh = (2, _cubic) if self.mode == "bicubic" else (1, lambda distance: 1 - distance)
        positions = [np.floor(sources).astype(int) + k for k in range(1 - reach, 1 + reach)]
        return [(at, weigh(abs(at - sources.astype(np.longdouble)))) for at in positions]

    def exact(self, x):
        x = x.astype(np.longdouble)
        for axis in range(len(self.sizes)):
            turned = np.moveaxis(x, axis + 2, -1)
            terms = (turned.take(at, -1, mode="clip") * weight for at, weight in self.taps(axis))
            x = np.moveaxis(sum(terms), -1, axis + 2)
        return x


def _sliding_pools(statistic):
    for width, (taps, step) in itertools.product(EDGES, [(2, 2), (3, 2), (3, 1), (5, 1), (2, 3)]):
        shape = (2, 3, 5, width * step + width % 2)
        yield Pool(statistic, shape, (taps, taps), (step, step), (taps - 1) // 2)
    for channels in EDGES:
        yield Pool(statistic, (2, channels, 4, 5), (3, 3), (2, 2), 1, ceil_mode=True)
    # Windows with nothing in them, and one larger than the input.
    yield Pool(statistic, (1, 2, 5, 6), (2, 1), (2, 4), 3, ceil_mode=True)
    yield Pool(statistic, (1, 2, 3, 41), (2, 20), (1, 7), 23, ceil_mode=True)
    yield Pool(statistic, (1, 2, 2, 3), (3, 4), (3, 4))
    # Wide and tall windows, on each side of where they are taken whole, and halved.
    for taps, step in itertools.product([16, 17, 32, 33, 64, 65, 512, 513, 1100], [1, 3]):
        yield Pool(statistic, (1, 3, taps + 70), (taps,), (step,), 2)
        yield Pool(statistic, (1, 3, taps + 4, 5), (taps, 2), (step, 1), 1)
    yield Pool(statistic, (1, 3, 45, 19), (3, 19), (2, 1))
    # Several tiles across and down.
    yield Pool(statistic, (1, 2, 8300), (3,), (1,), 1)
    yield Pool(statistic, (1, 2, 3, 7001), (2, 4), (1, 25), 1)
    yield Pool(statistic, (2, 2, 300, 9), (3, 3), (1, 1), 1)
    yield Pool(statistic, (1, 530, 5, 47), (3, 3), (1, 1), 1)


def _adaptive_pools(statistic):
    for size in (*EDGES, 257, 530):
        yield Pool(statistic, (1, size, 7, 7), (1, 1))
        yield Pool(statistic, (2, 3, size), (1,))
        yield Pool(statistic, (1, 2, 9, size), (4, 7))
        yield Pool(statistic, (1, 2, 3, 40), (3, size))
    for sizes in (1, 1), (1, 3), (3, 1), (70, 1), (1, 90), (6, 6):
        yield Pool(statistic, (1, 3, 70, 90), sizes)
    for shape in (1, 257, 4, 4), (2, 19, 3, 5), (1, 3, 1, 1):
        yield Pool(statistic, shape, (1, 1))
    yield Pool(statistic, (1, 3, 5, 6), (5, 6))
    yield Pool(statistic, (1, 260, 20, 50), (1, 2))
    yield Pool(statistic, (2, 3, 40, 1), (7, 1))
    if statistic == "mean":
        for sizes in (1, 1, 1), (2, 1, 1), (9, 4, 20), (2, 2, 5), (20, 3, 2), (3, 1, 37):
            yield Pool(statistic, (2, 3, 9, 11, 37), sizes)


def _resizes(mode):
    for align_corners in {False, mode != "nearest"}:
        for size in EDGES:
            yield Resize(mode, (2, 3, 3, size), (6, 2 * size), align_corners)
            yield Resize(mode, (1, 2, 7, 40), (size % 9 + 1, size), align_corners)
            yield Resize(mode, (1, size, 4, 3), (3, 5), align_corners)
        yield Resize(mode, (1, 2, 2, 1500), (3, 4200), align_corners)
        yield Resize(mode, (1, 2, 3, 20000), (2, 30), align_corners)
        yield Resize(mode, (1, 2, 1, 9000), (2, 3999), align_corners)
        yield Resize(mode, (2, 2, 90, 5), (300, 7), align_corners)
        yield Resize(mode, (1, 530, 3, 20), (4, 47), align_corners)
        for sizes in [(1,), (50,), (1, 1, 1), (7, 3, 40), (2, 9, 4)] * (mode != "bicubic"):
            name = mode.replace("bi", "tri" * (len(sizes) == 3))
            yield Resize(name, (2, 3, *(4, 5, 19)[-len(sizes) :]), sizes, align_corners)


CASES = {
    **{name: list(_sliding_pools(name)) for name in ("max", "mean", "padded mean")},
    **{f"adaptive {name}": list(_adaptive_pools(name)) for name in ("max", "mean")},
    **{mode: list(_resizes(mode)) for mode in ("nearest", "bilinear", "bicubic")},
}


def to_channels_last(x):
    return x.transpose([0, *range(2, x.ndim), 1])


def to_channels_first(x):
    return x.transpose([0, x.ndim - 1, *range(1, x.ndim - 1)])
