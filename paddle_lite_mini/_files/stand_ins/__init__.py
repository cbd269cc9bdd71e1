"""The only globals that a checkpoint may name, each replaced by a function that checks its input.

Nothing here imports a module that the file names, or hands the file's values to NumPy's own
unpickling functions, which trust them.
"""

import re

from ..placeholders import Global
from . import of_numpy, of_paddle, of_python

_STAND_INS = {**of_python.STAND_INS, **of_numpy.STAND_INS, **of_paddle.STAND_INS}
_CLASSES = of_python.CLASSES | of_numpy.CLASSES

#: The other names that versions of Python, NumPy and Paddle have had for a module.
_SPELLINGS = {
    "builtins": r"__builtin__",
    "copyreg": r"copy_reg",
    "pathlib": r"pathlib\._local",
    "numpy._core": r"numpy\.core",
    "paddle.base.libpaddle": r"paddle\.fluid\.(libpaddle|core_avx|core_noavx)",
}


def find_global(module: str, name: str) -> Global:
    for usual, pattern in _SPELLINGS.items():
        if other := re.match(pattern + r"\b", module):
            module = usual + module[other.end() :]
    full_name = f"{module}.{name}"
    if full_name not in _STAND_INS and full_name not in _CLASSES:
        raise ValueError(
            f"it needs {full_name[:200]!r}, which is not tensor data, and no code is run"
        )
    return Global(full_name, _STAND_INS.get(full_name), _CLASSES.get(full_name))
