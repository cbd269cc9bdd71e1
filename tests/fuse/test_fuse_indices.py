"""A gather whose index the fused function computes."""

import numpy as np
import pytest
from arrays import assert_identical, sample, tensor
from gather_cases import LARGE, SMALL

import paddle_lite_mini as paddle
from paddle_lite_mini import memory
from paddle_lite_mini.nn.functional import embedding

pytestmark = pytest.mark.kernels

IN_ONE_PASS = {
    "table of bytes": lambda table, ids: table[:, 0][ids.cast("uint8").cast("int32") % 50],
    "rows": lambda table, ids: table[ids % 50] * 2,
    "list": lambda table, ids: paddle.gather(table, ids.flatten() // 7),
    "columns": lambda table, ids: paddle.index_select(table, ids[0] % 3 - 2, 1),
    "along an axis": lambda table, ids: paddle.take_along_axis(table.T, ids[:3] % 50, 1),
    "broadcast": lambda table, ids: embedding((ids[:, :1] + ids[0]) % 50, table),
    "padding": lambda table, ids: embedding(ids % 50, table, padding_idx=3),
    "gathered": lambda table, ids: table[paddle.take(ids, ids + 1) % 50],
    "used twice": lambda table, ids: table[(rows := ids % 50)] + table[::-1][rows],
}


def operands():
    ids = np.random.default_rng(0).integers(0, 300, (70, 310))
    return tensor(sample("float32", (50, 3))), tensor(ids)


def allocations():
    stats = memory.cache_stats()
    return stats["hits"] + stats["misses"]


@pytest.mark.parametrize("name", IN_ONE_PASS)
def test_only_the_result_is_allocated(name, three_threads):
    table, ids = operands()
    fused, expected = paddle.fuse(IN_ONE_PASS[name]), IN_ONE_PASS[name](table, ids)
    fused(table, ids)
    before = allocations()
    result = fused(table, ids)
    assert allocations() == before + 1
    assert_identical(result, expected)


@pytest.mark.parametrize("case", [*SMALL, *LARGE], ids=str)
@pytest.mark.parametrize("index_dtype", ["int32", "int64"])
def test_every_form(case, index_dtype, three_threads):
    x, index = case.arrays("float32", index_dtype)
    fused = paddle.fuse(lambda x, index: (case.call(paddle, x, index - 5), index - 5))
    for layout in ("contiguous", "transposed"):
        gathered, computed = fused(tensor(x), tensor(np.asarray(index + 5, index_dtype), layout))
        assert_identical(gathered, case.expected(x, index))
        assert_identical(computed, index)


@pytest.mark.parametrize("keep", [lambda rows, ids: rows, lambda rows, ids: ids + 1])
def test_faults_are_raised_whether_or_not_the_rows_are_used(keep):
    table, ids = operands()
    with pytest.raises(IndexError, match="out of range for axis 0 of size 50"):
        paddle.fuse(lambda table, ids: keep(table[ids % 51], ids))(table, ids)
    with pytest.raises(ZeroDivisionError):
        paddle.fuse(lambda table, ids: keep(table[49 // ids], ids))(table, ids)
    with pytest.raises(IndexError):
        paddle.fuse(lambda table, ids: keep(table[ids % 50], ids))(table[:0], ids)
