"""How a layer is told to make one of its parameters."""

from collections.abc import Callable
from typing import TypeAlias

from .._core import Tensor

__all__ = ["ParamAttr"]

Fill: TypeAlias = Callable[[Tensor], object]


class ParamAttr:
    """A parameter's name, initializer and `trainable` flag. The rest is kept as metadata."""

    def __init__(
        self,
        name: str | None = None,
        initializer: Fill | None = None,
        learning_rate: float = 1.0,
        regularizer: object = None,
        trainable: bool = True,
        do_model_average: bool = True,
        need_clip: bool = True,
    ) -> None:
        self.name = name
        self.initializer = initializer
        self.learning_rate = learning_rate
        self.regularizer = regularizer
        self.trainable = trainable
        self.do_model_average = do_model_average
        self.need_clip = need_clip

    @staticmethod
    def _to_attr(attr: "AttrLike") -> "ParamAttr":
        if isinstance(attr, ParamAttr):
            return attr
        if attr is None or attr is True:
            return ParamAttr()
        if isinstance(attr, str):
            return ParamAttr(name=attr)
        if callable(attr):
            return ParamAttr(initializer=attr)
        raise TypeError(
            f"create_parameter: attr must be a ParamAttr, a name or an initializer, not {attr!r}"
        )


# False asks for no parameter at all.
AttrLike: TypeAlias = ParamAttr | Fill | str | bool | None
