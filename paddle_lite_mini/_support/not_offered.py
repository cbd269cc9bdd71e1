"""What a user is told on asking for a Paddle name that this library lacks."""

from collections.abc import Callable
from typing import NoReturn


def explain(full_name: str) -> str:
    """The sentence for a missing name, given in full under either package name."""
    _, dot, name = full_name.partition(".")
    return (
        f"paddle_lite_mini does not offer paddle{dot}{name}; "
        "its compatibility page, docs/compatibility.md, lists what it does offer"
    )


def not_offered(module_name: str, name: str) -> AttributeError:
    return AttributeError(explain(f"{module_name}.{name}"))


def missing_name_hook(module_name: str) -> Callable[[str], NoReturn]:
    """A module `__getattr__` that explains. It raises AttributeError, so `hasattr` is truthful."""

    def refuse(name: str) -> NoReturn:
        raise not_offered(module_name, name)

    return refuse
