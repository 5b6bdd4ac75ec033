"""Sizes files: on each line, a workload's name and the sizes to run it at."""

from pathlib import Path

from . import BENCHMARKS, Failure

# The programs read a size into an int.
LARGEST_SIZE = 2**31 - 1


def read_sizes(path: Path) -> dict[str, list[int]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Failure(f"{path}: not UTF-8 text") from None

    known = sorted(source.stem for source in BENCHMARKS.glob("*.cpp"))
    sizes: dict[str, list[int]] = {}
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip():
            continue
        name, *words = line.split()
        where = f"{path}:{number}"
        if name not in known:
            raise Failure(
                f"{where}: unknown workload '{name}'; choose from {', '.join(known)}"
            )
        if not words or not all(map(is_size, words)):
            raise Failure(
                f"{where}: expected sizes from 1 to {LARGEST_SIZE} after '{name}'"
            )
        sizes.setdefault(name, []).extend(map(int, words))
    if not sizes:
        raise Failure(f"{path}: names no workload")
    return sizes


def is_size(word: str) -> bool:
    return word.isdecimal() and 1 <= int(word) <= LARGEST_SIZE


def select(sizes: dict[str, list[int]], names: list[str]) -> dict[str, list[int]]:
    """Keeps the named workloads, or all of them if there are no names."""
    for name in names:
        if name not in sizes:
            raise Failure(f"no sizes for '{name}'; choose from {', '.join(sizes)}")
    return {name: sizes[name] for name in names or sizes}
