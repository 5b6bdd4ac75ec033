"""Runs programs in one process of a batch's binary."""

import json
import os
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

THREADS = {
    "OMP_NUM_THREADS": "2",
    "OMP_PROC_BIND": "false",
    "OMP_WAIT_POLICY": "passive",
}


@dataclass(frozen=True)
class Setting:
    target: str
    optimize: str

    def __str__(self) -> str:
        if self == REFERENCE:
            return "the reference"
        return f"{self.target} with OPTIMIZE={self.optimize}"

    def is_profiled(self) -> bool:
        # On a GPU, the profile changes how work is launched.
        return self.target == "sim" or self == Setting("gpu", "0")


REFERENCE = Setting("none", "0")


@dataclass(frozen=True)
class Outcome:
    # What each program printed, for those that finished.
    outputs: list[str]
    # How the process went wrong, if it did.
    accident: str | None
    profile: dict[str, Any] | None


def watch(
    process: subprocess.Popen[bytes], output: Path, patience: float
) -> str | None:
    """Waits for as long as programs keep finishing."""
    printed = 0
    while True:
        try:
            status = process.wait(patience)
            return f"crashes with status {status}" if status else None
        except subprocess.TimeoutExpired:
            if output.stat().st_size == printed:
                process.kill()
                return f"hangs for {patience:g} s"
            printed = output.stat().st_size


@dataclass(frozen=True)
class Executor:
    home: Path
    wrapper: list[str]
    patience: float

    def command(self, setting: Setting) -> list[str]:
        if setting == REFERENCE:
            return [str(self.home / "reference")]
        return [*self.wrapper, str(self.home / "subject")]

    def variables(self, setting: Setting) -> dict[str, str]:
        if setting == REFERENCE:
            return THREADS
        return THREADS | {
            "KOKKOS_CLANG_TARGET": setting.target,
            "KOKKOS_CLANG_OPTIMIZE": setting.optimize,
        }

    def shell_command(self, setting: Setting, commands: Path) -> str:
        words = [f"{name}={value}" for name, value in self.variables(setting).items()]
        if setting != REFERENCE:
            words.append("KOKKOS_CLANG_CACHE=$(mktemp -d)")
        words.append(shlex.join(self.command(setting)))
        return f"{' '.join(words)} <{shlex.quote(str(commands))}"

    def run(self, setting: Setting, commands: list[str]) -> Outcome:
        with tempfile.TemporaryDirectory(prefix="fuzz-") as name:
            given, printed, errors, profile, cache = (
                Path(name, file) for file in ("in", "out", "err", "run.json", "cache")
            )
            given.write_text("".join(commands))
            variables = {**os.environ, **self.variables(setting)}
            variables["KOKKOS_CLANG_CACHE"] = str(cache)
            variables.pop("KOKKOS_CLANG_PROFILE", None)
            if setting.is_profiled():
                variables["KOKKOS_CLANG_PROFILE"] = str(profile)
            with (
                given.open() as stdin,
                printed.open("w") as stdout,
                errors.open("w") as stderr,
                subprocess.Popen(
                    self.command(setting),
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    env=variables,
                ) as process,
            ):
                accident = watch(process, printed, self.patience)
            outputs = printed.read_text(errors="replace").split("end\n")[:-1]
            if not accident and len(outputs) != len(commands):
                accident = "exits early"
            if accident:
                messages = errors.read_text(errors="replace")[-2000:]
                return Outcome(outputs, f"{accident}\n{messages}".strip(), None)
            has_profile = setting.is_profiled() and profile.exists()
            counts = json.loads(profile.read_text()) if has_profile else None
            return Outcome(outputs, None, counts)
