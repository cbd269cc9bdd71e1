"""Naming devices, and what happens on a machine that has none. tests/gpu needs a real one."""

import pickle

import pytest
from processes import run_code

import paddle_lite_mini as paddle


@pytest.mark.parametrize(
    ("name", "place", "text"),
    [
        ("cpu", paddle.CPUPlace(), "cpu"),
        ("gpu", paddle.CUDAPlace(0), "gpu:0"),
        ("GPU:2", paddle.CUDAPlace(2), "gpu:2"),
        ("cuda:1", paddle.CUDAPlace(1), "gpu:1"),
        ("opencl", paddle.Place("opencl:0"), "opencl:0"),
    ],
)
def test_a_place_needs_no_device(name, place, text):
    assert {paddle.Place(name), place, pickle.loads(pickle.dumps(place))} == {place}
    assert str(place) == f"Place({text})"
    assert (place.is_cpu_place(), place.is_gpu_place()) == (text == "cpu", "gpu" in text)
    assert place != paddle.CUDAPlace(7)


@pytest.mark.parametrize(
    "name", ["", "xpu", "gpu:", "gpu:-1", "gpu:1x", "gpu:" + "9" * 20, "cpu:1", "gpu\0", "gpu\x001"]
)
def test_a_malformed_name(name):
    with pytest.raises(ValueError, match="is not a device"):
        paddle.set_device(name)
    assert paddle.get_device() == "cpu"


def test_other_bad_arguments():
    for wrong in None, 0.5:
        with pytest.raises(TypeError):
            paddle.set_device(wrong)
    with pytest.raises(ValueError, match="negative"):
        paddle.CUDAPlace(-1)


def test_the_cpu_never_has_work_pending():
    assert paddle.device.synchronize() is None


def test_without_a_driver_the_error_says_what_to_install():
    code = """
        import paddle_lite_mini as paddle

        print(paddle.device.list_devices(), paddle.device.device_count())
        x = paddle.to_tensor([1.0])
        for move in x.cuda, lambda: x.to("opencl:0"):
            try:
                move()
            except ValueError as error:
                print(error)
        print(x.place)
    """
    absent = {f"PADDLE_LITE_MINI_{library}": "absent.so" for library in ("OPENCL", "CUDA")}
    listed, gpu, opencl, place = run_code(code, **absent).splitlines()
    assert (listed, place) == ("[] 0", "Place(cpu)")
    assert all(word in gpu for word in ("no GPU", "absent.so", "install"))
    assert all(word in opencl for word in ("no OpenCL device", "absent.so", "pocl-opencl-icd"))
