from pathlib import Path

from processes import run_python


def test_the_quickstart_runs_and_agrees_with_numpy():
    output = run_python(Path(__file__).parents[2] / "examples" / "quickstart.py")
    assert "[[3.0, 1.5], [-6.0, 4.0]]" in output
    assert "Same bits as NumPy: True" in output
