"""The comparison from start to end: check the input, build, measure, report."""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

from . import Failure
from .measure import CompileTimer, time_program
from .options import make_parser, make_toolchains
from .report import COMPILE_COST, SPEED, Report
from .sizes import read_sizes, select
from .toolchain import Toolchain


def build(
    args: argparse.Namespace, sides: list[Toolchain], workloads: list[str]
) -> None:
    for side in sides:
        if side.compiler:
            print(f"Building the {side.role} in {side.folder}", file=sys.stderr)
            side.build(workloads, args.jobs)


def compare_run_times(
    args: argparse.Namespace, sides: list[Toolchain], sizes: dict[str, list[int]]
) -> Report:
    report = Report(SPEED)
    report.print_header()
    for name in sizes:
        for size in sizes[name]:
            report.add(
                partial(time_program, sides, name, size, args.runs, args.timeout)
            )
    return report


def compare_compile_times(
    args: argparse.Namespace, sides: list[Toolchain], workloads: list[str]
) -> Report:
    report = Report(COMPILE_COST)
    with tempfile.TemporaryDirectory() as scratch:
        timer = CompileTimer(sides, Path(scratch))
        report.print_header()
        for name in workloads:
            report.add(partial(timer.time, name, args.runs, args.timeout))
    return report


def compare(
    args: argparse.Namespace, sides: list[Toolchain], sizes: dict[str, list[int]]
) -> int:
    if args.compile_time:
        report = compare_compile_times(args, sides, list(sizes))
    else:
        build(args, sides, list(sizes))
        if args.build_only:
            return 0
        report = compare_run_times(args, sides, sizes)
    report.print_footer()
    if args.json:
        report.write_json(args.json, sides)
    if args.chart:
        report.write_chart(args.chart)
    return 1 if report.errors else 0


def main() -> int:
    parser = make_parser()
    args = parser.parse_intermixed_args()
    # Bad input must show before minutes go into building and running.
    try:
        sizes = select(read_sizes(args.sizes), args.workloads)
        sides = make_toolchains(args)
        for side in sides:
            if not side.compiler:
                side.require_programs(list(sizes))
        for option, path in ("--json", args.json), ("--chart", args.chart):
            if path and (path.is_dir() or not path.parent.is_dir()):
                raise Failure(f"{option}: cannot write a file at {path}")
    except (Failure, OSError) as error:
        parser.error(str(error))

    try:
        return compare(args, sides, sizes)
    except (Failure, OSError) as error:
        print(f"compare: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
