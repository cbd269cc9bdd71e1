"""Models, transforms and operations for images. Each part loads on first use."""

from typing import TYPE_CHECKING as _TYPE_CHECKING, Any as _Any

from .._support import loading as _loading

__all__ = [
    "datasets",
    "get_image_backend",
    "image_load",
    "models",
    "ops",
    "set_image_backend",
    "transforms",
]

if _TYPE_CHECKING:
    from . import datasets, models, ops, transforms
    from .image import get_image_backend, image_load, set_image_backend
else:
    _load_part, __dir__ = _loading.on_first_use(
        globals(),
        modules=["datasets", "models", "ops", "transforms"],
        names=dict.fromkeys(("get_image_backend", "image_load", "set_image_backend"), "image"),
    )

    def __getattr__(name: str) -> _Any:
        """As in Paddle, the datasets, models and transforms are here too."""
        if name not in __all__ and not name.startswith("_"):
            for part in map(_load_part, ("transforms", "models", "datasets")):
                if name in part.__all__:
                    return getattr(part, name)
        return _load_part(name)
