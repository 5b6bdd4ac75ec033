"""A program as data. Sizes are derived from one geometry, so they shrink together."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from signature import Kernel, Layout


@dataclass(frozen=True)
class Shape:
    layout: Layout
    rank: int


@dataclass(frozen=True)
class Geometry:
    sides: tuple[int, ...]
    # The length of a row or a table: at least 3.
    width: int

    def box(self, rank: int) -> tuple[int, ...]:
        """Boxes of all ranks have the same size, so they can share arrays."""
        merged = len(self.sides) - rank + 1
        return (prod(self.sides[:merged]), *self.sides[merged:])

    def extents(self, shape: Shape) -> tuple[int, ...]:
        box = self.box(shape.rank)
        match shape.layout:
            case Layout.BOX:
                return box
            case Layout.TRANSPOSED:
                return box[::-1]
            case Layout.FINE:
                return tuple(2 * side for side in box)
            case Layout.COARSE:
                return tuple((side + 1) // 2 for side in box)
            case Layout.TRIPLES:
                return (box[0], 3)
            case Layout.ROWS | Layout.COLUMN:
                return (box[0], self.width)
            case Layout.TABLE:
                return (self.width,)
            case Layout.CELL:
                return ()

    def size(self, shape: Shape) -> int:
        return prod(self.extents(shape))


@dataclass(frozen=True)
class Array:
    """A flat View, with room for some blocks of one shape and some padding."""

    slot: int
    element: str
    shape: Shape
    blocks: int = 1
    padding: int = 0

    def size(self, geometry: Geometry) -> int:
        return self.blocks * geometry.size(self.shape) + self.padding


@dataclass(frozen=True)
class Window:
    """Part of an array, or with no shape, all of it."""

    array: Array
    shape: Shape | None = None
    block: int = 0
    offset: int = 0
    column: int = 0

    def size(self, geometry: Geometry) -> int:
        return geometry.size(self.shape) if self.shape else self.array.size(geometry)

    def start(self, geometry: Geometry) -> int:
        return self.block * self.size(geometry) + self.offset


@dataclass(frozen=True)
class Launch:
    kernel: Kernel
    windows: tuple[Window, ...]
    # How many iterations each axis omits at its start and at its end.
    trim: tuple[int, int]
    shift: int
    word: int
    factor: float
    # It captures the latest scalar result in place of the word.
    uses_result: bool

    def ranges(self, geometry: Geometry) -> list[range]:
        before, after = self.trim
        return [
            range(min(before, side), max(min(before, side), side - after))
            for side in geometry.box(self.kernel.rank)
        ]


@dataclass(frozen=True)
class Allocate:
    array: Array
    zeroed: bool


@dataclass(frozen=True)
class Free:
    array: Array


@dataclass(frozen=True)
class Swap:
    first: Array
    second: Array


@dataclass(frozen=True)
class Shuffle:
    array: Array
    seed: int


@dataclass(frozen=True)
class Write:
    window: Window
    seed: int
    by_kernel: bool


@dataclass(frozen=True)
class Read:
    window: Window


@dataclass(frozen=True)
class Fill:
    window: Window
    value: float


@dataclass(frozen=True)
class Copy:
    target: Window
    source: Window


@dataclass(frozen=True)
class Fence:
    pass


Operation = (
    Launch | Allocate | Free | Swap | Shuffle | Write | Read | Fill | Copy | Fence
)

# A line of the loop's body: what it does on each step.
Statement = tuple[Operation | None, ...]


@dataclass(frozen=True)
class Program:
    seed: int
    rounds: bool
    geometry: Geometry
    setup: tuple[Operation, ...]
    body: tuple[Statement, ...]

    def operations(self) -> Iterator[Operation]:
        yield from self.setup
        for step in zip(*self.body):
            yield from (operation for operation in step if operation)


def windows_of(operation: Operation) -> tuple[Window, ...]:
    match operation:
        case Launch():
            return operation.windows
        case Allocate() | Free() | Shuffle():
            return (Window(operation.array),)
        case Swap():
            return (Window(operation.first), Window(operation.second))
        case Write() | Read() | Fill():
            return (operation.window,)
        case Copy():
            return (operation.target, operation.source)
        case Fence():
            return ()
