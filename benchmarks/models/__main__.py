"""Time whole models at batch 1, and from a process's start to its first result.

Needs Paddle, which supplies the weights and two of the models' sources. PyTorch is optional.
Exits with 1 if a library's result differs from Paddle's.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib.util
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks import machine
from benchmarks.models.bench import WORKLOADS, ModelBench
from benchmarks.publish import ROOT, replace_measured_part
from benchmarks.report import table, times
from benchmarks.worker import Worker

PAGE = ROOT / "docs" / "models.md"
START = "<!-- start of the part that `python -m benchmarks.models --publish` writes -->\n"
TOLERANCE = 1e-3  # of the largest output

Figures = dict[str, float]  # by library


def check_results(workers: dict[str, Worker], title: str, folder: Path) -> None:
    results = {name: worker.ask("load", title, folder) for name, worker in workers.items()}
    expected = results["paddle"]
    for name, result in results.items():
        if not np.abs(result - expected).max() <= TOLERANCE * np.abs(expected).max():
            sys.exit(f"{title}: the result of {name} differs from Paddle's.")


def time_calls(workers: dict[str, Worker], rounds: int, turn: float) -> Figures:
    """Each library's median time per call, in milliseconds."""
    samples: dict[str, list[float]] = {name: [] for name in workers}
    for _ in range(rounds):
        for name, worker in workers.items():
            samples[name] += worker.ask("time", turn)
    return {name: 1e3 * statistics.median(seconds) for name, seconds in samples.items()}


def time_start(name: str, threads: int, title: str, folder: Path) -> tuple[float, float]:
    """Seconds from starting a process to its first result, and its peak memory in MB."""
    command = [sys.executable, "-m", "benchmarks.models.bench", name, str(threads), title, folder]
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        peak = int(process.stdout.readline())
        return time.perf_counter() - start, peak / 1e6


def comparison(heading: str, rows: dict[str, Figures], digits: int) -> str:
    names = list(next(iter(rows.values())))
    peers = [name for name in names if name != "ours"]
    lines = [[heading, *names, *(f"{peer} / ours" for peer in peers)]]
    lines += [
        [title]
        + [f"{row[name]:.{digits}f}" for name in names]
        + [times(row[peer] / row["ours"]) for peer in peers]
        for title, row in rows.items()
    ]
    return table(lines)


def measure(options: argparse.Namespace, folder: Path) -> str:
    titles = [title for title in WORKLOADS if re.search(options.keyword, title)]
    names = ["ours", "paddle", *(["torch"] if importlib.util.find_spec("torch") else [])]
    calls = {}
    with contextlib.ExitStack() as stack:
        workers, versions = {}, []
        for name in names:
            workers[name] = Worker(name, options.threads, "cpu", ModelBench)
            stack.callback(workers[name].close)
            versions.append(f"{name} {workers[name].ask('describe')}")
        for model in {WORKLOADS[title].model for title in titles}:
            workers["paddle"].ask("save_random_weights", model, folder)
        for title in titles:
            check_results(workers, title, folder)
            calls[title] = time_calls(workers, options.rounds, options.turn)
    setting = f"{machine.describe()}; threads: {options.threads}.\n{', '.join(versions)}."
    parts = [setting, comparison("Milliseconds a call", calls, 1)]

    if options.starts:
        seconds: dict[str, Figures] = {}
        peaks: dict[str, Figures] = {}
        for title in {WORKLOADS[title].model: title for title in titles}.values():
            for name in names:
                runs = [
                    time_start(name, options.threads, title, folder) for _ in range(options.starts)
                ]
                for figures, values in zip((seconds, peaks), zip(*runs, strict=True), strict=True):
                    figures.setdefault(title, {})[name] = statistics.median(values)
        parts += [
            comparison("Seconds to first result", seconds, 2),
            comparison("Peak MB", peaks, 0),
        ]
    return "\n\n".join(parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.models", description=__doc__)
    parser.add_argument("-k", "--keyword", default="", help="a pattern for the models' titles")
    parser.add_argument("-t", "--threads", type=int, default=machine.core_count())
    parser.add_argument("--rounds", type=int, default=4, help="turns that each library takes")
    parser.add_argument("--turn", type=float, default=0.5, help="seconds in a turn")
    parser.add_argument("--starts", type=int, default=3, help="processes to start for each figure")
    parser.add_argument("--publish", action="store_true", help=f"write the figures to {PAGE.name}")
    options = parser.parse_args()
    if importlib.util.find_spec("paddle") is None:
        parser.error("Paddle is not installed: pip install '.[parity]'")
    if not any(re.search(options.keyword, title) for title in WORKLOADS):
        parser.error(f"no title matches {options.keyword!r}: {', '.join(map(repr, WORKLOADS))}")
    os.environ["PYTHONWARNINGS"] = "ignore"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    for library in ("OMP", "MKL", "OPENBLAS"):
        os.environ[f"{library}_NUM_THREADS"] = str(options.threads)

    with tempfile.TemporaryDirectory() as folder:
        report = measure(options, Path(folder))
    print(report, end="")
    if options.publish:
        replace_measured_part(PAGE, START, report)


if __name__ == "__main__":
    main()
