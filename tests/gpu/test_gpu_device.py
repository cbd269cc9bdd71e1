"""Moving tensors to a device, its caches, and its life among threads and processes."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from arrays import DTYPES, assert_identical, sample, tensor
from processes import run_code

import paddle_lite_mini as paddle
from paddle_lite_mini import _core
from paddle_lite_mini.memory import cache_stats, empty_cache, set_cache_limit


@pytest.fixture
def restored_limit(device):
    limit = cache_stats(device)["limit_bytes"]
    yield
    set_cache_limit(limit, device)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_goes_there_and_back(device, dtype):
    array = sample(dtype, (5, 7))
    moved = tensor(array, "transposed").copy_to(device)
    assert moved.place == paddle.Place(device)
    assert moved.cpu().place == paddle.CPUPlace()
    assert_identical(moved.cpu(), array)
    assert_identical(moved[2], array[2])


def test_to_moves_the_tensor_itself(device):
    x = paddle.to_tensor([1.5, 2.5])
    assert x.to(device, "int32") is x
    assert (x.place, x.tolist(), x[1].item()) == (paddle.Place(device), [1, 2], 2)
    assert f"place=Place({device})" in repr(x)
    assert copy.deepcopy(x).place == x.place
    assert pickle.loads(pickle.dumps(x)).tolist() == [1, 2]


def test_set_device_places_new_tensors(device, as_default):
    assert paddle.get_device() == device
    for x in paddle.to_tensor([1.0, 1.0]), paddle.ones([2]):
        assert (x.place, x.tolist()) == (paddle.Place(device), [1, 1])
    assert paddle.to_tensor(1, place="cpu").place == paddle.CPUPlace()
    paddle.device.synchronize()


def test_only_a_real_gpu_is_called_one(device, info):
    gpus = paddle.device.get_available_device()
    assert gpus == [f"gpu:{n}" for n in range(paddle.device.device_count())]
    assert (device in gpus) == paddle.Place(device).is_gpu_place()
    assert 0 < info.largest_tensor_bytes <= info.memory_bytes
    for missing in f"gpu:{len(gpus)}", paddle.CUDAPlace(len(gpus)):
        with pytest.raises(
            ValueError, match=r"no GPU was found.*opencl:0.*install|there is no gpu"
        ):
            paddle.to_tensor(1, place=missing)
    with pytest.raises(ValueError, match=r"no opencl:99|no OpenCL device"):
        paddle.set_device("opencl:99")
    if gpus:
        assert paddle.to_tensor(1).cuda().place == paddle.CUDAPlace(0)


@pytest.mark.parametrize("length", [100, 1 << 20])
def test_a_source_may_change_as_soon_as_a_copy_is_queued(device, length):
    array = sample("float32", length)
    busy = tensor(sample("float32", 1 << 20), place=device)
    for _ in range(20):
        busy += 1
    source = tensor(array)
    moved = source.copy_to(device, blocking=False)
    source *= 0
    del source
    doubled = moved + moved
    del moved  # its buffer is handed out again while the sum may still be queued
    tensor(np.zeros_like(array), place=device)
    assert_identical(doubled, array + array)


def test_mixed_devices_are_refused(device):
    here, there = paddle.to_tensor([0, 1]), paddle.to_tensor([0, 1], place=device)
    for call in paddle.add, paddle.gather, paddle.fuse(lambda a, b: a * b):
        with pytest.raises(ValueError, match=rf"(?=.*cpu)(?=.*{device}).*copy_to"):
            call(here, there)


def test_a_layer_runs_on_the_device(device):
    layer = paddle.nn.Sequential(paddle.nn.Embedding(11, 5), paddle.nn.ReLU())
    ids = paddle.to_tensor([[3, 10], [0, 3]])
    expected = layer(ids)
    result = layer.to(device)(ids.to(device))
    assert result.place == paddle.Place(device)
    assert_identical(result, expected)


def test_other_shapes_and_numbers_reuse_a_kernel(device):
    tensor(sample("float32", 5), place=device) * 2
    kernels = _core._kernel_count(device)
    for length in range(2, 40):
        array = sample("float32", (length, 3))
        assert_identical(tensor(array, place=device) * length, array * length)
    assert _core._kernel_count(device) == kernels


def test_empty_cache_frees_the_kernels_once_their_work_is_done(device):
    array = sample("float32", (300, 300))
    queued = tensor(array, place=device) * 2
    empty_cache(device)
    assert _core._kernel_count(device) == 0
    assert_identical(queued * 2, array * 4)


def test_buffers_are_reused_under_a_cap(device, restored_limit):
    size, array = 1 << 20, np.zeros(1 << 20, "uint8")
    empty_cache(device)
    set_cache_limit(3 * size, device)
    before = cache_stats(device)
    tensors = [tensor(array, place=device) for _ in range(5)]
    assert cache_stats(device)["used_bytes"] == before["used_bytes"] + 5 * size
    del tensors
    assert cache_stats(device)["cached_bytes"] == 3 * size
    tensor(array[:-100], place=device)
    after = cache_stats(device)
    assert (after["hits"], after["misses"]) == (before["hits"] + 1, before["misses"] + 5)
    empty_cache(device)
    after = cache_stats(device)
    assert (after["used_bytes"], after["cached_bytes"]) == (before["used_bytes"], 0)


def test_a_tensor_too_large_for_the_device(device, info):
    column = paddle.to_tensor(np.zeros((1 << 20, 1), "float32"), place=device)
    row = paddle.to_tensor(np.zeros(info.largest_tensor_bytes >> 20, "float32"), place=device)
    with pytest.raises(MemoryError, match=rf"{device} holds at most.*split"):
        column + row


def test_each_thread_sees_only_its_own_faults(device):
    x = paddle.to_tensor([5, 6, 7], "int16", device)

    def attempt(position):
        try:
            return paddle.gather(x, paddle.to_tensor([position], "int32", device)).item()
        except IndexError:
            return None

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(attempt, [0, 3, 2, 9] * 100)) == [5, None, 7, None] * 100


def test_a_forked_child_is_told_to_spawn(device):
    output = run_code(f"""
        import os, sys
        import paddle_lite_mini as paddle

        x = paddle.to_tensor([1.0], place={device!r})
        if os.fork() == 0:
            for use in (lambda: x + 1), x.numpy, lambda: paddle.device.synchronize(x.place):
                try:
                    use()
                except RuntimeError as error:
                    print("spawn" in str(error))
            del x
            sys.exit((paddle.to_tensor(2) * 3).item())
        print(os.waitstatus_to_exitcode(os.wait()[1]), x.item())
    """)
    assert output.split() == ["True", "True", "True", "6", "1.0"]


def test_a_process_may_end_with_work_queued(device):
    code = f"""
        import paddle_lite_mini as paddle

        x = paddle.to_tensor([1.0], place={device!r}).expand([1 << 20])
        for _ in range(50):
            x = x + 1
        print("queued")
    """
    assert run_code(code) == "queued\n"
