"""The decorator with which toolkits mark their own old functions."""

import functools
import warnings
from collections.abc import Callable
from typing import ParamSpec, TypeVar

_Params = ParamSpec("_Params")
_Result = TypeVar("_Result")


def deprecated(
    update_to: str = "", since: str = "", reason: str = "", level: int = 0
) -> Callable[[Callable[_Params, _Result]], Callable[_Params, _Result]]:
    """Say so in a function's docstring. At level 1 a call warns too, and at level 2 it raises."""

    def decorate(func: Callable[_Params, _Result]) -> Callable[_Params, _Result]:
        notice = (
            f"{func.__module__}.{func.__name__} is deprecated{since and f' since {since}'}"
            f"{update_to and f'; use {update_to} instead'}.{reason and f' {reason}'}"
        )

        @functools.wraps(func)
        def complain_and_call(*args: _Params.args, **kwargs: _Params.kwargs) -> _Result:
            if level == 2:
                raise RuntimeError(notice)
            warnings.warn(notice, DeprecationWarning, 2)
            return func(*args, **kwargs)

        marked = complain_and_call if level else func
        marked.__doc__ = f"{notice}\n\n{func.__doc__ or ''}"
        return marked

    return decorate
