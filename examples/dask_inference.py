"""Run a Layer over a chunked array on a Dask cluster, one block at a time.

python examples/dask_inference.py [--rows N] [--scheduler ADDRESS]
"""

import argparse

import dask
import dask.array as da
import numpy as np
from distributed import Client

import paddle_lite_mini as paddle
from paddle_lite_mini import nn

FEATURES, CLASSES, BLOCK_ROWS = 64, 10, 20_000


def classify(block: np.ndarray, model: nn.Layer) -> np.ndarray:
    """The best class of each row. Neither conversion copies."""
    return np.asarray(model(paddle.from_dlpack(block)).argmax(axis=1))


def classify_all(rows: da.Array, model: nn.Layer) -> da.Array:
    # As a task of its own, the model travels once to each worker instead of with every block.
    return rows.map_blocks(classify, dask.delayed(model), drop_axis=1, meta=np.empty(0, np.int64))


def connect(scheduler: str | None) -> Client:
    if scheduler:
        return Client(scheduler)
    client = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    client.run(paddle.set_num_threads, max(1, paddle.get_num_threads() // 2))
    return client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--scheduler", help="a running cluster's address; by default, start one")
    arguments = parser.parse_args()

    paddle.seed(0)
    model = nn.Sequential(nn.Linear(FEATURES, 128), nn.GELU(), nn.Linear(128, CLASSES))
    model.eval()
    rows = da.random.default_rng(0).standard_normal(
        (arguments.rows, FEATURES), dtype=np.float32, chunks=(BLOCK_ROWS, FEATURES)
    )
    with connect(arguments.scheduler):
        counts = da.bincount(classify_all(rows, model), minlength=CLASSES).compute()
    print(f"{counts.sum():,} rows in {rows.numblocks[0]} blocks; per class: {counts.tolist()}")


if __name__ == "__main__":
    main()
