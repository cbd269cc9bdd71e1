"""Layer, the base class of every model."""

import collections
import itertools
import re
import warnings
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from .._core import Tensor, _as_dtype, _as_place, _assign, _rebind
from .._support.operation import errors_named
from .._support.weights import fitted
from ..base.framework import make_parameter
from ..base.param_attr import AttrLike, Fill
from ..utils import unique_name
from .hooks import Hook, HookRemoveHelper, Hooks, call_with_hooks
from .later_methods import LaterMethods

_Self = TypeVar("_Self", bound="Layer")

# Before a capital that starts a word: MaxPool2D is max_pool2d, and LSTMCell is lstm_cell.
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")


def _is_dtype(value: object) -> bool:
    try:
        _as_dtype(value)
    except (TypeError, ValueError):
        return False
    return True


def _is_inexact(tensor: Tensor) -> bool:
    return tensor.is_floating_point() or tensor.is_complex()


class Layer(LaterMethods):
    """A function with state. Assign its parameters and sublayers in `__init__`; write `forward`."""

    # The attributes that the default `extra_repr` shows, without their leading underscore.
    _repr_attributes: ClassVar[tuple[str, ...]] = ()

    def __init__(self, name_scope: str | None = None, dtype: Any = "float32") -> None:
        super().__init__()
        self.training = True
        self._dtype = dtype
        self._full_name = unique_name.generate(
            name_scope or _WORD_START.sub("_", type(self).__name__).lower()
        )
        self._forward_pre_hooks: Hooks = OrderedDict()
        self._forward_post_hooks: Hooks = OrderedDict()
        self._state_dict_hooks: Hooks = OrderedDict()

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        """What calling the layer computes."""
        raise NotImplementedError(f"{type(self).__name__} does not define forward")

    def __call__(self, /, *inputs: Any, **kwargs: Any) -> Any:
        if self._forward_pre_hooks or self._forward_post_hooks:
            return call_with_hooks(self, inputs, kwargs)
        return self.forward(*inputs, **kwargs)

    def register_forward_pre_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False
    ) -> HookRemoveHelper:
        """Call `hook(layer, inputs)` before forward. A result other than None replaces the inputs.

        With `with_kwargs` it is `hook(layer, inputs, kwargs)`, and returns None or both.
        """
        return HookRemoveHelper(self._forward_pre_hooks, hook, prepend, with_kwargs)

    def register_forward_post_hook(
        self,
        hook: Hook,
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> HookRemoveHelper:
        """Call `hook(layer, inputs, outputs)` after forward; a result replaces the outputs.

        `with_kwargs` passes the keywords before the outputs. `always_call` calls the hook even if
        forward raises.
        """
        return HookRemoveHelper(self._forward_post_hooks, hook, prepend, with_kwargs, always_call)

    register_forward_hook = register_forward_post_hook

    def register_state_dict_hook(self, hook: Hook) -> HookRemoveHelper:
        """Call `hook(state)` on each state dict. A result other than None replaces it."""
        return HookRemoveHelper(self._state_dict_hooks, hook)

    def full_name(self) -> str:
        """The layer's unique name, such as `linear_0`."""
        return self._full_name

    def create_parameter(
        self,
        shape: Sequence[int],
        attr: AttrLike = None,
        dtype: Any = None,
        is_bias: bool = False,
        default_initializer: Fill | None = None,
        device: Any = None,
    ) -> Any:
        """A new Parameter, or None if `attr` is False. Assign it to an attribute to register it."""
        if attr is False:
            return None
        name_counts = self.__dict__.setdefault("_name_counts", {})
        return make_parameter(
            self._full_name, name_counts, shape, dtype, attr, is_bias, default_initializer, device
        )

    def train(self: _Self, mode: bool = True) -> _Self:
        """Put this layer and all below it in training mode, and return self."""
        for layer in self.sublayers(include_self=True):
            layer.training = mode
        return self

    def eval(self: _Self) -> _Self:
        """Put this layer and all below it in inference mode, and return self."""
        return Layer.train(self, False)

    def to(
        self: _Self,
        device: Any = None,
        dtype: Any = None,
        blocking: bool | None = None,
        non_blocking: bool | None = None,
    ) -> _Self:
        """Move and convert every parameter and buffer in place, and return self.

        The first argument may also be a dtype, or a tensor whose device and dtype to take. A dtype
        applies to floating and complex tensors only. On failure, nothing has changed.
        """
        if isinstance(device, Tensor):
            device, dtype = device.place, device.dtype if dtype is None else dtype
        elif device is not None and dtype is None and _is_dtype(device):
            device, dtype = None, device
        for flag in (blocking, non_blocking):
            if not isinstance(flag, bool | None):
                raise TypeError(f"Layer.to: a blocking flag must be a bool or None, not {flag!r}")
        with errors_named("Layer.to"):
            place = None if device is None else _as_place(device)
            dtype = None if dtype is None else _as_dtype(dtype)
        self._convert_tensors(self.sublayers(include_self=True), place, dtype, _is_inexact)
        return self

    def _attributes_on(self, place: Any) -> dict[str, Any]:
        """Replacements for whatever else it keeps on a device. Making them changes nothing."""
        return {}

    @staticmethod
    def _convert_tensors(
        layers: "list[Layer]", place: Any, dtype: Any, takes_dtype: Callable[[Tensor], bool]
    ) -> None:
        """Converts the layers' own tensors: all of them, or on failure none."""
        tables = [table for layer in layers for table in (layer._parameters, layer._buffers)]
        tensors = {id(t): t for table in tables for t in table.values() if t is not None}
        stale, converted, attributes = [], [], []
        try:
            for layer in layers if place is not None else ():
                attributes.append(layer._attributes_on(place))
            for tensor in tensors.values():
                new_place = tensor.place if place is None else place
                new_dtype = dtype if dtype is not None and takes_dtype(tensor) else tensor.dtype
                if new_place != tensor.place or new_dtype != tensor.dtype:
                    stale.append(tensor)
                    converted.append(tensor.to(new_place, new_dtype, copy=True))
        except BaseException:
            converted.clear()  # a notebook keeps the traceback, and with it this frame
            attributes.clear()
            raise
        # This loop runs in C and allocates nothing, so not even Ctrl-C can stop it halfway.
        updates = map(dict.update, map(vars, layers), attributes)
        collections.deque(itertools.chain(map(_rebind, stale, converted), updates), maxlen=0)
        if dtype is not None:
            for layer in layers:
                layer._dtype = dtype

    def astype(self: _Self, dtype: Any = None) -> _Self:
        """The same as `to(dtype=dtype)`."""
        with errors_named("Layer.astype"):
            dtype = _as_dtype(dtype)
        return self.to(dtype=dtype)

    def cpu(self: _Self) -> _Self:
        """The same as `to("cpu")`."""
        return self.to("cpu")

    def state_dict(
        self,
        destination: dict[str, Tensor] | None = None,
        include_sublayers: bool | str = True,
        structured_name_prefix: str | bool = "",
        use_hook: bool = True,
        keep_vars: bool | None = None,
        *,
        prefix: str | None = None,
        include_non_persistable_buffer: bool = False,
    ) -> dict[str, Tensor]:
        """The parameters and persistable buffers themselves, by dotted name.

        In PyTorch's form, `state_dict(destination, prefix, keep_vars=False)`, they are detached.
        """
        if isinstance(include_sublayers, str):
            prefix, keep_vars = include_sublayers, bool(structured_name_prefix or keep_vars)
            include_sublayers = True
        keep_vars = prefix is None if keep_vars is None else keep_vars
        skips_buffers = not include_non_persistable_buffer

        # It calls no sublayer's own method: models override that with signatures of their own.
        def collect(layer: Layer, path: str, state: dict[str, Tensor]) -> dict[str, Tensor]:
            skipped = layer._non_persistable_buffer_names_set if skips_buffers else ()
            for name, tensor in (*layer._parameters.items(), *layer._buffers.items()):
                if tensor is not None and name not in skipped:
                    state[path + name] = tensor if keep_vars else tensor.detach()
            for name, child in layer._sub_layers.items() if include_sublayers else ():
                if child is not None:
                    state = collect(child, f"{path}{name}.", state)
            for hook in list(layer._state_dict_hooks.values()) if use_hook else ():
                if (changed := hook(state)) is not None:
                    state = changed
            return state

        path = str(structured_name_prefix) if prefix is None else prefix
        return collect(self, path, OrderedDict() if destination is None else destination)

    def set_state_dict(
        self, state_dict: Mapping[str, Any], use_structured_name: bool = True
    ) -> tuple[list[str], list[str]]:
        """Copy tensors or arrays into the layer's own, and return (missing, unexpected) keys.

        Each value takes its target's dtype, unless that could misread or truncate it. One that is
        absent or has another shape is skipped with a warning.

        Without `use_structured_name`, the keys are the tensors' own names.
        """
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"set_state_dict: expected a dict, not {type(state_dict).__name__}")
        missing, matches = [], []
        for name, target in Layer.state_dict(self, use_hook=False).items():
            key = name if use_structured_name else target.name
            value = state_dict.get(key)
            if value is not None:
                try:
                    value = fitted(value, target)
                except TypeError as error:
                    raise TypeError(f"set_state_dict: cannot load {key}: {error}") from None
            if value is not None and value.shape == target.shape:
                matches.append((key, target, value))
                continue
            missing.append(key)
            problem = "is absent" if value is None else f"has shape {value.shape}"
            message = (
                f"set_state_dict: skipped {key}, which {problem}; expected shape {target.shape}"
            )
            # Toolkits take any warning for an error, unless it has these words.
            ending = ", but it is not found in the provided dict" if value is None else ""
            warnings.warn(message + ending, stacklevel=2)
        for _, target, value in matches:
            _assign(target, value)
        used = {key for key, _, _ in matches}
        return missing, [key for key in state_dict if key not in used]

    set_dict = load_dict = set_state_dict

    def extra_repr(self) -> str:
        """The settings that `repr` shows. Override it to show your own."""
        settings = [f"{name.lstrip('_')}={getattr(self, name)}" for name in self._repr_attributes]
        return ", ".join(settings)

    def __repr__(self) -> str:
        settings = self.extra_repr().split("\n")
        lines = [f"({name}): {child!r}" for name, child in self._sub_layers.items()]
        if len(settings) > 1:
            settings, lines = [""], settings + lines
        body = "".join(f"\n{line}" for line in lines).replace("\n", "\n  ")
        return f"{type(self).__name__}({settings[0]}{body}{chr(10) if lines else ''})"
