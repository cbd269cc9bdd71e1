"""The generated stub and exports are those of the present functions."""

from pathlib import Path

from processes import run_python


def test_the_stub_and_the_exports_are_up_to_date():
    run_python("-m", "scripts.write_stub", "--check", cwd=Path(__file__).parents[2])
