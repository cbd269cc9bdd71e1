"""Draw saved results: each case's speed over the fastest peer's, with a dot for each size."""

from __future__ import annotations

from pathlib import Path

import matplotlib.pyplot as plt

from benchmarks.case import SIZES
from benchmarks.results import Results, mean_ratio

STYLES = [("#999999", "x"), ("#56b4e9", "o"), ("#0072b2", "s"), ("#d55e00", "D"), ("#009e73", "^")]
TICKS = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128]


def draw(results: Results, path: Path) -> None:
    lines = list(dict.fromkeys((row.group, row.case) for row in results.rows))
    figure, axes = plt.subplots(figsize=(8, 1.4 + 0.22 * len(lines)), layout="constrained")
    for size, (colour, marker) in zip(SIZES, STYLES, strict=True):
        rows = [row for row in results.rows if row.size == size]
        ratios = [mean_ratio(row for row in rows if (row.group, row.case) == x) for x in lines]
        if points := [(ratio, y) for y, ratio in enumerate(ratios) if ratio]:
            x, y = zip(*points, strict=True)
            axes.scatter(x, y, s=22, c=colour, marker=marker, label=size, zorder=3)
    for line in range(1, len(lines)):
        if lines[line][0] != lines[line - 1][0]:
            axes.axhline(line - 0.5, color="#bbbbbb", linewidth=0.8)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    ticks = [tick for tick in TICKS if low <= tick <= high]
    axes.set_xticks(ticks, [f"{tick:g}x" for tick in ticks])
    axes.minorticks_off()
    axes.set_yticks(range(len(lines)), [f"{group}: {case}" for group, case in lines], fontsize=8)
    axes.set_ylim(len(lines) - 0.5, -0.5)
    axes.set_xlabel("Speed over the fastest peer on each case (right of the line is faster)")
    axes.set_title(f"{results.machine}; threads: {results.threads}", fontsize=8)
    axes.grid(color="#eeeeee")
    figure.legend(title="Elements", loc="outside upper right", ncols=len(SIZES), frameon=False)
    figure.savefig(path, dpi=120)
