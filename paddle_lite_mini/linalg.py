"""Linear algebra under the names that Paddle's `linalg` module gives it."""

from ._not_offered import missing_name_hook
from ._products import inverse as inv, matmul
from ._statistics import norm

__all__ = ["inv", "matmul", "norm"]

__getattr__ = missing_name_hook(__name__)
