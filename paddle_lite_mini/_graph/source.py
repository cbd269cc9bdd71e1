"""Finding a model's files, and telling their format from their first bytes."""

from __future__ import annotations

import errno
import os
import re
from typing import Any, TypeAlias

from .contents import Contents, InMemory, OnDisk, stamp
from .errors import ModelError

__all__ = ["LEGACY", "LITE", "PIR", "ModelError", "Source"]

Path: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes]"

PIR, LEGACY, LITE = "PIR JSON", "legacy ProgramDesc", "Paddle Lite"

_GRAPH_SUFFIXES = (".json", ".pdmodel", ".nb")  # of several with one stem, the first is taken
_COMPANION_SUFFIXES = (".pdiparams", ".pdiparams.info", ".yml", ".yaml")
_WEIGHTS_NAMES = ("__params__", "params")


def _format_of(head: bytes) -> str | None:
    if head.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{":
        return PIR if b'"base_code"' in head or b'"regions"' in head else None
    if head[:1] == b"\n":  # the first block, with its length and its number
        return LEGACY if head[1:].lstrip(bytes(range(128, 256)))[1:4] == b"\x08\0\x10" else None
    # A small version number, then the name of a release or of a commit.
    return LITE if re.match(rb"[\0-\x09]\0([!-~]{2,15}\0|[!-~]{16})", head) else None


def _is_weights(head: bytes) -> bool:
    return head[:4] == bytes(4) and head[5:12] == bytes(7) and any(head[12:64])


def _wrong_file(contents: Contents, wanted: str) -> ModelError:
    from .._files.identify import describe_head

    head = contents.head()
    found = "a model's weights" if _is_weights(head) else describe_head(head)
    if _format_of(head):
        found = "a model's graph"
    return ModelError(f"cannot load {contents.name!r} as {wanted}: it is {found}")


def _not_found(what: str, path: str) -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, what, path)


def _graph_with_prefix(prefix: str) -> str | None:
    paths = [prefix + suffix for suffix in _GRAPH_SUFFIXES if os.path.isfile(prefix + suffix)]
    # A JSON file of that name may hold anything. A damaged graph is kept, to be told of.
    return next((path for path in paths if _is_graph(path)), paths[-1] if paths else None)


def _is_graph(path: str) -> bool:
    return not path.endswith(".info") and _format_of(OnDisk(path).head()) is not None


def _graph_in_folder(folder: str) -> str:
    with os.scandir(folder) as entries:
        files = sorted(entry.path for entry in entries if entry.is_file())
    usual = [path for path in files if path.endswith((*_GRAPH_SUFFIXES, "__model__"))]
    graphs = list(filter(_is_graph, usual)) or list(filter(_is_graph, files))
    stems = {os.path.splitext(path)[0] for path in graphs}
    if len(stems) > 1:
        names = ", ".join(os.path.basename(path) for path in graphs)
        raise ModelError(f"{folder!r} holds several models; give the path of one: {names}")
    if graphs:
        return _graph_with_prefix(stems.pop()) or graphs[0]
    for path in usual:  # one that is damaged
        if not path.endswith(".json") or path.removesuffix("json") + "pdiparams" in files:
            return path
    wanted = "No exported model (.json, .pdmodel, .nb or __model__) in the folder"
    if any(os.path.isdir(os.path.join(folder, name)) for name in os.listdir(folder)):
        wanted += " itself; if it is in a subfolder, give that"
    raise _not_found(wanted, folder)


def _graph_near(path: str) -> str:
    """The graph of the model that a folder, a prefix or one of its files stands for."""
    if not os.path.isfile(path):
        if graph := _graph_with_prefix(path):
            return graph
        if os.path.isdir(path):
            return _graph_in_folder(path)
        if not os.path.exists(path):
            raise _not_found("No such model file, folder or prefix", path)
    suffix = next((suffix for suffix in _COMPANION_SUFFIXES if path.endswith(suffix)), "")
    if not suffix and not _is_weights(OnDisk(path).head()):
        return path
    folder = os.path.dirname(path) or os.curdir
    return _graph_with_prefix(path.removesuffix(suffix)) or _graph_in_folder(folder)


def _weights_beside(graph: str) -> str:
    usual = os.path.splitext(graph)[0] + ".pdiparams"
    others = (os.path.join(os.path.dirname(graph), name) for name in _WEIGHTS_NAMES)
    return next(filter(os.path.isfile, (usual, *others)), usual)


class Source:
    """A model's graph file, and its weights: in that, in one other file, or in a file each.

    It pickles with their contents.
    """

    def __init__(self, graph: Contents, weights: Contents | None = None) -> None:
        found = _format_of(graph.head())
        if found is None:
            raise _wrong_file(graph, "a model's graph")
        self.name, self.format = graph.name, found
        self.graph, self._weights = graph, weights
        self._weights_path = ""  # where they should have been
        self._folder = ""
        #: What may be the file of one weight: its contents, or its stamp when the model was found.
        self._loose: dict[str, Contents | tuple[int, int]] = {}

    @classmethod
    def find(cls, path: Path, weights: Path | None = None) -> Source:
        """From a folder, a prefix, or any of the model's files."""
        given = os.fsdecode(path)
        is_exact = weights is not None and os.path.isfile(given)
        source = cls(OnDisk(given if is_exact else _graph_near(given)))
        if source.format == LITE:
            return source
        is_weights = given.endswith(".pdiparams") and weights is None
        wanted = os.fsdecode(weights or (given if is_weights else _weights_beside(source.name)))
        source._weights_path = wanted
        if os.path.exists(wanted):  # a model without weights has no such file
            source._weights = OnDisk(wanted)
        elif source.format == LEGACY and not weights:
            source._folder = os.path.dirname(os.path.abspath(source.name))
            with os.scandir(source._folder) as entries:
                source._loose = {e.name: stamp(e.stat()) for e in entries if e.is_file()}
        return source

    @classmethod
    def from_bytes(cls, graph: bytes, weights: bytes | None = None) -> Source:
        held = None if weights is None else bytes(memoryview(weights))
        return _restore("<graph in memory>", bytes(memoryview(graph)), held, {})

    def weights(self) -> Contents | None:
        """The one file of all the weights, if there is one."""
        if self._weights is not None and not _is_weights(self._weights.head()):
            raise _wrong_file(self._weights, "a model's weights")
        return self._weights

    def require_unchanged(self) -> None:
        for contents in filter(None, (self.graph, self._weights)):
            contents.require_unchanged()

    def loose_weight(self, name: str) -> Contents:
        """The file of one weight. Only the folder's listing can give a path."""
        found = self._loose.get(name)
        if isinstance(found, Contents):
            return found
        if found is None and not self._weights_path:
            raise ModelError(f"cannot load {self.name!r}: it has weights, but none were given")
        if found is None:
            wanted = f"No file of the model's weights, nor one for {name!r} alone"
            raise _not_found(wanted, self._weights_path)
        contents = OnDisk(os.path.join(self._folder, name))
        contents.require_stamp(found)
        return contents

    def _loose_names(self) -> list[str]:
        from .readers import describe

        return (
            [name for name in describe(self).weights if name in self._loose] if self._loose else []
        )

    @property
    def size(self) -> int:
        loose = sum(self.loose_weight(name).size for name in self._loose_names())
        return self.graph.size + (self._weights.size if self._weights else loose)

    def __reduce__(self) -> tuple[Any, ...]:
        loose = {name: self.loose_weight(name).whole() for name in self._loose_names()}
        weights = self._weights.whole() if self._weights else None
        return _restore, (self.name, self.graph.whole(), weights, loose)


def _restore(name: str, graph: bytes, weights: bytes | None, loose: dict[str, bytes]) -> Source:
    """Saved pickles name this function."""
    held = None if weights is None else InMemory("<weights in memory>", weights)
    source = Source(InMemory(name, graph), held)
    source._loose = {name: InMemory(name, data) for name, data in loose.items()}
    return source
