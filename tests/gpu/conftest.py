"""Which device these tests run on, and how much of them runs. docs/gpu.md has the commands."""

import contextlib
import ctypes
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import paddle_lite_mini as paddle

MARKERS = {
    "limited": "needs --apple-limits",
    "mock_metal": "needs --mock-metal",
    "long": "compiles many kernels; needs --long",
    "memory_access": "is part of the sample that runs under oclgrind",
}
NOT_FOR_METAL = "test_cuda_runtime.py", "test_gpu_kernel_cache.py"


def pytest_addoption(parser):
    parser.addoption("--device", default="opencl:0", help="the device to test")
    parser.addoption("--long", action="store_true", help="also run each op as its own kernel")
    parser.addoption("--apple-limits", action="store_true", help="make OpenCL act like Apple's")
    parser.addoption("--mock-metal", action="store_true", help="test metal:0 on a mock of Metal")
    parser.addoption("--exact-buffers", action="store_true", help="for a memory checker")


def use_mock_metal(folder):
    sources = Path(__file__).with_name("metal")
    library = os.environ["PADDLE_LITE_MINI_METAL"] = f"{folder}/mock_metal.so"
    os.environ["MOCK_METAL_COMPILER"] = shlex.join([sys.executable, "-IS", f"{sources}/compile.py"])
    command = ["cc", "-shared", "-fPIC", "-Wl,-Bsymbolic", *sources.glob("*.c"), "-o", library]
    subprocess.run(command, check=True)


def pytest_configure(config):
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    if config.getoption("--mock-metal"):
        config.option.device = "metal:0"
        use_mock_metal(folder.name)
    if config.getoption("--apple-limits"):
        library = os.environ["PADDLE_LITE_MINI_OPENCL"] = f"{folder.name}/limited_opencl.so"
        os.environ["PADDLE_LITE_MINI_CUDA"] = os.devnull  # or it would take the name gpu:0
        source = Path(__file__).with_name("limited_opencl.c")
        command = ["cc", "-shared", "-fPIC", source, "-o", library, "-l:libOpenCL.so.1"]
        subprocess.run(command, check=True)


def pytest_collection_modifyitems(config, items):
    options = {"limited": "--apple-limits", "mock_metal": "--mock-metal", "long": "--long"}
    unmet = [marker for marker, option in options.items() if not config.getoption(option)]
    foreign = NOT_FOR_METAL if config.getoption("--device").startswith("metal") else ()

    def is_wanted(item):
        return item.path.name not in foreign and not any(map(item.get_closest_marker, unmet))

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session")
def device(request):
    """The name that the device under test goes by."""
    try:
        name = request.config.getoption("--device")
        place = paddle.to_tensor(0, place=name).place
    except ValueError as absent:
        pytest.skip(str(absent))
    if request.config.getoption("--exact-buffers"):
        paddle.memory.set_cache_limit(0, place)
    return str(place).removeprefix("Place(").removesuffix(")")


@pytest.fixture
def as_default(device):
    """Makes the device under test the default one."""
    paddle.set_device(device)
    yield
    paddle.set_device("cpu")


@pytest.fixture(scope="session")
def info(device):
    return next(info for info in paddle.device.list_devices() if info.name == device)


@pytest.fixture(scope="session")
def computes_in(info):
    """Whether the device has arithmetic for all of some dtypes."""
    return lambda *dtypes: info.has_float64 or not {"float64", "complex128"} & set(dtypes)


@pytest.fixture(scope="session")
def unless_refused(computes_in):
    """A block that computes in a dtype, and must be refused if the device cannot."""
    refused = lambda: pytest.raises(TypeError, match="cannot compute in")  # noqa: E731
    return lambda dtype: contextlib.nullcontext() if computes_in(dtype) else refused()


@pytest.fixture
def driver_count():
    """Reads one of the counters in limited_opencl.c."""
    library = ctypes.CDLL(os.environ["PADDLE_LITE_MINI_OPENCL"])
    return lambda name: ctypes.c_long.in_dll(library, name).value
