"""Runs commands, and turns each way in which one can fail into a Failure."""

from __future__ import annotations

import os
import signal
import subprocess
from pathlib import Path

from . import Failure


def execute(
    what: str,
    command: list[str],
    env: dict[str, str],
    *,
    cwd: Path | None = None,
    timeout: float | None = None,
) -> str:
    """Returns the command's standard output. `env` adds to our environment."""
    try:
        done = subprocess.run(
            command,
            env={**os.environ, **env},
            cwd=cwd,
            timeout=timeout,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"{what} did not finish in {timeout} s") from None
    except OSError as error:
        raise Failure(f"{what} cannot start {command[0]}: {error.strerror}") from None

    if done.returncode == 0:
        return done.stdout
    if done.returncode < 0:
        how = f"crashed ({signal.strsignal(-done.returncode)})"
    else:
        how = f"failed with exit status {done.returncode}"
    raise Failure(f"{what} {how}\n{done.stdout}{done.stderr}".rstrip())
