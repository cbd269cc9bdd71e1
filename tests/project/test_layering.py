"""The folders of csrc/ depend on each other in one direction only."""

import re
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[2] / "csrc"
LAYERS = ["base", "ops", "kernels", "core", "cpu", "gpu", "functions", "python"]
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def includes(layer):
    """(file, opening quote or bracket, header) for each #include in a layer."""
    return [
        (path, *include)
        for path in (SOURCES / layer).rglob("*.*")
        for include in INCLUDE.findall(path.read_text("utf-8"))
    ]


def layer_of(header, includer):
    beside = includer.parent / header
    path = beside if beside.exists() else SOURCES / header
    return path.resolve().relative_to(SOURCES.resolve()).parts[0]


def test_every_folder_is_a_layer():
    assert {path.name for path in SOURCES.iterdir() if path.is_dir()} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_includes_only_those_below_it(layer):
    forbidden = LAYERS[LAYERS.index(layer) + 1 :] + (["cpu"] if layer == "gpu" else [])
    assert not [
        f"{path.name} includes {header}"
        for path, quote, header in includes(layer)
        if quote == '"' and layer_of(header, path) in forbidden
    ]


def test_only_the_binding_knows_python():
    def knows_python(layer):
        return any(re.match(r"Python\.h|numpy/", header) for _, _, header in includes(layer))

    assert list(filter(knows_python, LAYERS)) == ["python"]
