"""Paddle's own model files, run unchanged under the alias from the weights that Paddle saved."""

import tempfile
from pathlib import Path

import numpy as np
from processes import run_python, start_python

ZOO = Path(__file__).with_name("model_zoo.py")


def test_models_match_within_a_ten_thousandth_of_their_scale():
    with tempfile.TemporaryDirectory() as folder:
        first, *names = run_python(ZOO, "save", folder).split()
        second, *_ = run_python("-m", "paddle_lite_mini", "run", ZOO, "load", folder).split()
        assert (first, second) == ("paddle", "paddle_lite_mini")
        errors = {}
        for name in names:
            expected, actual = (np.load(f"{folder}/{name}.{run}.npy") for run in ("save", "load"))
            scale = np.abs(expected).max()
            assert actual.shape == expected.shape, name
            assert np.abs(expected[0] - expected[1]).max() > 1e-3 * scale, f"{name} ignores x"
            errors[name] = float(np.abs(actual - expected).max() / scale)
    print(errors)
    assert len(errors) == 11
    assert all(error <= 1e-4 for error in errors.values()), errors


def test_the_alias_refuses_to_replace_the_real_paddle():
    result = start_python("-c", "import paddle, paddle_lite_mini as m; m.install_as_paddle()")
    assert "RuntimeError: install_as_paddle: the real paddle is already imported" in result.stderr
