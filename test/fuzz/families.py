"""Kinds of kernel. Each fills a body, and returns the C++ that launches it."""

from collections.abc import Callable

import reads
import writes
from body import Body
from signature import INDEX, Layout

Family = Callable[[Body], str]


def parallel_for(body: Body) -> str:
    return f"Kokkos::parallel_for(LABEL, {body.policy()}, {body.functor()});"


def loop(read: reads.Read, write: writes.Write) -> Family:
    def family(body: Body) -> str:
        terms = read(body)
        if body.chance(0.4):
            terms += reads.point(body)
        write(body, terms)
        if body.chance(0.25):
            writes.pointwise(body, terms[:2])
        return parallel_for(body)

    return family


def stencil(body: Body) -> str:
    return loop(body.random.choice(reads.STENCILS), writes.pointwise)(body)


def regrid(body: Body) -> str:
    read = body.random.choice((reads.fine, reads.coarse, reads.transposed))
    return loop(read, body.random.choice((writes.pointwise, writes.fine)))(body)


def copy(body: Body, element: str | None = None) -> str:
    element = element or body.common[0]
    source = body.view(element=element, reads=True, private=True)
    target = body.view(element=element, writes=True, private=True, overwrites=True)
    body.statements.append(f"{target.name}({body.here}) = {source.name}({body.here});")
    return parallel_for(body)


def wide_copy(body: Body) -> str:
    return copy(body, body.random.choice(("Pair", "Complex")))


def rotate_indices(body: Body) -> str:
    name = body.view(element=INDEX, reads=True, writes=True, private=True).name
    body.statements.append(f"{name}(i) = ({name}(i) + shift + 1) % n;")
    return parallel_for(body)


def edges(body: Body) -> str:
    """Sets two opposite edges of a rectangle, over a range along them."""
    view = body.view(reads=True, writes=True)
    axis = body.random.randrange(2)
    last = f"{body.extents[1 - axis]} - 1"
    index = "{}, i" if axis else "i, {}"
    body.indices = ["i"]
    for target, source in ("0", f"({last}) / 2"), (last, f"Kokkos::min(1, {last})"):
        value = body.combine([body.load(view, index.format(source))])
        body.statements.append(body.store(view, index.format(target), value))
    return f"Kokkos::parallel_for(LABEL, call.range({axis}), {body.functor()});"


def red_black(body: Body) -> str:
    body.margin = 1
    view = body.view(reads=True, writes=True)
    terms = [body.load(view, reads.moved(body, 0, f"i {sign} 1")) for sign in "+-"]
    body.statements += [
        f"if (({' + '.join(body.indices)} + shift) % 2 == 0)",
        f"  {body.store(view, body.here, body.combine(terms))}",
    ]
    return parallel_for(body)


def histogram(body: Body) -> str:
    value = body.let(body.combine(reads.mostly_point(body)))
    element = body.random.choice(("int", "long", "double", body.number))
    body.needs_whole_numbers = element == "double"
    layout, count = body.random.choice(((Layout.TABLE, "width"), (Layout.BOX, "n")))
    bins = body.view(layout, element, reads=True, writes=True)
    target = f"&{bins.name}(toWord({value}) % {count})"
    amount = f"{element}(toWord({value}) % 251)"
    operations = ["add", "add", "sub", "inc", "fetch_add"]
    operation = body.random.choice(operations + ["max"] * 2 * (element != "double"))
    if operation == "inc":
        body.statements.append(f"Kokkos::atomic_inc({target});")
    elif operation == "fetch_add":
        # A bin hands out the same tickets in any order, so their sum is fixed.
        total = body.view(Layout.CELL, "U64", reads=True, writes=True)
        body.statements += [
            f"const auto ticket = Kokkos::atomic_fetch_add({target}, {element}(1));",
            f"Kokkos::atomic_add(&{total.name}(), toWord(ticket));",
        ]
    else:
        body.statements.append(f"Kokkos::atomic_{operation}({target}, {amount});")
    if body.chance(0.3):
        writes.pointwise(body, [value])
    return parallel_for(body)


def reduction(join: str, into_view: bool = False) -> Family:
    def family(body: Body) -> str:
        terms = reads.mostly_point(body)
        if body.chance(0.4):
            terms += reads.point(body)
        value = body.let(body.combine(terms))
        if body.chance(0.3):
            writes.pointwise(body, [value])
        term = body.bounded(value)
        body.statements.append(
            {
                "sum": f"partial += {term};",
                "max": f"partial = Kokkos::max(partial, {term});",
                "struct": f"partial += Pair{{toWord({value}), toReal({term})}};",
            }[join]
        )
        body.needs_iterations = join == "max"
        kind = "Pair" if join == "struct" else body.number
        result = "result"
        if into_view:
            result = body.view(Layout.CELL, kind, writes=True, overwrites=True).name
        if join == "max":
            result = f"Kokkos::Max<{kind}>({result})"
        functor = body.functor(f"{kind} &partial")
        call = f"Kokkos::parallel_reduce(LABEL, {body.policy()}, {functor}, {result});"
        return call if into_view else reporting(kind, call)

    return family


def reporting(kind: str, call: str) -> str:
    return f"{kind} result{{}};\n{call}\ncall.maybeAdvance();\ncall.report(result);"


def parallel_scan(body: Body, kind: str, total: bool) -> str:
    functor = body.functor(f"{kind} &partial", "bool final")
    call = f"Kokkos::parallel_scan(LABEL, call.range(), {functor}"
    return reporting(kind, f"{call}, result);") if total else f"{call});"


def scan(body: Body) -> str:
    value = body.let(body.bounded(body.combine(reads.mostly_point(body))))
    view = body.view(writes=True, private=True, overwrites=True)
    steps = [f"partial += {value};", f"if (final) {body.store(view, 'i', 'partial')}"]
    body.random.shuffle(steps)
    body.statements += steps
    return parallel_scan(body, body.number, total=body.chance(0.6))


def compaction(body: Body) -> str:
    value = body.let(body.combine(reads.mostly_point(body)))
    body.statements += [
        f"if ({body.condition(value)}) {{",
        f"  if (final) {body.store(body.view(writes=True), 'partial', value)}",
        "  ++partial;",
        "}",
    ]
    return parallel_scan(body, "int", total=True)


def team(body: Body) -> str:
    """All reads of Views come before the barrier, so rows may be updated in place."""
    number = body.number
    source = body.view(Layout.ROWS, reads=True, private=True)
    value = body.combine([body.load(source, "i, q"), *reads.point(body)])
    spread = body.random.choice(("TeamThreadRange", "TeamVectorRange"))
    nested = f"Kokkos::{spread}(team, width)"
    body.statements += [
        "const int i = first + team.league_rank();",
        f"const Scratch<{number}> tile(team.team_scratch(0), width);",
        f"Kokkos::parallel_for({nested}, [&](int q) {{ tile(q) = {value}; }});",
        "team.team_barrier();",
        f"{number} total = 0;",
        f"Kokkos::parallel_reduce({nested}, [&](int q, {number} &partial) {{",
        f"  partial += {body.bounded('tile(q)')};",
        "}, total);",
    ]
    if body.chance(0.7):
        rows = body.view(Layout.ROWS, writes=True, private=True, overwrites=True)
        store = body.store(rows, "i, q", body.combine(["tile(width - 1 - q)", "total"]))
        body.statements.append(
            f"Kokkos::parallel_for({nested}, [&](int q) {{ {store} }});"
        )
    totals = body.view(writes=True, private=True, overwrites=True)
    store = body.store(totals, "i", "total")
    body.statements.append(f"Kokkos::single(Kokkos::PerTeam(team), [&] {{ {store} }});")
    size = body.random.choice(("Kokkos::AUTO", "Kokkos::AUTO", "1", "2"))
    functor = body.functor("const Team &team", indices=[])
    return (
        f"Kokkos::TeamPolicy<> policy(call.end[0] - first, {size});\n"
        f"const auto bytes = Scratch<{number}>::shmem_size(width);\n"
        "policy.set_scratch_size(0, Kokkos::PerTeam(bytes));\n"
        f"Kokkos::parallel_for(LABEL, policy, {functor});"
    )
