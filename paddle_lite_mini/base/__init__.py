"""Where Paddle keeps ParamAttr and the class of parameters, for code that imports them from it."""

from .._not_offered import missing_name_hook
from . import framework, param_attr
from .param_attr import ParamAttr

__all__ = ["ParamAttr", "framework", "param_attr"]
__getattr__ = missing_name_hook(__name__)
