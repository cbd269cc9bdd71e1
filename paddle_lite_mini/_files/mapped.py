"""MmapStorage, through which the safetensors package reads a file for Paddle."""

import os

import numpy as np

from .._core import Tensor, empty, to_tensor
from .._support.dtypes import DTypeLike, dtype_or


class MmapStorage:
    """The first `nbytes` of a file."""

    def __init__(self, filename: str | os.PathLike[str], nbytes: int) -> None:
        self._bytes = np.memmap(filename, "uint8", "r", shape=nbytes)

    def get_slice(
        self, dtype: DTypeLike = "uint8", start: int = 0, stop: int = -1, step: int = 1
    ) -> Tensor:
        """A copy of `stop - start` elements from byte `start` on, or with -1 of all the rest."""
        if step != 1:
            raise NotImplementedError("get_slice: step is not offered")
        itemsize, size = empty([0], dtype).element_size(), len(self._bytes)
        end = size if stop == -1 else start + (stop - start) * itemsize
        if not 0 <= start <= end <= size:
            raise ValueError(f"get_slice: bytes {start} to {end} are not among the file's {size}")
        return to_tensor(self._bytes[start:end]).view(dtype_or(dtype))
