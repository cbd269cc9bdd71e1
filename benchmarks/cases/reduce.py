"""Reductions of a float32 matrix along its inner (last) axis and its outer (first) axis."""

from benchmarks.case import Case

# Each library adds in its own order.
TOLERANCES = {"sum": 1e-2, "mean": 1e-5, "max": 0.0, "argmax": 0.0}

CASES = [
    Case(
        f"{name}, {side} axis",
        lambda data: {"x": data.floats()},
        numpy=f"x.{name}({axis})",
        torch=f"x.{'amax' if name == 'max' else name}({axis})",
        paddle=f"x.{name}({axis})",
        tolerance=tolerance,
    )
    for name, tolerance in TOLERANCES.items()
    for side, axis in (("inner", 1), ("outer", 0))
]
