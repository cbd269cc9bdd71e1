"""The functions that the transforms apply, to tensors, arrays and Pillow's images."""

from ..._support import not_offered as _not_offered
from ._colour import (
    adjust_brightness,
    adjust_contrast,
    adjust_hue,
    adjust_saturation,
    normalize,
    to_grayscale,
    to_tensor,
)
from ._geometry import (
    affine,
    center_crop,
    crop,
    erase,
    hflip,
    pad,
    perspective,
    resize,
    rotate,
    vflip,
)

__all__ = [
    "adjust_brightness",
    "adjust_contrast",
    "adjust_hue",
    "adjust_saturation",
    "affine",
    "center_crop",
    "crop",
    "erase",
    "hflip",
    "normalize",
    "pad",
    "perspective",
    "resize",
    "rotate",
    "to_grayscale",
    "to_tensor",
    "vflip",
]
__getattr__ = _not_offered.missing_name_hook(__name__)
