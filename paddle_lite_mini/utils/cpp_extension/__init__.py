"""Builds custom operators that are written in C++ or C, as `paddle.utils.cpp_extension` does."""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from ..._support import loading as _loading
from ._load import get_build_directory, load

__all__ = [
    "BuildExtension",
    "CUDAExtension",
    "CppExtension",
    "get_build_directory",
    "load",
    "setup",
]

# These need setuptools, which loading a finished build does not.
if _TYPE_CHECKING:
    from ._setuptools import BuildExtension, CppExtension, CUDAExtension, setup
else:
    __getattr__, __dir__ = _loading.on_first_use(
        globals(),
        modules=[],
        names=dict.fromkeys(
            ["BuildExtension", "CUDAExtension", "CppExtension", "setup"], "_setuptools"
        ),
    )
