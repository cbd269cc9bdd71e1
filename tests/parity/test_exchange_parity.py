"""Files and memory pass between this library and Paddle."""

import io
import pickle
import weakref
from collections import OrderedDict

import numpy as np
import paddle as real
import pytest
from arrays import ARITHMETIC_DTYPES, DTYPES, FLOAT8S, assert_identical, sample, share, tensor

import paddle_lite_mini as mini


def checkpoints(library):
    def t(dtype="float32", shape=(2, 3)):
        made = library.from_dlpack(tensor(sample(dtype, shape))).clone()
        made.name = f"{dtype}{shape}"
        return made

    state = OrderedDict((dtype, t(dtype)) for dtype in ARITHMETIC_DTYPES)
    plain = {"epoch": 3, "tags": {"a"}, "loss": np.float32(0.5), "z": 1j, "none": None}
    return [
        *(state, t(), t(shape=()), t(shape=(0, 2)), t().T, t("bfloat16"), np.ones(2), 3),
        {"model": state, "list": [t(), np.ones(2)], "tuple": (t(), "x"), **plain},
        {"moment": t(), "scheduler": {"last_lr": 0.1, "history": np.ones(2)}},
        {"array": np.ones(2), "epoch": 3},
    ]


def described(value):
    if isinstance(value, real.Tensor | mini.Tensor):
        ours = mini.from_dlpack(value)
        return "tensor", ours.dtype, ours.shape, ours.tolist()
    if isinstance(value, dict):
        return type(value), [(key, described(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return type(value), list(map(described, value))
    return type(value), repr(value)


def passed(obj, writer, reader, protocol=4, **options):
    file = io.BytesIO()
    writer.save(obj, file, protocol)
    file.seek(0)
    return reader.load(file, **options)


@pytest.mark.parametrize("protocol", [2, 3, 4])
@pytest.mark.parametrize(("writer", "reader"), [(real, mini), (mini, real), (mini, mini)])
def test_files_give_what_paddle_gets_from_its_own(writer, reader, protocol):
    for written, reference in zip(checkpoints(writer), checkpoints(real), strict=True):
        options = {"protocol": protocol, "keep_name_table": True}
        expected = passed(reference, real, real, **options)
        assert described(passed(written, writer, reader, **options)) == described(expected)


def test_dense_tensors_and_dtypes_that_paddle_saved():
    t = real.to_tensor([1.5])
    dense, dtype = passed([t.value().get_tensor(), real.bfloat16], real, mini)
    assert dense.tolist() == [1.5] and dtype is mini.bfloat16


@pytest.mark.parametrize("protocol", [2, 4])
def test_paddles_own_objects_in_a_checkpoint(protocol):
    t = real.ones([2, 3])
    var_types = real.base.core.VarDesc.VarType
    notes = {t.size: t.shape, "types": [var_types.FP32, var_types.BF16], "on": real.device("cpu")}
    others = {"spec": real.static.InputSpec([None, 2]), "generator": real.get_rng_state()[0]}
    loaded = passed({"w": t, "notes": notes, "others": others}, real, mini, protocol)
    assert loaded["notes"] == {6: [2, 3], "types": [mini.float32, mini.bfloat16], "on": "cpu"}
    assert vars(loaded["others"]["spec"]) == vars(mini.static.InputSpec([None, 2]))
    assert loaded["others"]["generator"] == others["generator"].__getstate__()


@pytest.mark.parametrize("dtype", DTYPES)
def test_a_tensor_that_paddle_pickled(dtype):
    array = sample(dtype, (2, 3))
    assert_identical(mini.load(io.BytesIO(pickle.dumps(real.from_dlpack(tensor(array))))), array)


@pytest.mark.parametrize("value", [b"bytes", frozenset([1])])
def test_paddle_loads_bytes_and_frozensets_only_inside_a_state_dict(value):
    for obj in (value, {"w": mini.ones([1]), "note": value}):
        with pytest.raises(NotImplementedError):
            passed(obj, mini, real)
    assert passed({"w": mini.ones([1]), "notes": {"a": value}}, mini, real)["notes"]["a"] == value


@pytest.mark.parametrize("dtype", FLOAT8S)
def test_float8_reaches_paddle_as_int8_like_its_own(dtype):
    ours = tensor(sample(dtype, (4,)))
    own = passed(real.from_dlpack(ours), real, real)
    assert own.dtype == real.int8 and passed(ours, mini, real).tolist() == own.tolist()


def test_an_exported_model_is_named(tmp_path):
    spec = [real.static.InputSpec([1, 2])]
    real.jit.save(real.nn.Linear(2, 2), str(tmp_path / "net"), input_spec=spec)
    for name in ("net.pdiparams", "net.json"):
        with pytest.raises(ValueError, match="exported model"):
            mini.load(tmp_path / name)


@pytest.mark.huge
def test_an_array_that_paddle_splits(tmp_path):
    array = np.arange(2**28 + 6, dtype=np.int32).reshape(2, -1)
    real.save({"w": real.from_dlpack(array)}, str(tmp_path / "large"), protocol=3)
    assert np.array_equal(mini.load(tmp_path / "large")["w"], array)


@pytest.mark.parametrize("legacy", [False, True])
@pytest.mark.parametrize("layout", ["contiguous", "transposed", "stepped"])
@pytest.mark.parametrize("dtype", DTYPES)
def test_dlpack_to_paddle_and_back(dtype, layout, legacy):
    array = sample(dtype, (3, 4))
    ours = tensor(array, layout)
    theirs = real.from_dlpack(mini.to_dlpack(ours) if legacy else ours)
    assert theirs.dtype == getattr(real, dtype)
    back = mini.from_dlpack(real.to_dlpack(theirs) if legacy else theirs)
    assert_identical(back, array)
    assert np.asarray(back).ctypes.data == theirs.data_ptr() == np.asarray(ours).ctypes.data


def test_negative_strides_both_ways():
    assert mini.from_dlpack(real.to_tensor([1, 2, 3])[::-1]).tolist() == [3, 2, 1]
    assert (real.from_dlpack(mini.to_tensor([1, 2, 3])[::-1]) + 1).tolist() == [4, 3, 2]
    rows = mini.arange(60).reshape([5, 3, 4])
    for view in (rows[2:4, :, ::-1], rows[::-2], rows[1, ::-1].T):
        assert real.from_dlpack(view).numpy().tolist() == view.tolist()
    with pytest.raises(BufferError, match="copy=False"):
        real.from_dlpack(view, copy=False)


def test_memory_passed_through_paddle_is_released_by_its_last_user():
    source = np.ones(1000)
    alive, back = weakref.ref(source), mini.from_dlpack(real.from_dlpack(share(source)))
    del source
    assert alive() is not None and back.tolist() == [1.0] * 1000
    del back
    assert alive() is None
