"""Models, transforms and operations for images. Each part loads on first use."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING, Any as _Any

from .._support import loading as _loading

__all__ = ["models", "ops", "transforms"]

if _TYPE_CHECKING:
    from . import models, ops, transforms
else:
    _load_part, __dir__ = _loading.on_first_use(globals(), modules=__all__, names={})

    def __getattr__(name: str) -> _Any:
        """As in Paddle, the models and the transforms are here too."""
        if name not in __all__ and not name.startswith("_"):
            for part in (_import_module(f"{__name__}.{part}") for part in ("transforms", "models")):
                if name in part.__all__:
                    return getattr(part, name)
        return _load_part(name)
