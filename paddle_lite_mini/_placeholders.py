"""Under the alias, a training-only name can be imported and subclassed, and using it raises.

A toolkit's packages name optimizers, schedulers and parallel layers as they load, though inference
never calls them. One rule serves them all: whatever is missing from NAMESPACES is a Placeholder.
"""

import functools
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from . import _internals
from ._support.not_offered import not_offered

_PACKAGE = "paddle_lite_mini"

# Toolkits probe for fused kernels under `incubate.nn`, `nn` and `_C_ops`, so those are not here
# as a whole. The last rows are files of Paddle's within a module that is one piece here.
NAMESPACES = (
    "DataParallel", "Model", "amp", "autograd", "base", "callbacks", "common_ops_import", "core",
    "dataset", "distributed", "fluid", "framework", "grad", "hapi", "jit", "onnx",
    "optimizer", "pir", "profiler", "quantization", "static",
    "incubate.asp", "incubate.autograd", "incubate.distributed", "incubate.multiprocessing",
    "incubate.nn.functional.cal_aux_loss", "incubate.optimizer", "incubate.tensor",
    "nn.ClipGradByGlobalNorm", "nn.ClipGradByNorm", "nn.ClipGradByValue", "nn.clip", "nn.quant",
    "nn.functional.flash_attention.flashmask_attention",
    "nn.utils.clip_grad_norm_", "nn.utils.clip_grad_value_",

    "distribution.categorical", "distribution.gumbel", "distribution.normal",
    "distribution.uniform", "io.dataloader", "nn.initializer.constant", "nn.initializer.normal",
    "nn.initializer.uniform",
)  # fmt: skip


def covers(full_name: str) -> bool:
    """Whether the rule holds for a name, given in full under this package's name."""
    path = f"{full_name}.".removeprefix(f"{_PACKAGE}.")
    return "__" not in path and any(path.startswith(f"{each}.") for each in NAMESPACES)


def _refuser(full_name: str) -> Callable[..., NoReturn]:
    def refuse(*arguments: object, **named_arguments: object) -> NoReturn:
        raise NotImplementedError(
            f"paddle_lite_mini does not offer paddle{full_name.removeprefix(_PACKAGE)}: training "
            "is not offered, nor are static graphs and distributed work"
        )

    return refuse


class Placeholder(ModuleType):
    """Stands for a module, a class or a function, since an import does not say which it wants."""

    __slots__ = ("_as_class", "_function")

    def __init__(self, full_name: str) -> None:
        super().__init__(full_name)
        self.__path__: list[str] = []
        parent, _, name = full_name.rpartition(".")
        refuse = _refuser(full_name)
        # Importing the module `amp.auto_cast` binds it over the function of that name.
        self._function = vars(sys.modules[parent]).get(name, refuse)
        # It has no metaclass, so it mixes with classes that do. `apply` is how a PyLayer is used.
        members = {"__module__": parent, "__new__": refuse, "apply": staticmethod(refuse)}
        self._as_class = type(name, (), members)

    def __call__(self, /, *arguments: object, **named_arguments: object) -> Any:
        return self._function(*arguments, **named_arguments)

    def __getattr__(self, name: str) -> Any:
        return attribute(self.__name__, name)

    def __mro_entries__(self, bases: tuple[object, ...]) -> tuple[type]:
        return (self._as_class,)

    def __instancecheck__(self, instance: object) -> bool:
        return False

    def __subclasscheck__(self, subclass: type) -> bool:
        return issubclass(subclass, self._as_class)

    def __or__(self, other: Any) -> Any:
        return self._as_class | other

    __ror__ = __or__

    def __repr__(self) -> str:
        return f"<paddle{self.__name__.removeprefix(_PACKAGE)}, which is not offered>"


@functools.cache
def placeholder(full_name: str) -> Placeholder:
    """The one placeholder of a name. It is in `sys.modules`, so an import gives it too."""
    sys.modules[full_name] = made = Placeholder(full_name)
    return made


def _find(full_name: str) -> object:
    """What a covered name gives. Paddle has many paths to one object, so it may be offered."""
    parent, _, name = full_name.rpartition(".")
    while isinstance(sys.modules[parent], Placeholder):
        parent = parent.rpartition(".")[0]
    if name in getattr(sys.modules[parent], "__all__", ()):
        return getattr(sys.modules[parent], name)
    if name in _internals.__all__:
        return getattr(_internals, name)
    if name.startswith("is_compiled_with_"):
        return getattr(import_module(_PACKAGE), name)
    return placeholder(full_name)


def attribute(module_name: str, name: str) -> object:
    """What a module gives for a name that it lacks."""
    # Toolkits and Python's own tools ask for private attributes to learn whether they exist.
    is_probe = name.startswith("_") and name not in _internals.__all__
    if is_probe or not covers(full_name := f"{module_name}.{name}"):
        raise not_offered(module_name, name)
    return _find(full_name)
