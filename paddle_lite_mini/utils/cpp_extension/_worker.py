"""The process that builds for `load`. It reads the recipe from its input, and fills a folder."""

import json
import logging
import re
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension
from setuptools.errors import BaseError, CCompilerError

from ._setuptools import BuildExtension, CppExtension


def files_named_in(rule: Path) -> list[str]:
    """The prerequisites of the one rule for Make that a compiler wrote."""
    text = rule.read_text(sys.getfilesystemencoding(), "surrogateescape")
    words = re.findall(r"(?:\\ |[^ \n])+", text.replace("\\\n", " "))[1:]
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words]


def linked_in(extension: Extension) -> set[str]:
    """The objects and static libraries that the flags name, whose code the build will hold."""
    flags = extension.extra_link_args
    folders = [flag[2:] for flag in flags if flag.startswith("-L")] + extension.library_dirs
    names = [flag[2:] for flag in flags if flag.startswith("-l")]
    archives = [name[1:] if name.startswith(":") else f"lib{name}.a" for name in names]
    files = flags + [str(Path(folder, archive)) for folder in folders for archive in archives]
    return {file for file in files if file.endswith((".a", ".o")) and Path(file).is_file()}


def build(folder: Path) -> None:
    extension = CppExtension(**json.load(sys.stdin))
    extension.extra_compile_args += ["-MMD", "-MT", "object"]
    with tempfile.TemporaryDirectory(dir=folder) as objects:
        command = BuildExtension(Distribution({"ext_modules": [extension]}))
        command.build_lib, command.build_temp = str(folder), objects
        command.ensure_finalized()
        command.run()
        read = {file for rule in Path(objects).rglob("*.d") for file in files_named_in(rule)}
    paths = {
        *extension.sources,
        *(str(Path(file).absolute()) for file in read | linked_in(extension)),
    }
    paths = {path for path in paths if not Path(path).is_relative_to(objects)}
    (folder / "inputs.json").write_text(json.dumps(sorted(paths)))


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        build(Path(sys.argv[1]))
    except (BaseError, CCompilerError) as error:
        sys.exit(str(error))
