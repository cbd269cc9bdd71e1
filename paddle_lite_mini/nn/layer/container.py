"""Layers that only hold other layers, or parameters."""

import operator
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import Any, SupportsIndex, TypeVar

from ..._support.operation import aliased
from ...base.framework import Parameter
from ._indexed import IndexedTable, indexed
from .layers import Layer

_Self = TypeVar("_Self", bound="_OrderedLayers")


def _key_at(owner: Layer, table: str, index: SupportsIndex) -> str:
    position, names = operator.index(index), indexed(owner, table).names()
    if not -len(names) <= position < len(names):
        raise IndexError(
            f"{type(owner).__name__}: index {position} is out of range for length {len(names)}"
        )
    return names[position]


class _OrderedLayers(Layer):
    """Sublayers by position, or by name."""

    def _key(self, index: SupportsIndex | str) -> str:
        return index if isinstance(index, str) else _key_at(self, "_sub_layers", index)

    def _renumber(self, layers: list[Layer]) -> None:
        self._sub_layers = IndexedTable((str(i), layer) for i, layer in enumerate(layers))

    def _slice(self, index: slice) -> list[Layer]:
        table = indexed(self, "_sub_layers")
        return [table[name] for name in table.names()[index]]

    def _is_numbered(self) -> bool:
        return indexed(self, "_sub_layers").is_numbered()

    def __len__(self) -> int:
        return len(self._sub_layers)

    def __iter__(self) -> Iterator[Layer]:
        return iter(indexed(self, "_sub_layers").values())

    def __setitem__(self, index: SupportsIndex | str, layer: Layer) -> None:
        self.add_sublayer(self._key(index), layer)

    @aliased
    def append(self: _Self, sublayer: Layer) -> _Self:
        """Add a layer at the end, and return self."""
        number = len(self)
        while str(number) in self._sub_layers:
            number += 1
        self.add_sublayer(str(number), sublayer)
        return self

    @aliased
    def extend(self: _Self, sublayers: Iterable[Layer]) -> _Self:
        """Add layers at the end, and return self."""
        for layer in list(sublayers):
            self.append(layer)
        return self

    @aliased
    def insert(self: _Self, index: int, sublayer: Layer) -> _Self:
        """Add a layer before position `index`, number all the layers afresh, and return self."""
        if index != len(self):
            self._key(index)  # refuses a position that does not exist
        elif self._is_numbered():
            return self.append(sublayer)
        *layers, _ = self.append(sublayer)
        layers.insert(index, sublayer)
        self._renumber(layers)
        return self


class Sequential(_OrderedLayers):
    """Runs layers one after another. Takes layers, (name, layer) pairs or one OrderedDict."""

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        if len(layers) == 1 and isinstance(layers[0], Mapping):
            layers = tuple(layers[0].items())
        for position, entry in enumerate(layers):
            is_pair = isinstance(entry, tuple | list) and len(entry) == 2
            named = is_pair and isinstance(entry[0], str)
            self.add_sublayer(*(entry if named else (str(position), entry)))

    def __getitem__(self, index: SupportsIndex | str | slice) -> Any:
        if isinstance(index, slice):
            return Sequential(*self._slice(index))
        return self._sub_layers[self._key(index)]

    def __delitem__(self, index: SupportsIndex | str) -> None:
        del self._sub_layers[self._key(index)]

    def forward(self, input: Any) -> Any:
        for layer in self._sub_layers.values():
            input = layer(input)
        return input


class LayerList(_OrderedLayers):
    """A list whose layers are registered, as "0", "1" and so on."""

    @aliased
    def __init__(self, sublayers: Iterable[Layer] | None = None) -> None:
        super().__init__()
        self.extend(sublayers or ())

    def __getitem__(self, index: SupportsIndex | str | slice) -> Any:
        if isinstance(index, slice):
            return LayerList(self._slice(index))
        return self._sub_layers[self._key(index)]

    def __delitem__(self, index: SupportsIndex | slice) -> None:
        if not isinstance(index, slice) and index in (-1, len(self) - 1) and self._is_numbered():
            del self._sub_layers[_key_at(self, "_sub_layers", index)]
            return
        layers = list(self)
        del layers[index]
        self._renumber(layers)

    def __iadd__(self, sublayers: Iterable[Layer]) -> "LayerList":
        return self.extend(sublayers)

    def __add__(self, sublayers: Iterable[Layer]) -> "LayerList":
        return LayerList([*self, *sublayers])

    def pop(self, key: SupportsIndex | slice = -1) -> Any:
        """Remove and return what is at `key`."""
        removed = self[key]
        del self[key]
        return removed


class LayerDict(Layer):
    """A dict whose layers are registered, in the order of their insertion."""

    @aliased
    def __init__(self, sublayers: Any = None) -> None:
        super().__init__()
        self.update(sublayers or ())

    def __getitem__(self, key: str) -> Any:
        return self._sub_layers[key]

    def __setitem__(self, key: str, sublayer: Layer) -> None:
        self.add_sublayer(key, sublayer)

    def __delitem__(self, key: str) -> None:
        del self._sub_layers[key]

    def __len__(self) -> int:
        return len(self._sub_layers)

    def __iter__(self) -> Iterator[str]:
        return iter(self._sub_layers)

    def __contains__(self, key: object) -> bool:
        return key in self._sub_layers

    def keys(self) -> KeysView[str]:
        return self._sub_layers.keys()

    def values(self) -> ValuesView[Any]:
        return self._sub_layers.values()

    def items(self) -> ItemsView[str, Any]:
        return self._sub_layers.items()

    def clear(self) -> None:
        self._sub_layers.clear()

    def pop(self, key: str) -> Any:
        return self._sub_layers.pop(key)

    @aliased
    def update(self, sublayers: Any) -> None:
        """Add the layers of a mapping, or of (name, layer) pairs."""
        for key, layer in dict(sublayers).items():
            self.add_sublayer(key, layer)


class ParameterList(Layer):
    """A list whose parameters are registered, as "0", "1" and so on."""

    def __init__(self, parameters: Iterable[Parameter] | None = None) -> None:
        super().__init__()
        for parameter in parameters or ():
            self.append(parameter)

    def __getitem__(self, index: SupportsIndex) -> Any:
        return self._parameters[_key_at(self, "_parameters", index)]

    def __setitem__(self, index: SupportsIndex, parameter: Parameter) -> None:
        self.add_parameter(_key_at(self, "_parameters", index), parameter)

    def __len__(self) -> int:
        return len(self._parameters)

    def __iter__(self) -> Iterator[Parameter]:
        return iter(indexed(self, "_parameters").values())

    def append(self, parameter: Parameter) -> "ParameterList":
        """Add a parameter at the end, and return self."""
        self.add_parameter(str(len(self)), parameter)
        return self


class ParameterDict(Layer):
    """A dict whose parameters are registered, in the order of their insertion."""

    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        self.update(parameters or ())

    def __getitem__(self, key: str) -> Any:
        return self._parameters[key]

    def __setitem__(self, key: str, param: Parameter) -> None:
        self.add_parameter(key, param)

    def __len__(self) -> int:
        return len(self._parameters)

    def __iter__(self) -> Iterator[str]:
        return iter(self._parameters)

    def update(self, parameters: Any) -> None:
        """Add the parameters of a mapping, or of (name, parameter) pairs."""
        members = parameters._parameters if isinstance(parameters, ParameterDict) else parameters
        for key, parameter in dict(members).items():
            self[key] = parameter
