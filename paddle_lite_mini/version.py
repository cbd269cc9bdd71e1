"""The release of Paddle that this library follows, as a build for the CPU describes itself."""

from . import __version__ as _own
from ._support import not_offered as _not_offered

__all__ = [
    "cinn",
    "cuda",
    "cudnn",
    "full_version",
    "lite_mini_version",
    "major",
    "minor",
    "nccl",
    "patch",
    "rc",
    "show",
    "tensorrt",
    "xpu",
]
__getattr__ = _not_offered.missing_name_hook(__name__)

lite_mini_version = _own  # read before install_as_paddle makes `__version__` Paddle's
full_version = "3.3.1"
major, minor, patch = full_version.split(".")
rc = "0"
commit = "Unknown"  # what Paddle says of a build outside its repository
is_tagged = True
cuda_version = cudnn_version = cinn_version = "False"
hip = None


def cuda() -> str:
    """Paddle's word for a library that its build lacks."""
    return "False"


cinn = cudnn = xpu = cuda


def nccl() -> str:
    return "0"


def tensorrt() -> str:
    return "None"


def show() -> None:
    """Print both versions."""
    print(f"full_version: {full_version}\npaddle_lite_mini: {lite_mini_version}")
