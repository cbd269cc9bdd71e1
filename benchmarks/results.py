"""The results of a run, their JSON form and the figures derived from them."""

from __future__ import annotations

import json
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass
class Row:
    """One case at one shape."""

    group: str
    case: str
    size: str
    shape: str
    traffic: int = 0  # bytes of inputs and result
    seconds: dict[str, float] = field(default_factory=dict)  # by library
    problems: dict[str, str] = field(default_factory=dict)  # by library

    @property
    def identity(self) -> tuple[str, str, str, str]:
        return self.group, self.case, self.size, self.shape

    @property
    def fastest_peer(self) -> str | None:
        return min(self.seconds.keys() - {"ours"}, key=self.seconds.__getitem__, default=None)

    @property
    def ratio(self) -> float | None:
        """The fastest peer's time over ours."""
        if self.fastest_peer is None or "ours" not in self.seconds:
            return None
        return self.seconds[self.fastest_peer] / self.seconds["ours"]

    def record(self, library: str, seconds: float) -> None:
        self.seconds[library] = min(seconds, self.seconds.get(library, seconds))


@dataclass
class Results:
    machine: str
    threads: int
    device: str
    cold: bool
    seed: int  # of the odd shapes
    bandwidth: float | None = None  # bytes per second
    libraries: dict[str, str] = field(default_factory=dict)  # versions
    rows: list[Row] = field(default_factory=list)

    def bandwidth_share(self, row: Row) -> float | None:
        if self.bandwidth is None or "ours" not in row.seconds:
            return None
        return row.traffic / row.seconds["ours"] / self.bandwidth

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @classmethod
    def load(cls, path: Path) -> Results:
        fields = json.loads(path.read_text())
        return cls(**fields | {"rows": [Row(**row) for row in fields["rows"]]})

    def adopt_peers(self, saved: Results) -> None:
        """Take the peers' figures from an earlier run."""
        self.libraries = saved.libraries | self.libraries
        rows = {row.identity: row for row in self.rows}
        for old in saved.rows:
            if row := rows.get(old.identity):
                row.seconds |= {k: v for k, v in old.seconds.items() if k != "ours"}
                row.problems |= {k: v for k, v in old.problems.items() if k != "ours"}


def mean_ratio(rows: Iterable[Row]) -> float | None:
    ratios = [row.ratio for row in rows if row.ratio]
    return statistics.geometric_mean(ratios) if ratios else None
