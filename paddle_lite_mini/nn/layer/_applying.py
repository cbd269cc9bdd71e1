"""Layers that only remember some arguments of a function, and apply it."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from ..._core import _parameter_for
from .layers import Layer


class _Form(NamedTuple):
    constructor: inspect.Signature
    remembered: list[str]
    inputs: list[str]


@functools.cache  # on first use, since reading every signature would slow the import of nn
def _form_of(function: Callable[..., Any], settings: str, inputs: str) -> _Form:
    defaults = {p.name: p.default for p in inspect.signature(function).parameters.values()}
    required = [name for name, value in defaults.items() if value is inspect.Parameter.empty]
    names = settings.split() or [n for n in defaults if n not in (*required, "training")]
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    return _Form(
        inspect.Signature([inspect.Parameter(n, kind, default=defaults.get(n)) for n in names]),
        [name for name in defaults if name in (*names, "training")],
        inputs.split() or [name for name in required if name not in names],
    )


class _ConstructorSignature:
    """What `help` shows for a class that has no `__init__` of its own."""

    def __get__(self, layer: object, cls: "type[Applying]") -> inspect.Signature | None:
        is_plain = layer is None and cls is not Applying and cls.__init__ is Applying.__init__
        return _form_of(*cls._recipe).constructor if is_plain else None


class Applying(Layer):
    """`class L1Loss(Applying, function=F.l1_loss): ...` is a whole layer.

    `settings` names the constructor's parameters, which become attributes and have the function's
    defaults. By default they are all of its optional ones. `forward` takes `inputs`, by default
    its other required ones. A parameter called `training` gets the layer's mode.
    """

    _recipe: ClassVar[tuple[Callable[..., Any], str, str]]
    __signature__ = _ConstructorSignature()

    def __init_subclass__(
        cls,
        function: Callable[..., Any] | None = None,
        settings: str = "",
        inputs: str = "",
        **options: Any,
    ) -> None:
        super().__init_subclass__(**options)
        if function is not None:  # or it is a user's subclass
            cls._recipe = function, settings, inputs
            cls.__doc__ = cls.__doc__ or f"Applies `functional.{function.__name__}`."

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        signature = _form_of(*self._recipe).constructor
        names = tuple(signature.parameters)
        try:
            bound = signature.bind(*args, **{_parameter_for(k, names): kwargs[k] for k in kwargs})
        except TypeError as error:
            raise TypeError(f"{type(self).__name__}: {error}") from None
        bound.apply_defaults()
        for name, value in bound.arguments.items():
            setattr(self, name, value)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        form = _form_of(*self._recipe)
        if len(inputs) > len(form.inputs):
            raise TypeError(f"{type(self).__name__}: forward takes only {', '.join(form.inputs)}")
        arguments = {name: getattr(self, name) for name in form.remembered}
        given = dict(zip(form.inputs, inputs, strict=False))
        for name, value in dict(**given, **kwargs).items():
            if value is not None or name not in arguments:
                arguments[name] = value
        return self._recipe[0](**arguments)

    def extra_repr(self) -> str:
        names = _form_of(*self._recipe).constructor.parameters
        return ", ".join(f"{name}={getattr(self, name)}" for name in names if name != "name")
