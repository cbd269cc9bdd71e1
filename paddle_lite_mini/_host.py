"""A tensor's elements as NumPy sees them, whatever its place and dtype."""

import numpy as np

from ._core import CPUPlace, Tensor, _borrow_array
from ._operation import Array, dtype_name

#: The dtypes that NumPy lacks, and the integers that hold their bits.
BIT_CONTAINERS = {"bfloat16": "uint16", "float8_e4m3fn": "uint8", "float8_e5m2": "uint8"}


def host_bits(tensor: Tensor) -> Array:
    """The stored elements: a view of a CPU tensor, a copy of any other."""
    return _borrow_array(Tensor.cpu(tensor))


def host_values(tensor: Tensor) -> Array:
    """Like `host_bits`, but the dtypes that NumPy lacks are widened, exactly, to float32."""
    if dtype_name(tensor.dtype) in BIT_CONTAINERS:
        tensor = tensor.copy_to(CPUPlace()).cast("float32")
    return host_bits(tensor)


def flat_bytes(array: Array) -> Array:
    """The elements' bytes in row-major order; a view if `array` is contiguous."""
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)
