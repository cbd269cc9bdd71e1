"""Notices when something that a traced function reached outside its arguments is replaced."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from .._core import Tensor

_MISSING = object()

# How far the search for a captured tensor's owner goes.
_MOST_BINDINGS = 2000


class Binding(NamedTuple):
    """A variable, attribute or item, and the object that it held."""

    read: Callable[[], Any]
    value: Any

    def holds(self) -> bool:
        return self.read() is self.value


def _bind(read: Callable[..., Any], *arguments: Any) -> Binding:
    return Binding(partial(read, *arguments), read(*arguments))


def _read_cell(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return _MISSING


def _read_item(items: list[Any] | tuple[Any, ...], position: int) -> Any:
    return items[position] if position < len(items) else _MISSING


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def variables_of(function: Any) -> list[Binding]:
    """The enclosing and global variables that a function names."""
    function = getattr(function, "__func__", function)
    if not isinstance(function, FunctionType):
        return []
    scope = function.__globals__
    names = [name for name in _names_in(function.__code__) if name in scope]
    cells = [_bind(_read_cell, cell) for cell in function.__closure__ or ()]
    return cells + [_bind(scope.get, name, _MISSING) for name in names]


def _bindings_in(owner: Any) -> Iterable[Binding]:
    if isinstance(owner, (Tensor, ModuleType, type)):
        return ()
    if isinstance(owner, MethodType):
        return [_bind(getattr, owner, "__self__"), *variables_of(owner)]
    if isinstance(owner, FunctionType):
        return variables_of(owner)
    if isinstance(owner, (list, tuple)):
        return (_bind(_read_item, owner, position) for position in range(len(owner)))
    members = owner if isinstance(owner, dict) else getattr(owner, "__dict__", {})
    return (_bind(members.get, key, _MISSING) for key in list(members))


def find_owners(roots: Iterable[Any], tensors: Iterable[Tensor]) -> tuple[list[Binding], set[int]]:
    """The bindings on the way from `roots` to each tensor, and the ids of those not reached."""
    wanted = {id(tensor) for tensor in tensors}
    found: list[Binding] = []
    queue: deque[tuple[Any, tuple[Binding, ...]]] = deque((root, ()) for root in roots)
    seen: set[int] = set()
    budget = _MOST_BINDINGS
    while queue and wanted and budget > 0:
        owner, path = queue.popleft()
        for binding in _bindings_in(owner):
            if (budget := budget - 1) < 0:
                break
            if id(binding.value) in wanted:
                wanted.remove(id(binding.value))
                found += (*path, binding)
            elif id(binding.value) not in seen:
                seen.add(id(binding.value))
                queue.append((binding.value, (*path, binding)))
    return found, wanted
