"""What a program must know of a kernel in order to call it safely."""

from dataclasses import dataclass
from enum import Enum

# An array of this element always holds a permutation of its own indices.
INDEX = "index"


class Layout(Enum):
    """A View's shape, given the box that its kernel runs over."""

    BOX = "box"
    TRANSPOSED = "transposed"
    FINE = "fine"
    COARSE = "coarse"
    TRIPLES = "triples"
    ROWS = "rows"
    COLUMN = "column"
    TABLE = "table"
    CELL = "cell"


@dataclass(frozen=True)
class Parameter:
    name: str
    element: str
    layout: Layout
    reads: bool
    writes: bool
    # Each iteration touches only its own element or row.
    private: bool
    # Each iteration writes the whole of its element or row.
    overwrites: bool


@dataclass(frozen=True)
class Kernel:
    number: int
    family: str
    rank: int
    parameters: tuple[Parameter, ...]
    source: str
    # How far its range must stay from the faces of the box.
    margin: int
    # Its results depend on the target's rounding.
    rounds: bool
    # It adds doubles atomically, which is repeatable only for whole numbers.
    needs_whole_numbers: bool
    # An empty range would give the identity of a maximum, which is huge.
    needs_iterations: bool


def cpp_type(element: str) -> str:
    return "int" if element == INDEX else element
