"""Builds operators when they are first wanted, and keeps each build by its content."""

from __future__ import annotations

import hashlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from types import ModuleType
from typing import Any

from ._sources import OneOrMore, PathLike, as_identifier, check_sources, listed

_SUFFIX = sysconfig.get_config_var("EXT_SUFFIX")
_COMPILER_SETTINGS = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS")
_SEARCH_SETTINGS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")
_INPUTS = "inputs.json"  # a digest of each file that the compiler read, by its path

#: Exported models find their operators here, and in imported modules.
LOADED: list[ModuleType] = []


def get_build_directory(verbose: bool = False) -> str:
    """Where `load` keeps its builds: $PADDLE_EXTENSION_DIR, or ~/.cache/paddle_extensions."""
    folder = os.environ.get("PADDLE_EXTENSION_DIR") or Path.home() / ".cache" / "paddle_extensions"
    os.makedirs(folder, exist_ok=True)
    return os.fspath(folder)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def _file_digests(paths: list[str]) -> dict[str, str]:
    return {path: hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in paths}


def _is_current(build: Path, name: str) -> bool:
    try:
        paths = list(json.loads((build / _INPUTS).read_bytes()))
        return build.name == _digest(_file_digests(paths)) and (build / (name + _SUFFIX)).exists()
    except (OSError, ValueError):
        return False


def _compile(recipe: dict[str, Any], folder: Path, verbose: bool) -> list[str]:
    """Build in another process, whose output can be caught, and give the files that it read."""
    if importlib.util.find_spec("setuptools") is None:
        raise ModuleNotFoundError("building operators needs setuptools: pip install setuptools")
    search_path = os.pathsep.join(path for path in sys.path if isinstance(path, str))
    # A safe path keeps a logging.py in the current folder from standing in for Python's.
    done = subprocess.run(
        [sys.executable, "-m", f"{__package__}._worker", folder],
        input=json.dumps(recipe),
        env=os.environ | {"PYTHONPATH": search_path, "PYTHONSAFEPATH": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise RuntimeError(f"building {recipe['name']} failed:\n{done.stdout}")
    if verbose:
        print(done.stdout, end="")
    inputs: list[str] = json.loads((folder / _INPUTS).read_bytes())
    return inputs


def _build(recipe: dict[str, Any], builds: Path, verbose: bool) -> Path:
    """Files are moved in whole, the list of inputs last, so processes need no lock."""
    folder = Path(tempfile.mkdtemp(prefix="unfinished-", dir=builds))
    try:
        started = time.time()
        paths = _compile(recipe, folder, verbose)
        inputs = _file_digests(paths)
        if any(started < os.path.getmtime(path) <= time.time() for path in paths):
            return _build(recipe, builds, verbose)  # a file was saved while it was being compiled
        (folder / _INPUTS).write_text(json.dumps(inputs))
        build = builds / _digest(inputs)
        if not _is_current(build, recipe["name"]):
            build.mkdir(exist_ok=True)
            for file in recipe["name"] + _SUFFIX, _INPUTS:
                (folder / file).replace(build / file)
        return build
    finally:
        shutil.rmtree(folder)


def load(
    name: str,
    sources: OneOrMore,
    extra_cxx_cflags: OneOrMore = None,
    extra_cuda_cflags: OneOrMore = None,
    extra_ldflags: OneOrMore = None,
    extra_include_paths: OneOrMore = None,
    extra_library_paths: OneOrMore = None,
    build_directory: PathLike | None = None,
    verbose: bool = False,
) -> ModuleType:
    """Compile the sources, and give a module with a function for each operator in them.

    A build is used again until a source, a header or a flag changes. `verbose` prints the
    compiler's commands and warnings. `extra_cuda_cflags` is ignored.
    """
    if not isinstance(name, str) or not name:
        raise TypeError(f"name must be a string that is not empty, not {name!r}")
    files, headers, libraries = (
        [os.path.abspath(path) for path in listed(paths)]
        for paths in (sources, extra_include_paths, extra_library_paths)
    )
    files = list(dict.fromkeys(files))
    check_sources(files)
    name = as_identifier(name)
    recipe = {
        "name": name,
        "sources": files,
        "extra_compile_args": listed(extra_cxx_cflags),
        "extra_link_args": listed(extra_ldflags),
        "include_dirs": headers,
        "library_dirs": libraries,
        "runtime_library_dirs": libraries,
    }
    # Flags may hold paths that start from the current folder.
    start = os.getcwd() if extra_cxx_cflags or extra_ldflags else None
    settings = [os.environ.get(variable) for variable in _COMPILER_SETTINGS + _SEARCH_SETTINGS]
    key = _digest([recipe, start, settings, _SUFFIX, __file__])
    builds = Path(build_directory or get_build_directory()).absolute() / f"{name}-{key}"
    builds.mkdir(parents=True, exist_ok=True)
    current = (build for build in builds.iterdir() if _is_current(build, name))
    build = next(current, None) or _build(recipe, builds, verbose)

    # Each build has a path of its own, so the system's loader never answers with older code.
    spec = importlib.util.spec_from_file_location(name, build / (name + _SUFFIX))
    assert spec and spec.loader
    try:
        module = importlib.util.module_from_spec(spec)
    except ImportError as error:
        if f"(PyInit_{name})" not in str(error):
            raise
        raise ImportError(
            f"no source of {name} includes paddle/extension.h or defines PyInit_{name}"
        ) from None
    spec.loader.exec_module(module)
    LOADED.append(module)
    return module
