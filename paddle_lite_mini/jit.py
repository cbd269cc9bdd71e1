"""Paddle's compilation decorators. Here a function runs as it is, with the same results."""

from typing import Any

from ._support import not_offered as _not_offered

__all__ = ["not_to_static", "to_static"]
__getattr__ = _not_offered.missing_name_hook(__name__)


def to_static(
    function: Any = None,
    input_spec: object = None,
    build_strategy: object = None,
    backend: object = None,
    **options: object,
) -> Any:
    """Return the function or Layer unchanged. Without one, return a decorator that does."""
    return to_static if function is None else function


def not_to_static(func: Any = None) -> Any:
    """Return the function unchanged. Without one, return a decorator that does."""
    return to_static(func)
