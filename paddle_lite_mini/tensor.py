"""The package's tensor functions again, for code that spells them `paddle.tensor.concat`.

As in Paddle, this module is also a function, which makes a tensor.
"""

import sys
from types import ModuleType
from typing import Any

import paddle_lite_mini

from ._core import Tensor, to_tensor
from ._support.not_offered import not_offered
from ._support.operation import errors_named


class _Callable(ModuleType):
    def __call__(
        self,
        data: object,
        dtype: Any = None,
        device: Any = None,
        requires_grad: bool = False,
        pin_memory: bool = False,
    ) -> Tensor:
        """`to_tensor`, with PyTorch's keywords."""
        with errors_named("tensor"):
            return to_tensor(data, dtype, device, not requires_grad)


sys.modules[__name__].__class__ = _Callable


def __dir__() -> list[str]:
    return [name for name in dir(paddle_lite_mini) if _is_function(name, _find(name))]


def _find(name: str) -> object:
    return getattr(paddle_lite_mini, name, None)


def _is_function(name: str, value: object) -> bool:
    return callable(value) and not isinstance(value, ModuleType) and not name.startswith("_")


def __getattr__(name: str) -> Any:
    if _is_function(name, value := _find(name)):
        return value
    raise not_offered(__name__, name)
