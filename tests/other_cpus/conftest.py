"""Builds driver.c for each emulated CPU."""

import runpy
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SETUP = runpy.run_path(str(ROOT / "setup.py"))
LAYERS = ("base", "ops", "kernels", "core", "cpu", "functions")
SOURCES = [path.relative_to(ROOT) for name in LAYERS for path in ROOT.glob(f"csrc/{name}/**/*.c")]


def link_driver(compiler, inputs, output):
    flags = [*SETUP["FLAGS"], "-Werror", "-Icsrc", "-static"]
    driver = Path(__file__).with_name("driver.c")
    subprocess.run([compiler, *flags, driver, *inputs, "-lm", "-o", output], cwd=ROOT, check=True)
    return output


@pytest.fixture(scope="session")
def aarch64_driver(tmp_path_factory):
    return link_driver("aarch64-linux-gnu-gcc", SOURCES, tmp_path_factory.mktemp("arm") / "driver")


@pytest.fixture(scope="session")
def x86_driver(tmp_path_factory):
    """Made of the very objects that are in the extension, with every instruction set."""
    build = ROOT / f"build/temp.{sysconfig.get_platform()}-{sys.implementation.cache_tag}"
    objects = [
        build / unit.instruction_set / unit.source.with_suffix(".o")
        for unit in SETUP["compilation_units"](SOURCES)
    ]
    return link_driver("gcc", objects, tmp_path_factory.mktemp("x86") / "driver")
