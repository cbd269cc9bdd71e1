"""Enumerations that behave as those of Paddle's C++ bindings do."""

import enum


class Choice(enum.IntEnum):
    """It converts to its number, and prints by name."""

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"
