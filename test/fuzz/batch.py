"""A batch: the kernels that a run of consecutive seeds shares, as one C++ file."""

from functools import cache
from random import Random

import families
import reads
import writes
from body import Body
from families import Family, loop, reduction
from signature import Kernel

SEEDS_PER_BATCH = 250

# Each family, with the ranks of the kernels that every batch has of it.
PLAN: dict[str, tuple[Family, tuple[int, ...]]] = {
    "pointwise": (loop(reads.point, writes.pointwise), (1, 1, 1, 1, 2, 2, 3, 3)),
    "copy": (families.copy, (1, 2)),
    "wide copy": (families.wide_copy, (1,)),
    "stencil": (families.stencil, (1, 1, 1, 2, 2, 2, 3, 3)),
    "regrid": (families.regrid, (2, 2, 3)),
    "mixed": (loop(reads.anyhow, writes.anyhow), (1, 1, 2)),
    "to components": (loop(reads.mostly_point, writes.components), (1,)),
    "components": (loop(reads.components, writes.components), (1,)),
    "from components": (loop(reads.components, writes.pointwise), (1,)),
    "columns": (loop(reads.column, writes.column), (1,)),
    "to rows": (loop(reads.mostly_point, writes.row), (1,)),
    "from rows": (loop(reads.row, writes.pointwise), (1,)),
    "gather": (loop(reads.gather, writes.pointwise), (1,)),
    "scatter": (loop(reads.point, writes.scatter), (1,)),
    "rotate indices": (families.rotate_indices, (1,)),
    "from cell": (loop(reads.cell, writes.pointwise), (1,)),
    "boundary": (loop(reads.mostly_point, writes.boundary), (1,)),
    "edges": (families.edges, (2,)),
    "red-black": (families.red_black, (1,)),
    "histogram": (families.histogram, (1, 1)),
    "sum": (reduction("sum"), (1, 2, 3)),
    "sum into a View": (reduction("sum", into_view=True), (1,)),
    "maximum": (reduction("max"), (1,)),
    "struct sum": (reduction("struct"), (1,)),
    "scan": (families.scan, (1, 1)),
    "compaction": (families.compaction, (1,)),
    "team": (families.team, (1, 1)),
}
NEVER_ROUNDING = {"copy", "wide copy", "rotate indices", "histogram"}


def batch_of(seed: int) -> int:
    return seed // SEEDS_PER_BATCH


@cache
def kernels_of(batch: int) -> tuple[Kernel, ...]:
    random = Random(f"batch {batch}")
    word = random.choice(("U32", "U64"))
    common = (word, "double") if batch % 3 == 2 else ("double", word)
    kernels: list[Kernel] = []
    for name, (family, ranks) in PLAN.items():
        for rank in ranks:
            rounds = name not in NEVER_ROUNDING and random.random() < 0.27
            body = Body(random, rank, common, rounds)
            kernels.append(body.finish(len(kernels), name, family(body)))
    return tuple(kernels)


def source_of(batch: int) -> str:
    kernels = kernels_of(batch)
    names = ", ".join(f"k{kernel.number}" for kernel in kernels)
    return "\n".join(
        [
            '#include "Interpreter.h"\n\nusing namespace fuzz;\n',
            *(kernel.source for kernel in kernels),
            f"int main() {{\n  const Kernel kernels[] = {{{names}}};",
            "  return interpret(kernels);\n}\n",
        ]
    )
