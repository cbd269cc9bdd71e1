"""Calls that copy nothing, so that only their overhead counts."""

from benchmarks.case import SMALL_SIZE, same

CALLS = {
    "slice": "x[1:3]",
    "slice of two axes": "x[1:, ::2]",
    "row": "x[1]",
    "reshape": "x.reshape((1, -1))",
}

CASES = [
    same(name, lambda data: {"x": data.floats()}, call, sizes=(SMALL_SIZE,))
    for name, call in CALLS.items()
]
