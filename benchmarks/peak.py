"""Time large float32 products beside a loop of nothing but multiply-adds. Needs a C compiler.

The two take turns of about equal length, so that both meet the same clock speed and neighbours.
"""

from __future__ import annotations

import argparse
import ctypes
import os
import shlex
import statistics
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import paddle_lite_mini as paddle
from benchmarks import machine
from benchmarks.report import table

SOURCE = Path(__file__).with_name("fma_loop.c")
FLAGS = {
    "avx512": ["-mavx512f", "-mavx512dq", "-mfma"],
    "avx2": ["-mavx2", "-mfma"],
    "baseline": [],
}
SHAPES = [(1024, 1024, 1024), (2048, 2048, 2048), (1531, 1777, 1213)]

Loop = Callable[[int], float]  # from rounds to operations done


def build_loop(folder: Path) -> Loop:
    library = folder / "fma_loop.so"
    flags = ["-O2", "-shared", "-fPIC", *FLAGS[paddle.get_instruction_set()]]
    compiler = shlex.split(os.environ.get("CC", "cc"))
    include = SOURCE.parent.parent / "csrc"
    subprocess.run([*compiler, *flags, "-I", include, SOURCE, "-o", library], check=True)
    function = ctypes.CDLL(str(library)).multiply_and_add
    function.restype = ctypes.c_double
    return lambda rounds: function(ctypes.c_int64(rounds), ctypes.byref(ctypes.c_float(0.5)))


def measure(loop: Loop, shape: tuple[int, int, int], threads: int, turns: int) -> list[str]:
    rows, depth, columns = shape
    x, y = paddle.randn([rows, depth]), paddle.randn([depth, columns])
    operations = 2 * rows * depth * columns
    rounds = [int(operations / loop(1) / threads)] * threads
    paddle.set_num_threads(threads)
    ours, peak = [], []
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(turns):
            peak.append(
                min(timeit.repeat(lambda: list(pool.map(loop, rounds)), number=1, repeat=2))
            )
            ours.append(min(timeit.repeat(lambda: x @ y, number=1, repeat=2)))
    return [
        f"{rows} x {depth} x {columns}",
        str(threads),
        *(f"{operations / min(seconds) / 1e9:.0f}" for seconds in (ours, peak)),
        f"{min(peak) / min(ours):.0%}",
        f"{statistics.median(p / o for p, o in zip(peak, ours, strict=True)):.0%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peak", description=__doc__)
    parser.add_argument("--turns", type=int, default=20)
    turns = parser.parse_args().turns
    with tempfile.TemporaryDirectory() as folder:
        loop = build_loop(Path(folder))
        lines = [
            measure(loop, shape, threads, turns)
            for threads in sorted({1, machine.core_count()})
            for shape in SHAPES
        ]
    heading = f"Product, {paddle.get_instruction_set()}"
    print(table([[heading, "Threads", "GFLOP/s", "Peak", "Best share", "Median share"], *lines]))


if __name__ == "__main__":
    main()
