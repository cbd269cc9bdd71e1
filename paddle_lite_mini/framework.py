"""Top-level names that Paddle also keeps under `paddle.framework`."""

from ._core import get_default_dtype, set_default_dtype
from ._files import load, save
from ._modes import in_dynamic_mode, no_grad
from ._support import not_offered as _not_offered
from .base.param_attr import ParamAttr

__all__ = [
    "ParamAttr",
    "get_default_dtype",
    "in_dynamic_mode",
    "load",
    "no_grad",
    "save",
    "set_default_dtype",
]
__getattr__ = _not_offered.missing_name_hook(__name__)
