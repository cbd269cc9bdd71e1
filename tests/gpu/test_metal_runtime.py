"""What is particular to the Metal runtime, seen from the mock: ownership, waits and failures."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_identical, sample, tensor
from processes import run_code

import paddle_lite_mini as paddle
from paddle_lite_mini.memory import empty_cache

pytestmark = pytest.mark.mock_metal


@pytest.fixture
def variable(device):
    """One of the mock's counters or switches."""
    library = ctypes.CDLL(os.environ["PADDLE_LITE_MINI_METAL"])
    return lambda name: ctypes.c_long.in_dll(library, name)


def test_metal_is_chosen_only_by_name():
    output = run_code(
        """
        import paddle_lite_mini as paddle

        print(paddle.device.list_devices(), "mock_metal" in open("/proc/self/maps").read())
        x = paddle.to_tensor(1, place="metal")
        print(x.place, x.__dlpack_device__(), *paddle.device.list_devices()[0][:3])
        print(paddle.device.device_count(), paddle.get_device())
        for name in "gpu", "metal:1":
            try:
                paddle.set_device(name)
            except ValueError as error:
                print(error)
        """,
        PADDLE_LITE_MINI_CUDA="none",
        PADDLE_LITE_MINI_OPENCL="none",
    ).splitlines()
    assert output[:3] == ["[] False", "Place(metal:0) (8, 0) metal:0 Mock GPU Metal", "0 cpu"]
    assert "no GPU was found" in output[3]
    assert "there is no metal:1; the last device is metal:0" in output[4]


def test_without_metal_the_error_names_the_library():
    code = """
        import paddle_lite_mini as paddle

        try:
            paddle.set_device("metal:0")
        except ValueError as error:
            print(error)
    """
    assert "Metal.framework/Metal); it needs macOS" in run_code(code, PADDLE_LITE_MINI_METAL="")


def test_every_object_is_released(device, variable):
    def live_after_work():
        x = tensor(sample("float32", (300, 300)), place=device)
        x.gather(paddle.to_tensor([1], place=device)).sum().item()
        with pytest.raises(IndexError):
            x.gather(paddle.to_tensor([300], place=device))
        variable("compiler_fails").value = True
        with pytest.raises(RuntimeError, match="Metal cannot compile a kernel: the test asked"):
            x.erf()
        variable("compiler_fails").value = False
        del x
        empty_cache(device)
        return variable("live_objects").value

    empty_cache(device)
    assert live_after_work() == live_after_work()


def test_commands_are_batched_and_nothing_waits(device, variable):
    paddle.device.synchronize(device)
    before = [variable(name).value for name in ("launches", "commits", "waits")]
    x = paddle.to_tensor([0.0], place=device)
    for _ in range(63):
        x = x + 1
    after = [variable(name).value for name in ("launches", "commits", "waits")]
    assert np.subtract(after, before).tolist() == [63, 4, 0]
    assert x.item() == 63


def test_more_work_than_metal_can_queue(device):
    x = paddle.to_tensor([0.0], place=device)
    for _ in range(2000):
        x += 1
    assert x.item() == 2000


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5, 64 << 10, (64 << 10) + 4])
def test_an_upload_follows_the_work_on_its_buffer(device, length):
    first, second = sample("uint8", length, 0), sample("uint8", length, 1)
    copied = tensor(first, place=device).clone()  # its source's buffer is then handed out again
    assert_identical(tensor(second, place=device), second)
    assert_identical(copied, first)


def test_a_kernel_has_thirty_buffers(device):
    total = paddle.fuse(lambda *xs: sum(xs))
    tensors = [paddle.to_tensor([1.0], place=device) for _ in range(30)]
    assert total(*tensors[1:]).item() == 29
    with pytest.raises(ValueError, match=r"at most 30 tensors.*smaller parts"):
        total(*tensors)


def test_a_full_device_raises_and_loses_nothing(device, variable):
    array = sample("float32", 1 << 18)
    x = tensor(array, place=device)
    empty_cache(device)
    available = variable("available_bytes")
    whole, available.value = available.value, variable("buffer_bytes").value
    try:
        with pytest.raises(MemoryError, match="metal:0 is out of memory"):
            x + 1
    finally:
        available.value = whole
    assert_identical(x + 1, array + 1)


def test_no_result_is_given_after_work_has_failed():
    output = run_code("""
        import ctypes, os
        import paddle_lite_mini as paddle

        x = paddle.to_tensor([1.0], place="metal:0") + 1
        mock = ctypes.CDLL(os.environ["PADDLE_LITE_MINI_METAL"])
        ctypes.c_long.in_dll(mock, "next_batch_fails").value = True
        for _ in range(2):
            try:
                print(x.item())
            except RuntimeError as error:
                print(error)
    """)
    assert output.count("Metal could not finish its work (hang)") == 2


def test_special_functions_that_metal_lacks(device):
    """Large arguments of the incomplete gamma function reach the dialect's own erfc."""
    x = np.linspace(300, 1000, 2000, dtype="float32")
    a = np.full_like(x, 600)
    for function in paddle.gammainc, paddle.gammaincc:
        result = function(tensor(a, place=device), tensor(x, place=device)).numpy()
        expected = function(tensor(a), tensor(x)).numpy()
        size = np.maximum(expected, 1e-30)  # a tail is an exponential, so its error grows with that
        assert (abs(result - expected) <= 2e-6 * (1 - np.log(size)) * size).all()


KERNEL = """#include <metal_stdlib>
#define GLOBAL device
#define PRIVATE thread
#define KERNEL kernel
#undef NAME
KERNEL void run(constant int &n [[buffer(0)]], GLOBAL float *x [[buffer(1)]]) { %s }
"""


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("x[n] = metal::exp(x[0]);", ""),
        ("double y;", "metal_has_no_double"),
        ("x[0] = x[0] * 0.1;", "double-promotion"),
        ("x[0] = metal::log1p(x[0]);", "no member named 'log1p'"),
        ("x[0] = metal::exp(n);", "deleted function"),
        ("float y, z; float *p = &y;", "no address space"),
        ("PRIVATE float *p = x;", "cannot initialize"),
        ("int thread = 0;", "error"),
    ],
)
def test_the_mocks_compiler_refuses_what_metal_lacks(tmp_path, body, complaint):
    (tmp_path / "kernel").write_text(KERNEL % body)
    script = Path(__file__).with_name("metal") / "compile.py"
    command = [sys.executable, "-IS", script, tmp_path / "kernel", tmp_path / "kernel.so"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode != 0, complaint in result.stderr) == (bool(complaint), True)
