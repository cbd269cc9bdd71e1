"""Fitting saved values to the tensor that is to hold them, with nothing misread or lost."""

import warnings

import numpy as np

from .._core import Tensor, to_tensor
from .dtypes import dtype_name

# The integers in which files and other libraries keep the bits of floats that NumPy lacks.
_MAY_HOLD = {"int8": "float8", "uint8": "float8", "int16": "bfloat16", "uint16": "bfloat16"}
# Overflow in these only warns, since a mask of the lowest number works as well when it is infinite.
_NARROWINGS = {
    *((stored, "float16") for stored in ("bfloat16", "float32", "float64")),
    *(("float64", wanted) for wanted in ("bfloat16", "float32")),
}


def fitted(value: object, target: Tensor) -> Tensor:
    """A tensor, array or list as a tensor to assign to `target`. Floats may be rounded."""
    if not isinstance(value, Tensor | np.ndarray):
        return to_tensor(value, target.dtype, target.place)
    stored, wanted = value.dtype.name.lower(), dtype_name(target.dtype)
    if stored != wanted and (stored, wanted) != ("uint16", "bfloat16"):
        is_exact = wanted.startswith(("bool", "int", "uint"))
        if stored in _MAY_HOLD and not is_exact:
            raise TypeError(
                f"{stored} values for a {wanted} tensor may be numbers or the bits of "
                f"{_MAY_HOLD[stored]}; cast or view them first"
            )
        if (is_exact and _changes(value, wanted)) or (
            "complex" in stored and "complex" not in wanted
        ):
            raise TypeError(f"the {stored} values do not fit in {wanted}; cast them first")
        if (stored, wanted) in _NARROWINGS and _overflows(value, wanted):
            warnings.warn(
                f"some {stored} values for {target.name} are infinite in {wanted}", stacklevel=3
            )
    return value if isinstance(value, Tensor) else to_tensor(value, target.dtype, target.place)


def _changes(value: object, dtype: str) -> bool:
    converted = to_tensor(value, dtype, "cpu").cast("float64")
    return bool((converted != to_tensor(value, "float64", "cpu")).any())


def _overflows(value: object, dtype: str) -> bool:
    values = value if isinstance(value, Tensor) else to_tensor(value, place="cpu")
    infinite = values.cast(dtype).isinf()
    return bool(infinite.any() and (infinite & values.isfinite()).any())
