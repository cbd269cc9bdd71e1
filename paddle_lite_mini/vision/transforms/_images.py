"""The three kinds of image.

A tensor is [channels, height, width] or a batch of those, and an array is [height, width] or
[height, width, channels]. Pillow's are changed by Pillow, which only they need.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ..._core import Tensor, to_tensor
from ..._limits import iinfo
from ..._support.dtypes import widened

Image: TypeAlias = Any


def is_pillow(img: Image) -> bool:
    """Raises for what is no image at all."""
    pillow = sys.modules.get("PIL.Image")
    if pillow and isinstance(img, pillow.Image):
        return True
    if not isinstance(img, Tensor | np.ndarray):
        raise TypeError(
            f"an image must be a Tensor, an array or Pillow's, not {type(img).__name__}"
        )
    if img.ndim not in ((3, 4) if isinstance(img, Tensor) else (2, 3)):
        raise ValueError(f"{list(img.shape)} is no shape of an image")
    return False


def size_of(img: Image) -> tuple[int, int]:
    """The height and the width."""
    if is_pillow(img):
        return img.height, img.width
    height, width = img.shape[-2:] if isinstance(img, Tensor) else img.shape[:2]
    return height, width


def pair(size: Any) -> tuple[int, int]:
    height, width = (size, size) if np.ndim(size) == 0 else size
    return int(height), int(width)


def region(img: Image, rows: slice, columns: slice) -> Any:
    """The index of these pixels in a tensor or an array."""
    return (..., rows, columns) if isinstance(img, Tensor) else (rows, columns)


def on_batch(img: Image, function: Callable[[Tensor], Tensor]) -> Image:
    """Apply a function of float [batch, channels, height, width] to a tensor or an array.

    The result has the image's kind and dtype; integers are rounded and kept within their range.
    """
    if isinstance(img, Tensor):
        wide = widened(img) if img.is_floating_point() else img.astype("float32")
        result = function(wide) if img.ndim == 4 else function(wide[None])[0]
        if img.is_integer():
            limits = iinfo(img.dtype)
            result = result.round().clip(limits.min, limits.max)
        return result.astype(img.dtype)
    wide = to_tensor(np.atleast_3d(img), np.result_type(img, "float32"), "cpu")
    pixels = function(wide.transpose([2, 0, 1])[None])[0].transpose([1, 2, 0]).numpy()
    if img.dtype.kind in "iu":
        pixels = pixels.round().clip(np.iinfo(img.dtype).min, np.iinfo(img.dtype).max)
    pixels = np.ascontiguousarray(pixels, img.dtype)
    return pixels[:, :, 0] if img.ndim == 2 and pixels.shape[2] == 1 else pixels


def on_array(img: Image, function: Callable[[Any], Any]) -> Image:
    """Apply a function of arrays to one of Pillow's images, which keeps its mode and palette."""
    from PIL import Image as pillow

    pixels = np.ascontiguousarray(function(np.array(img)))
    if img.mode == "1":
        return pillow.fromarray(pixels)
    result = pillow.frombytes(img.mode, pixels.shape[1::-1], pixels.tobytes())
    if img.mode == "P":
        result.putpalette(img.getpalette())
    return result


def chosen(what: str, name: str, choices: tuple[str, ...]) -> str:
    if name not in choices:
        raise ValueError(f"{what} must be one of {choices} for this kind of image, not {name!r}")
    return name
