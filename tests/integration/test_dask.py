"""Layers, tensors and fused functions on a cluster of worker processes."""

import os
from pathlib import Path

import dask
import dask.array as da
import numpy as np
import pytest
from arrays import DTYPES, assert_identical, sample, tensor
from distributed import Client, LocalCluster
from processes import run_python
from saved_samples import SAVED

import paddle_lite_mini as paddle
from paddle_lite_mini import nn
from paddle_lite_mini.testing import assert_close

EXAMPLE = Path(__file__).parents[2] / "examples" / "dask_inference.py"


def test_numpy_gives_a_tensor_and_a_dask_array_to_dask():
    t, lazy = paddle.zeros([1]), da.ones(2)
    for parts in ([t, lazy], [lazy, t]):
        assert np.concatenate(parts).compute().tolist() == [*parts[0], *parts[1]]
    assert np.add(t, lazy).compute().tolist() == [1, 1]


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", processes=True, **options) as cluster, Client(cluster) as c:
        assert os.getpid() not in c.run(os.getpid).values()
        yield c


def test_a_layer_over_a_chunked_array(client):
    net = nn.Sequential(nn.Linear(16, 32), nn.GELU(), nn.Linear(32, 16))
    rows = sample("float32", (1000, 16))
    blocks = da.from_array(rows, chunks=(130, 16)).map_blocks(
        lambda block: np.asarray(net(paddle.from_dlpack(block))), meta=rows[:0]
    )
    assert_close(blocks.compute(), net(tensor(rows)))


def test_tensors_travel_and_arrive_writable(client):
    def cleared_and_original(t):
        original = t.clone()
        t[...] = 0
        return t, original

    for dtype in DTYPES:
        array = sample(dtype, (300, 200))
        sent = client.scatter(tensor(array, "transposed"))
        cleared, original = client.submit(cleared_and_original, sent).result()
        assert_identical(original, array)
        assert not any(cleared.tobytes())


def test_a_fused_closure(client):
    bias = paddle.to_tensor([1.0, 2.0])
    shift = paddle.fuse(lambda x: x * 2 + bias)
    assert shift(bias).tolist() == client.submit(shift, bias).result().tolist() == [3.0, 6.0]


def test_the_example():
    assert run_python(EXAMPLE, "--rows", 50_000).startswith("50,000 rows in 3 blocks")


def test_an_exported_model_over_a_folder_of_pictures(client, tmp_path):
    def classify(path, model):
        return os.getpid(), model(np.load(path)).tolist()

    model = paddle.jit.load(SAVED / "classifier")
    paths = [tmp_path / f"{number}.npy" for number in range(12)]
    for number, path in enumerate(paths):
        np.save(path, np.random.default_rng(number).random((1, 3, 9 + number, 16), "float32"))
    for sent in (client.scatter(model, broadcast=True), dask.delayed(model)):
        processes, scores = zip(
            *dask.compute(*(dask.delayed(classify)(path, sent) for path in paths)), strict=True
        )
        assert os.getpid() not in processes
        assert list(scores) == [classify(path, model)[1] for path in paths]
