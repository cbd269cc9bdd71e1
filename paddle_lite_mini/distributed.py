"""What a model asks about its training job. There is always one process."""

from ._support import not_offered as _not_offered

__all__ = ["get_rank", "get_world_size", "is_initialized"]
__getattr__ = _not_offered.missing_name_hook(__name__)


def get_rank(group: None = None) -> int:
    """Always 0."""
    return 0


def get_world_size(group: None = None) -> int:
    """Always 1."""
    return 1


def is_initialized() -> bool:
    """Always False."""
    return False
