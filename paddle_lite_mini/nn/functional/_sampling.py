"""Reading images at given points, for `grid_sample` and deformable convolution."""

from ..._core import Tensor, take_along_axis, where


def pixels_at(x: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """Whole-numbered points [batch, points] of each channel, and zero outside the image."""
    height, width = x.shape[2:]
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    positions = where(inside, rows.cast("int64") * width + columns.cast("int64"), 0)
    values = take_along_axis(x.flatten(2), positions.unsqueeze(1), 2)
    return where(inside.unsqueeze(1), values, 0.0)


def sample_bilinear(x: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """[batch, channels, points], at points [batch, points] given in pixels; zero lies outside."""
    top, left = rows.floor(), columns.floor()
    down, across = (rows - top).unsqueeze(1), (columns - left).unsqueeze(1)
    upper, lower = (
        pixels_at(x, row, left).lerp_(pixels_at(x, row, left + 1), across) for row in (top, top + 1)
    )
    return upper.lerp_(lower, down)
