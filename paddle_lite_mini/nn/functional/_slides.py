"""How a kernel moves along the spatial axes, for the functions that write out its patches."""

from collections.abc import Sequence
from typing import NamedTuple

from ._arguments import Padding, Sizes, is_same, padding_pairs, per_axis


class Slide(NamedTuple):
    """Along one axis, tap t of output i reads position first + i * stride + t * dilation."""

    taps: int
    stride: int
    dilation: int
    first: int
    outputs: int

    def positions(self, tap: int) -> slice:
        """What that tap reads, counted from `first`."""
        start = tap * self.dilation
        return slice(start, start + (self.outputs - 1) * self.stride + 1, self.stride)

    def extent(self) -> int:
        return (self.outputs - 1) * self.stride + (self.taps - 1) * self.dilation + 1


def slides_over(
    sizes: Sequence[int],
    kernel: Sequence[int],
    stride: Sizes,
    padding: Padding,
    dilation: Sizes,
    data_format: str = "NCHW",
) -> list[Slide]:
    """How a kernel moves over each spatial axis."""
    steps = per_axis("stride", stride, len(sizes))
    gaps = per_axis("dilation", 1 if is_same(padding) else dilation, len(sizes))  # as in conv2d
    pairs = padding_pairs(padding, sizes, kernel, steps, data_format)
    slides = []
    for size, taps, step, gap, (before, after) in zip(
        sizes, kernel, steps, gaps, pairs, strict=True
    ):
        room = size + before + after - (taps - 1) * gap - 1
        if room < 0 or taps < 1:
            raise ValueError(f"a kernel of {kernel} does not fit a padded input of {sizes}")
        slides.append(Slide(taps, step, gap, -before, room // step + 1))
    return slides
