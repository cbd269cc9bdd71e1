"""A layer's table of members that also finds them by position."""

from collections import OrderedDict
from typing import Any


class IndexedTable(OrderedDict[str, Any]):
    """Keeps a list of its names, which adding or deleting the last member does not outdate.

    Any other change leaves the list longer than the table, or discards it.
    """

    _names: list[str] | None = None
    _numbered = 0  # how many of the names, from the first on, are their own position

    def names(self) -> list[str]:
        """The names in order. The caller must not change the list."""
        names = self._current_names()
        if names is None:
            self._names, self._numbered = (names := list(self)), 0
        return names

    def is_numbered(self) -> bool:
        """Whether the names are "0", "1" and so on."""
        names, count = self.names(), self._numbered
        while count < len(names) and names[count] == str(count):
            count += 1
        self._numbered = count
        return count == len(names)

    def _current_names(self) -> list[str] | None:
        if self._names is not None and len(self._names) != len(self):
            self._names = None
        return self._names

    def __setitem__(self, name: str, member: Any) -> None:
        if name not in self and (names := self._current_names()) is not None:
            names.append(name)
        super().__setitem__(name, member)

    def __delitem__(self, name: str) -> None:
        if (names := self._current_names()) and names[-1] == name:
            names.pop()
            self._numbered = min(self._numbered, len(names))
        super().__delitem__(name)

    def move_to_end(self, key: str, last: bool = True) -> None:
        self._names = None
        super().move_to_end(key, last)

    def __reduce__(self) -> tuple[Any, ...]:
        return OrderedDict, (), None, None, iter(self.items())


def indexed(owner: object, table: str) -> IndexedTable:
    """One of a layer's tables, converted first if it was copied, unpickled or assigned."""
    members = owner.__dict__[table]
    if not isinstance(members, IndexedTable):
        members = owner.__dict__[table] = IndexedTable(members)
    return members
