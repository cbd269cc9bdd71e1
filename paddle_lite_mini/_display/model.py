"""The view of a loaded model in Jupyter: its file, inputs and outputs."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

from .html import CARD, faint, shortened

if TYPE_CHECKING:
    from .._graph.model import Model

_MAX_PORTS = 20  # of each kind
_MAX_NAME = 80
_GRID = "display:grid;grid-template-columns:auto auto auto;gap:0 16px;margin-top:6px"


def readable(text: str) -> str:
    """Text from a file, with whatever a terminal or a page would act on spelled out."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 100_000 else f"{size / 1e3:.1f} kB"


def _code(text: str) -> str:
    """Jupyter looks for no formulas or links in this element."""
    return f"<code>{html.escape(readable(text))}</code>"


def render(model: Model) -> str:
    source, cells = model.source, []
    for kind, ports in (("input", model.inputs), ("output", model.outputs)):
        for port in ports[:_MAX_PORTS]:
            form = f"<span>{html.escape(port.form())}</span>"
            cells += [faint(kind), _code(shortened(port.name, _MAX_NAME)), form]
        if len(ports) > _MAX_PORTS:
            cells += [faint(kind), faint(f"and {len(ports) - _MAX_PORTS:,} more"), faint("")]
    facts = faint(f"{source.format}, {megabytes(source.size)}")
    return (
        f'<div style="{CARD}"><b>Model</b> {_code(source.name)} {facts}'
        f'<div style="{_GRID}">{"".join(cells)}</div></div>'
    )
