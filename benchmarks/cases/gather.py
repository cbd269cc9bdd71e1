"""In each case the source is as large as the result, and the indices are random."""

import numpy as np

from benchmarks.case import Array, Case, Data


def coordinates(data: Data) -> dict[str, Array]:
    rows = data.integers(0, data.rows, data.count)
    columns = data.integers(0, data.columns, data.count, seed=1)
    return {"x": data.floats(), "index": np.stack([rows, columns], axis=1)}


CASES = [
    Case(
        "rows",
        lambda data: {"x": data.floats(), "index": data.integers(0, data.rows, data.rows)},
        numpy=("x.take(index, 0)", "x[index]"),
        torch="torch.index_select(x, 0, index)",
        paddle=("paddle.gather(x, index)", "paddle.index_select(x, index)"),
    ),
    Case(
        "last axis",
        lambda data: {"x": data.floats(), "index": data.integers(0, data.columns, data.columns)},
        numpy=("x.take(index, 1)", "x[:, index]"),
        torch=("torch.index_select(x, 1, index)", "x[:, index]"),
        paddle=("paddle.gather(x, index, 1)", "paddle.index_select(x, index, 1)"),
    ),
    Case(
        "single elements",
        lambda data: {
            "x": data.floats(data.count),
            "index": data.integers(0, data.count, data.count),
        },
        numpy=("x.take(index)", "x[index]"),
        torch=("torch.index_select(x, 0, index)", "torch.take(x, index)", "x[index]"),
        paddle="paddle.gather(x, index)",
    ),
    Case(
        "gather_nd",
        coordinates,
        numpy="x[index[:, 0], index[:, 1]]",
        torch="x[index.unbind(1)]",
        paddle="paddle.gather_nd(x, index)",
    ),
    Case(
        "take_along_axis",
        lambda data: {"x": data.floats(), "index": data.integers(0, data.columns)},
        numpy="np.take_along_axis(x, index, 1)",
        torch="torch.gather(x, 1, index)",
        paddle="paddle.take_along_axis(x, index, 1)",
    ),
]
