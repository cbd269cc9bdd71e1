"""`load` on pickles that `save` did not write, which Paddle opens too."""

import argparse
import collections
import datetime
import decimal
import io
import pathlib
import pickle
import types

import ml_dtypes
import numpy as np
import pytest
from arrays import DTYPES, assert_identical, sample, tensor

import paddle_lite_mini as paddle

protocols = pytest.mark.parametrize("protocol", range(6))

VALUES = [
    *(
        True,
        False,
        5_000_000_000,
        -(2**80),
        -1.5e300,
        "é\n\\\0\u4e2d",
        "long" * 100,
        b"\xff\n" * 200,
    ),
    *(bytearray(b"ab"), {1}, frozenset("a"), 1j, range(1, 9, 2), slice(None, 3), [[], (), {}]),
    collections.defaultdict(list, a=[1]),
    collections.defaultdict(int),
    collections.Counter("aab"),
    collections.deque([1, "a"], 5),
    collections.deque([2]),
    argparse.Namespace(rate=0.1, sizes=[1, 2]),
    argparse.Namespace(),
    types.SimpleNamespace(a=types.SimpleNamespace(b=1)),
    datetime.datetime(2024, 2, 29, 23, 59, 1, 7, datetime.timezone.utc),
    {datetime.date(2020, 1, 2): datetime.time(3, 4), np.int64(1): datetime.timedelta(-1, 2, 3)},
    *(decimal.Decimal("0.10"), pathlib.Path("/data/é"), pathlib.PureWindowsPath("C:/data")),
    *(float, np.float32, np.bool_, np.dtype("int16"), np.float16(2), ml_dtypes.bfloat16(1.5)),
    np.array(["2024-01-02", "NaT"], "datetime64[D]"),
    np.timedelta64(5, "25ms"),
    np.array([["a", 1], [None, 2.5]], object).T,
    np.array([np.ones(1), np.ones(2)], object),
]


def reloaded(obj, protocol, **options):
    return paddle.load(io.BytesIO(pickle.dumps(obj, protocol)), **options)


@protocols
def test_plain_values_beside_weights(protocol):
    weight = sample("float32", (30, 20))
    loaded = reloaded({"w": ("name", weight), "notes": VALUES}, protocol)
    assert_identical(loaded["w"], weight)
    for got, value in zip(loaded["notes"], VALUES, strict=True):
        assert (type(got), repr(got)) == (type(value), repr(value))


@protocols
def test_an_ordered_dict_keeps_its_attributes(protocol):
    state = collections.OrderedDict(w=np.ones(2))
    state._metadata = collections.OrderedDict({"": {"version": 1}})
    loaded = reloaded(state, protocol)
    assert type(loaded) is collections.OrderedDict and vars(loaded) == vars(state)
    assert paddle.is_tensor(loaded["w"]) and loaded["w"].tolist() == [1, 1]


def test_an_array_inside_an_object_stays_an_array():
    assert type(reloaded(argparse.Namespace(mean=np.ones(3)), 4).mean) is np.ndarray


@pytest.mark.parametrize("protocol", [0, 2, 5])
@pytest.mark.parametrize("dtype", DTYPES)
def test_pickled_tensors_and_arrays(dtype, protocol):
    array = sample(dtype, (3, 4))
    t = tensor(array, "transposed")
    from_tensor, from_array, its_dtype = reloaded([t, array, t.dtype], protocol)
    assert_identical(from_tensor, array)
    assert_identical(from_array, array)
    assert (from_tensor.name, its_dtype) == (t.name, t.dtype)


def test_a_pickled_state_dict():
    layer = paddle.nn.Linear(2, 3)
    assert_identical(reloaded(layer.state_dict(), 4)["weight"], layer.weight)


def test_a_mapped_array(tmp_path):
    mapped = np.memmap(tmp_path / "data", "int32", "w+", shape=2)
    assert reloaded(mapped, 4).tolist() == [0, 0]


def test_what_python_2_wrote():
    large_integers = b"\x80\x02(I5000000000\nI-9223372036854775808\nL7L\nt."
    assert paddle.load(io.BytesIO(large_integers)) == (5_000_000_000, -(2**63), 7)
    default_protocol = (
        b"(dp0\nS'w'\np1\ncnumpy.core.multiarray\n_reconstruct\np2\n(cnumpy\nndarray\np3\n(I0\ntp4\n"
        b"S'b'\np5\ntp6\nRp7\n(I1\n(L1L\ntp8\ncnumpy\ndtype\np9\n(S'f4'\np10\nI0\nI1\ntp11\nRp12\n"
        b"(I3\nS'<'\np13\nNNNI-1\nI-1\nI0\ntp14\nbI00\nS'\\x00\\x00\\xc0?'\np15\ntp16\nbs."
    )
    assert paddle.load(io.BytesIO(default_protocol))["w"].tolist() == [1.5]


def test_a_split_array_with_a_long_key():
    key = "k" * 300
    table = {key: {"OriginShape": (2,), "slices": [key + "0", key + "1"]}}
    state = {key + "0": np.ones(1), key + "1": np.zeros(1), "UnpackBigParamInfor@@": table}
    assert reloaded(state, 2)[key].tolist() == [1, 0]
