"""Weights: the records of a `.pdiparams` file, and the reading of any format's elements."""

from __future__ import annotations

import math

from ..._core import CPUPlace, Tensor, _borrow_array, _empty
from ..contents import Contents
from ..errors import ModelError
from ..graph import Value
from .program import DTYPES, Form, Stored, checked_shape
from .protobuf import integers

_MAX_DESCRIPTION_BYTES = 256
_MAX_LOD_LEVELS = 8
_ITEM_BYTES = {
    **{"bool": 1, "int8": 1, "uint8": 1, "int16": 2, "float16": 2, "bfloat16": 2, "int32": 4},
    **{"float32": 4, "int64": 8, "float64": 8, "complex64": 8, "complex128": 16},
}
_MISMATCH = "it does not belong to this graph"


def byte_count(form: Form) -> int:
    dtype, shape = form
    return abs(math.prod(shape or ())) * _ITEM_BYTES.get(dtype or "", 0)


def tensor_form(description: bytes) -> tuple[str | None, tuple[int, ...]]:
    (code,) = integers(description, 1)
    return DTYPES.get(code), checked_shape(integers(description, 2))


def _locate(file: Contents, at: int, name: str) -> Stored:
    def number(size: int) -> int:
        nonlocal at
        at += size
        return int.from_bytes(file.read(at - size, size), "little")

    damaged = ModelError(f"it is damaged, at the weight {name!r}")
    if number(4) or (levels := number(8)) > _MAX_LOD_LEVELS:
        raise damaged
    for _ in range(levels):
        at = number(8) + at
    if number(4) or (length := number(4)) > _MAX_DESCRIPTION_BYTES:
        raise damaged
    dtype, shape = tensor_form(file.read(at, length))
    if dtype is None or -1 in shape:
        raise damaged
    return dtype, shape, at + length


def _suits(value: Value, dtype: str, shape: tuple[int, ...]) -> bool:
    # Quantisers change a weight's dtype and not its declaration, and a scalar may have one axis.
    if value.dtype != dtype and "int8" not in (value.dtype, dtype):
        return False
    declared = value.shape
    return declared is None or -1 in declared or (declared or (1,)) == (shape or (1,))


def locate_all(file: Contents, weights: dict[str, Value | None]) -> dict[str, Stored]:
    """Check a whole file, which has no names, against the weights in their order."""
    at = 0
    stored: dict[str, Stored] = {}
    for name, value in weights.items():
        if at == file.size:
            counts = f"it ends after {len(stored)} of {len(weights)} weights"
            raise ModelError(f"it is cut off, or {_MISMATCH}: {counts}")
        dtype, shape, offset = stored[name] = _locate(file, at, name)
        if value is not None and not _suits(value, dtype, shape):
            raise ModelError(
                f"{_MISMATCH}: it has {dtype} {list(shape)} for the weight {name!r}, "
                f"which is {value.dtype} {list(value.shape or ())}"
            )
        at = offset + byte_count((dtype, shape))
        file.require(at)
    if at < file.size:
        raise ModelError(f"{_MISMATCH}: it goes on after the last of {len(weights)} weights")
    return stored


def read_tensor(file: Contents, stored: Stored) -> Tensor:
    dtype, shape, offset = stored
    tensor = _empty(shape, dtype, CPUPlace())
    file.fill(offset, _borrow_array(tensor).reshape(-1).view("uint8").data)
    return tensor
