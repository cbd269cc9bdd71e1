"""The view of a tensor in Jupyter: its facts, a small picture and its printed values."""

import base64
import html
import math
import struct
import zlib

import numpy as np

from .._core import Tensor
from .._support.dtypes import dtype_name
from .._support.host import Array, host_values
from .printing import format_values

_MAX_SCANNED = 1 << 24  # elements read for the range and the counts
_MAX_PIXELS = 128  # along each side of the picture
_MAX_PRINTED = 1000  # elements
_MAX_TEXT = 20_000  # characters of printed values
_MAX_NAME = 80
_BOX_WIDTH, _BOX_HEIGHT, _MAX_CELL, _MIN_SIDE = 320, 160, 24, 16  # CSS pixels

# Lightness rises steadily along the ramp, and neither end matches a white or a black page.
_RAMP = np.array([(59, 48, 140), (40, 120, 170), (50, 180, 140), (240, 215, 70)])
_NOT_FINITE = (230, 50, 90)

# Only inherited colours and translucent grey, so that any theme works.
CARD = (
    "display:inline-block;max-width:100%;box-sizing:border-box;padding:8px 12px;text-align:left;"
    "border:1px solid rgba(128,128,128,.4);border-radius:6px;font-size:13px;line-height:1.5"
)
_ROW = "display:flex;flex-wrap:wrap;gap:8px 20px;align-items:flex-start;margin-top:6px"
_FACTS = "display:grid;grid-template-columns:auto auto;gap:0 12px"
_FAINT = "opacity:.75"
_VALUES = (
    "margin:4px 0 0;max-height:20em;overflow:auto;white-space:pre;background:none;color:inherit"
)


def render(tensor: Tensor) -> str:
    name = str(tensor.name)
    title = f"<b>{html.escape(type(tensor).__name__)}</b> {faint(shortened(name, _MAX_NAME))}"
    tensor = tensor.detach()
    size = math.prod(tensor.shape)
    facts = {
        "shape": str(list(tensor.shape)),
        "dtype": dtype_name(tensor.dtype),
        "place": str(tensor.place),
    }
    with np.errstate(all="ignore"):
        if size:
            facts |= _statistics(tensor)
        picture = _picture(tensor) if size > 1 else ""
    rows = "".join(f"{faint(key)}<span>{html.escape(value)}</span>" for key, value in facts.items())
    return (
        f'<div style="{CARD}">{title}'
        f'<div style="{_ROW}"><div style="{_FACTS}">{rows}</div>{picture}</div>'
        f"{_values(tensor, is_open=size <= 64)}</div>"
    )


def faint(text: str) -> str:
    return f'<span style="{_FAINT}">{html.escape(text)}</span>'


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"


def _values(tensor: Tensor, is_open: bool) -> str:
    text = html.escape(shortened(format_values(tensor, max_cells=_MAX_PRINTED), _MAX_TEXT))
    return (
        f'<details{" open" * is_open} style="margin-top:6px">'
        f'<summary style="cursor:pointer;display:list-item">{faint("values")}</summary>'
        f'<pre style="{_VALUES}">{text}</pre></details>'
    )


def _every(tensor: Tensor, steps: list[int]) -> Array:
    """Every nth element along each axis, as real numbers: complex ones give their magnitude."""
    if any(step > 1 for step in steps):
        tensor = tensor[tuple(slice(None, None, step) for step in steps)]
    values = host_values(tensor)
    if values.dtype.kind == "c":
        return np.asarray(np.abs(values))
    return values.astype(np.float32) if values.dtype == np.float16 else values


def _statistics(tensor: Tensor) -> dict[str, str]:
    lengths, steps = list(tensor.shape), [1] * tensor.ndim
    while math.prod(lengths) > _MAX_SCANNED:
        axis = lengths.index(max(lengths))
        steps[axis] = 2 * steps[axis] + 1  # Odd, so as not to keep to one interleaved channel.
        lengths[axis] = math.ceil(tensor.shape[axis] / steps[axis])
    values = _every(tensor, steps)
    is_finite = np.isfinite(values)
    finite = values if is_finite.all() else values[is_finite]
    extent = f"{_number(finite.min())} to {_number(finite.max())}" if finite.size else "none finite"
    facts = {"|range|" if dtype_name(tensor.dtype).startswith("complex") else "range": extent}
    if values.dtype.kind == "f":
        nans = np.count_nonzero(np.isnan(values))
        facts["NaN"] = f"{nans:,}"
        if infinities := values.size - finite.size - nans:
            facts["infinite"] = f"{infinities:,}"
    if values.size < (size := math.prod(tensor.shape)):
        facts["sampled"] = f"{values.size:,} of {size:,}"
    return facts


def _number(value: np.generic) -> str:
    return f"{value.item():.6g}" if isinstance(value, np.floating) else str(value)


def _picture(tensor: Tensor) -> str:
    """The first matrix as a heat map, or the first image in colour."""
    shape = list(tensor.shape)
    channel_axis = _channel_axis(shape)
    leading = max(tensor.ndim - (2 if channel_axis is None else 3), 0)
    plane = tensor[(0,) * leading] if leading else tensor
    steps = [math.ceil(length / _MAX_PIXELS) for length in plane.shape]
    values = np.atleast_2d(_every(plane, steps))
    if channel_axis is None:
        pixels, caption = _heat_map(values), "heat map"
    else:
        pixels, caption = _image(np.moveaxis(values, channel_axis, -1)), "image"
        del shape[channel_axis]
    if leading:
        caption += f" of [{'0, ' * leading}…]"
    height, width = [1, *shape][-2:]
    scale = min(_BOX_WIDTH / width, _BOX_HEIGHT / height, _MAX_CELL)
    width, height = (max(round(side * scale), _MIN_SIDE) for side in (width, height))
    style = f"display:block;width:{width}px;height:{height}px;margin:0"
    if channel_axis is None:
        style += ";image-rendering:pixelated"
    source = "data:image/png;base64," + base64.b64encode(_png(pixels)).decode()
    return f'<div><img alt="{caption}" style="{style}" src="{source}">{faint(caption)}</div>'


def _channel_axis(shape: list[int]) -> int | None:
    """-1 or -3 if the last three axes look like an RGB or RGBA image."""
    match shape:
        case [*_, height, width, 3 | 4] if min(height, width) >= 8:
            return -1
        case [*_, 3, height, width] if min(height, width) >= 8:
            return -3
    return None


def _unit_scaled(values: Array) -> Array:
    """The finite values stretched over 0 to 1."""
    halves = values.astype(np.float64) / 2  # Halved, so that their span cannot overflow.
    finite = halves[np.isfinite(halves)]
    if finite.size == 0 or finite.min() == finite.max():
        return np.full(values.shape, 0.5)
    return np.asarray((halves - finite.min()) / (finite.max() - finite.min()))


def _heat_map(values: Array) -> Array:
    levels, stops = _unit_scaled(values), np.linspace(0, 1, len(_RAMP))
    pixels = np.stack([np.interp(levels, stops, channel) for channel in _RAMP.T], axis=-1)
    pixels[~np.isfinite(values)] = _NOT_FINITE
    return pixels


def _image(values: Array) -> Array:
    colours = values[..., :3]
    if colours.dtype == np.uint8:
        return colours
    is_unit = colours.min() >= 0 and colours.max() <= 1
    pixels = 255.0 * (colours if is_unit else _unit_scaled(colours))
    pixels[~np.isfinite(colours).all(axis=-1)] = _NOT_FINITE
    return pixels


def _png(pixels: Array) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    height, width, _ = pixels.shape
    header = struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)  # 8-bit RGB
    rows = b"".join(b"\0" + row.tobytes() for row in np.round(pixels).astype(np.uint8))
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks
