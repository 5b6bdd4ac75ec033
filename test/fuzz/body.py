"""A kernel under construction: its Views, its statements and its arithmetic.

Exact kernels wrap each double that they store or add up, so whole numbers stay far
below 2**53. Rounding kernels store products and sums as they are, to tempt a
contraction across kernels. No step multiplies two unbounded values, so a whole
program cannot overflow.
"""

import re
from random import Random

from signature import Kernel, Layout, Parameter, cpp_type

RARE_ELEMENTS = ("U8", "U8", "U32", "U64", "int", "long", "Pair", "Complex")

WORD_STEPS = ("{} + {}", "{} ^ {}", "{} - {}", "{} * 5 + {}", "{} * (c | 1) + {}")
EXACT_STEPS = ("{} + {}", "{} - {}", "{} * s + {}", "{} * 3 - {}")
ROUNDING_STEPS = (
    "{} + {}",
    "{} * s + {}",
    "{} * s - {}",
    "{} * 0.3 + {} * 0.7",
    "{} / (1.1 + Kokkos::fabs(wrap({})))",
    "{} + Kokkos::sqrt(Kokkos::fabs({}))",
    "{} * Kokkos::sin(wrap({}))",
)

SCALARS = {
    "n": "const int n = call.extent[0];",
    "m": "const int m = call.extent[1];",
    "l": "const int l = call.extent[2];",
    "first": "const int first = call.begin[0];",
    "width": "const int width = call.width;",
    "shift": "const int shift = call.shift;",
    "c": "const U32 c = call.word;",
    "s": "const double s = call.factor;",
    "t": "const double t = call.addend;",
}


class Body:
    def __init__(
        self, random: Random, rank: int, common: tuple[str, str], rounds: bool
    ) -> None:
        self.random = random
        self.rank = rank
        self.rounds = rounds
        self.indices = list("ijk"[:rank])
        self.extents = list("nml"[:rank])
        self.here = ", ".join(self.indices)
        self.common = common
        # The type that the kernel computes in.
        self.number = "double" if rounds else random.choices(common, (3, 1))[0]
        self.parameters: list[Parameter] = []
        self.statements: list[str] = []
        self.margin = 0
        self.needs_whole_numbers = False
        self.needs_iterations = False

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def element(self) -> str:
        """Mostly the batch's common types, so that kernels can feed each other."""
        if self.chance(0.12):
            return self.random.choice(RARE_ELEMENTS)
        return self.number if self.chance(0.8) else self.random.choice(self.common)

    def view(
        self,
        layout: Layout = Layout.BOX,
        element: str | None = None,
        *,
        reads: bool = False,
        writes: bool = False,
        private: bool = False,
        overwrites: bool = False,
    ) -> Parameter:
        name = f"{'out' if writes else 'in'}{len(self.parameters)}"
        element = element or self.element()
        self.parameters.append(
            Parameter(name, element, layout, reads, writes, private, overwrites)
        )
        return self.parameters[-1]

    def load(self, view: Parameter, index: str) -> str:
        access = f"{view.name}({index})"
        if view.element == self.number:
            return access
        if self.number == "double":
            return f"toReal({access})"
        return f"{self.number}(toWord({access}))"

    def combine(self, terms: list[str]) -> str:
        """An expression that depends on every term."""
        real = self.number == "double"
        steps = ROUNDING_STEPS if self.rounds else EXACT_STEPS if real else WORD_STEPS
        terms = list(terms)
        if self.chance(0.5):
            terms.append("t" if real else f"{self.number}(c)")
        if not terms or self.chance(0.25):
            terms.append(f"{self.number}({' + 7 * '.join(self.indices)})")
        self.random.shuffle(terms)
        value = terms[0]
        for term in terms[1:]:
            value = f"({self.random.choice(steps).format(value, term)})"
        return f"{value} * s" if self.rounds and self.chance(0.5) else value

    def let(self, value: str) -> str:
        name = f"x{len(self.statements)}"
        self.statements.append(f"const {self.number} {name} = {value};")
        return name

    def bounded(self, value: str) -> str:
        """The value, small enough to add up over a whole range."""
        if self.number != "double":
            return value
        return f"wrap({value}) * s" if self.rounds else f"wrap({value})"

    def store(self, view: Parameter, index: str, value: str) -> str:
        if self.number == "double" and not (self.rounds and view.element == "double"):
            value = f"wrap({value})"
        if view.element != self.number:
            value = f"make<{view.element}>({value})"
        return f"{view.name}({index}) = {value};"

    def condition(self, value: str) -> str:
        return self.random.choice(
            (f"toWord({value}) % 3 != 0", f"({self.indices[-1]} + shift) % 2 == 0")
        )

    def policy(self) -> str:
        return f"call.{('range', 'rectangle', 'box')[self.rank - 1]}()"

    def functor(self, *extra: str, indices: list[str] | None = None) -> str:
        names = self.indices if indices is None else indices
        arguments = ", ".join([*(f"int {name}" for name in names), *extra])
        lines = "".join(f"  {statement}\n" for statement in self.statements)
        return f"KOKKOS_LAMBDA({arguments}) {{\n{lines}}}"

    def view_type(self, view: Parameter) -> str:
        suffix = {
            Layout.TRIPLES: " *[3]",
            Layout.ROWS: " **",
            Layout.COLUMN: " *, Kokkos::LayoutStride",
            Layout.TABLE: " *",
            Layout.CELL: "",
        }.get(view.layout, " " + "*" * self.rank)
        return f"View<{cpp_type(view.element)}{suffix}>"

    def finish(self, number: int, family: str, dispatch: str) -> Kernel:
        """The dispatch is the kernel's C++, with LABEL for its name."""
        words = set(re.findall(r"\w+", dispatch))
        lines = [
            f"const auto {view.name} = call.nextView<{self.view_type(view)}>();"
            for view in self.parameters
        ]
        lines += [line for name, line in SCALARS.items() if name in words]
        lines += dispatch.replace("LABEL", f'"k{number}"').splitlines()
        text = "".join(f"  {line}\n" for line in lines)
        return Kernel(
            number,
            family,
            self.rank,
            tuple(self.parameters),
            f"// {family}\nvoid k{number}(Call &call) {{\n{text}}}\n",
            self.margin,
            self.rounds,
            self.needs_whole_numbers,
            self.needs_iterations,
        )
