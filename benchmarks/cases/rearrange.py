"""Copies that move float32 elements without changing them."""

from benchmarks.case import Array, Case, Data


def halves(data: Data) -> dict[str, Array]:
    rows = data.rows - data.rows // 2
    return {name: data.floats(rows, data.columns, seed=seed) for seed, name in enumerate("ab")}


CASES = [
    *(
        Case(
            f"concat, {side} axis",
            halves,
            numpy=f"np.concatenate((a, b), {axis})",
            torch=f"torch.cat((a, b), {axis})",
            paddle=f"paddle.concat((a, b), {axis})",
        )
        for side, axis in (("inner", 1), ("outer", 0))
    ),
    Case(
        "transposed copy",
        lambda data: {"x": data.floats()},
        numpy=("x.T.copy()", "np.ascontiguousarray(x.T)"),
        torch="x.T.contiguous()",
        paddle="x.T.contiguous()",
    ),
]
