"""Ways to read. Each adds Views to a kernel, and returns the values loaded."""

from collections.abc import Callable

from body import Body
from signature import INDEX, Layout

Read = Callable[[Body], list[str]]


def point(body: Body) -> list[str]:
    return [body.load(body.view(reads=True, private=True), body.here)]


def moved(body: Body, axis: int, index: str) -> str:
    return ", ".join([*body.indices[:axis], index, *body.indices[axis + 1:]])


def neighbours(body: Body, before: str, after: str, guarded: bool = False) -> list[str]:
    """A star, or part of one. {i} and {n} stand for an axis' index and extent."""
    view = body.view(reads=True)
    terms = []
    for axis, (i, n) in enumerate(zip(body.indices, body.extents)):
        for index, guard in (before, f"{i} > 0"), (after, f"{i} + 1 < {n}"):
            term = body.load(view, moved(body, axis, index.format(i=i, n=n)))
            terms.append(f"({guard} ? {term} : 0)" if guarded else term)
    if body.chance(0.3):
        terms = body.random.sample(terms, body.rank)
    return terms + [body.load(view, body.here)] * body.chance(0.6)


def clamped(body: Body) -> list[str]:
    return neighbours(body, "{i} > 0 ? {i} - 1 : 0", "Kokkos::min({i} + 1, {n} - 1)")


def periodic(body: Body) -> list[str]:
    return neighbours(body, "({i} + {n} - 1) % {n}", "{i} + 1 == {n} ? 0 : {i} + 1")


def guarded(body: Body) -> list[str]:
    return neighbours(body, "{i} - 1", "{i} + 1", guarded=True)


def interior(body: Body) -> list[str]:
    body.margin = body.random.choice((1, 1, 1, 2)) if body.rank == 1 else 1
    return neighbours(body, f"{{i}} - {body.margin}", "{i} + 1")


def shifted(body: Body) -> list[str]:
    """Pointwise only for as long as the captured shift is zero."""
    index = moved(body, 0, "(i + shift) % n")
    return [body.load(body.view(reads=True), index)]


def mirrored(body: Body) -> list[str]:
    return [body.load(body.view(reads=True), moved(body, 0, "n - 1 - i"))]


def transposed(body: Body) -> list[str]:
    view = body.view(Layout.TRANSPOSED, reads=True)
    return [body.load(view, ", ".join(reversed(body.indices)))]


def fine(body: Body) -> list[str]:
    view = body.view(Layout.FINE, reads=True, private=True)
    return [
        body.load(view, ", ".join(f"2 * {i}{odd}" for i in body.indices))
        for odd in ("", " + 1")
    ]


def coarse(body: Body) -> list[str]:
    view = body.view(Layout.COARSE, reads=True)
    return [body.load(view, ", ".join(f"{i} / 2" for i in body.indices))]


def cell(body: Body) -> list[str]:
    return [body.load(body.view(Layout.CELL, body.number, reads=True), "")]


def table(body: Body) -> list[str]:
    index = f"toWord({point(body)[0]}) % width"
    return [body.load(body.view(Layout.TABLE, reads=True), index)]


def gather(body: Body) -> list[str]:
    indices = body.view(element=INDEX, reads=True, private=True)
    return [body.load(body.view(reads=True), f"{indices.name}(i)")]


def column(body: Body) -> list[str]:
    return [body.load(body.view(Layout.COLUMN, reads=True, private=True), "i")]


def components(body: Body) -> list[str]:
    layout = body.random.choice((Layout.TRIPLES, Layout.ROWS))
    private = body.chance(0.75)
    view = body.view(layout, reads=True, private=private)
    row = "i" if private else "(i + 1) % n"
    chosen = body.random.sample(range(3), body.random.randint(1, 3))
    return [body.load(view, f"{row}, {component}") for component in chosen]


def row(body: Body) -> list[str]:
    terms = [body.load(body.view(Layout.ROWS, reads=True, private=True), "i, q")]
    if body.chance(0.5):
        terms.append(body.load(body.view(Layout.TABLE, reads=True), "q"))
    total = f"sum{len(body.statements)}"
    body.statements += [
        f"{body.number} {total} = 0;",
        "for (int q = 0; q < width; ++q)",
        f"  {total} += {body.bounded(body.combine(terms))};",
    ]
    return [total]


STENCILS: tuple[Read, ...] = (clamped, periodic, guarded, interior, interior)


def anyhow(body: Body) -> list[str]:
    choices = [*STENCILS, shifted, mirrored, fine, coarse, cell, table]
    choices += [gather, column, components, row] if body.rank == 1 else [transposed]
    return body.random.choice(choices)(body)


def mostly_point(body: Body) -> list[str]:
    return point(body) if body.chance(0.7) else anyhow(body)
