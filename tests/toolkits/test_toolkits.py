"""Models of Paddle's toolkits give Paddle's results, from weights that Paddle saved.

`.ci/run toolkits` installs the toolkits. THOROUGH=1 runs every model in `cases/`.
"""

import os
from pathlib import Path

import numpy as np
import pytest
from processes import start_python

RUNNER = Path(__file__).with_name("run_cases.py")
FLAGSHIPS = {
    "paddlex": ["PPOCRV5MobileDet", "PPOCRV5MobileRec", "PP-DocBee"],
    "paddleseg": ["PPLiteSeg", "SegFormer"],
    "ppdet": ["PP-YOLOE", "PicoDet"],
    "paddlenlp": ["Ernie", "GPT", "Qwen2"],
    "paddlespeech": ["ECAPA-TDNN", "HiFiGAN"],
}


def compare(folder):
    errors = [path.read_text() for path in folder.glob("*.error")]
    assert not errors, errors[0]
    with np.load(folder / "paddle.npz") as expected, np.load(folder / "ours.npz") as actual:
        assert actual.files == expected.files
        assert any(np.unique(each).size > 1 for each in expected.values()), "nothing to compare"
        for name, values in expected.items():
            limit = 1e-4 * np.abs(values).max(initial=0) if values.dtype.kind in "fc" else 0
            np.testing.assert_allclose(actual[name], values, 0, limit, equal_nan=False, strict=True)


@pytest.mark.parametrize("toolkit", FLAGSHIPS)
def test_models(toolkit, tmp_path, subtests):
    names = [] if os.environ.get("THOROUGH") else FLAGSHIPS[toolkit]
    results = tmp_path / "results"
    for library in "paddle", "ours":
        # Toolkits make folders in the home directory, and a fork needs Paddle's threads off.
        ended = start_python(
            RUNNER, library, toolkit, results, *names, HOME=str(tmp_path), OMP_NUM_THREADS="1"
        )
        assert ended.returncode == 0, ended.stderr
    for folder in sorted(results.iterdir()):
        with subtests.test(folder.name):
            compare(folder)
