"""The helpers from `paddle.utils` that model files import."""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from .._support import loading as _loading
from . import dlpack, unique_name
from ._checks import require_version, run_check, try_import
from ._deprecated import deprecated
from ._nests import flatten, is_sequence, map_structure, pack_sequence_as

__all__ = [
    "cpp_extension",
    "deprecated",
    "dlpack",
    "download",
    "flatten",
    "is_sequence",
    "map_structure",
    "pack_sequence_as",
    "require_version",
    "run_check",
    "try_import",
    "unique_name",
]

if _TYPE_CHECKING:
    from . import cpp_extension, download
else:
    __getattr__, __dir__ = _loading.on_first_use(
        globals(), modules=["cpp_extension", "download"], names={}
    )
