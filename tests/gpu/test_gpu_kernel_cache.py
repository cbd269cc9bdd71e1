"""Compiled kernels on disk, through OpenCL. test_cuda_runtime.py has CUDA's share."""

import os
import subprocess
from pathlib import Path

import pytest
from processes import run_code

CODE = """
import ctypes, os
import paddle_lite_mini as paddle

assert (paddle.to_tensor([1.0, 2.0], place="opencl:0") * 3).tolist() == [3, 6]
driver = ctypes.CDLL(os.environ["PADDLE_LITE_MINI_OPENCL"])
print(ctypes.c_long.in_dll(driver, "compilations").value)
"""


@pytest.fixture(scope="module")
def compilations(device, tmp_path_factory):
    """How many sources a new process gives the driver."""
    library = tmp_path_factory.mktemp("driver") / "limited_opencl.so"
    source = Path(__file__).with_name("limited_opencl.c")
    command = ["cc", "-shared", "-fPIC", source, "-o", library, "-l:libOpenCL.so.1"]
    subprocess.run(command, check=True)

    def count(folder, **environment):
        settings = {"PADDLE_LITE_MINI_OPENCL": library, "PADDLE_LITE_MINI_KERNEL_CACHE": folder}
        settings |= {"PADDLE_LITE_MINI_CUDA": "none", **environment}
        return int(run_code(CODE, **{name: str(text) for name, text in settings.items()}))

    return count


def test_a_second_process_compiles_nothing_until_the_driver_changes(compilations, tmp_path):
    folder = tmp_path / "new" / "kernels é"
    assert [compilations(folder), compilations(folder)] == [1, 0]
    assert compilations(folder, DRIVER_VERSION="99") == 1
    assert len(os.listdir(folder)) == 2
    assert folder.stat().st_mode & 0o077 == 0


def test_a_damaged_entry_is_replaced(compilations, tmp_path):
    compilations(tmp_path)
    (entry,) = tmp_path.iterdir()
    whole = entry.read_bytes()
    flipped = bytearray(whole)
    flipped[len(whole) // 2] ^= 1
    for damaged in b"", whole[:-100], flipped:
        entry.write_bytes(damaged)
        assert compilations(tmp_path) == 1
    assert compilations(tmp_path) == 0


def test_a_folder_that_cannot_be_made_is_harmless(compilations, tmp_path):
    (tmp_path / "file").touch()
    assert compilations(tmp_path / "file" / "kernels") == 1


def test_a_full_folder_loses_only_its_kernels(compilations, tmp_path):
    for name in "plm-kernel-old", "notes":
        (tmp_path / name).touch()
        os.truncate(tmp_path / name, 300 << 20)
    compilations(tmp_path)
    assert sorted(name[:11] for name in os.listdir(tmp_path)) == ["notes", "plm-kernel-"]
    assert not (tmp_path / "plm-kernel-old").exists()


@pytest.mark.parametrize(
    ("setting", "caches", "expected"),
    [
        ("", "", [".cache/paddle_lite_mini/kernels"]),
        ("", "{}/other", ["other/paddle_lite_mini/kernels"]),
        ("none", "", []),
    ],
)
def test_where_it_lies(compilations, tmp_path, tmp_path_factory, setting, caches, expected):
    own = os.environ.get("POCL_CACHE_DIR") or tmp_path_factory.getbasetemp() / "pocl"
    homes = {"HOME": tmp_path, "XDG_CACHE_HOME": caches.format(tmp_path), "POCL_CACHE_DIR": own}
    compilations(setting, **homes)
    found = [str(path.parent.relative_to(tmp_path)) for path in tmp_path.rglob("plm-kernel-*")]
    assert found == expected
