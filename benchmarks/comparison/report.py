"""The results: a table that grows as rows finish, and the same as JSON."""

from __future__ import annotations

import json
import statistics
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Callable

from . import Failure
from .chart import chart
from .measure import Row
from .toolchain import Toolchain


@dataclass(frozen=True)
class Metric:
    unit: str
    numerator: str
    denominator: str

    @property
    def ratio_name(self) -> str:
        return f"{self.numerator}/{self.denominator}"

    def ratio(self, row: Row) -> float:
        return row.median(self.numerator) / row.median(self.denominator)


SPEED = Metric("us/step", "peer", "subject")
COMPILE_COST = Metric("s", "subject", "peer")


def print_line(*cells: str) -> None:
    print("{:<14} {:>10} {:>17} {:>17} {:>13}".format(*cells), flush=True)


@dataclass
class Report:
    metric: Metric
    rows: list[Row] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def print_header(self) -> None:
        times = (f"{role} ({self.metric.unit})" for role in ("subject", "peer"))
        print_line("workload", "size", *times, self.metric.ratio_name)

    def add(self, measure: Callable[[], Row]) -> None:
        """Takes one row. A failure is noted, so that the other rows still run."""
        try:
            row = measure()
        except Failure as failure:
            self.errors.append(str(failure))
            print(f"compare: error: {failure}", file=sys.stderr)
            return
        self.rows.append(row)
        times = (f"{row.median(role):.2f}" for role in ("subject", "peer"))
        ratio = f"{self.metric.ratio(row):.3f}x"
        print_line(row.workload, str(row.size or "-"), *times, ratio)

    def geometric_mean(self) -> float | None:
        """None after an error: a mean of the rows that survived would mislead."""
        if self.errors:
            return None
        return statistics.geometric_mean(map(self.metric.ratio, self.rows))

    def print_footer(self) -> None:
        mean = self.geometric_mean()
        if mean is None:
            total = len(self.errors) + len(self.rows)
            print(f"{len(self.errors)} of {total} rows failed")
        else:
            print_line("geometric mean", "", "", "", f"{mean:.3f}x")

    def write_chart(self, path: Path) -> None:
        bars = [
            (f"{row.workload} {row.size or ''}", self.metric.ratio(row))
            for row in self.rows
        ]
        path.write_text(chart(f"Time, {self.metric.ratio_name}", bars))

    def write_json(self, path: Path, sides: list[Toolchain]) -> None:
        document = {
            "toolchains": [asdict(side) for side in sides],
            "unit": self.metric.unit,
            "ratio": self.metric.ratio_name,
            "rows": [
                {
                    **asdict(row),
                    **{side.role: row.median(side.role) for side in sides},
                    "ratio": self.metric.ratio(row),
                }
                for row in self.rows
            ],
            "geometric_mean": self.geometric_mean(),
            "errors": self.errors,
        }
        path.write_text(json.dumps(document, indent=2, default=str) + "\n")
