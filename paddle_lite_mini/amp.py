"""Automatic mixed precision, which model files turn off around their sensitive parts."""

import contextlib
from collections.abc import Iterator

from ._support import not_offered as _not_offered

__all__ = ["auto_cast"]
__getattr__ = _not_offered.missing_name_hook(__name__)


@contextlib.contextmanager
def auto_cast(enable: bool = True, *options: object, **named_options: object) -> Iterator[None]:
    """A `with` block or decorator for `enable=False`. For 16-bit floats, use `Layer.to`."""
    if enable:
        raise NotImplementedError('auto_cast: enable=True is not offered; use model.to("bfloat16")')
    yield
