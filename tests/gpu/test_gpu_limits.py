"""A small GPU without float64, as limited_opencl.c presents one, and what reaches its driver."""

import numpy as np
import pytest
from arrays import assert_identical, sample, tensor

import paddle_lite_mini as paddle
from paddle_lite_mini.memory import cache_stats, empty_cache

pytestmark = pytest.mark.limited


def largest(info):
    return np.zeros(info.largest_tensor_bytes, "uint8")


def test_both_names_mean_one_device(device):
    x, y = (paddle.to_tensor([2.0], place=name) for name in ("opencl:0", "gpu"))
    assert (device, x.place, (x + y).item()) == ("gpu:0", paddle.CUDAPlace(0), 4)


def test_float64_can_be_moved_but_not_computed_in(device):
    array = sample("float64", (5, 7))
    x = tensor(array, place=device)
    assert_identical(x.T.contiguous(), array.T)
    with pytest.raises(TypeError, match=r"add: gpu:0 cannot compute in float64.*32-bit"):
        x + x
    assert_identical(tensor(array).to(device, "float32"), array.astype("float32"))


def test_float64_cannot_be_reduced(device):
    with pytest.raises(TypeError, match="sum: gpu:0 cannot compute in float64"):
        tensor(sample("float64", 5), place=device).sum()


def test_a_reduction_waits_for_nothing(device, driver_count):
    x = tensor(sample("float32", 10_000), place=device)
    before = driver_count("waits"), driver_count("launches")
    x.sum()
    assert (driver_count("waits"), driver_count("launches")) == (before[0], before[1] + 3)


def test_exhaustion_raises_and_passes(device, info):
    held = []
    with pytest.raises(MemoryError, match=r"gpu:0 is out of memory.*free some"):
        for _ in range(1 + info.memory_bytes // info.largest_tensor_bytes):
            held.append(tensor(largest(info), place=device))
    held.pop()
    assert tensor(largest(info), place=device)[-1].item() == 0


def test_the_cache_gives_way_when_the_driver_is_full(device, info):
    empty_cache(device)
    held = [tensor(largest(info), place=device) for _ in range(5)]
    del held[3:]
    assert cache_stats(device)["cached_bytes"] == 2 * info.largest_tensor_bytes
    held += [tensor(largest(info)[: 12 << 20], place=device) for _ in range(3)]
    assert cache_stats(device)["cached_bytes"] == 0


def test_a_failed_move_leaves_a_layer_as_it_was(device, info):
    rows = info.largest_tensor_bytes // 4 + 1
    layer = paddle.nn.Sequential(paddle.nn.Embedding(3, 2), paddle.nn.Embedding(rows, 1))
    before, used = layer[0].weight.numpy(), cache_stats(device)["used_bytes"]
    with pytest.raises(MemoryError):
        layer.to(device)
    assert [p.place for p in layer.parameters()] == [paddle.CPUPlace()] * 2
    assert_identical(layer[0].weight, before)
    assert cache_stats(device)["used_bytes"] == used


def test_too_many_arguments_for_one_kernel(device):
    tensors = [tensor(sample("float32", (2,) * 8), "transposed", device) for _ in range(30)]
    with pytest.raises(ValueError, match=r"1024 bytes.*smaller parts"):
        paddle.fuse(lambda *xs: sum(xs))(
            tensor(sample("float32", (2,) * 8), place=device), *tensors
        )


def test_a_fused_chain_is_one_launch_and_nothing_waits(device, driver_count):
    array = sample("float32", (5, 7))
    chain = paddle.fuse(lambda x: (x.T * 2 + 1).cast("int32") // 3)
    before = {name: driver_count(name) for name in ("launches", "bytes_read", "waits")}
    result = chain(tensor(array, place=device))
    assert {name: driver_count(name) for name in before} == before | {
        "launches": before["launches"] + 1
    }
    assert_identical(result, chain(tensor(array)))


def test_a_gather_reads_back_only_its_flags(device, driver_count):
    x, index = (tensor(a, place=device) for a in (sample("float32", 50), np.arange(50)))
    before = driver_count("bytes_read")
    paddle.gather(x, index)
    assert driver_count("bytes_read") == before + 8


def test_a_large_gather_is_queued_before_the_wait_for_its_checks_alone(device, driver_count):
    x, index = (tensor(a, place=device) for a in (sample("float32", (9, 4096)), np.arange(16) % 9))
    launches, waits = driver_count("launches"), driver_count("waits")
    paddle.gather(x, index)
    assert driver_count("launches_before_read") == launches + 1
    assert driver_count("launches_before_wait") == launches + 2
    assert driver_count("waits") == waits + 1
