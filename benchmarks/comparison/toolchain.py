"""One side of a comparison, and how its programs get built."""

from __future__ import annotations

import json
import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from . import BENCHMARKS, Failure
from .process import execute


@dataclass(frozen=True)
class Compiler:
    path: Path
    kokkos: Path
    flags: str


@dataclass(frozen=True)
class Toolchain:
    role: str  # "subject" or "peer"
    compiler: Compiler | None  # None if the programs are already built.
    folder: Path  # Where the programs are, or will be.
    env: dict[str, str]  # For the programs, not for the compiler.

    def program(self, workload: str) -> Path:
        return self.folder / workload

    def build(self, workloads: list[str], jobs: int) -> None:
        """Builds from scratch, since CMake does not notice a rebuilt compiler."""
        (self.folder / "CMakeCache.txt").unlink(missing_ok=True)
        shutil.rmtree(self.folder / "CMakeFiles", ignore_errors=True)
        self._configure(self.folder)
        command = ["cmake", "--build", str(self.folder), "--clean-first"]
        command += ["--parallel", str(jobs), "--target", *workloads]
        execute(f"the {self.role}'s build", command, {})

    def require_programs(self, workloads: list[str]) -> None:
        missing = [name for name in workloads if not self.program(name).is_file()]
        if missing:
            raise Failure(
                f"the {self.role}'s folder {self.folder} lacks {', '.join(missing)}"
            )

    def compile_commands(self, scratch: Path) -> dict[str, list[str]]:
        """Gives each workload's `-O3 -c` command, to be run in `scratch`."""
        self._configure(scratch)
        entries = json.loads((scratch / "compile_commands.json").read_text())
        return {Path(e["file"]).stem: shlex.split(e["command"]) for e in entries}

    def _configure(self, folder: Path) -> None:
        assert self.compiler
        settings = {
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_CXX_COMPILER": self.compiler.path,
            "CMAKE_CXX_FLAGS": self.compiler.flags,
            "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
            "Kokkos_ROOT": self.compiler.kokkos,
        }
        command = ["cmake", "-S", str(BENCHMARKS), "-B", str(folder)]
        command += [f"-D{name}={value}" for name, value in settings.items()]
        env = {
            "CMAKE_GENERATOR": os.environ.get("CMAKE_GENERATOR", "Ninja"),
            # Or CMake could fall back on the other side's Kokkos.
            "Kokkos_ROOT": str(self.compiler.kokkos),
        }
        execute(f"configuring the {self.role}", command, env)
