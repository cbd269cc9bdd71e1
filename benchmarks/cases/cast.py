from collections.abc import Callable

from benchmarks.case import Array, Case, Data


def cast(name: str, source: Callable[[Data], Array], dtype: str) -> Case:
    shorthand = {"float16": "half", "bfloat16": "bfloat16", "float32": "float", "int32": "int"}
    return Case(
        name,
        lambda data: {"x": source(data)},
        numpy=f"x.astype({dtype!r})",
        torch=f"x.{shorthand.get(dtype, 'cdouble')}()",
        paddle=(f"x.astype({dtype!r})", f"paddle.cast(x, {dtype!r})"),
    )


CASES = [
    cast("float32 to float16", lambda data: data.floats(), "float16"),
    cast("float16 to float32", lambda data: data.floats(dtype="float16"), "float32"),
    cast("float32 to bfloat16", lambda data: data.floats(), "bfloat16"),
    cast("bfloat16 to float32", lambda data: data.floats(dtype="bfloat16"), "float32"),
    cast("float32 to int32", lambda data: data.floats(), "int32"),
    cast("uint8 to float32", lambda data: data.integers(0, 256, dtype="uint8"), "float32"),
    cast("int64 to float32", lambda data: data.integers(-(10**9), 10**9), "float32"),
    cast("complex64 to complex128", lambda data: data.floats(dtype="complex64"), "complex128"),
    cast("transposed float32 to float16", lambda data: data.floats().T, "float16"),
]
