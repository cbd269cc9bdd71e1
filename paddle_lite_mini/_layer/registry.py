"""The part of a Layer that holds its parameters, buffers and sublayers, and walks over them."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from inspect import getattr_static
from typing import TYPE_CHECKING, Any, TypeVar

from .._core import Tensor, _quicken_getattr
from .._support.operation import aliased
from ..base.framework import Parameter

if TYPE_CHECKING:
    from .layer import Layer

_Member = TypeVar("_Member")
_Self = TypeVar("_Self", bound="Registry")

_TABLES = ("_parameters", "_sub_layers", "_buffers")


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


class YieldingMethod:
    """A method that gives way to a parameter, buffer or sublayer of the same name."""

    def __init__(self, name: str, function: Any) -> None:
        self._name, self._function = name, function

    def __get__(self, layer: "Registry | None", owner: type | None = None) -> Any:
        if layer is not None and (table := layer._table_holding(self._name)):
            return layer.__dict__[table][self._name]
        return self._function.__get__(layer, owner)


class Registry:
    """Files each assigned attribute by its type. A slot keeps its place when it is set to None."""

    def __init__(self) -> None:
        self._parameters: OrderedDict[str, Any] = OrderedDict()
        self._sub_layers: OrderedDict[str, Any] = OrderedDict()
        self._buffers: OrderedDict[str, Any] = OrderedDict()
        self._non_persistable_buffer_names_set: set[str] = set()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        _quicken_getattr(cls)

    def __getattr__(self, name: str) -> Any:
        attributes = self.__dict__
        for table in _TABLES:
            members = attributes.get(table, ())
            if name in members:
                return members[name]
        return object.__getattribute__(self, name)  # raises, with a failing property's own error

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(getattr(type(self), name, None), property):
            object.__setattr__(self, name, value)
            return
        holder = self._table_holding(name)
        if isinstance(value, Parameter):
            self._store("_parameters", name, value)
        elif holder is not None and value is None:
            self._store(holder, name, None)
        elif holder == "_parameters":
            raise self._wrong_kind(name, "a Parameter", value)
        elif isinstance(value, Registry):
            self._store("_sub_layers", name, value)
        elif holder == "_sub_layers":
            raise self._wrong_kind(name, "a Layer", value)
        elif isinstance(value, Tensor):
            self._store("_buffers", name, value)
            if holder is None:
                self._non_persistable_buffer_names_set.add(name)
        elif holder == "_buffers":
            raise self._wrong_kind(name, "a Tensor", value)
        else:
            object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        holder = self._table_holding(name)
        if holder is None:
            object.__delattr__(self, name)
        else:
            del self.__dict__[holder][name]
            self._non_persistable_buffer_names_set.discard(name)

    def __dir__(self) -> list[str]:
        members = [name for table in _TABLES for name in self.__dict__.get(table, ())]
        return sorted({*super().__dir__(), *filter(str.isidentifier, members)})

    def _table_holding(self, name: str) -> str | None:
        for table in _TABLES:
            if name in self.__dict__.get(table, ()):
                return table
        return None

    def _wrong_kind(self, name: str, kind: str, value: object) -> TypeError:
        return TypeError(
            f"{type(self).__name__}: {name!r} must be {kind} or None, not {type(value).__name__}"
        )

    def _store(self, table: str, name: str, value: object) -> None:
        if table not in self.__dict__:
            raise ValueError(
                f"{type(self).__name__}: call super().__init__() before setting {name!r}"
            )
        if name in self.__dict__ or self._table_holding(name) not in (None, table):
            delattr(self, name)
        self.__dict__[table][name] = value

    def _check_new_name(self, table: str, name: str) -> None:
        owner = type(self).__name__
        if not isinstance(name, str):
            raise TypeError(f"{owner}: a name must be a str, not {name!r}")
        if not name or "." in name:
            raise KeyError(f"{owner}: the name {name!r} is empty or holds a dot")
        holder = self._table_holding(name)
        if holder is None and isinstance(getattr_static(self, name, None), YieldingMethod):
            return
        if hasattr(self, name) and holder != table:
            raise KeyError(f"{owner}: the name {name!r} is taken by another kind of attribute")

    def add_parameter(self, name: str, parameter: _Member) -> _Member:
        """Register a Parameter, or None, under `name`, and return it."""
        self._check_new_name("_parameters", name)
        if not isinstance(parameter, Parameter | None):
            raise self._wrong_kind(name, "a Parameter", parameter)
        self._store("_parameters", name, parameter)
        return parameter

    def add_sublayer(self, name: str, sublayer: _Member) -> _Member:
        """Register a Layer, or None, under `name`, and return it."""
        if not isinstance(sublayer, Registry | None):
            raise self._wrong_kind(name, "a Layer", sublayer)
        self._sub_layers[name] = sublayer
        return sublayer

    @aliased
    def register_buffer(self, name: str, tensor: Tensor | None, persistable: bool = True) -> None:
        """Register a tensor that is no parameter. A persistable one is in the state dict."""
        self._check_new_name("_buffers", name)
        if not isinstance(tensor, Tensor | None):
            raise self._wrong_kind(name, "a Tensor", tensor)
        self._store("_buffers", name, tensor)
        if persistable:
            self._non_persistable_buffer_names_set.discard(name)
        else:
            self._non_persistable_buffer_names_set.add(name)

    def named_children(self) -> Iterator[tuple[str, "Layer"]]:
        """Each direct sublayer once, with its name."""
        seen = set()
        for name, child in self._sub_layers.items():
            if child is not None and id(child) not in seen:
                seen.add(id(child))
                yield name, child

    def children(self) -> Iterator["Layer"]:
        """Each direct sublayer once."""
        return (child for _, child in self.named_children())

    def named_sublayers(
        self,
        prefix: str = "",
        include_self: bool = False,
        layers_set: set[Any] | None = None,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Any]]:
        """Every layer below this one that is not in `layers_set`, with its dotted name."""
        seen = set() if layers_set is None else layers_set
        if self in seen:
            return
        if remove_duplicate:
            seen.add(self)
        if include_self:
            yield prefix, self
        for name, child in self._sub_layers.items():
            if child is not None:
                yield from child.named_sublayers(
                    _joined(prefix, name), True, seen, remove_duplicate
                )

    def sublayers(self, include_self: bool = False) -> list["Layer"]:
        """Every layer below this one, parents first."""
        return [layer for _, layer in self.named_sublayers(include_self=include_self)]

    def get_sublayer(self, target: str) -> Any:
        """The layer with the dotted name `target`."""
        layer: Any = self
        for name in target.split(".") if target else ():
            layer = layer._sub_layers.get(name)
            if layer is None:
                raise AttributeError(f"get_sublayer: there is no layer {target!r}")
        return layer

    def _named_tensors(
        self, table: str, prefix: str, include_sublayers: bool, remove_duplicate: bool
    ) -> Iterator[tuple[str, Any]]:
        layers = self.named_sublayers(prefix, True, None, remove_duplicate)
        seen = set()
        for path, layer in layers if include_sublayers else [(prefix, self)]:
            for name, tensor in layer.__dict__[table].items():
                if tensor is not None and not (remove_duplicate and id(tensor) in seen):
                    seen.add(id(tensor))
                    yield _joined(path, name), tensor

    @aliased
    def named_parameters(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """Each parameter, with its dotted name."""
        return self._named_tensors("_parameters", prefix, include_sublayers, remove_duplicate)

    @aliased
    def parameters(self, include_sublayers: bool = True) -> list[Parameter]:
        """Each parameter once."""
        return [tensor for _, tensor in self.named_parameters("", include_sublayers)]

    @aliased
    def named_buffers(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """Each buffer, with its dotted name."""
        return self._named_tensors("_buffers", prefix, include_sublayers, remove_duplicate)

    @aliased
    def buffers(self, include_sublayers: bool = True) -> list[Tensor]:
        """Each buffer once."""
        return [tensor for _, tensor in self.named_buffers("", include_sublayers)]

    def apply(self: _Self, fn: Callable[[Any], object]) -> _Self:
        """Call `fn` on every layer, children before their parent, and return self."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self
