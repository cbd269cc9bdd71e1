"""How a kernel moves along the spatial axes, for convolutions and their transposes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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


# Lets a 1-d convolution run as a 2-d one.
UNIT_AXIS = Slide(1, 1, 1, 0, 1)


def _steps_and_gaps(
    axes: int, stride: Sizes, padding: Padding, dilation: Sizes
) -> tuple[list[int], list[int]]:
    steps = per_axis("stride", stride, axes)
    # Paddle drops the dilation under "SAME", and weights trained with it depend on that.
    return steps, per_axis("dilation", 1 if is_same(padding) else dilation, axes)


def slides_over(
    sizes: Sequence[int],
    kernel: Sequence[int],
    stride: Sizes,
    padding: Padding,
    dilation: Sizes,
    data_format: str = "NCHW",
) -> list[Slide]:
    """How a kernel moves over each spatial axis."""
    steps, gaps = _steps_and_gaps(len(sizes), stride, padding, dilation)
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


def transposed_slides(
    sizes: list[int],
    kernel: list[int],
    stride: Sizes,
    padding: Padding,
    output_padding: Sizes,
    dilation: Sizes,
    output_size: Any,
    data_format: str,
) -> tuple[list[Slide], list[int]]:
    """The slides of the convolution that this one transposes, and the sizes that it slid over."""
    axes = len(sizes)
    steps, gaps = _steps_and_gaps(axes, stride, padding, dilation)
    extras = per_axis("output_padding", output_padding, axes, lowest=0)
    pairs = padding_pairs(padding, sizes, kernel, steps, data_format)
    slides = list(map(Slide, kernel, steps, gaps, [-before for before, _ in pairs], sizes))
    least = [slide.extent() - sum(pair) for slide, pair in zip(slides, pairs, strict=True)]
    if output_size is None:
        wanted = [size + extra for size, extra in zip(least, extras, strict=True)]
    elif any(extras):
        raise ValueError("give output_size or output_padding, and not both")
    else:
        wanted = per_axis("output_size", output_size, axes)
    for size, lowest, slide in zip(wanted, least, slides, strict=True):
        if size < 1 or not 0 <= size - lowest < max(slide.stride, slide.dilation):
            raise ValueError(f"an input of {sizes} cannot give an output of {wanted}")
    return slides, wanted
