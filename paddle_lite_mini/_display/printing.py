"""The printed form of a tensor, laid out as Paddle lays it out."""

import math
import operator
from collections.abc import Iterator
from typing import Any

from .._core import Tensor
from .._support.dtypes import dtype_name
from .._support.host import host_values
from .._support.operation import method

_INDENT = len("Tensor(")
_GAP = "..."


class _Options:
    precision = 8
    threshold = 1000
    edgeitems = 3
    sci_mode = False
    linewidth = 80


_options = _Options()


def set_printoptions(
    precision: int | None = None,
    threshold: int | None = None,
    edgeitems: int | None = None,
    sci_mode: bool | None = None,
    linewidth: int | None = None,
) -> None:
    """Set how tensors print. An option left as None keeps its value.

    Args:
        precision: Digits after the decimal point; 8 at first.
        threshold: A tensor with more elements is summarised; 1000 at first.
        edgeitems: Items shown at each end of a summarised axis; 3 at first.
        sci_mode: Whether floats use scientific notation; False at first.
        linewidth: The column at which a row wraps; 80 at first.
    """
    counts = {
        "precision": precision,
        "threshold": threshold,
        "edgeitems": edgeitems,
        "linewidth": linewidth,
    }
    changes = {name: _count(name, value) for name, value in counts.items() if value is not None}
    if sci_mode is not None:
        if sci_mode not in (False, True):
            raise TypeError(f"set_printoptions: sci_mode must be a bool, got {sci_mode!r}")
        changes["sci_mode"] = sci_mode
    vars(_options).update(changes)


def _count(name: str, value: int) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        raise TypeError(f"set_printoptions: {name} must be an integer, got {value!r}") from None
    if count < 0:
        raise ValueError(f"set_printoptions: {name} must not be negative, got {count}")
    return count


def format_tensor(tensor: Tensor) -> str:
    """What `repr` and `str` give for a tensor."""
    stop_gradient, tensor = tensor.stop_gradient, tensor.detach()  # `to` cannot change this one.
    return (
        f"Tensor(shape={list(tensor.shape)}, dtype={dtype_name(tensor.dtype)}, "
        f"place={tensor.place}, stop_gradient={stop_gradient},\n"
        f"{' ' * _INDENT}{format_values(tensor, _INDENT)})"
    )


@method
def _repr_html_(self: Tensor) -> str:
    """What Jupyter shows."""
    from .html import render

    return render(self)


def format_values(tensor: Tensor, indent: int = 0, max_cells: float = math.inf) -> str:
    """The bracketed elements alone, for text that starts in column `indent`."""
    # An empty tensor still prints a pair of brackets for each row.
    lengths = [max(length, 1) for length in tensor.shape]
    if math.prod(lengths) <= min(_options.threshold, max_cells):
        shown = host_values(tensor).tolist()
    else:
        edge = _options.edgeitems
        while edge > 1 and math.prod(min(length, 2 * edge) for length in lengths) > max_cells:
            edge //= 2
        shown = _edges(tensor, edge)
    return _Layout(shown).block(shown, tensor.ndim, indent)


def _edges(tensor: Tensor, edge: int) -> Any:
    """Nested lists of the ends of each axis, with `_GAP` between. Nothing else is read."""
    if tensor.ndim == 0:
        return host_values(tensor).item()

    def items(start: int, stop: int) -> Any:
        if tensor.ndim == 1:
            return host_values(tensor[start:stop]).tolist()
        return [_edges(tensor[row], edge) for row in range(start, stop)]

    length = tensor.shape[0]
    if length <= 2 * edge:
        return items(0, length)
    return [*items(0, edge), _GAP, *items(length - edge, length)]


def _edge_numbers(shown: Any) -> Iterator[complex]:
    if isinstance(shown, list):
        edge = _options.edgeitems
        for item in shown[:edge] + shown[max(edge, len(shown) - edge) :]:
            yield from _edge_numbers(item)
    elif shown is not _GAP:
        yield shown


def _format_number(number: complex) -> str:
    style = f".{_options.precision}{'e' if _options.sci_mode else 'f'}"
    if isinstance(number, int):
        return str(number)
    if not isinstance(number, float):
        return f"({number.real:{style}}{number.imag:+{style}}j)"
    if not _options.sci_mode and (number.is_integer() or math.isinf(number)):
        return f"{number:.0f}."
    return format(number, style)


def _is_negative(number: complex) -> bool:
    return number.real < 0 or (number.real == 0 and number.imag < 0)


class _Layout:
    """Pads numbers to one width. As in Paddle, only those at the edges decide it."""

    def __init__(self, shown: Any) -> None:
        numbers = list(_edge_numbers(shown))
        self.width = max((len(_format_number(number)) for number in numbers), default=0)
        self.has_sign_column = any(map(_is_negative, numbers))

    def cell(self, number: complex) -> str:
        text = _format_number(number)
        if self.has_sign_column and not _is_negative(number) and len(text) < self.width:
            text = " " + text
        return text.ljust(self.width)

    def block(self, shown: Any, rank: int, indent: int) -> str:
        if shown is _GAP:
            return str(shown)
        if rank == 0:
            return self.cell(shown)
        parts = [self.block(item, rank - 1, indent + 1) for item in shown]
        if rank == 1:
            per_line = max(1, (_options.linewidth - indent) // (self.width + len(", ")))
            parts = [", ".join(parts[at : at + per_line]) for at in range(0, len(parts), per_line)]
        separator = "," + "\n" * max(1, rank - 1) + " " * (indent + 1)
        return f"[{separator.join(parts)}]"
