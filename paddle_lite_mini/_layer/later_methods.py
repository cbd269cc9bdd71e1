"""The methods that Paddle's Layer has gained over time, most of them under PyTorch's names."""

import builtins
import warnings
from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from .._core import Tensor, _as_dtype, empty, get_default_dtype
from .._support.operation import aliased
from ..base.framework import Parameter
from .registry import Registry, YieldingMethod

if TYPE_CHECKING:
    from .layer import Layer

_Self = TypeVar("_Self", bound="Layer")
_Kinds: TypeAlias = type | Sequence[type] | None
_HELPER = SimpleNamespace(get_default_dtype=get_default_dtype)


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]


def _cast_floats(model: _Self, dtype: str, excluded: _Kinds) -> _Self:
    kinds = (excluded,) if isinstance(excluded, type) else tuple(excluded or ())
    layers = [layer for layer in model.sublayers(True) if not isinstance(layer, kinds)]
    model._convert_tensors(layers, None, _as_dtype(dtype), Tensor.is_floating_point)
    return model


def _member(model: Registry, target: str, table: str, kind: str) -> Any:
    path, _, name = target.rpartition(".")
    members = getattr(model.get_sublayer(path), table)
    if name not in members:
        raise AttributeError(f"get_{kind}: there is no {kind} {target!r}")
    return members[name]


class LaterMethods(Registry):
    """A part of Layer. Models name members `type`, `modules` or `half`, so each of these yields."""

    # PaddleNLP's layers ask this for the default dtype.
    _helper = YieldingMethod("_helper", property(lambda _: _HELPER))

    def add_module(self, name: str, module: "Layer | None") -> None:
        """The same as `add_sublayer`."""
        self.add_sublayer(name, module)

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """The same as `add_parameter`."""
        self.add_parameter(name, param)

    def modules(self) -> Iterator["Layer"]:
        """This layer and each one below it."""
        return iter(self.sublayers(include_self=True))

    def named_modules(
        self, memo: set[Any] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        """This layer and each one below it, with its dotted name."""
        return self.named_sublayers(prefix, True, memo, remove_duplicate)

    def get_parameter(self, target: str) -> Any:
        """The parameter with the dotted name `target`."""
        return _member(self, target, "_parameters", "parameter")

    def get_buffer(self, target: str) -> Any:
        """The buffer with the dotted name `target`."""
        return _member(self, target, "_buffers", "buffer")

    @aliased
    def set_sublayer(self, target: str, layer: "Layer", strict: bool = False) -> None:
        """Put `layer` at the dotted name `target`. If `strict`, one must be there already."""
        if not target or not isinstance(layer, Registry):
            raise ValueError(
                f"set_sublayer: expected a name and a Layer, not {target!r}, {layer!r}"
            )
        path, _, name = target.rpartition(".")
        parent = self.get_sublayer(path)
        if name not in parent._sub_layers and (strict or hasattr(parent, name)):
            raise AttributeError(f"set_sublayer: there is no layer {target!r}")
        parent.add_sublayer(name, layer)

    register_module, get_submodule, set_submodule = add_module, Registry.get_sublayer, set_sublayer

    def load_state_dict(  # type: ignore[misc]
        self: "Layer", state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """`set_state_dict`, which if `strict` raises RuntimeError unless the keys all match.

        As in Paddle, the values are copied whatever `assign` says.
        """
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "set_state_dict: skipped .* which is absent")
            keys = IncompatibleKeys(*self.set_state_dict(state_dict))
        if strict and any(keys):
            raise RuntimeError(
                f"load_state_dict: {builtins.type(self).__name__} misses the keys "
                f"{keys.missing_keys} and does not expect {keys.unexpected_keys}"
            )
        return keys

    def to_static_state_dict(  # type: ignore[misc]
        self: "Layer",
        destination: dict[str, Tensor] | None = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        use_hook: bool = True,
        keep_vars: bool = True,
    ) -> dict[str, Tensor]:
        """`state_dict` with the buffers that are not persistable too."""
        options = destination, include_sublayers, structured_name_prefix, use_hook, keep_vars
        return self.state_dict(*options, include_non_persistable_buffer=True)

    def create_tensor(
        self, name: str | None = None, persistable: bool | None = None, dtype: Any = None
    ) -> Tensor:
        """A tensor with no elements, for `assign` to fill."""
        return empty([0], dtype)

    create_variable = create_tensor

    def requires_grad_(self: _Self, requires_grad: bool = True) -> _Self:  # type: ignore[misc]
        """Set every parameter's `trainable` flag, and return self."""
        for parameter in self.parameters():
            parameter.trainable = requires_grad
        return self

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        """Does nothing: there are no gradients."""

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Does nothing: there are no gradients."""

    def cuda(self: _Self, device: Any = None) -> _Self:  # type: ignore[misc]
        """`to` a GPU, which `device` may number."""
        return self.to(f"gpu:{device}" if isinstance(device, int) else device or "gpu")

    def type(self: _Self, dst_type: Any) -> _Self:  # type: ignore[misc]
        """`to(dst_type)`, for integer and bool buffers too."""
        self._convert_tensors(self.sublayers(True), None, _as_dtype(dst_type), lambda _: True)
        return self

    def half(self: _Self) -> _Self:  # type: ignore[misc]
        """Convert the floats to float16."""
        return _cast_floats(self, "float16", None)

    def double(self: _Self) -> _Self:  # type: ignore[misc]
        """Convert the floats to float64."""
        return _cast_floats(self, "float64", None)

    def float(self: _Self, excluded_layers: _Kinds = None) -> _Self:  # type: ignore[misc]
        """Convert the floats to float32, but for those of layers of the classes excluded."""
        return _cast_floats(self, "float32", excluded_layers)

    def float16(self: _Self, excluded_layers: _Kinds = None) -> _Self:  # type: ignore[misc]
        """Like `float`. By default the older `BatchNorm` is excluded."""
        return _cast_floats(self, "float16", _or_batch_norm(excluded_layers))

    def bfloat16(self: _Self, excluded_layers: _Kinds = None) -> _Self:  # type: ignore[misc]
        """Like `float`. By default the older `BatchNorm` is excluded."""
        return _cast_floats(self, "bfloat16", _or_batch_norm(excluded_layers))


def _or_batch_norm(excluded: _Kinds) -> _Kinds:
    from ..nn.layer.norm import BatchNorm

    return BatchNorm if excluded is None else excluded


for _name, _method in list(vars(LaterMethods).items()):
    if callable(_method) and not _name.startswith("_"):
        setattr(LaterMethods, _name, YieldingMethod(_name, _method))
