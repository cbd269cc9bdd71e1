"""Layers that only remember some arguments of a function, and apply it."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

from ..._core import _parameter_for
from .layers import Layer

_BY_EITHER = inspect.Parameter.POSITIONAL_OR_KEYWORD


class Applying(Layer):
    """`class L1Loss(Applying, function=F.l1_loss): ...` is a whole layer.

    `settings` names the constructor's parameters, which become attributes and have the function's
    defaults. By default they are all of its optional ones. `forward` takes `inputs`, by default
    its other required ones. A parameter called `training` gets the layer's mode.
    """

    _function: ClassVar[Callable[..., Any]]
    _remembered: ClassVar[list[str]]
    _inputs: ClassVar[list[str]]

    def __init_subclass__(
        cls,
        function: Callable[..., Any] | None = None,
        settings: str = "",
        inputs: str = "",
        **options: Any,
    ) -> None:
        super().__init_subclass__(**options)
        if function is None:  # a user's subclass
            return
        defaults = {p.name: p.default for p in inspect.signature(function).parameters.values()}
        required = [name for name, value in defaults.items() if value is inspect.Parameter.empty]
        names = settings.split() or [n for n in defaults if n not in (*required, "training")]
        cls._function = staticmethod(function)
        signature = inspect.Signature(
            [inspect.Parameter(name, _BY_EITHER, default=defaults.get(name)) for name in names]
        )
        cls._remembered = [name for name in defaults if name in (*names, "training")]
        cls._inputs = inputs.split() or [name for name in required if name not in names]
        cls._repr_attributes = tuple(name for name in names if name != "name")
        cls.__doc__ = cls.__doc__ or f"Applies `functional.{function.__name__}`."
        cls.__init__ = _constructor(signature)  # type: ignore[method-assign]

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if len(inputs) > len(self._inputs):
            raise TypeError(f"{type(self).__name__}: forward takes only {', '.join(self._inputs)}")
        arguments = {name: getattr(self, name) for name in self._remembered}
        given = dict(zip(self._inputs, inputs, strict=False))
        for name, value in dict(**given, **kwargs).items():
            if value is not None or name not in arguments:
                arguments[name] = value
        return type(self)._function(**arguments)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """Each layer of the table gets one with its own signature."""
        super().__init__()


def _constructor(signature: inspect.Signature) -> Callable[..., None]:
    names = tuple(signature.parameters)

    def __init__(self: Applying, *args: Any, **kwargs: Any) -> None:
        super(Applying, self).__init__()
        try:
            bound = signature.bind(*args, **{_parameter_for(k, names): kwargs[k] for k in kwargs})
        except TypeError as error:
            raise TypeError(f"{type(self).__name__}: {error}") from None
        bound.apply_defaults()
        for name, value in bound.arguments.items():
            setattr(self, name, value)

    receiver = inspect.Parameter("self", _BY_EITHER)
    __init__.__signature__ = inspect.Signature([receiver, *signature.parameters.values()])  # type: ignore[attr-defined]
    return __init__
