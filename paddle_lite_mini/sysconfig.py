"""Where the headers and the compiled library are."""

import os

from . import _core
from ._headers import get_include
from ._support import not_offered as _not_offered

__all__ = ["get_include", "get_lib"]
__getattr__ = _not_offered.missing_name_hook(__name__)


def get_lib() -> str:
    """The folder of the C extension. A custom operator need not link to anything in it."""
    return os.path.dirname(_core.__file__)
