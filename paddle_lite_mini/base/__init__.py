"""Where Paddle keeps ParamAttr and the class of parameters, for code that imports them from it."""

from .._support import not_offered as _not_offered
from . import framework, param_attr
from .param_attr import ParamAttr

__all__ = ["ParamAttr", "framework", "param_attr"]
__getattr__ = _not_offered.missing_name_hook(__name__)
