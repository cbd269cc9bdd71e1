"""How the package is imported: the extension at once, and the heavier modules on first use."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from .not_offered import not_offered


def require_extension() -> None:
    extension = "paddle_lite_mini._core"
    try:
        import_module(extension)
    except ModuleNotFoundError as error:
        if error.name != extension:
            raise
        raise ImportError(
            "this copy of paddle_lite_mini is a checkout whose C extension is not built for this "
            "Python; run `pip install -e .` in the checkout to build it"
        ) from None


def on_first_use(
    namespace: dict[str, Any], modules: list[str], names: dict[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, given submodules, and names with their modules."""
    package = namespace["__name__"]

    def load(name: str) -> Any:
        if name in modules:
            return import_module(f"{package}.{name}")
        if name not in names:
            raise not_offered(package, name)
        namespace[name] = getattr(import_module(f"{package}.{names[name]}"), name)
        return namespace[name]

    return load, lambda: sorted({*namespace, *modules, *names})
