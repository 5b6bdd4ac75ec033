"""The implementation of benchmarks/compare."""

from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parent.parent


class Failure(Exception):
    """Bad input or a failed command. The message is for the user."""
