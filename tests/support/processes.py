"""Running Python in another process, on the same copy of the package as the tests."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import paddle_lite_mini

PACKAGE_PARENT = Path(paddle_lite_mini.__path__[0]).parent


def start_python(*arguments, cwd=None, **environment):
    """Run Python to its end, with more environment variables, whatever its exit status."""
    path = os.pathsep.join(filter(None, [str(PACKAGE_PARENT), os.environ.get("PYTHONPATH")]))
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": path, "PYTHONUTF8": "1"} | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )


def run_python(*arguments, **options):
    """What Python prints, having checked that it succeeds."""
    result = start_python(*arguments, **options)
    assert result.returncode == 0, f"exit status {result.returncode}\n{result.stderr}"
    return result.stdout


def run_code(code, **options):
    return run_python("-c", textwrap.dedent(code), **options)
