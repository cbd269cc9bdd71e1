"""The commands `inspect MODEL` and `bench MODEL`."""

from __future__ import annotations

import math
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from .._core import (
    Tensor,
    cache_stats,
    get_instruction_set,
    get_num_threads,
    ones,
    synchronize,
    to_tensor,
)
from .._display.model import megabytes, readable
from .model import Model
from .ports import Port, ports, position
from .readers import survey
from .source import Source

# What `bench` takes for a size that varies. The first axis is the batch, of 1.
PICTURE_SIDE, SEQUENCE_LENGTH = 224, 128
PROFILED_RUNS = 5
SLOWEST_SHOWN = 10


def print_table(title: str, rows: Iterable[Sequence[object]], text_columns: int = 1) -> None:
    """Columns after the text columns are aligned right."""
    lines = [[readable(str(cell)) for cell in row] for row in rows]
    if not lines:
        return
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(f"\n{title}")
    for line in lines:
        cells = (
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        print(f"  {'  '.join(cells)}".rstrip())


def print_ports(title: str, among: Iterable[Port]) -> None:
    print_table(title, [(port.name, port.form()) for port in among], text_columns=2)


def print_heading(source: Source) -> None:
    print(f"{readable(source.name)}: {source.format}, {megabytes(source.size)}")


def inspect(path: str) -> int:
    """Returns the exit status, which is 1 if the model has an op that cannot run."""
    source = Source.find(path)
    found = survey(source)
    source.weights()  # which refuses a file of another kind, such as a Git LFS pointer
    print_heading(source)
    print(f"weights: {megabytes(found.weight_bytes)}")
    print_ports("Inputs", ports(found.inputs))
    print_ports("Outputs", ports(found.outputs))
    counts = Counter(found.op_counts)
    print_table(f"Ops: {counts.total():,}", counts.most_common())
    print_table("Run through Python, so slower", [[op] for op in sorted(found.in_python)])
    print_table("On a GPU", sorted(found.host_work.items()), text_columns=2)
    print_table("Unsupported", [[op] for op in sorted(found.unsupported)])
    if not found.unsupported:
        print("\nEvery op is supported.")
    return int(bool(found.unsupported))


def parse_shapes(options: Sequence[str], inputs: Sequence[Port]) -> dict[int, tuple[int, ...]]:
    """Each is `[NAME=]SIZE,SIZE...`. Those without a name go to the inputs in order."""
    shapes = {}
    for index, option in enumerate(options):
        name, _, text = option.rpartition("=")
        sizes = text.replace("x", ",").split(",")
        if not all(size.isdecimal() for size in sizes):
            raise ValueError(f"--shape takes sizes such as 1,3,224,224, not {option!r}")
        if not name and index >= len(inputs):
            raise ValueError(f"there are more shapes than the model's {len(inputs)} inputs")
        shapes[position(inputs, name, "input") if name else index] = tuple(map(int, sizes))
    return shapes


def usual_shape(port: Port) -> tuple[int, ...]:
    if port.shape is None:
        raise ValueError(f"the model declares no shape for {port.name!r}; give one with --shape")
    guess = PICTURE_SIDE if len(port.shape) == 4 else SEQUENCE_LENGTH
    return tuple(
        size if size >= 0 else guess if axis else 1 for axis, size in enumerate(port.shape)
    )


def made_up(port: Port, shape: tuple[int, ...]) -> Tensor:
    """Positive numbers suit sizes and scales too, and 1 is a valid token, length or mask."""
    dtype = port.dtype or "float32"
    if "float" not in dtype:
        return ones(shape, dtype)
    return to_tensor(np.random.default_rng(0).random(shape, "float32") + 0.5, dtype)


def print_profile(model: Model, inputs: list[Tensor], threads: int | None) -> None:
    profiles = [model.engine.profile(inputs, threads) for _ in range(PROFILED_RUNS)]
    steps = [
        same[0]._replace(seconds=statistics.median(step.seconds for step in same))
        for same in zip(*profiles, strict=True)
    ]
    whole = sum(step.seconds for step in steps) or math.inf

    def cost(seconds: float) -> list[str]:
        return [f"{1e3 * seconds:.3f}", f"{seconds / whole:.1%}"]

    counts: Counter[str] = Counter()
    totals: dict[str, float] = {}
    for step in steps:
        counts[step.op] += step.count
        totals[step.op] = totals.get(step.op, 0) + step.seconds
    ops = sorted(totals, key=totals.__getitem__, reverse=True)
    rows = [[op, counts[op], *cost(totals[op])] for op in ops]
    print_table("Where the time goes", [["op", "steps", "ms", "share"], *rows])
    slowest = sorted(steps, key=lambda step: step.seconds, reverse=True)[:SLOWEST_SHOWN]
    rows = [[step.label, step.op, step.weight_shape or "", *cost(step.seconds)] for step in slowest]
    heading = ["in the file", "op", "weight", "ms", "share"]
    print_table("The slowest steps", [heading, *rows], text_columns=3)


def bench(
    path: str, shapes: Sequence[str], threads: int | None, seconds: float, device: str = "cpu"
) -> int:
    if threads is not None and threads < 1:
        raise ValueError(f"--threads must be 1 or more, not {threads}")
    start = time.perf_counter()
    model = Model(Source.find(path), place=device)
    loading = time.perf_counter() - start
    chosen = parse_shapes(shapes, model.inputs)
    used = [
        port._replace(shape=chosen.get(index) or usual_shape(port))
        for index, port in enumerate(model.inputs)
    ]
    inputs = [made_up(port, port.shape or ()).to(model.place) for port in used]
    print_heading(model.source)
    print_ports("Inputs, which --shape sets", used)

    def milliseconds() -> float:
        start = time.perf_counter()
        model.run(inputs, threads)
        synchronize(model.place)
        return 1e3 * (time.perf_counter() - start)

    first = milliseconds()
    times: list[float] = []
    deadline = time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < deadline:
        times.append(milliseconds())
    count = min(threads or math.inf, get_num_threads())
    latency = {
        "loading": 1e3 * loading,
        "first run": first,
        f"median of {len(times):,} runs": statistics.median(times),
        "fastest": min(times),
        "slowest": max(times),
    }
    is_on_cpu = model.place.is_cpu_place()
    print_table(
        f"Latency (threads: {count}, {get_instruction_set()})"
        if is_on_cpu
        else f"Latency ({device})",
        [(name, f"{value:.2f} ms") for name, value in latency.items()],
    )
    working = model.engine.arena_bytes if is_on_cpu else cache_stats(device)["cached_bytes"]
    memory = {"weights": model.engine.weight_bytes, "working memory": working}
    print_table("Memory", [(name, megabytes(size)) for name, size in memory.items()])
    print_profile(model, inputs, threads)
    return 0
