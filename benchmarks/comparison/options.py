"""The command line, and the toolchains that it describes."""

import argparse
import os
import shutil
from pathlib import Path

from . import BENCHMARKS, Failure
from .toolchain import Compiler, Toolchain

BUILD = BENCHMARKS.parent / "build"

DESCRIPTION = """\
Builds the benchmarks with two toolchains, runs them in turn, and prints the
median times and their ratios. Checksums must agree to 1e-9, relative.

For run times the ratio is peer/subject: above 1, the subject is faster.
For compile times it is subject/peer: above 1, the subject is slower.
"""

EPILOG = """\
examples:
  Against nvcc and a CUDA build of Kokkos:
    compare --subject-env KOKKOS_CLANG_TARGET=gpu \\
        --peer /opt/kokkos/bin/nvcc_wrapper --peer-kokkos /opt/kokkos

  Against stock Clang on the CPU, for two workloads:
    compare --peer clang++-22 --sizes benchmarks/sizes-cpu.txt triad cg

  Build on one machine and time on another:
    compare --build-only --peer clang++-22
    compare --subject build/benchmarks/subject --peer build/benchmarks/peer

  Compile times:
    compare --compile-time --peer clang++-22

exit status: 0 if every row ran and matched, 1 if not, 2 for bad arguments.
"""


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=VALUE")
    return name, value


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="compare",
        usage="%(prog)s --peer COMPILER|DIR [options] [WORKLOAD ...]",
        description=DESCRIPTION,
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD",
        help="what to time (default: all in the sizes file)")
    add("--sizes", type=Path, default=BENCHMARKS / "sizes.txt", metavar="FILE",
        help="lines of 'WORKLOAD SIZE...' (default: benchmarks/sizes.txt)")
    add("--runs", type=positive, default=5, metavar="N",
        help="runs of each row on each side (default: 5)")
    add("--timeout", type=positive, default=600, metavar="SECONDS",
        help="limit for one run (default: 600)")
    add("--json", type=Path, metavar="FILE",
        help="also write the results, with every sample, to FILE")
    add("--chart", type=Path, metavar="FILE",
        help="also draw the ratios, as SVG, in FILE")
    add("--build-dir", type=Path, default=BUILD / "benchmarks", metavar="DIR",
        help="build afresh in DIR/subject and DIR/peer (default: build/benchmarks)"
             ", with Ninja unless CMAKE_GENERATOR is set")
    add("--jobs", type=positive, default=os.cpu_count(), metavar="N",
        help="parallel build jobs (default: one a CPU)")

    add = parser.add_mutually_exclusive_group().add_argument
    add("--compile-time", action="store_true",
        help="time '-O3 -c' on each program instead of running it")
    add("--build-only", action="store_true",
        help="build and stop; --peer is then optional")

    add_toolchain_options(parser, "subject", "default: build/bin/kokkos-clang++")
    add_toolchain_options(parser, "peer", "required")
    parser.set_defaults(subject=str(BUILD / "bin" / "kokkos-clang++"))
    return parser


def add_toolchain_options(
    parser: argparse.ArgumentParser, role: str, note: str
) -> None:
    add = parser.add_argument_group(f"the {role}").add_argument
    add(f"--{role}", metavar="COMPILER|DIR",
        help=f"a C++ compiler, or a folder of built programs ({note})")
    add(f"--{role}-kokkos", metavar="DIR",
        help="its Kokkos install (default: $Kokkos_ROOT, or build/deps/kokkos)")
    add(f"--{role}-flags", default="", metavar="FLAGS",
        help=f"more compiler flags; write --{role}-flags=-march=native")
    add(f"--{role}-env", type=setting, action="append", default=[],
        metavar="NAME=VALUE", help="a setting for its programs; may be repeated")


def make_toolchain(args: argparse.Namespace, role: str) -> Toolchain:
    name, kokkos, flags, env = (
        getattr(args, role + suffix) for suffix in ("", "_kokkos", "_flags", "_env")
    )
    if os.path.isdir(name):
        if kokkos or flags or args.compile_time:
            raise Failure(
                f"--{role} is a folder of built programs, but --{role}-kokkos, "
                f"--{role}-flags and --compile-time need a compiler"
            )
        return Toolchain(role, None, Path(name).resolve(), dict(env))

    path = shutil.which(name)
    if not path:
        raise Failure(f"the {role}, '{name}', is neither a compiler nor a folder")
    prefix = Path(kokkos or os.environ.get("Kokkos_ROOT") or BUILD / "deps/kokkos")
    if not prefix.is_dir():
        raise Failure(
            f"the {role}'s Kokkos, '{prefix}', is not a folder; "
            f"name one with --{role}-kokkos, or run scripts/setup"
        )
    # Links stay unresolved, since a compiler's name selects its mode.
    compiler = Compiler(Path(path).absolute(), prefix.resolve(), flags)
    return Toolchain(role, compiler, (args.build_dir / role).resolve(), dict(env))


def make_toolchains(args: argparse.Namespace) -> list[Toolchain]:
    if not args.peer and not args.build_only:
        raise Failure("--peer is required: name a compiler, or a folder of programs")
    roles = ["subject", "peer"] if args.peer else ["subject"]
    sides = [make_toolchain(args, role) for role in roles]
    prebuilt = [side.folder for side in sides if not side.compiler]
    for side in sides:
        if side.compiler and side.folder in prebuilt:
            raise Failure(
                f"building the {side.role} would overwrite {side.folder}; "
                "choose another --build-dir"
            )
    return sides
