"""These tests need a C++ compiler and setuptools. They add $OP_FLAGS to the compiler's flags."""

import os

import pytest
from op_scenarios import SHARED, SOURCES

from paddle_lite_mini.utils.cpp_extension import load

FLAGS = os.environ.get("OP_FLAGS", "-O0").split()


@pytest.fixture(autouse=True, scope="session")
def build_directory(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PADDLE_EXTENSION_DIR", str(tmp_path_factory.mktemp("builds")))
        yield


@pytest.fixture(scope="session")
def ops():
    """The C++ files in sources/ as one module. No header may cause a warning."""
    sources = [*SHARED, SOURCES / "hazards.cc", SOURCES / "old_style.cc"]
    return load("ops", sources, ["-Wall", "-Wextra", "-Werror", *FLAGS])


@pytest.fixture(scope="session")
def plain():
    return load("plain", [SOURCES / "plain.c"], ["-std=c11", "-Wall", "-Werror", *FLAGS])
