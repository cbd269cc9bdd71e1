"""The safetensors format, through the library of that name.

The library checks and writes the files. Elements are read here, straight into their tensors: its
NumPy interface has no float8, and holds a mapping of the file beside each copy.
"""

import json
import math
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from .._core import Tensor
from .._support.dtypes import BIT_CONTAINERS, stored_dtype
from .._support.host import Array, little_endian_bytes, named_bits
from .source import Extent, Source
from .stored import StoredArray
from .streams import PathOrFile, describe, is_path, is_replaceable, open_for_writing, replacing

_LENGTH_BYTES = 8
_DTYPES = {
    **{"BOOL": "bool", "I8": "int8", "I16": "int16", "I32": "int32", "I64": "int64"},
    **{"U8": "uint8", "U16": "uint16", "U32": "uint32", "U64": "uint64"},
    **{"F16": "float16", "F32": "float32", "F64": "float64", "C64": "complex64"},
    **{"BF16": "bfloat16", "F8_E4M3": "float8_e4m3fn", "F8_E5M2": "float8_e5m2"},
}


def _library(op: str) -> Any:
    try:
        import safetensors
    except ImportError:
        safetensors = None  # type: ignore[assignment]
    if not hasattr(safetensors, "TensorSpec"):
        raise ImportError(
            f"{op}: safetensors files need the extra of that name: pip install 'safetensors>=0.8'"
        )
    return safetensors


def read(source: Source, target: PathOrFile, return_numpy: bool) -> dict[str, Any]:
    library = _library("load")
    source.skip(source.unpack("<Q"))  # Checks that the header is whole.
    offset = source.position
    arrays = {}
    try:
        with _path_of(source, target) as path, library.safe_open(path, "np") as header:
            # The library has checked that the tensors follow the header without gaps.
            for name in header.offset_keys():
                entry = header.get_slice(name)
                arrays[name] = _stored_array(name, entry.get_dtype(), entry.get_shape(), offset)
                offset += arrays[name].parts[0][1].size
    except library.SafetensorError as error:
        raise ValueError(f"it is a truncated or damaged safetensors file ({error})") from None
    tensors = {name: array.to_tensor(source, return_numpy) for name, array in arrays.items()}
    source.seek(offset)
    return tensors


@contextmanager
def _path_of(source: Source, target: PathOrFile) -> Iterator[str]:
    """The library opens files by name, so a file object's header is copied to a temporary file."""
    if is_path(target) and os.path.isfile(target):
        yield os.fsdecode(target)
        return
    header = source.fetch(Extent(source.start, source.position - source.start))
    data_bytes = _data_bytes(header[_LENGTH_BYTES:])
    source.require(data_bytes)
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "header.safetensors")
        with open(path, "wb") as copy:
            copy.write(header)
            copy.truncate(len(header) + data_bytes)
        yield path


def _data_bytes(header: bytes) -> int:
    """Where the elements end, since an open file may go on with something else."""
    try:
        entries = json.loads(header)
        entries.pop("__metadata__", None)
        return max([0, *(int(entry["data_offsets"][1]) for entry in entries.values())])
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return 0  # The library says what is wrong.


def _stored_array(name: str, code: str, shape: list[int], offset: int) -> StoredArray:
    if code not in _DTYPES:
        raise ValueError(f"its tensor {name!r} has dtype {code}, which this library lacks")
    logical = _DTYPES[code]
    dtype = stored_dtype(logical)
    count = math.prod(shape)
    parts = [(count, Extent(offset, count * dtype.itemsize))]
    bits_of = logical if logical in BIT_CONTAINERS else None
    return StoredArray(dtype, tuple(shape), tuple(range(len(shape))), parts, bits_of)


def write(tensors: Any, target: PathOrFile) -> None:
    library = _library("save")
    if not isinstance(tensors, Mapping):
        raise TypeError(f"save: safetensors holds a dict of tensors, got {type(tensors).__name__}")
    entries = {name: _entry(name, value) for name, value in tensors.items()}
    specs = {  # These hold bare addresses, which `entries` keeps valid.
        name: library.TensorSpec(
            dtype=dtype, shape=shape, data_ptr=data.ctypes.data, data_len=data.nbytes
        )
        for name, (dtype, shape, data) in entries.items()
    }
    try:
        if is_path(target) and is_replaceable(target):
            with replacing(target) as draft:
                library.serialize_file(specs, draft)
        else:
            with open_for_writing(target) as file:
                file.write(library.serialize(specs))
    except library.SafetensorError as error:
        raise OSError(f"save: cannot write {describe(target)}: {error}") from None


def _entry(name: Any, value: Any) -> tuple[str, tuple[int, ...], Array]:
    """The dtype, shape and little-endian bytes of one tensor or array."""
    if not isinstance(name, str) or name == "__metadata__":
        raise TypeError(f"save: safetensors cannot name a tensor {name!r}")
    if isinstance(value, Tensor):
        dtype, array = named_bits(value)
    elif isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"save: safetensors cannot hold {name!r}, which is a MaskedArray")
    elif isinstance(value, np.ndarray):
        dtype, array = value.dtype.name, value
    else:
        raise TypeError(
            f"save: safetensors holds only tensors, but {name!r} is of type {type(value).__name__}"
        )
    if dtype not in _DTYPES.values():
        raise TypeError(f"save: safetensors has no dtype {dtype}, which {name!r} needs")
    return dtype, array.shape, little_endian_bytes(array)
