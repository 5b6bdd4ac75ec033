"""Makes the program of a seed."""

from dataclasses import replace
from random import Random

from batch import batch_of, kernels_of
from changes import varied, with_early_exit, with_late_range
from operands import Operands
from program import (
    Allocate,
    Array,
    Free,
    Geometry,
    Operation,
    Program,
    Shuffle,
    Statement,
    Window,
    Write,
    windows_of,
)
from sequence import Sequence
from signature import INDEX
from validity import is_valid

ROUNDING_SHARE = 0.25

# Sizes that fill whole pages, and that straddle the most that can share a page.
SPECIAL_SIDES = (
    (8, 8, 8),
    (8, 8, 8),
    (4, 16, 16),
    (4, 8, 8),
    (16, 16, 16),
    (4, 6, 10),
    (1, 1, 241),
    (3, 9, 19),
)


def some_geometry(random: Random) -> Geometry:
    def between(low: int, high: int) -> tuple[int, ...]:
        return tuple(random.randint(low, high) for _ in range(3))

    if random.random() < 0.08:
        return Geometry(between(1, 3), width=random.randint(200, 700))
    choices = {
        between(1, 4): 5,
        between(3, 6): 33,
        between(5, 10): 27,
        between(9, 16): 8,
        (1, random.randint(3, 40), random.randint(3, 70)): 8,
        random.choice(SPECIAL_SIDES): 17,
        between(25, 29): 2,
    }
    sides = random.choices(list(choices), list(choices.values()))[0]
    return Geometry(sides, width=random.choice((3, 3, 4, 5, 8, 17)))


def arrays_of(statement: Statement) -> list[Array]:
    return [window.array for each in statement if each for window in windows_of(each)]


def initialisation(array: Array, random: Random) -> list[Operation]:
    seed = random.randrange(10**6)
    allocation = Allocate(array, zeroed=random.random() < 0.6)
    if array.element == INDEX:
        return [allocation, Shuffle(array, seed)]
    if allocation.zeroed and random.random() < 0.15:
        return [allocation]
    return [allocation, Write(Window(array), seed, by_kernel=random.random() < 0.5)]


def with_temporary(program: Program, array: Array, random: Random) -> Program:
    """Allocates the array on each step, if that leaves it something to hold."""
    body, steps = list(program.body), len(program.body[0])
    uses = [line for line, each in enumerate(body) if array in arrays_of(each)]
    if random.random() < 0.8:
        end = random.choice((uses[-1] + 1, len(body)))
        body.insert(end, (Free(array),) * steps)
    start = random.choice((0, uses[0]))
    setup = tuple(each for each in program.setup if array not in arrays_of((each,)))

    def allocating(zeroed: bool) -> Program:
        allocation = (Allocate(array, zeroed),) * steps
        lines = (*body[:start], allocation, *body[start:])
        return replace(program, setup=setup, body=lines)

    # Reading a new array's zeros makes a dull program, so it is kept rare.
    written_first = is_valid(allocating(zeroed=False))
    if len(uses) < 2 or not (written_first or random.random() < 0.3):
        return program
    candidate = allocating(zeroed=not written_first or random.random() < 0.5)
    return candidate if is_valid(candidate) else program


def generate(seed: int) -> Program:
    random = Random(f"program {seed}")
    rounds = random.random() < ROUNDING_SHARE
    operands = Operands(random, some_geometry(random))
    sequence = Sequence(operands, kernels_of(batch_of(seed)), rounds)
    steps = random.randint(5, 8)
    changing_share = random.choice((0, 0.15, 0.15, 0.5))
    body = [
        varied(operation, operands, steps, rounds)
        if random.random() < changing_share
        else (operation,) * steps
        for operation in sequence.extend_to(random.randint(3, 10))
    ]
    if random.random() < 0.1:
        body = with_late_range(body, operands)
    arrays = list(dict.fromkeys(array for each in body for array in arrays_of(each)))
    setup = [each for array in arrays for each in initialisation(array, random)]
    program = Program(seed, rounds, operands.geometry, tuple(setup), tuple(body))
    temporary_share = random.choice((0, 0.4, 0.9))
    for array in arrays:
        if random.random() < temporary_share:
            program = with_temporary(program, array, random)
    if random.random() < 0.3:
        body = with_early_exit(list(program.body), operands)
        program = replace(program, body=tuple(body))
    return program
