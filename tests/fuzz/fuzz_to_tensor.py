"""Fuzz `to_tensor`: nested data of any kind gives NumPy's shape and values, or a refusal."""

import atheris
import numpy as np
from harness import fuzz

import paddle_lite_mini as paddle

NUMPY_DTYPES = ["?", "i1", "u2", ">i4", "u8", "f2", ">f4", "f8", "g", "c8", "G", "S2", "M8[s]"]
DTYPES = [None, None, "complex128", "bool", "uint8", "int64", "bfloat16", "float8_e5m2", "float64"]
ODDITIES = [None, "1", b"", 2**63, -(2**63), 10**400, range(2), {}, np.array([None]), [], ()]


@atheris.instrument_func
def make_array(source):
    """In any byte order, alignment and direction."""
    dtype = np.dtype(source.PickValueInList(NUMPY_DTYPES))
    shape = [source.ConsumeIntInRange(0, 3) for _ in range(source.ConsumeIntInRange(0, 3))]
    array = np.ndarray(shape, dtype, bytearray(1000), offset=source.ConsumeIntInRange(0, 1))
    array[...] = np.arange(array.size).reshape(shape).astype(dtype)
    return np.asarray(np.flip(array)).T if source.ConsumeBool() else array


@atheris.instrument_func
def make_data(source, depth=0):
    match source.ConsumeIntInRange(0, 9 if depth < 11 else 6):
        case 0:
            return source.ConsumeInt(source.ConsumeIntInRange(1, 9))
        case 1:
            return source.ConsumeBool()
        case 2:
            return source.ConsumeFloat()
        case 3:
            return complex(source.ConsumeInt(1), 0.5)
        case 4:
            return source.PickValueInList(ODDITIES)
        case 5:
            return make_array(source)[()]
        case 6:
            shape = [source.ConsumeIntInRange(0, 2)] * source.ConsumeIntInRange(0, 2)
            return paddle.ones(shape, source.PickValueInList(["int8", "float16", "bool"]))
        case 7:
            return (make_data(source, depth + 1),) * source.ConsumeIntInRange(1, 2)
    return [make_data(source, depth + 1) for _ in range(source.ConsumeIntInRange(0, 3))]


@atheris.instrument_func
def check(source):
    data, dtype = make_data(source), source.PickValueInList(DTYPES)
    try:
        tensor = paddle.to_tensor(data, dtype)
    except (TypeError, ValueError, OverflowError):
        return
    if tensor.size == 0:  # here an empty list fits any further axes, and in NumPy only some
        return
    expected = np.array(data, "complex128")
    assert tensor.shape == list(expected.shape), data
    if dtype == "complex128":
        assert np.array_equal(tensor, expected, equal_nan=True), data


if __name__ == "__main__":
    fuzz(check)
