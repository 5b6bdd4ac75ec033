"""Takes the timings. The two sides alternate, so that drift hits both alike."""

from __future__ import annotations

import math
import statistics
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from . import Failure
from .process import execute
from .toolchain import Toolchain

CHECKSUM_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Row:
    workload: str
    size: int | None  # None for compile times.
    samples: dict[str, list[float]]  # By role.

    def median(self, role: str) -> float:
        return statistics.median(self.samples[role])


def interleave(
    sides: list[Toolchain], runs: int, sample: Callable[[Toolchain], float]
) -> dict[str, list[float]]:
    samples: dict[str, list[float]] = {side.role: [] for side in sides}
    for _ in range(runs):
        for side in sides:
            samples[side.role].append(sample(side))
    return samples


def time_program(
    sides: list[Toolchain], workload: str, size: int, runs: int, timeout: float
) -> Row:
    """Gives microseconds a step. Every run's checksum must match the first."""
    checksums: list[float] = []

    def sample(side: Toolchain) -> float:
        what = f"{workload} {size}: the {side.role}"
        command = [str(side.program(workload)), str(size)]
        output = execute(what, command, side.env, timeout=timeout)
        microseconds, checksum = parse_result(what, output, f"{workload},{size},")
        checksums.append(checksum)
        if not math.isclose(checksum, checksums[0], rel_tol=CHECKSUM_TOLERANCE):
            raise Failure(
                f"{what} gave checksum {checksum!r}, "
                f"but the {sides[0].role}'s first run gave {checksums[0]!r}"
            )
        return microseconds

    return Row(workload, size, interleave(sides, runs, sample))


def parse_result(what: str, output: str, prefix: str) -> tuple[float, float]:
    """Finds harness.hpp's CSV row, and returns its median time and checksum."""
    try:
        (row,) = (line for line in output.splitlines() if line.startswith(prefix))
        _, median, checksum = map(float, row.removeprefix(prefix).split(","))
    except ValueError:
        raise Failure(
            f"{what} did not print one row '{prefix}FIRST,MEDIAN,CHECKSUM'\n"
            f"{output}".rstrip()
        ) from None
    if not math.isfinite(checksum):
        raise Failure(f"{what} gave checksum {checksum}")
    if not 0 < median < math.inf:
        raise Failure(f"{what} gave a time of {median}, which has no ratio")
    return median, checksum


class CompileTimer:
    def __init__(self, sides: list[Toolchain], scratch: Path) -> None:
        self._sides = sides
        self._scratch = scratch
        self._commands = {
            side.role: side.compile_commands(scratch / side.role) for side in sides
        }

    def time(self, workload: str, runs: int, timeout: float) -> Row:
        """Gives seconds a compilation."""

        def sample(side: Toolchain) -> float:
            start = time.perf_counter()
            execute(
                f"{workload}: the {side.role}'s compiler",
                self._commands[side.role][workload],
                {"CCACHE_DISABLE": "1"},
                cwd=self._scratch / side.role,
                timeout=timeout,
            )
            return time.perf_counter() - start

        return Row(workload, None, interleave(self._sides, runs, sample))
