"""Static-graph helpers that PaddleDetection imports. In eager mode they have nothing to do."""

from typing import Any

from ._core import Tensor, dtype
from ._support import not_offered as _not_offered

__all__ = ["LayerHelper", "Variable", "check_dtype", "check_type", "check_variable_and_dtype"]
__getattr__ = _not_offered.missing_name_hook(__name__)

Variable = Tensor


class LayerHelper:
    """Eager code makes one, and at most asks it for a dtype."""

    def __init__(self, layer_type: str, **arguments: Any) -> None:
        self.layer_type, self.kwargs = layer_type, arguments

    def input_dtype(self, input_param_name: str = "input") -> dtype:
        return self.kwargs[input_param_name].dtype  # type: ignore[no-any-return]


def check_type(*arguments: object, **named_arguments: object) -> None:
    """Paddle checks a graph's inputs with this. Eager functions check their own."""


check_dtype = check_variable_and_dtype = check_type
