"""Checks that a script makes of its surroundings."""

import importlib
import re
from types import ModuleType

import numpy as np


def try_import(module_name: str, err_msg: str | None = None) -> ModuleType:
    """Import a module, or raise an ImportError that says how to install it."""
    try:
        return importlib.import_module(module_name)
    except ImportError as error:
        package = module_name.partition(".")[0]
        package = {"cv2": "opencv-python", "PIL": "pillow"}.get(package, package)
        advice = f"Failed importing {module_name}; `pip install {package}` usually provides it"
        raise ImportError(err_msg or advice) from error


def _numbers(version: str) -> list[int]:
    if not isinstance(version, str):
        raise TypeError(f"require_version: a version is a str, not {type(version).__name__}")
    if not re.fullmatch(r"\d+(\.\d+){0,3}", version):
        raise ValueError(f"require_version: {version!r} is no version, as '2.6.1' is")
    return [*map(int, version.split(".")), 0, 0, 0][:4]


def require_version(min_version: str, max_version: str | None = None) -> None:
    """Raise RuntimeError unless the release of Paddle that is followed lies within these."""
    from ..version import full_version

    highest = full_version if max_version is None else max_version
    if not _numbers(min_version) <= _numbers(full_version) <= _numbers(highest):
        wanted = "or higher" if max_version is None else f"to {max_version}"
        raise RuntimeError(
            f"VersionError: PaddlePaddle {min_version} {wanted} is required, "
            f"and paddle_lite_mini follows {full_version}"
        )


def run_check() -> None:
    """Run a small layer, compare its result with NumPy's, and print the verdict."""
    from .. import _core, nn, version

    x = np.linspace(-1, 1, 96, dtype="float32").reshape(12, 8)
    weight = np.ascontiguousarray(x.T)
    rows, columns = (_core.to_tensor(each, place="cpu") for each in (x, weight))
    result = nn.functional.relu(nn.functional.linear(rows, columns))
    np.testing.assert_allclose(result.numpy(), np.maximum(x @ weight, 0), atol=1e-5)
    print(
        f"paddle_lite_mini {version.lite_mini_version} works well on the CPU "
        f"({_core.get_instruction_set()}, {_core.get_num_threads()} threads).\n"
        f"It is installed successfully, and runs inference code for Paddle {version.full_version}."
    )
