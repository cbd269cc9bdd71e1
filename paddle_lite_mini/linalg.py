"""Linear algebra under the names that Paddle's `linalg` module gives it."""

from ._core import matmul
from ._functions.products import inverse as inv
from ._functions.statistics import norm
from ._support import not_offered as _not_offered

__all__ = ["inv", "matmul", "norm"]
__getattr__ = _not_offered.missing_name_hook(__name__)
