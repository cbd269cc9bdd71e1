"""Every row of the op table and every cast gives on a device what it gives on the CPU.

A driver takes far longer to compile a kernel than to run it, so `fuse` packs many into each.
"""

from collections import defaultdict

import numpy as np
import op_cases
import pytest
from arrays import (
    ARITHMETIC_DTYPES,
    DTYPES,
    FLOAT8S,
    HALVES,
    assert_identical,
    sample,
    special_values,
    tensor,
)
from op_cases import OPS
from reference_cast import all_patterns, midpoints

import paddle_lite_mini as paddle
from paddle_lite_mini import _core

MOST_TENSORS = defaultdict(lambda: 40, Metal=29)  # that one kernel reads and writes


def hard_call(op, dtype):
    """Every combination of special values, then random ones; all calls have one length."""
    length = len(special_values(dtype)) ** 3 + 500
    count = op_cases.array_count(op)
    grids = np.meshgrid(*[special_values(dtype)] * count)
    arrays = [
        np.concatenate([grid.ravel(), sample(dtype, length - grid.size, seed)])
        for seed, grid in enumerate(grids)
    ]
    return op_cases.call(op, dtype, arrays)


def key_of(array):
    return array.dtype, array.shape, array.tobytes()


def in_packs(calls, most_tensors):
    """Groups of calls that fit one kernel, each with its distinct operands."""
    pack, operands = [], {}
    for call in calls:
        own = {key_of(array): array for array in call.arrays}
        if len(pack) + 1 + len(operands | own) > most_tensors:
            yield pack, operands
            pack, operands = [], {}
        pack.append(call)
        operands |= own
    if pack:
        yield pack, operands


def run_together(pack, operands, device):
    def apply_all(*tensors):
        by_key = dict(zip(operands, tensors, strict=True))
        return tuple(_core._apply(c.op, *(by_key[key_of(a)] for a in c.arrays)) for c in pack)

    return paddle.fuse(apply_all)(*(tensor(array, place=device) for array in operands.values()))


@pytest.mark.parametrize("dtype", ARITHMETIC_DTYPES)
def test_every_op(device, info, computes_in, dtype):
    supported, failures = defaultdict(list), []
    for op in OPS:
        if dtype in op_cases.dtypes_of(op):
            supported[computes_in(op_cases.computed_dtype(op, dtype))].append(hard_call(op, dtype))
    for call in supported[False]:
        if not (call.op in ("real", "conj") and dtype == "float64"):
            with pytest.raises(TypeError, match="cannot compute in"):
                call.run(device)
    for pack, operands in in_packs(supported[True], MOST_TENSORS[info.runtime]):
        for call, result in zip(pack, run_together(pack, operands, device), strict=True):
            try:
                call.check(result.numpy(), call.run("cpu"))
            except AssertionError as failure:
                failures.append(str(failure))
    assert not failures, "\n".join(failures)


@pytest.mark.long
@pytest.mark.parametrize("op", OPS)
def test_each_op_alone(device, computes_in, op):
    for dtype in op_cases.dtypes_of(op):
        if computes_in(op_cases.computed_dtype(op, dtype)):
            call = op_cases.random_call(op, dtype, (67, 131), (131,))
            call.check(call.run(device), call.run("cpu"))


def hard_to_cast(dtype):
    if dtype in (*HALVES, *FLOAT8S):
        return all_patterns(dtype)
    parts = [special_values(dtype), sample(dtype, 5001)]
    if dtype in ("float32", "float64"):
        ties = [midpoints(narrow) for narrow in (*HALVES, *FLOAT8S)]
        edges = np.concatenate([*ties, 2.0 ** np.arange(65)]).astype(dtype)
        edges = np.concatenate([edges, -edges])
        parts += [edges, np.nextafter(edges, 0), np.nextafter(edges, edges * np.inf)]
    with np.errstate(over="ignore"):
        return np.concatenate(parts).astype(dtype)


@pytest.mark.parametrize("source", DTYPES)
def test_every_cast(device, computes_in, source):
    array = hard_to_cast(source)
    x = tensor(array, place=device)
    if not computes_in(source):
        with pytest.raises(TypeError, match=f"cannot compute in {source}"):
            x.cast("float32")
        return
    targets = [target for target in DTYPES if target != source and computes_in(target)]
    results = paddle.fuse(lambda x: tuple(x.cast(target) for target in targets))(x)
    for target, result in zip(targets, results, strict=True):
        assert_identical(result, tensor(array).cast(target), f"{source} to {target}", [array])
