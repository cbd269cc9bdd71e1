"""Transforms: callables that remember their settings. The random ones draw from `random`."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ..._core import Tensor, to_tensor
from . import functional as F
from ._images import Image, pair, size_of

Keys: TypeAlias = Sequence[str] | None
Size: TypeAlias = int | Sequence[int]
Range: TypeAlias = float | Sequence[float]


class Compose:
    """Applies transforms one after another."""

    def __init__(self, transforms: Sequence[Callable[[Any], Any]]) -> None:
        self.transforms = transforms

    def __call__(self, data: Any) -> Any:
        for transform in self.transforms:
            data = transform(data)
        return data

    def __repr__(self) -> str:
        return f"Compose({list(self.transforms)})"


class BaseTransform:
    """A subclass writes `_apply_image`, and may write `_apply_boxes`, `_apply_mask` and so on.

    `keys` names the members of a tuple of inputs; any beyond them pass unchanged.
    What `_get_params` returns for the inputs is in `self.params` for those methods.
    """

    def __init__(self, keys: Keys = None) -> None:
        self.keys = keys
        BaseTransform.__post_init__(self)

    def __post_init__(self) -> None:
        self.keys = ("image",) if self.keys is None else self.keys
        for key in self.keys:
            if not hasattr(self, f"_apply_{key}"):
                raise NotImplementedError(f"{type(self).__name__} does not define _apply_{key}")

    def _get_params(self, inputs: tuple[Any, ...]) -> Any:
        return None

    def _apply_image(self, img: Image) -> Image:
        raise NotImplementedError(f"{type(self).__name__} does not define _apply_image")

    def _apply_boxes(self, boxes: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define _apply_boxes")

    def _apply_coords(self, coords: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define _apply_coords")

    def _apply_mask(self, mask: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define _apply_mask")

    def __call__(self, inputs: Any) -> Any:
        inputs = inputs if isinstance(inputs, tuple) else (inputs,)
        self.params, outputs = self._get_params(inputs), list(inputs)
        for position, key in enumerate((self.keys or ())[: len(inputs)]):
            outputs[position] = getattr(self, f"_apply_{key}")(inputs[position])
        return outputs[0] if len(outputs) == 1 else tuple(outputs)


def _happens(chance: float) -> bool:
    if not 0 <= chance <= 1:
        raise ValueError(f"prob must be from 0 to 1, not {chance}")
    return random.random() < chance


def _drawn(limits: Any, centre: float = 0, lowest: float = -math.inf) -> float:
    """From between two limits, or from within one number of the centre."""
    low, high = limits if np.ndim(limits) else (max(centre - limits, lowest), centre + limits)
    if low > high:
        raise ValueError(f"the range from {low} to {high} is empty")
    return random.uniform(low, high)


def _patch(img: Image, scale: Sequence[float], ratio: Sequence[float]) -> tuple[int, ...] | None:
    """The top, left, height and width of a random patch, unless ten tries find none that fits."""
    height, width = size_of(img)
    for _ in range(10):
        area, aspect = height * width * _drawn(scale), math.exp(_drawn([*map(math.log, ratio)]))
        h, w = round(math.sqrt(area / aspect)), round(math.sqrt(area * aspect))
        if 0 < h <= height and 0 < w <= width:
            return random.randint(0, height - h), random.randint(0, width - w), h, w
    return None


@dataclass(eq=False)
class ToTensor(BaseTransform):
    """Applies `to_tensor`."""

    data_format: str = "CHW"
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.to_tensor(img, self.data_format)


@dataclass(eq=False)
class Transpose(BaseTransform):
    """Reorders the axes, by default to channels first. Pillow's images become arrays."""

    order: Sequence[int] = (2, 0, 1)
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        if isinstance(img, Tensor):
            return img.transpose(self.order)
        return np.atleast_3d(np.asarray(img)).transpose(self.order)


@dataclass(eq=False)
class Normalize(BaseTransform):
    """Applies `normalize`. As in Paddle, one number stands for three channels."""

    mean: Any = 0.0
    std: Any = 1.0
    data_format: str = "CHW"
    to_rgb: bool = False
    keys: Keys = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.mean, self.std = (v if np.ndim(v) else [v] * 3 for v in (self.mean, self.std))

    def _apply_image(self, img: Image) -> Image:
        return F.normalize(img, self.mean, self.std, self.data_format, self.to_rgb)


@dataclass(eq=False)
class Resize(BaseTransform):
    """Applies `resize`."""

    size: Size
    interpolation: str = "bilinear"
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.resize(img, self.size, self.interpolation)


@dataclass(eq=False)
class CenterCrop(BaseTransform):
    """Applies `center_crop`."""

    size: Size
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.center_crop(img, self.size)


@dataclass(eq=False)
class Pad(BaseTransform):
    """Applies `pad`."""

    padding: Size
    fill: Any = 0
    padding_mode: str = "constant"
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.pad(img, self.padding, self.fill, self.padding_mode)


@dataclass(eq=False)
class Grayscale(BaseTransform):
    """Applies `to_grayscale`."""

    num_output_channels: int = 1
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.to_grayscale(img, self.num_output_channels)


@dataclass(eq=False)
class RandomHorizontalFlip(BaseTransform):
    """Applies `hflip` with a chance of `prob`."""

    prob: float = 0.5
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.hflip(img) if _happens(self.prob) else img


@dataclass(eq=False)
class RandomVerticalFlip(BaseTransform):
    """Applies `vflip` with a chance of `prob`."""

    prob: float = 0.5
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.vflip(img) if _happens(self.prob) else img


@dataclass(eq=False)
class RandomCrop(BaseTransform):
    """Crops anywhere, after `padding`, and after more if it is needed and allowed."""

    size: Size
    padding: Size | None = None
    pad_if_needed: bool = False
    fill: Any = 0
    padding_mode: str = "constant"
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        size = pair(self.size)
        if self.padding is not None:
            img = F.pad(img, self.padding, self.fill, self.padding_mode)
        if self.pad_if_needed:
            lacking = np.subtract(size, size_of(img)).clip(0)[::-1].tolist()
            img = F.pad(img, lacking, self.fill, self.padding_mode)
        rooms = np.subtract(size_of(img), size).tolist()
        if min(rooms) < 0:
            raise ValueError(f"RandomCrop: {size} does not fit in an image of {size_of(img)}")
        return F.crop(img, random.randint(0, rooms[0]), random.randint(0, rooms[1]), *size)


@dataclass(eq=False)
class RandomResizedCrop(BaseTransform):
    """Resizes a patch whose share of the area is in `scale`, and width over height in `ratio`."""

    size: Size
    scale: Sequence[float] = (0.08, 1.0)
    ratio: Sequence[float] = (3 / 4, 4 / 3)
    interpolation: str = "bilinear"
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        if patch := _patch(img, self.scale, self.ratio):
            img = F.crop(img, *patch)
        else:
            height, width = size_of(img)
            largest = (
                min(height, round(width / self.ratio[0])),
                min(width, round(height * self.ratio[1])),
            )
            img = F.center_crop(img, largest)
        return F.resize(img, pair(self.size), self.interpolation)


@dataclass(eq=False)
class RandomErasing(BaseTransform):
    """With a chance of `prob`, fills a patch with `value`: a number, a colour, or "random"."""

    prob: float = 0.5
    scale: Sequence[float] = (0.02, 0.33)
    ratio: Sequence[float] = (0.3, 3.3)
    value: Any = 0
    inplace: bool = False
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        if not _happens(self.prob):
            return img
        patch = _patch(img, self.scale, [1 / each for each in reversed(self.ratio)])
        if patch is None:
            return img
        top, left, height, width = patch
        value = self.value
        if isinstance(value, str):
            like = F.crop(img, *patch)
            noise = np.random.default_rng(random.getrandbits(64))
            if isinstance(like, Tensor):
                value = to_tensor(noise.normal(size=like.shape), like.dtype, like.place)
            else:
                value = (noise.normal(size=np.shape(like)) * 255).astype(int)
        elif isinstance(img, Tensor):
            value = to_tensor(value, img.dtype, img.place).reshape([-1, 1, 1])
        return F.erase(img, top, left, height, width, value, self.inplace)


@dataclass(eq=False)
class RandomRotation(BaseTransform):
    """Applies `rotate`, by an angle within `degrees`."""

    degrees: Range
    interpolation: str = "nearest"
    expand: bool = False
    center: Sequence[float] | None = None
    fill: Any = 0
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.rotate(
            img, _drawn(self.degrees), self.interpolation, self.expand, self.center, self.fill
        )


@dataclass(eq=False)
class RandomAffine(BaseTransform):
    """Applies `affine`. `translate` is the greatest shares of the width and of the height."""

    degrees: Range
    translate: Sequence[float] | None = None
    scale: Sequence[float] | None = None
    shear: Any = None
    interpolation: str = "nearest"
    fill: Any = 0
    center: Sequence[float] | None = None
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        angle, reaches = _drawn(self.degrees), np.multiply(self.translate or 0, size_of(img)[::-1])
        moves, scale = [int(_drawn(reach)) for reach in reaches], _drawn(self.scale or (1, 1))
        shears: Any = np.reshape(self.shear, (-1, 2)) if np.ndim(self.shear) else [self.shear or 0]
        shear = [_drawn(limits) for limits in shears]
        return F.affine(img, angle, moves, scale, shear, self.interpolation, self.fill, self.center)


@dataclass(eq=False)
class RandomPerspective(BaseTransform):
    """With a chance of `prob`, pulls each corner in by up to that share of half the image."""

    prob: float = 0.5
    distortion_scale: float = 0.5
    interpolation: str = "nearest"
    fill: Any = 0
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        if not _happens(self.prob):
            return img
        sides = np.array(size_of(img)[::-1])
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        reaches = (sides // 2 * self.distortion_scale).astype(int).tolist()
        pulls = [[random.randint(0, reach) for reach in reaches] for _ in corners]
        starts = corners * (sides - 1)
        ends = starts + (1 - 2 * corners) * pulls
        return F.perspective(img, starts.tolist(), ends.tolist(), self.interpolation, self.fill)


@dataclass(eq=False)
class BrightnessTransform(BaseTransform):
    """Applies `adjust_brightness`, by a factor within `value` of 1."""

    value: Range
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.adjust_brightness(img, _drawn(self.value, 1, 0)) if self.value else img


@dataclass(eq=False)
class ContrastTransform(BaseTransform):
    """Applies `adjust_contrast`, by a factor within `value` of 1."""

    value: Range
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.adjust_contrast(img, _drawn(self.value, 1, 0)) if self.value else img


@dataclass(eq=False)
class SaturationTransform(BaseTransform):
    """Applies `adjust_saturation`, by a factor within `value` of 1."""

    value: Range
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.adjust_saturation(img, _drawn(self.value, 1, 0)) if self.value else img


@dataclass(eq=False)
class HueTransform(BaseTransform):
    """Applies `adjust_hue`, by a factor within `value` of 0."""

    value: Range
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        return F.adjust_hue(img, _drawn(self.value)) if self.value else img


@dataclass(eq=False)
class ColorJitter(BaseTransform):
    """The four colour transforms, in a random order."""

    brightness: Range = 0
    contrast: Range = 0
    saturation: Range = 0
    hue: Range = 0
    keys: Keys = None

    def _apply_image(self, img: Image) -> Image:
        steps = [
            BrightnessTransform(self.brightness),
            ContrastTransform(self.contrast),
            SaturationTransform(self.saturation),
            HueTransform(self.hue),
        ]
        random.shuffle(steps)
        return Compose(steps)(img)
