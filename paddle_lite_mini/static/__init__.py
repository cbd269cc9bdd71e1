"""The parts of `paddle.static` that eager code uses, and those that run an exported model."""

from collections.abc import Sequence
from typing import Any

from .._core import Tensor, _as_dtype
from .._support import not_offered as _not_offered
from . import amp
from ._executor import Executor, load_inference_model

__all__ = ["Executor", "InputSpec", "amp", "load_inference_model"]
__getattr__ = _not_offered.missing_name_hook(__name__)

Executor.__module__ = load_inference_model.__module__ = __name__  # for pickles


class InputSpec:
    """Describes an input. A size that is not known, given as None, reads as -1."""

    def __init__(
        self,
        shape: Sequence[int | None],
        dtype: Any = "float32",
        name: str | None = None,
        stop_gradient: bool = False,
    ) -> None:
        self.shape = tuple(-1 if size is None else size for size in shape)
        self.dtype = _as_dtype(dtype)
        self.name = name
        self.stop_gradient = stop_gradient

    @classmethod
    def from_tensor(cls, tensor: Tensor, name: str | None = None) -> "InputSpec":
        return cls(tensor.shape, tensor.dtype, name or tensor.name)

    def __repr__(self) -> str:
        return f"InputSpec({', '.join(f'{key}={value}' for key, value in vars(self).items())})"
