"""Models that the real Paddle exports give its results, with the passes and without.

The legacy files need a folder with Paddle 2.6 in $PADDLE_2, and the .nb files a Python with Paddle
Lite in $LITE_PYTHON. .ci/stages/parity.sh makes both.
"""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from exported_cases import CASES, PROGRAMS

from paddle_lite_mini import inference

HERE = Path(__file__).parent
GROUPS = [*CASES, *PROGRAMS]
ONLY_LEGACY = ("legacy", "quantised")


def export(folder, **environment):
    command = [sys.executable, HERE / "exporter.py", folder]
    subprocess.run(command, env=os.environ | environment, check=True)
    return folder


@pytest.fixture(scope="module")
def pir(tmp_path_factory):
    return export(tmp_path_factory.mktemp("pir"))


@pytest.fixture(scope="module")
def legacy(tmp_path_factory):
    if "PADDLE_2" not in os.environ:
        pytest.skip("$PADDLE_2 is not set")
    return export(tmp_path_factory.mktemp("legacy"), PYTHONPATH=os.environ["PADDLE_2"])


def arrays(path):
    with np.load(path) as file:
        return dict(file)


def run(model, optimize=True):
    config = inference.Config(str(model), str(model.with_suffix(".pdiparams")))
    config.switch_ir_optim(optimize)
    predictor, inputs = inference.create_predictor(config), arrays(model.with_name("inputs.npz"))
    return [
        t.numpy() for t in predictor.run([inputs[name] for name in predictor.get_input_names()])
    ]


def assert_matches(model, tolerance=1e-4):
    group, number = model.parts[-3], int(model.parts[-2])
    note = f"{model.name} of {CASES[group][number] if group in CASES else group}"
    expected = arrays(model.with_name("expected.npz")).values()
    for optimize in (False, True):
        for actual, wanted in zip(run(model, optimize), expected, strict=True):
            np.testing.assert_allclose(
                actual, wanted, tolerance, tolerance, True, note, strict=True
            )


def refusals(folder):
    return {path: path.read_text("utf-8") for path in folder.glob("*/refusal.txt")}


@pytest.mark.parametrize("group", [group for group in GROUPS if group not in ONLY_LEGACY])
def test_pir(pir, group):
    assert not refusals(pir / group)
    for case in (pir / group).iterdir():
        assert_matches(case / "model.json")


@pytest.mark.parametrize("group", GROUPS)
def test_legacy(legacy, group):
    """Paddle 2 lacks some functions, and most of its ops refuse an empty tensor."""
    refused, cases = refusals(legacy / group), list((legacy / group).iterdir())
    share = {"legacy": 0, "no_detections": 0.9}.get(group, 0.25)
    assert len(refused) <= share * len(cases), refused
    for case in cases:
        if case / "refusal.txt" not in refused:
            assert_matches(case / "model.pdmodel")


@pytest.mark.parametrize("group", ["branches", "encoder", "fusions", "mobilenet", "quantised"])
def test_paddle_lite(legacy, group):
    if "LITE_PYTHON" not in os.environ:
        pytest.skip("$LITE_PYTHON is not set")
    case = legacy / group / "0"
    subprocess.run([os.environ["LITE_PYTHON"], HERE / "lite_exporter.py", case], check=True)
    assert_matches(case / "arm.nb")
    if group != "quantised":  # for x86, Lite leaves out a conversion, and itself gives NaN
        for kind, tolerance in (("x86", 1e-4), ("int16", 1e-3), ("int8", 3e-2)):
            assert_matches(case / f"{kind}.nb", tolerance)
    # Lite cannot run the others, nor a quantised matmul_v2, which gives the second output here.
    for kind in {"fusions": ("x86", "int16", "int8"), "mobilenet": ("x86",)}.get(group, ()):
        wanted = arrays(case / f"{kind}.npz")["arr_0"]
        np.testing.assert_allclose(run(case / f"{kind}.nb")[0], wanted, 1e-4, 1e-4, strict=True)
