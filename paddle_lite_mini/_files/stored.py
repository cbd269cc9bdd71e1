"""Values that a file has described but that have not been read from it yet."""

from __future__ import annotations

import contextlib
import math
import mmap
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core
from .._support.dtypes import BIT_CONTAINERS
from .._support.host import Array, flat_bytes, with_room
from .source import Extent, ExtentReader, Source

_BLOCK_BYTES = 16 << 20
_TENSOR_DTYPES = {
    *("bool", "uint8", "int8", "int16", "int32", "int64"),
    *("float16", "float32", "float64", "complex64", "complex128"),
}
_MAPPED_BYTES = 1 << 19


@with_room
def _uncached_array(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """Memory that goes back to the system when it is dropped, as a state dict soon is.

    Our cache, or malloc's heap, would keep it beside the model that it was copied into.
    """
    size = math.prod(shape) * dtype.itemsize
    if size < _MAPPED_BYTES:
        return np.empty(shape, dtype)
    try:
        memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError(f"cannot allocate {size} bytes") from None
    with contextlib.suppress(AttributeError, OSError):  # not every system has huge pages
        memory.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(memory, dtype).reshape(shape)


@dataclass(eq=False)
class StoredBytes:
    """A bytes, bytearray or str value. Most turn out to be the data of an array."""

    extent: Extent
    kind: type[bytes | bytearray | str]
    _value: Any = None

    def read(self, source: Source) -> Any:
        if self._value is None:
            if self.kind is str:
                self._value = self.extent.as_text(source.fetch(self.extent._replace(escaped=False)))
            else:
                self._value = self.kind(source.fetch(self.extent))
        return self._value


@dataclass(eq=False)
class StoredArray:
    """An array's description and where its elements lie."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    #: The axes from slowest to fastest in the file.
    axis_order: tuple[int, ...]
    #: The data, as pairs of an element count and an extent. More than one means row-major order.
    parts: list[tuple[int, Extent]]
    #: The tensor dtype, if `dtype` only holds its bits.
    bits_of: str | None = None
    #: In Paddle's format, a tensor of uint16 is one of bfloat16.
    is_paddles: bool = False

    def __post_init__(self) -> None:
        for count, extent in self.parts:
            if not extent.can_hold(count * self.dtype.itemsize):
                raise ValueError(
                    f"an array of shape {list(self.shape)} and dtype {self.dtype.name} "
                    f"cannot be made of {extent.size:,} bytes"
                )

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def tensor_dtype(self) -> str | None:
        """None if no tensor can hold these elements."""
        if self.is_paddles and self.dtype.name == "uint16":
            return "bfloat16"
        return self.bits_of or (self.dtype.name if self.dtype.name in _TENSOR_DTYPES else None)

    def to_array(self, source: Source) -> Array:
        if self.bits_of:
            return np.asarray(self._read_tensor(source, self.bits_of))
        return self._read_bits(source)

    def to_tensor(self, source: Source, return_numpy: bool) -> _core.Tensor | Array:
        """A tensor on the current device, or an array if that is asked for or is all there is."""
        name = self.tensor_dtype
        if name is None or (return_numpy and name not in BIT_CONTAINERS):
            return self.to_array(source)
        tensor = self._read_tensor(source, name)
        return np.asarray(tensor) if return_numpy else tensor.to(_core.get_device())

    def _read_tensor(self, source: Source, dtype: str) -> _core.Tensor:
        return _core._adopt_array(self._read_bits(source), dtype)

    def _read_bits(self, source: Source) -> Array:
        source.spend(self.size * self.dtype.itemsize)
        array = _uncached_array(self.shape, self.dtype.newbyteorder("="))
        self._fill(array, source)
        return array

    def _fill(self, array: Array, source: Source) -> None:
        if len(self.parts) == 1:
            targets = [np.atleast_1d(array.transpose(self.axis_order))]
        else:
            targets = np.split(array.reshape(-1), np.cumsum([n for n, _ in self.parts[:-1]]))
        for target, (_, extent) in zip(targets, self.parts, strict=True):
            reader = ExtentReader(source, extent)
            if target.size:
                _read_elements(reader, self.dtype, target)
            if reader.remaining:
                raise ValueError("an array has more data than its shape needs")
        if array.dtype.kind == "b":
            np.minimum(flat_bytes(array), 1, out=flat_bytes(array))
        if array.dtype.kind == "U":
            check_characters(array)


@dataclass(eq=False)
class StoredTensor:
    """An array that the file marks as a tensor."""

    array: StoredArray
    name: str = ""
    stop_gradient: bool = True

    def read(self, source: Source, return_numpy: bool) -> _core.Tensor | Array:
        tensor = self.array.to_tensor(source, return_numpy)
        if isinstance(tensor, _core.Tensor):
            tensor.stop_gradient = self.stop_gradient
            if self.name:
                tensor.name = self.name
        return tensor


def _read_elements(reader: ExtentReader, dtype: np.dtype[Any], target: Array) -> None:
    """Read straight into `target`, or block by block if its axis or byte order differs."""
    if target.flags.c_contiguous and dtype.isnative:
        reader.fill(flat_bytes(target).data)
        return
    rows_per_block = _BLOCK_BYTES // (target.nbytes // len(target))
    if not rows_per_block and target.ndim > 1:
        for row in target:
            _read_elements(reader, dtype, row)
        return
    for start in range(0, len(target), rows_per_block or 1):
        rows = target[start : start + (rows_per_block or 1)]
        block = np.empty(rows.shape, dtype)
        reader.fill(flat_bytes(block).data)
        rows[...] = block


def check_characters(text: Array) -> None:
    """NumPy would build a broken `str` from a code point that Unicode does not have."""
    if text.size and flat_bytes(text).view(np.uint32).max() > sys.maxunicode:
        raise ValueError("a text array holds a character outside Unicode")
