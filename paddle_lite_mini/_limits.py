"""The range and precision of each dtype."""

from __future__ import annotations

import math

from . import _core
from ._support.dtypes import INTEGERS, DTypeLike, dtype_name
from ._support.operation import aliased, errors_named

# Total bits, fraction bits, the exponent of the smallest normal number, and the greatest value.
_FLOAT_FORMATS = {
    "float8_e4m3fn": (8, 3, -6, 448.0),
    "float8_e5m2": (8, 2, -14, 57344.0),
    "float16": (16, 10, -14, 65504.0),
    "bfloat16": (16, 7, -126, float.fromhex("0x1.fep127")),
    "float32": (32, 23, -126, float.fromhex("0x1.fffffep127")),
    "float64": (64, 52, -1022, float.fromhex("0x1.fffffffffffffp1023")),
}
_PARTS = {"complex64": "float32", "complex128": "float64"}


def _parse(dtype: DTypeLike, caller: str) -> str:
    with errors_named(caller):
        return dtype_name(dtype)


class finfo:
    """The limits of a float dtype, or of a complex dtype's parts."""

    @aliased
    def __init__(self, dtype: DTypeLike) -> None:
        name = _parse(dtype, "finfo")
        self.dtype = _PARTS.get(name, name)
        if self.dtype not in _FLOAT_FORMATS:
            raise ValueError(f"finfo: {name} is not a float or complex dtype")
        self.bits, fraction_bits, least_exponent, self.max = _FLOAT_FORMATS[self.dtype]
        self.min = -self.max
        self.eps = 2.0**-fraction_bits
        self.smallest_normal = self.tiny = 2.0**least_exponent
        self.resolution = 10.0 ** math.ceil(math.log10(self.eps))

    def __repr__(self) -> str:
        fields = ("min", "max", "eps", "resolution", "smallest_normal", "tiny")
        values = ", ".join(f"{field}={getattr(self, field):g}" for field in fields)
        return f"paddle.finfo({values}, bits={self.bits}, dtype={self.dtype})"


class iinfo:
    """The limits of an integer dtype."""

    def __init__(self, dtype: DTypeLike) -> None:
        self.dtype = _parse(dtype, "iinfo")
        if _core._as_dtype(dtype) not in INTEGERS:
            raise ValueError(f"iinfo: {self.dtype} is not an integer dtype")
        unsigned, _, bits = self.dtype.partition("int")
        self.bits = int(bits)
        self.min = 0 if unsigned else -(1 << (self.bits - 1))
        self.max = self.min + (1 << self.bits) - 1

    def __repr__(self) -> str:
        return f"paddle.iinfo(min={self.min}, max={self.max}, bits={self.bits}, dtype={self.dtype})"
