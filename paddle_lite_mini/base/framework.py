"""Parameters: the tensors that a Layer owns and saves."""

from collections.abc import Sequence
from typing import Any

from .._core import Tensor, _as_dtype, _empty, _rebind, get_default_dtype, zeros
from .._support import not_offered as _not_offered
from .._support.operation import errors_named
from ..utils import unique_name
from .param_attr import AttrLike, Fill, ParamAttr

__all__ = ["EagerParamBase", "Parameter", "create_parameter"]
__getattr__ = _not_offered.missing_name_hook(__name__)

# What only training reads. A parameter keeps them as attributes.
_SETTINGS = {"optimize_attr", "regularizer", "do_model_average", "need_clip", "is_distributed"}


class Parameter(Tensor):
    """A tensor that becomes one of a Layer's parameters when it is assigned to an attribute.

    It shares the memory of the tensor that it is made from. `Parameter(shape, dtype)` is zeros.
    """

    persistable = True
    block = None  # a static graph's, which model code passes on to initializers
    is_distributed = False
    regularizer: object = None
    do_model_average = True
    need_clip = True
    optimize_attr: dict[str, float]

    def __new__(cls, /, *args: Any, **kwargs: Any) -> "Parameter":
        return super().__new__(cls)

    def __init__(
        self,
        data: Tensor | list[int] | None = None,
        requires_grad: Any = True,
        *,
        shape: Sequence[int] | None = None,
        dtype: Any = None,
        name: str | None = None,
        trainable: bool | None = None,
        **settings: Any,
    ) -> None:
        if isinstance(data, list) and all(isinstance(size, int) for size in data):
            shape, data = data, None
            if dtype is None:
                dtype, requires_grad = requires_grad, True
        if shape is not None:
            with errors_named("Parameter"):
                data = zeros(shape, _as_dtype(dtype))
        if not isinstance(data, Tensor | None):
            raise TypeError(f"Parameter: data must be a Tensor, not {type(data).__name__}")
        if unknown := settings.keys() - _SETTINGS:
            raise TypeError(f"Parameter: unexpected keyword argument {min(unknown)!r}")
        if data is not None:
            _rebind(self, data)
        if name is not None:
            self.name = name
        self.stop_gradient = not (requires_grad if trainable is None else trainable)
        vars(self).update({"optimize_attr": {"learning_rate": 1.0}} | settings)

    @classmethod
    def from_tensor(cls, tensor: Tensor, **settings: Any) -> "Parameter":
        return cls(tensor, **settings)

    def initialize(self) -> None:
        """Does nothing: even under LazyGuard, a parameter gets its values when it is made."""

    @property
    def trainable(self) -> bool:
        return not self.stop_gradient

    @trainable.setter
    def trainable(self, trainable: bool) -> None:
        self.stop_gradient = not trainable

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"

    __str__ = __repr__


EagerParamBase = Parameter


def make_parameter(
    owner: str,
    name_counts: dict[str, int],
    shape: Sequence[int],
    dtype: Any,
    attr: AttrLike,
    is_bias: bool,
    default_initializer: Fill | None,
    device: Any = None,
) -> Parameter:
    """A new, initialised parameter, named after `owner` unless `attr` names it."""
    from ..nn.initializer import Constant, XavierUniform, _global_fills

    attr = ParamAttr._to_attr(attr)
    dtype = _as_dtype(get_default_dtype() if dtype is None else dtype)
    parameter = Parameter(_empty(shape, dtype, device), attr.trainable)
    fill = attr.initializer or _global_fills["bias" if is_bias else "weight"] or default_initializer
    (fill or (Constant() if is_bias else XavierUniform()))(parameter)
    key = f"{owner}.{'b' if is_bias else 'w'}"
    parameter.name = attr.name or unique_name._generate_with(name_counts, key)
    parameter.optimize_attr["learning_rate"] = attr.learning_rate
    parameter.regularizer = attr.regularizer
    parameter.do_model_average = attr.do_model_average
    parameter.need_clip = attr.need_clip
    return parameter


def create_parameter(
    shape: Sequence[int],
    dtype: Any,
    name: str | None = None,
    attr: AttrLike = None,
    is_bias: bool = False,
    default_initializer: Fill | None = None,
) -> Parameter:
    """A new parameter: zeros if it `is_bias`, Xavier-uniform otherwise, or as `attr` says."""
    owner = unique_name.generate("create_parameter")
    attr = name if attr is None else attr
    return make_parameter(owner, {}, shape, dtype, attr, is_bias, default_initializer)
