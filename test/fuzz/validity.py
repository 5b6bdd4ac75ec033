"""Whether a program stays in bounds, has no race and reads only what was written.

The generator and the shrinker propose freely, and keep what passes here. A set of
an array's elements is an integer with a bit for each.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from program import (
    Allocate,
    Array,
    Copy,
    Fill,
    Free,
    Geometry,
    Launch,
    Operation,
    Program,
    Read,
    Shape,
    Shuffle,
    Swap,
    Window,
    Write,
    windows_of,
)
from signature import INDEX, Layout, Parameter


class Invalid(Exception):
    pass


@dataclass(frozen=True)
class Effect:
    array: Array
    needs: int = 0
    defines: int = 0


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Invalid(complaint)


def elements(window: Window, geometry: Geometry, rows: range | None = None) -> int:
    start, size = window.start(geometry), window.size(geometry)
    require(start + size <= window.array.size(geometry), "out of bounds")
    if window.shape and rows is not None:
        row_size = size // geometry.box(1)[0]
        start, size = start + rows.start * row_size, len(rows) * row_size
    bits = (1 << size) - 1
    if window.shape and window.shape.layout == Layout.COLUMN:
        bits = bits // ((1 << geometry.width) - 1) << window.column % geometry.width
    return bits << start


def check_races(launch: Launch, geometry: Geometry) -> None:
    def placement(parameter: Parameter, window: Window) -> tuple[int, ...]:
        shape = Shape(parameter.layout, launch.kernel.rank)
        return (window.start(geometry), *geometry.extents(shape))

    operands = zip(launch.kernel.parameters, launch.windows)
    for (p, v), (q, w) in combinations(operands, 2):
        if v.array == w.array and (p.writes or q.writes):
            in_step = p.private and q.private and placement(p, v) == placement(q, w)
            require(
                in_step or not elements(v, geometry) & elements(w, geometry), "a race"
            )


def launch_effects(launch: Launch, geometry: Geometry) -> list[Effect]:
    kernel, ranges = launch.kernel, launch.ranges(geometry)
    require(min(launch.trim) >= kernel.margin, "a stencil leaves the box")
    require(all(ranges) or not kernel.needs_iterations, "an empty maximum")
    check_races(launch, geometry)
    effects = []
    for parameter, window in zip(kernel.parameters, launch.windows):
        touched = elements(window, geometry)
        if parameter.element == INDEX:
            require(touched == elements(Window(window.array), geometry), "not whole")
            is_whole = launch.trim == (0, 0) or not parameter.writes
            require(is_whole, "no longer a permutation")
        exact = launch.trim == (0, 0) or parameter.layout == Layout.CELL
        if parameter.private and kernel.rank == 1:
            touched, exact = elements(window, geometry, ranges[0]), True
        defined = touched * (exact and parameter.overwrites)
        effects.append(Effect(window.array, touched * parameter.reads, defined))
    return effects


@lru_cache(maxsize=512)
def effects_of(operation: Operation, geometry: Geometry) -> list[Effect]:
    if isinstance(operation, Launch):
        return launch_effects(operation, geometry)
    parts = [(w.array, elements(w, geometry)) for w in windows_of(operation)]
    if isinstance(operation, Copy | Swap):
        (first, first_bits), (second, second_bits) = parts
        require(first.element == second.element, "different types")
        require(first_bits.bit_count() == second_bits.bit_count(), "different sizes")
        require(first != second or not first_bits & second_bits, "overlap")
    if isinstance(operation, Copy | Fill | Write):
        array, bits = parts[0]
        require(array.element != INDEX, "no longer a permutation")
        return [Effect(array, defines=bits), *(Effect(*part) for part in parts[1:])]
    if isinstance(operation, Shuffle):
        return [Effect(array, defines=bits) for array, bits in parts]
    reads = isinstance(operation, Read)
    return [Effect(array, needs=bits * reads) for array, bits in parts]


def defined_at_end(program: Program) -> list[Array]:
    """The live arrays that are written throughout. Raises Invalid."""
    geometry = program.geometry
    defined: dict[Array, int] = {}
    for operation in program.operations():
        if isinstance(operation, Allocate):
            whole = elements(Window(operation.array), geometry)
            usable = operation.zeroed and operation.array.element != INDEX
            defined[operation.array] = whole * usable
        for effect in effects_of(operation, geometry):
            require(effect.array in defined, "not allocated")
            require(not effect.needs & ~defined[effect.array], "not initialised")
        for effect in effects_of(operation, geometry):
            defined[effect.array] |= effect.defines
        if isinstance(operation, Free):
            del defined[operation.array]
        elif isinstance(operation, Swap):
            first, second = operation.first, operation.second
            defined[first], defined[second] = defined[second], defined[first]
    return [a for a, bits in defined.items() if bits.bit_count() == a.size(geometry)]


def is_valid(program: Program) -> bool:
    try:
        defined_at_end(program)
    except Invalid:
        return False
    return True


def is_valid_alone(operation: Operation, geometry: Geometry) -> bool:
    """Whether it is valid once all of its arrays are initialised."""
    try:
        effects_of(operation, geometry)
    except Invalid:
        return False
    return True
