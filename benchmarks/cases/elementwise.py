from benchmarks.case import Array, Case, Data, same


def one(data: Data) -> dict[str, Array]:
    return {"x": data.floats()}


def two(data: Data, dtype: str = "float32") -> dict[str, Array]:
    return {"x": data.floats(dtype=dtype), "y": data.floats(dtype=dtype, seed=1)}


def with_column(data: Data) -> dict[str, Array]:
    return {**one(data), "column": data.floats(data.rows, 1)}


def function(name: str, numpy: str) -> Case:
    return Case(name, one, numpy, f"torch.{name}(x)", f"paddle.{name}(x)", tolerance=1e-6)


CASES = [
    same("same shape", two, "x + y"),
    same("scalar", one, "x * 2.5"),
    same("row broadcast", lambda data: {**one(data), "row": data.floats(data.columns)}, "x + row"),
    same("column broadcast", with_column, "x * column"),
    same("division by a column", with_column, "x / column"),
    same(
        "[N,3] with [3]",
        lambda data: {"x": data.floats(data.count // 3, 3), "y": data.floats(3)},
        "x * y",
    ),
    same(
        "transposed operand",
        lambda data: {**one(data), "y": data.floats(data.columns, data.rows, seed=1).T},
        "x + y",
    ),
    same("float16", lambda data: two(data, "float16"), "x + y"),
    same("comparison", two, "x < y"),
    same(
        "int32 // scalar",
        lambda data: {"x": data.integers(-(10**9), 10**9, dtype="int32")},
        "x // 7",
    ),
    same("int64 // scalar", lambda data: {"x": data.integers(-(10**12), 10**12)}, "x // 7"),
    same("complex product", lambda data: two(data, "complex64"), "x * y", tolerance=1e-5),
    Case(
        "where",
        lambda data: {**two(data), "mask": data.floats(seed=2) > 0},
        numpy="np.where(mask, x, y)",
        torch="torch.where(mask, x, y)",
        paddle="paddle.where(mask, x, y)",
    ),
    function("exp", "np.exp(x)"),
    function("tanh", "np.tanh(x)"),
    function("sigmoid", "1 / (1 + np.exp(-x))"),
]
