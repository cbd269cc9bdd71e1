"""safetensors files, against that library's own reader and writer."""

import io
import os
import stat

import numpy as np
import pytest
import safetensors.numpy
import safetensors.torch
import torch
from arrays import DTYPES, assert_identical, sample, tensor
from processes import run_code
from saved_samples import SAVED, assert_is_the_sample

import paddle_lite_mini as paddle

ARRAYS = {dtype: sample(dtype, (3, 5)) for dtype in DTYPES if dtype != "complex128"}
ARRAYS |= {"scalar": sample("float32", ()), "empty": sample("int64", (0, 2))}


def test_both_ways_with_torch(tmp_path):
    ours = {name: tensor(array, "transposed") for name, array in ARRAYS.items()}
    paddle.save(ours, tmp_path / "ours.safetensors")
    theirs = safetensors.torch.load_file(tmp_path / "ours.safetensors")
    assert {k: v.tolist() for k, v in theirs.items()} == {k: v.tolist() for k, v in ours.items()}
    safetensors.torch.save_file(theirs, tmp_path / "theirs.bin", metadata={"format": "pt"})
    for options in ({}, {"return_numpy": True}):
        loaded = paddle.load(tmp_path / "theirs.bin", **options)
        for name, array in ARRAYS.items():
            assert paddle.is_tensor(loaded[name]) != bool(options)
            assert_identical(loaded[name], array)


def test_the_committed_sample():
    assert_is_the_sample(paddle.load(SAVED / "v1.safetensors"), without="complex128")


@pytest.mark.parametrize("state", [{}, {"a": np.array([1.5], ">f4")}])
def test_file_objects(state):
    file = io.BytesIO()
    paddle.save(state, file, safetensors=True)
    file.seek(0)
    assert {k: v.tolist() for k, v in paddle.load(file).items()} == {k: [1.5] for k in state}


def test_objects_in_one_open_file_load_in_turn():
    file = io.BytesIO()
    states = [{"a": np.ones(2)}, {}, {"b": np.ones((0, 2)), "c": np.ones(3)}]
    for state in states:
        paddle.save(state, file, safetensors=True)
    paddle.save("last", file)
    file.seek(0)
    for state in states:
        assert {k: v.tolist() for k, v in paddle.load(file).items()} == {
            k: v.tolist() for k, v in state.items()
        }
    assert paddle.load(file) == "last"


@pytest.mark.parametrize("space", [b" ", b"\r\n\t", b" " * 1000])
def test_a_header_that_starts_with_white_space(space, tmp_path):
    data = safetensors.numpy.save({"a": np.array([1.5])})
    length = int.from_bytes(data[:8], "little") + len(space)
    (path := tmp_path / "a").write_bytes(length.to_bytes(8, "little") + space + data[8:])
    assert safetensors.numpy.load_file(path)["a"].tolist() == [1.5]
    assert paddle.load(path)["a"].tolist() == [1.5]
    assert paddle.load(io.BytesIO(path.read_bytes()))["a"].tolist() == [1.5]


def test_uint16_is_not_taken_for_bfloat16():
    loaded = paddle.load(io.BytesIO(safetensors.numpy.save({"a": np.array([7], np.uint16)})))
    assert_identical(loaded["a"], np.array([7], np.uint16))


def test_a_header_whose_length_looks_like_a_pickle():
    data = safetensors.numpy.save({"k" * 585: np.ones(1, np.float32)})
    assert data.startswith(b"\x80\x02")
    assert paddle.load(io.BytesIO(data))["k" * 585].item() == 1


def test_every_truncation():
    data = safetensors.numpy.save({"a": np.ones(4, np.float32)})
    for size in range(1, len(data)):
        with pytest.raises(ValueError, match=r"truncated|is text"):
            paddle.load(io.BytesIO(data[:size]))


def test_files_that_are_refused():
    data = safetensors.torch.save({"a": torch.zeros(1, dtype=torch.float8_e4m3fnuz)})
    with pytest.raises(ValueError, match="'a' has dtype F8_E4M3FNUZ"):
        paddle.load(io.BytesIO(data))
    with pytest.raises(ValueError, match="safetensors=True"):
        paddle.load(SAVED / "v1-state.pdparams", safetensors=True)


@pytest.mark.parametrize("zipped", [False, True])
def test_a_real_pytorch_checkpoint_is_named(zipped, tmp_path):
    torch.save({"a": torch.ones(1)}, tmp_path / "a.pt", _use_new_zipfile_serialization=zipped)
    with pytest.raises(ValueError, match="PyTorch"):
        paddle.load(tmp_path / "a.pt")


@pytest.mark.parametrize(
    "obj", [np.ones(1), {"a": {"b": np.ones(1)}}, {1: np.ones(1)}, {"a": np.ones(1, complex)}]
)
def test_what_the_format_cannot_hold(obj, tmp_path):
    with pytest.raises(TypeError, match="save: safetensors"):
        paddle.save(obj, tmp_path / "a.safetensors")
    assert not list(tmp_path.iterdir())


def test_a_masked_array_is_refused_rather_than_unmasked():
    with pytest.raises(TypeError, match="MaskedArray"):
        paddle.save({"a": np.ma.array([1, 2], mask=[0, 1])}, io.BytesIO(), safetensors=True)


@pytest.mark.parametrize("is_safetensors", [False, True])
def test_a_tensor_that_is_converted_while_it_is_saved(is_safetensors):
    class Restless(paddle.Tensor):
        @property
        def dtype(self):
            """Does what another thread might, just after the dtype is read."""
            before = super().dtype
            self.to("int32")
            return before

    file = io.BytesIO()
    paddle.save({"a": Restless([1.0, 2.0])}, file, safetensors=is_safetensors)
    assert paddle.load(io.BytesIO(file.getvalue()))["a"].tolist() == [1, 2]


def test_a_full_disk_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.safetensors"
    paddle.save({"old": np.ones(1)}, path)
    os.umask(umask := os.umask(0))
    assert stat.S_IMODE(path.stat().st_mode) == 0o666 & ~umask
    printed = run_code(f"""
        import resource, numpy as np, safetensors
        from paddle_lite_mini import save
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
        try:
            save({{"new": np.ones(10_000)}}, {str(path)!r})
        except OSError as error:
            print(error)
    """)
    assert "cannot write" in printed
    assert list(paddle.load(path)) == ["old"] and list(tmp_path.iterdir()) == [path]
