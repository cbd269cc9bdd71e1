"""Resizing, cropping, padding and warping. An angle is in degrees."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import Tensor, ones_like, to_tensor
from ..._support.host import Array
from ...nn import functional as F
from ...nn.functional._sampling import pixels_at, sample_bilinear
from ._images import Image, chosen, is_pillow, on_array, on_batch, pair, region, size_of

_FILTERS = ("nearest", "bilinear", "bicubic")


def _resampling(interpolation: str, *more: str) -> Any:
    from PIL.Image import Resampling

    return Resampling[chosen("interpolation", interpolation, _FILTERS + more).upper()]


def _opencv_weights(size: int, count: int, interpolation: str) -> Array:
    """[count, size]: the share of each pixel in each result."""
    edges, pixels = np.arange(count + 1)[:, None] * (size / count), np.arange(size)
    if interpolation == "area":
        weights = (np.minimum(edges[1:], pixels + 1) - np.maximum(edges[:-1], pixels)).clip(0)
    else:
        centres = (edges[:-1] + edges[1:] - 1) / 2
        taps = np.floor(centres).astype(int) + np.arange(-3, 5)
        weights = np.zeros((count, size))
        lobes = np.sinc(taps - centres) * np.sinc((taps - centres) / 4)
        np.add.at(weights, (np.arange(count)[:, None], taps.clip(0, size - 1)), lobes)
    shares: Array = weights / weights.sum(1, keepdims=True)
    return shares


def resize(img: Image, size: int | Sequence[int], interpolation: str = "bilinear") -> Image:
    """To (height, width); or with one number, to that on the shorter side, keeping the shape.

    Pillow's images are resized by Pillow, arrays as by OpenCV, and tensors by `interpolate`.
    """
    sizes, target = size_of(img), pair(size)
    if min(*target, *sizes) < 1:
        raise ValueError(f"resize: cannot take a size of {sizes} to {size}")
    if np.ndim(size) == 0:
        target = pair([target[0] * side // min(sizes) for side in sizes])
    if is_pillow(img):
        return img.resize(target[::-1], _resampling(interpolation, "box", "lanczos", "hamming"))
    is_tensor = isinstance(img, Tensor)
    chosen("interpolation", interpolation, (*_FILTERS, "area", *([] if is_tensor else ["lanczos"])))
    if is_tensor or interpolation in _FILTERS:
        return on_batch(img, lambda x: F.interpolate(x, target, mode=interpolation))
    down, across = (
        _opencv_weights(*each, interpolation) for each in zip(sizes, target, strict=True)
    )
    return on_batch(
        img, lambda x: to_tensor(down, x.dtype, x.place) @ x @ to_tensor(across.T, x.dtype, x.place)
    )


def crop(img: Image, top: int, left: int, height: int, width: int) -> Image:
    """Beyond the image, Pillow's gets black, and any other is cut short."""
    if is_pillow(img):
        return img.crop((left, top, left + width, top + height))
    rows, columns = (slice(max(a, 0), max(a + n, 0)) for a, n in ((top, height), (left, width)))
    return img[region(img, rows, columns)]


def center_crop(img: Image, output_size: int | Sequence[int]) -> Image:
    """The middle (height, width), or a square."""
    (full_height, full_width), (height, width) = size_of(img), pair(output_size)
    return crop(
        img, round((full_height - height) / 2), round((full_width - width) / 2), height, width
    )


def _flipped(img: Image, axis: int) -> Image:
    if is_pillow(img):
        return img.transpose(1 - axis)  # FLIP_TOP_BOTTOM is 1, and FLIP_LEFT_RIGHT 0
    return img.flip(axis - 2) if isinstance(img, Tensor) else np.flip(img, axis).copy()


def hflip(img: Image) -> Image:
    """Swap left and right."""
    return _flipped(img, 1)


def vflip(img: Image) -> Image:
    """Swap top and bottom."""
    return _flipped(img, 0)


def _pillow_fill(img: Image, fill: Any) -> Any:
    """Pillow would take one number for red alone."""
    if np.ndim(fill):
        return tuple(fill)
    bands = len(img.getbands())
    return fill if bands == 1 or isinstance(fill, str) else (fill,) * bands


def pad(
    img: Image, padding: int | Sequence[int], fill: Any = 0, padding_mode: str = "constant"
) -> Image:
    """By one size, by (left and right, top and bottom), or by (left, top, right, bottom).

    The mode is "constant", with `fill` for all channels or each, "edge", "reflect" or "symmetric".
    """
    amounts = np.ravel(padding).tolist()
    if len(amounts) not in (1, 2, 4) or min(amounts) < 0:
        raise ValueError(f"pad: padding must be 1, 2 or 4 sizes, not {padding!r}")
    left, top, right, bottom = amounts * (4 // len(amounts))
    height, width = size_of(img)
    mode: Any = chosen("padding_mode", padding_mode, ("constant", "edge", "reflect", "symmetric"))
    if is_pillow(img):
        from PIL import ImageOps

        if mode == "constant":
            return ImageOps.expand(img, (left, top, right, bottom), _pillow_fill(img, fill))
        return on_array(img, lambda pixels: pad(pixels, padding, fill, mode))
    ends = (top, bottom), (left, right)
    source: Any = "edge" if mode == "constant" else mode
    if isinstance(img, Tensor):
        down, across = (
            to_tensor(np.pad(np.arange(size), each, source), place=img.place)
            for size, each in zip((height, width), ends, strict=True)
        )
        padded: Image = img.index_select(down, -2).index_select(across, -1)
        fill = to_tensor(fill, img.dtype, img.place).reshape([-1, 1, 1])
    else:
        padded = np.pad(img, [*ends, (0, 0)][: img.ndim], source)
    if mode == "constant":
        for outside in slice(top), slice(top + height, None):
            padded[region(img, outside, slice(None))] = fill
        for outside in slice(left), slice(left + width, None):
            padded[region(img, slice(None), outside)] = fill
    return padded


def erase(img: Image, i: int, j: int, h: int, w: int, v: Any, inplace: bool = False) -> Image:
    """Set the `h` rows from `i` and `w` columns from `j` to `v`. Pillow's images are copied."""
    if is_pillow(img):
        return on_array(img, lambda pixels: erase(pixels, i, j, h, w, v, True))
    erased = img if inplace else img.clone() if isinstance(img, Tensor) else img.copy()
    erased[region(img, slice(i, i + h), slice(j, j + w))] = v
    return erased


def _shift(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])


def _warped(
    img: Image, sources: Array, size: tuple[int, int], interpolation: str, fill: Any
) -> Image:
    """`sources` maps a point (x, y, 1) of the result into the image, whose corner is at 0."""
    if is_pillow(img):
        from PIL.Image import Transform

        is_affine = not sources[2, :2].any()
        kind, count = (Transform.AFFINE, 6) if is_affine else (Transform.PERSPECTIVE, 8)
        numbers = (sources / sources[2, 2]).ravel()[:count].tolist()
        return img.transform(
            size[::-1], kind, numbers, _resampling(interpolation), fillcolor=_pillow_fill(img, fill)
        )
    is_nearest = chosen("interpolation", interpolation, _FILTERS[:2]) == "nearest"
    rows, columns = np.indices(size).reshape(2, -1) + 0.5
    x, y, w = sources @ [columns, rows, np.ones_like(rows)]

    def warp(images: Tensor) -> Tensor:
        points = to_tensor(np.array([y / w, x / w]) - 0.5, images.dtype, images.place)
        down, across = (
            (points.round() if is_nearest else points).unsqueeze(1).expand([2, len(images), -1])
        )
        sample = pixels_at if is_nearest else sample_bilinear
        inside = sample(ones_like(images[:, :1]), down, across)
        values = sample(images.contiguous(), down, across)
        if isinstance(img, Tensor):  # Paddle's fade twice at the image's edge
            values = values * inside
        colour = to_tensor(fill, images.dtype, images.place).reshape([-1, 1])
        return (values + (1 - inside) * colour).unflatten(2, size)

    return on_batch(img, warp)


def _by_pixel_centres(img: Image, sources: Array) -> Array:
    """For arrays, as in OpenCV, the point 0 is the middle of the first pixel."""
    return (
        _shift(0.5, 0.5) @ sources @ _shift(-0.5, -0.5) if isinstance(img, np.ndarray) else sources
    )


def _turn(angle: float) -> Array:
    """Clockwise. Right angles are exact."""
    cos, sin = (round(f(math.radians(angle)), 15) for f in (math.cos, math.sin))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def rotate(
    img: Image,
    angle: float,
    interpolation: str = "nearest",
    expand: bool = False,
    center: Sequence[float] | None = None,
    fill: Any = 0,
) -> Image:
    """Anticlockwise about `center`, as (x, y). With `expand`, the result holds the whole image."""
    if is_pillow(img):
        centre = None if center is None else tuple(center)
        return img.rotate(
            angle, _resampling(interpolation), expand, centre, fillcolor=_pillow_fill(img, fill)
        )
    height, width = size = size_of(img)
    x, y = (width / 2, height / 2) if center is None else center
    sources = _shift(x, y) @ _turn(angle) @ _shift(-x, -y)
    if expand:
        corners = (sources @ [[0, width, width, 0], [0, 0, height, height], [1] * 4])[:2]
        if isinstance(img, Tensor):  # Paddle rounds these outwards from the middle
            corners = corners - [[width / 2], [height / 2]]
        size = pair((np.ceil(corners.max(1)) - np.floor(corners.min(1)))[::-1])
        sources = sources @ _shift((width - size[1]) / 2, (height - size[0]) / 2)
    return _warped(img, _by_pixel_centres(img, sources), size, interpolation, fill)


def affine(
    img: Image,
    angle: float,
    translate: Sequence[float],
    scale: float,
    shear: float | Sequence[float],
    interpolation: str = "nearest",
    fill: Any = 0,
    center: Sequence[float] | None = None,
) -> Image:
    """Shear by (x, y) angles, turn clockwise and scale about `center`; then move by (x, y)."""
    if not scale > 0:
        raise ValueError(f"affine: scale must be positive, not {scale}")
    height, width = size = size_of(img)
    x, y = (width / 2, height / 2) if center is None else center
    across, down = np.tan(np.radians([*np.ravel(shear), 0][:2]))
    shearing = np.array([[1, -across, 0], [-down, 1 + across * down, 0], [0, 0, 1]])
    about_centre = _turn(angle) @ shearing @ np.diag([scale, scale, 1])
    forwards = _shift(*translate) @ _shift(x, y) @ about_centre @ _shift(-x, -y)
    return _warped(img, np.linalg.inv(forwards), size, interpolation, fill)


def perspective(
    img: Image,
    startpoints: Sequence[Sequence[float]],
    endpoints: Sequence[Sequence[float]],
    interpolation: str = "nearest",
    fill: Any = 0,
) -> Image:
    """The projection that takes four points (x, y) to four others."""
    if np.shape(startpoints) != (4, 2) or np.shape(endpoints) != (4, 2):
        raise ValueError("perspective: expected four start points and four end points, as (x, y)")
    equations = []
    for (x, y), (u, v) in zip(endpoints, startpoints, strict=True):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    numbers = np.linalg.lstsq(np.array(equations, float), np.ravel(startpoints), rcond=None)[0]
    sources = np.append(numbers, 1).reshape(3, 3)
    return _warped(img, _by_pixel_centres(img, sources), size_of(img), interpolation, fill)
