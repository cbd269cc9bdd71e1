"""Opening an image file, with Pillow or OpenCV."""

from typing import Any

from .._support import not_offered as _not_offered
from ..utils import try_import

__all__ = ["get_image_backend", "image_load", "set_image_backend"]
__getattr__ = _not_offered.missing_name_hook(__name__)

_backend = "pil"


def _checked(backend: str) -> str:
    if backend not in ("pil", "cv2", "tensor"):
        raise ValueError(f"the image backend must be 'pil', 'cv2' or 'tensor', not {backend!r}")
    return backend


def set_image_backend(backend: str) -> None:
    """Choose what `image_load` and the folder datasets open images with."""
    global _backend
    _backend = _checked(backend)


def get_image_backend() -> str:
    return _backend


def image_load(path: str, backend: str | None = None) -> Any:
    """Pillow's image, or under "cv2" an array in BGR order."""
    if _checked(backend or _backend) != "cv2":
        return try_import("PIL.Image").open(path)
    if (pixels := try_import("cv2").imread(path)) is None:
        raise OSError(f"image_load: OpenCV cannot read {path!r}")
    return pixels


def _load_rgb(path: str) -> Any:
    image = image_load(path)
    if _backend == "cv2":
        return image[..., ::-1].copy()
    with image:
        return image.convert("RGB")
