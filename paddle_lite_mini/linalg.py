"""Linear algebra under the names that Paddle's `linalg` module gives it."""

from . import _not_offered
from ._products import inverse as inv, matmul
from ._statistics import norm

__all__ = ["inv", "matmul", "norm"]
__getattr__ = _not_offered.missing_name_hook(__name__)
