"""Changing an image's colours, and its numbers. A factor of 1 changes nothing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import _core
from ..._core import Tensor, where
from ._images import Image, is_pillow, on_batch


def _has_channels_first(data_format: str) -> bool:
    if data_format.upper() not in ("CHW", "HWC"):
        raise ValueError(f"data_format must be 'CHW' or 'HWC', not {data_format!r}")
    return data_format.upper() == "CHW"


def to_tensor(pic: Image, data_format: str = "CHW") -> Tensor:
    """An array or one of Pillow's images as "CHW" or "HWC". uint8 becomes float32 from 0 to 1."""
    is_first = _has_channels_first(data_format)
    if isinstance(pic, Tensor):
        return pic if is_first else pic.moveaxis(-3, -1)
    pixels = np.atleast_3d(
        np.asarray(pic.convert("L") if is_pillow(pic) and pic.mode == "1" else pic)
    )
    if pixels.dtype.kind == "u" and pixels.itemsize == 2:  # which Paddle would read as bfloat16
        pixels = pixels.astype("int32")
    tensor = _core.to_tensor(pixels.transpose(2, 0, 1) if is_first else pixels)
    return tensor.astype("float32") / 255 if tensor.dtype == _core.uint8 else tensor


def _check_channels(shape: list[int], axis: int, mean: Any, data_format: str) -> None:
    channels = shape[axis] if len(shape) >= -axis else 1
    if 1 not in (channels, np.size(mean)) and channels != np.size(mean):
        raise ValueError(
            f"normalize: there are {np.size(mean)} means, but an image of shape {shape} has "
            f"{channels} channels in data_format {data_format!r}"
        )


def normalize(
    img: Image, mean: Any, std: Any, data_format: str = "CHW", to_rgb: bool = False
) -> Image:
    """(img - mean) / std by channel. Pillow's become arrays, and `to_rgb` reverses an array's."""
    shape = [-1, 1, 1] if _has_channels_first(data_format) else [-1]
    pixels: Any = np.asarray(img, "float32") if is_pillow(img) else img
    _check_channels(list(pixels.shape), -len(shape), mean, data_format)
    if isinstance(img, Tensor):
        dtype = img.dtype if img.is_floating_point() else _core.float32
        centre, spread = (_core.to_tensor(v, dtype, img.place).reshape(shape) for v in (mean, std))
        return (img.astype(dtype) - centre) / spread
    pixels = np.flip(pixels, -len(shape)) if to_rgb else pixels
    return (pixels - np.reshape(np.float32(mean), shape)) / np.reshape(np.float32(std), shape)


def _gray(x: Tensor, red: float = 0.2989) -> Tensor:
    if x.shape[1] == 1:
        return x
    if x.shape[1] != 3:
        raise ValueError(f"an image must have 1 or 3 channels, not {x.shape[1]}")
    return x[:, :1] * red + x[:, 1:2] * 0.587 + x[:, 2:] * 0.114


def to_grayscale(img: Image, num_output_channels: int = 1) -> Image:
    """The brightness of an RGB image, in one channel or three."""
    if num_output_channels not in (1, 3):
        raise ValueError(f"num_output_channels must be 1 or 3, not {num_output_channels!r}")
    if is_pillow(img):
        return img.convert("L").convert("L" if num_output_channels == 1 else "RGB")
    red = 0.2989 if isinstance(img, Tensor) else 0.299
    return on_batch(img, lambda x: _gray(x, red).tile([1, num_output_channels, 1, 1]))


def _enhanced(img: Image, factor: float, enhancer: str, dullest: Callable[[Tensor], Any]) -> Image:
    """Moves away from the `dullest` form by `factor`. White is 255, but 1 in a tensor of floats."""
    if factor < 0:
        raise ValueError(f"a factor cannot be negative, but is {factor}")
    if is_pillow(img):
        from PIL import ImageEnhance

        return getattr(ImageEnhance, enhancer)(img).enhance(factor)
    has_floats = img.is_floating_point() if isinstance(img, Tensor) else img.dtype.kind == "f"
    white = 1 if has_floats and isinstance(img, Tensor) else 255

    def blend(x: Tensor) -> Tensor:
        blended: Tensor = (x * factor + dullest(x) * (1 - factor)).clip(0, white)
        return blended if has_floats else blended.floor()

    return on_batch(img, blend)


def adjust_brightness(img: Image, brightness_factor: float) -> Image:
    """A factor of 0 gives black. As in Paddle, any array becomes uint8."""
    result = _enhanced(img, brightness_factor, "Brightness", lambda x: 0)
    return result.astype("uint8", copy=False) if isinstance(result, np.ndarray) else result


def adjust_contrast(img: Image, contrast_factor: float) -> Image:
    """A factor of 0 gives the mean gray; or for a uint8 array, as in Paddle, the gray 74."""
    if isinstance(img, np.ndarray) and img.dtype == np.uint8:
        return _enhanced(img, contrast_factor, "Contrast", lambda x: 74)
    return _enhanced(img, contrast_factor, "Contrast", lambda x: _gray(x).mean([2, 3], True))


def adjust_saturation(img: Image, saturation_factor: float) -> Image:
    """A factor of 0 gives a gray image."""
    return _enhanced(img, saturation_factor, "Color", _gray)


def _hue_turned(x: Tensor, turns: float) -> Tensor:
    if _gray(x) is x:
        return x
    red, green, blue = x.chunk(3, 1)
    value = x.max(1, True)
    chroma = value - x.min(1, True)
    steps = where(chroma == 0, 1.0, chroma)
    sixths = where(
        value == red,
        (green - blue) / steps,
        where(value == green, (blue - red) / steps + 2, (red - green) / steps + 4),
    )
    phases = (sixths + 6 * turns + _core.to_tensor([5, 3, 1], x.dtype, x.place)[:, None, None]) % 6
    return value - chroma * phases.minimum(4 - phases).clip(0, 1)


def adjust_hue(img: Image, hue_factor: float) -> Image:
    """Go round the circle of hues by from -0.5 to 0.5 turns. As in Paddle, an array is BGR here."""
    if not -0.5 <= hue_factor <= 0.5:
        raise ValueError(f"hue_factor must be from -0.5 to 0.5, not {hue_factor}")
    if not is_pillow(img):
        turns = hue_factor if isinstance(img, Tensor) else -hue_factor
        return on_batch(img, lambda x: _hue_turned(x, turns))
    if len(img.getbands()) == 1:
        return img
    turned = [(hue + int(hue_factor * 255)) % 256 for hue in range(256)]
    return img.convert("HSV").point([*turned, *range(256), *range(256)]).convert(img.mode)
