"""Paddle's additions to setuptools."""

from __future__ import annotations

import functools
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import setuptools
from setuptools.command.build_ext import build_ext
from setuptools.errors import PlatformError

from ..._headers import get_include
from ._missing_functions import stand_ins_for
from ._sources import OneOrMore, as_identifier, check_sources, listed

_FLAGS = ["-O3", "-g0", "-fvisibility=hidden", "-pthread"]
# Paddle turns warnings off, so files that were written for it have these.
_CXX_FLAGS = ["-std=c++17", "-Wno-narrowing", "-Wno-sign-compare", "-Wno-error=format-security"]
# Scripts of 2021 ask for these, which the headers cannot be compiled with.
_OLD_STANDARD = re.compile(r"-std=(c|gnu)\+\+(98|03|0x|11|1y|14)")
# These need a library too. Scripts give -fopenmp only to the compiler, as Paddle has loaded one.
_FLAGS_TO_LINK_WITH = ("-fopenmp", "-fsanitize=", "--coverage", "-flto", "-stdlib=")


def CppExtension(sources: OneOrMore, *args: Any, **kwargs: Any) -> setuptools.Extension:
    """A setuptools Extension of operators. Without `name=`, it takes the name given to `setup`.

    `extra_compile_args` is a list, or a dict whose "cxx" entry is one.
    """
    files = listed(sources)
    check_sources(files)
    flags = kwargs.get("extra_compile_args")
    kwargs["extra_compile_args"] = listed(flags.get("cxx") if isinstance(flags, dict) else flags)
    for key in "include_dirs", "library_dirs", "libraries", "extra_link_args":
        if key in kwargs:
            kwargs[key] = listed(kwargs[key])
    kwargs.pop("verbose", None)
    return setuptools.Extension(kwargs.pop("name", ""), files, *args, **kwargs)


def CUDAExtension(sources: OneOrMore, *args: Any, **kwargs: Any) -> setuptools.Extension:
    """The same as CppExtension, so it refuses .cu files."""
    return CppExtension(sources, *args, **kwargs)


def _is_c(source: str) -> bool:
    return source.endswith(".c")


def _flags_for(source: str, given: list[str]) -> list[str]:
    if _is_c(source):
        return _FLAGS + [flag for flag in given if not re.match(r"-std=\w+\+\+", flag)]
    flags = [flag for flag in given if not re.fullmatch(r"-std=(c|gnu)\d+", flag)]
    return _FLAGS + _CXX_FLAGS + [_OLD_STANDARD.sub(r"-std=\1++17", flag) for flag in flags]


class BuildExtension(build_ext):
    """The build_ext command for operators. It compiles their files side by side."""

    @classmethod
    def with_options(cls, **options: Any) -> type[BuildExtension]:
        """Paddle's options say where its library goes, and so do not apply."""
        return cls

    def finalize_options(self) -> None:
        for extension in self.distribution.ext_modules or []:
            extension.name = extension.name or self.distribution.get_name().replace("-", "_")
        super().finalize_options()

    def build_extension(self, ext: setuptools.Extension) -> None:
        sources = listed(ext.sources)
        is_cxx = not all(map(_is_c, sources))
        self._require_compiler(is_cxx)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(functools.partial(self._compile, ext), sources))
        library = self._link(ext, objects, is_cxx)
        if is_cxx and (text := stand_ins_for(library)):
            stand_ins = Path(self.build_temp, ext.name, "missing_functions.cc")
            stand_ins.write_text(text)
            self._link(ext, [*objects, self._compile(ext, str(stand_ins))], is_cxx)

    def _require_compiler(self, is_cxx: bool) -> None:
        command = self.compiler.compiler_cxx if is_cxx else self.compiler.compiler_so
        language, package, variable = ("C++", "g++", "CXX") if is_cxx else ("C", "gcc", "CC")
        if not command or not shutil.which(command[0]):
            raise PlatformError(
                f"the {language} compiler {' '.join(command[:1])!r} was not found; install "
                f"{package} or clang, or name a compiler in the {variable} environment variable"
            )

    def _compile(self, ext: setuptools.Extension, source: str) -> str:
        name = as_identifier(ext.name.rpartition(".")[2])
        (made,) = self.compiler.compile(
            [os.path.abspath(source)],
            # Else a.cc and a.cpp would share an object.
            output_dir=os.path.join(self.build_temp, ext.name, Path(source).suffix[1:]),
            macros=[
                ("PADDLE_EXTENSION_NAME", name),
                *ext.define_macros,
                *((macro,) for macro in ext.undef_macros),
            ],
            include_dirs=[get_include(), *ext.include_dirs],
            extra_postargs=_flags_for(source, ext.extra_compile_args),
        )
        return str(made)

    def _link(self, ext: setuptools.Extension, objects: list[str], is_cxx: bool) -> str:
        library = self.get_ext_fullpath(ext.name)
        Path(library).unlink(missing_ok=True)  # setuptools would go by times
        shared = [flag for flag in ext.extra_compile_args if flag.startswith(_FLAGS_TO_LINK_WITH)]
        self.compiler.link_shared_object(
            objects + ext.extra_objects,
            library,
            libraries=self.get_libraries(ext),
            library_dirs=ext.library_dirs,
            runtime_library_dirs=ext.runtime_library_dirs,
            extra_postargs=["-pthread", *shared, *ext.extra_link_args],
            target_lang="c++" if is_cxx else "c",
        )
        return library


def setup(**attributes: Any) -> Any:
    """setuptools' `setup`, where `ext_modules` is a CppExtension or a list of them."""
    given = attributes.get("ext_modules", [])
    extensions = [given] if isinstance(given, setuptools.Extension) else list(given)
    unnamed = [extension for extension in extensions if not extension.name]
    if unnamed and not attributes.get("name"):
        raise ValueError("setup needs a name, which the module of operators takes")
    if len(unnamed) > 1:
        raise ValueError("only one extension can take setup's name; give the others name=")
    for extension in unnamed:
        extension.name = attributes["name"].replace("-", "_")
    attributes["ext_modules"] = extensions
    attributes["cmdclass"] = {"build_ext": BuildExtension, **attributes.get("cmdclass", {})}
    return setuptools.setup(**attributes)
