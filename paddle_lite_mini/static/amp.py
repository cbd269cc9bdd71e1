"""The mark that model files put around their forward pass, for static graphs in float16."""

import contextlib

from .._support import not_offered as _not_offered

__all__ = ["fp16_guard"]
__getattr__ = _not_offered.missing_name_hook(__name__)


def fp16_guard() -> contextlib.AbstractContextManager[None]:
    """A `with` block that has no effect on eager code, here as in Paddle."""
    return contextlib.nullcontext()
