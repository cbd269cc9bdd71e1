"""`load` on files that are foreign, damaged or hostile: a ValueError, quickly, and nothing else."""

import datetime
import gzip
import io
import os
import pickle
import struct
import tarfile
import tracemalloc
import zipfile
from collections import OrderedDict, defaultdict

import numpy as np
import pytest

import paddle_lite_mini as paddle

RECONSTRUCT, RECONSTRUCT_ARGUMENTS, _ = np.zeros(0).__reduce__()


class Call:
    """Pickles as a call of `function`, whose result then gets `state`."""

    def __init__(self, function, *arguments, state=None):
        self.recipe = function, arguments, state

    def __reduce__(self):
        return self.recipe


def forged_array(shape, dtype, data):
    return Call(RECONSTRUCT, *RECONSTRUCT_ARGUMENTS, state=(1, shape, dtype, False, data))


def refusal(data):
    """The message, having checked that refusing took little memory."""
    file = io.BytesIO(data if isinstance(data, bytes) else pickle.dumps(data, 4))
    load = paddle.load
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=r"^load: cannot read the BytesIO object: ") as caught:
            load(file)
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()
    return str(caught.value)


def written_by(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zip_of(name):
    def write(file):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(name, "")

    return written_by(write)


FOREIGN = {
    "empty": b"",
    "HTML page": b"\xef\xbb\xbf\n<!DOCTYPE html><title>404</title>",
    "XML": b'<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>',
    "JSON": b'{"error": "not found"}',
    "is text": b"Entry not found",
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
    "PyTorch zip": zip_of("archive/data.pkl"),
    "PyTorch checkpoint in the old format": pickle.dumps(0x1950A86A20F9469CFC6C, 2),
    "zip archive; unpack": zip_of("model.pdparams"),
    ".npz": zip_of("arr_0.npy"),
    ".npy": written_by(lambda file: np.save(file, [1])),
    "compressed": gzip.compress(b"", mtime=0),
    "tar archive": tarfile.TarInfo("model.pdparams").tobuf(),
    ".pdiparams": bytes(16) + b"\x04\0\0\0\x08\x05\x10\x01\0\0\x80\x3f",
    "zeros": bytes(4096),
    r"starts with b'\xff\xd8": b"\xff\xd8\xff\xe0\0\x10JFIF",
}


@pytest.mark.parametrize("description", FOREIGN)
def test_a_foreign_file_is_named(description):
    assert description in refusal(FOREIGN[description])


def test_the_message_names_the_file(tmp_path):
    (tmp_path / "model.pdparams").touch()
    with pytest.raises(ValueError, match=r"model\.pdparams': it is empty"):
        paddle.load(tmp_path / "model.pdparams")


@pytest.mark.parametrize("protocol", [2, 3, 4])
def test_every_truncation(protocol):
    data = pickle.dumps({"w": np.ones(80, np.float32), "step": 2**40}, protocol)
    for size in range(1, len(data)):
        with pytest.raises(ValueError, match="truncated"):
            paddle.load(io.BytesIO(data[:size]))


def test_no_code_is_run(tmp_path):
    trace = str(tmp_path / "trace")
    for call in [
        Call(os.mkdir, trace),
        Call(eval, f"open({trace!r}, 'w')"),
        Call(eval, f"open({trace!r}, 'w')", {"data": np.ones(1)}),
        Call(np.ndarray, (1,), "O", b"\x41" * 8),
        Call(bytearray, 2**40),
        Call(tuple, Call(range, 2**40)),
    ]:
        assert "no code is run" in refusal(call)
    assert not os.path.exists(trace)


@pytest.mark.parametrize("dtype", [object, [("field", object)], "datetime64[s]"])
def test_only_plain_dtypes(dtype):
    assert "only numbers and text" in refusal(np.zeros(1, dtype))


def test_a_dtype_cannot_claim_to_hold_objects():
    dtype = Call(np.dtype, "i8", False, True, state=(3, "<", None, None, None, -1, -1, 63))
    assert paddle.load(io.BytesIO(pickle.dumps(forged_array((1,), dtype, bytes(8))))).item() == 0


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (forged_array((2**40,), np.dtype("f4"), bytes(4)), "cannot be made of 4 bytes"),
        (forged_array((1,), np.dtype("f4"), bytes(8)), "cannot be made of 8 bytes"),
        (forged_array((2,), np.dtype("u1"), "abc"), "more data"),
        (forged_array((2,), np.dtype("u1"), "é"), "less data"),
        (forged_array((-1,), np.dtype("f4"), b""), "shape"),
        (forged_array((2**40,), np.dtype("U0"), b""), "no size"),
        (forged_array((1,), np.dtype("U1"), b"\xff" * 4), "outside Unicode"),
        (Call(RECONSTRUCT, *RECONSTRUCT_ARGUMENTS), "unfinished"),
        (forged_array((1,), np.dtype("O"), b"\x41" * 8), "raw bytes"),
        (forged_array((2**40,), np.dtype("O"), [1]), "cannot be made of 1 items"),
        (Call(datetime.date, b"\x07\xe8\x02\xff"), "day"),
        (Call(OrderedDict, state=[1]), "attributes"),
        (Call(defaultdict, eval), "a function"),
        (Call(getattr, np.ndarray, "resize"), "no code is run"),
        (b"\x80\x02I1x\n.", "not valid"),
        (b"\x80\x04\x8e" + struct.pack("<Q", 2**60), "truncated"),
        (b"\x80\x04\x8d" + struct.pack("<Q", 2**40), "truncated"),
        (b"\x80\x04\x95" + struct.pack("<Q", 2**40), "truncated"),
        (b"\x80\x02Nr\xff\xff\xff\x7f", "truncated"),
        (b"\x80\x02cnumpy\ndtype\n}b.", "wrong kind"),
        (b"\x80\x02]q\x00h\x00a.", "contains itself"),
        (b"\x80\x02)" + b"\x85" * 20_000 + b".", "nested"),
        (b"\x80\x02})" + b"\x85" * 20_000 + b"Ns.", "key made of more"),
        (b"\x80\x02})" + b"q\x00h\x00\x86" * 60 + b"Ns.", "key made of more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_forged_structure(data, message):
    assert message in refusal(data)


def test_one_run_of_bytes_cannot_back_many_arrays():
    data = bytes(1 << 20)
    arrays = [forged_array((len(data),), np.dtype("u1"), data) for _ in range(1000)]
    assert "more data than it holds" in refusal(arrays)


def test_shared_containers_stay_shared():
    value = paddle.load(io.BytesIO(b"\x80\x02)" + b"q\x00h\x00\x86" * 90 + b"."))
    assert value[0] is value[1]
