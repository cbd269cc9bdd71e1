"""A custom operator casts and copies a device's tensors, and is refused their memory."""

import pytest
from op_scenarios import NUMBERS, SOURCES

import paddle_lite_mini as paddle
from paddle_lite_mini.utils.cpp_extension import load


@pytest.fixture(scope="module")
def ops(tmp_path_factory):
    folder = tmp_path_factory.mktemp("builds")
    return load("hazards", [SOURCES / "hazards.cc"], ["-O0"], build_directory=folder)


def test_cast_and_copy_to(ops, device, computes_in):
    host = paddle.to_tensor([[0, 1.5], [2, 100]])
    x = host.copy_to(device)
    for dtype in filter(computes_in, NUMBERS):
        result = ops.round_trip(x.T, NUMBERS[dtype], False)
        assert result.place == x.place
        assert result.cpu().tobytes() == host.T.cast(dtype).tobytes()


def test_functions_stay_on_the_device(ops, device):
    result = ops.on_threads(paddle.ones([3, 1]).copy_to(device))
    assert (str(result.place), result.tolist()) == (f"Place({device})", [[0], [1], [2]])


def test_reading_a_devices_memory_raises(ops, device):
    with pytest.raises(ValueError, match="round_trip: it read the memory of a tensor on Place"):
        ops.round_trip(paddle.ones([2]).copy_to(device), NUMBERS["int32"], True)
