"""Ways to write. Each adds Views to a kernel, and stores what the terms give."""

from collections.abc import Callable

from body import Body
from signature import INDEX, Layout

Write = Callable[[Body, list[str]], None]


def point(body: Body, terms: list[str]) -> None:
    view = body.view(writes=True, private=True, overwrites=True)
    body.statements.append(body.store(view, body.here, body.combine(terms)))


def update(body: Body, terms: list[str]) -> None:
    view = body.view(reads=True, writes=True, private=True)
    value = body.combine([*terms, body.load(view, body.here)])
    body.statements.append(body.store(view, body.here, value))


def only_if(body: Body, condition: str, value: str) -> None:
    view = body.view(writes=True, private=True)
    body.statements += [f"if ({condition})", f"  {body.store(view, body.here, value)}"]


def conditional(body: Body, terms: list[str]) -> None:
    value = body.let(body.combine(terms))
    only_if(body, body.condition(value), value)


def boundary(body: Body, terms: list[str]) -> None:
    faces = (f"{i} == 0 || {i} == {n} - 1" for i, n in zip(body.indices, body.extents))
    only_if(body, " || ".join(faces), body.combine(terms))


def field(body: Body, terms: list[str]) -> None:
    """Half of a 16-byte element."""
    element, member = body.random.choice((("Pair", "weight"), ("Complex", "imag()")))
    view = body.view(element=element, writes=True, private=True)
    value = f"wrap(toReal({body.combine(terms)}))"
    body.statements.append(f"{view.name}({body.here}).{member} = {value};")


def transposed(body: Body, terms: list[str]) -> None:
    view = body.view(Layout.TRANSPOSED, writes=True, overwrites=True)
    index = ", ".join(reversed(body.indices))
    body.statements.append(body.store(view, index, body.combine(terms)))


def fine(body: Body, terms: list[str]) -> None:
    view = body.view(Layout.FINE, writes=True, private=True, overwrites=body.rank == 1)
    for odd in "", " + 1":
        index = ", ".join(f"2 * {i}{odd}" for i in body.indices)
        body.statements.append(body.store(view, index, body.combine(terms)))


def scatter(body: Body, terms: list[str]) -> None:
    indices = body.view(element=INDEX, reads=True, private=True)
    view = body.view(writes=True, overwrites=True)
    body.statements.append(body.store(view, f"{indices.name}(i)", body.combine(terms)))


def column(body: Body, terms: list[str]) -> None:
    view = body.view(Layout.COLUMN, writes=True, private=True, overwrites=True)
    body.statements.append(body.store(view, "i", body.combine(terms)))


def components(body: Body, terms: list[str]) -> None:
    layout = body.random.choice((Layout.TRIPLES, Layout.ROWS))
    chosen = body.random.sample(range(3), body.random.choice((1, 2, 3, 3)))
    in_place = body.chance(0.4)
    whole = layout == Layout.TRIPLES and len(chosen) == 3
    view = body.view(
        layout, reads=in_place, writes=True, private=True, overwrites=whole
    )
    for component in chosen:
        old = [body.load(view, f"i, {body.random.randrange(3)}")] * in_place
        value = body.combine(terms + old)
        body.statements.append(body.store(view, f"i, {component}", value))


def row(body: Body, terms: list[str]) -> None:
    start = body.random.choice((0, 0, 1))
    in_place = body.chance(0.5)
    view = body.view(
        Layout.ROWS, reads=in_place, writes=True, private=True, overwrites=start == 0
    )
    terms = [body.let(body.combine(terms)), f"{body.number}(q)"]
    if in_place:
        # From 1 this is a recurrence, which would compound any growth.
        terms.append(body.bounded(body.load(view, "i, q - 1" if start else "i, q")))
    body.statements += [
        f"for (int q = {start}; q < width; ++q)",
        f"  {body.store(view, 'i, q', body.combine(terms))}",
    ]


def pointwise(body: Body, terms: list[str]) -> None:
    body.random.choice((point, point, point, update, update, conditional))(body, terms)


def anyhow(body: Body, terms: list[str]) -> None:
    choices: list[Write] = [pointwise, conditional, boundary, field, fine]
    choices += [scatter, column, components, row] if body.rank == 1 else [transposed]
    body.random.choice(choices)(body, terms)
