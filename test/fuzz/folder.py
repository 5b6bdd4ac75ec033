"""The folder of compiled batches. Running from it needs no compiler."""

import subprocess
from pathlib import Path

from batch import source_of

HERE = Path(__file__).resolve().parent
HEADERS = ("Interpreter.h", "Values.h")


class FolderError(Exception):
    pass


def sources_of(batch: int) -> dict[str, str]:
    headers = {name: (HERE / name).read_text() for name in HEADERS}
    return headers | {"kernels.cpp": source_of(batch)}


def batch_folder(folder: Path, batch: int) -> Path:
    return folder.resolve() / f"batch-{batch}"


def is_built(home: Path, batch: int, binary: str) -> bool:
    return (home / binary).exists() and all(
        (home / name).exists() and (home / name).read_text() == text
        for name, text in sources_of(batch).items()
    )


def build(folder: Path, compiler: list[str], batch: int) -> None:
    home = batch_folder(folder, batch)
    home.mkdir(parents=True, exist_ok=True)
    # Stock Clang's output does not change with ours, so it is kept.
    wanted = {"subject": ["-O1"]}
    if not is_built(home, batch, "reference"):
        wanted["reference"] = ["-O0", "-fkokkos-targets=none"]
    for binary in wanted:
        (home / binary).unlink(missing_ok=True)
    for name, text in sources_of(batch).items():
        (home / name).write_text(text)
    for binary, options in wanted.items():
        files = [str(home / "kernels.cpp"), "-o", str(home / binary)]
        if subprocess.call([compiler[0], *options, *compiler[1:], *files]) != 0:
            raise FolderError(f"{home / 'kernels.cpp'} does not compile")


def require_built(folder: Path, batch: int) -> None:
    home = batch_folder(folder, batch)
    if not all(is_built(home, batch, binary) for binary in ("reference", "subject")):
        raise FolderError(f"{home} is missing or stale: build these seeds first")
