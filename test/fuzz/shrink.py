"""Makes a failure smaller for as long as it stays valid and still fails."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from execute import Executor
from findings import Failure, symptom_of
from generate import arrays_of
from program import Geometry, Program
from validity import is_valid

T = TypeVar("T")


def omissions(items: tuple[T, ...]) -> Iterator[tuple[T, ...]]:
    """The items without a stretch of them, long stretches first."""
    length = len(items)
    while length:
        for start in range(0, len(items), length):
            yield items[:start] + items[start + length:]
        length //= 2


def fewer_statements(program: Program) -> Iterator[Program]:
    for body in omissions(program.body):
        yield replace(program, body=body)


def fewer_arrays(program: Program) -> Iterator[Program]:
    used = {array for statement in program.body for array in arrays_of(statement)}
    setup = tuple(each for each in program.setup if used & set(arrays_of((each,))))
    yield replace(program, setup=setup)


def shorter_setup(program: Program) -> Iterator[Program]:
    for setup in omissions(program.setup):
        yield replace(program, setup=setup)


def fewer_steps(program: Program) -> Iterator[Program]:
    for steps in omissions(tuple(zip(*program.body))):
        yield replace(program, body=tuple(zip(*steps)))


def fewer_changes(program: Program) -> Iterator[Program]:
    body = program.body
    for line, statement in enumerate(body):
        if len(set(statement)) > 1:
            for operation in filter(None, (statement[0], statement[-1])):
                steady = (operation,) * len(statement)
                yield replace(program, body=(*body[:line], steady, *body[line + 1:]))


def smaller_sizes(program: Program) -> Iterator[Program]:
    sides, width = program.geometry.sides, program.geometry.width
    for smaller in 3, max(3, width // 2):
        yield replace(program, geometry=Geometry(sides, smaller))
    for axis, side in enumerate(sides):
        for smaller in 1, max(1, side // 2), max(1, side - 1):
            changed = (*sides[:axis], smaller, *sides[axis + 1:])
            yield replace(program, geometry=Geometry(changed, width))


STRATEGIES: tuple[Callable[[Program], Iterator[Program]], ...] = (
    fewer_statements,
    fewer_arrays,
    fewer_steps,
    fewer_changes,
    shorter_setup,
    smaller_sizes,
)

Programs = tuple[Program, ...]


def smaller_cases(programs: Programs) -> Iterator[Programs]:
    # Earlier programs matter if they left the runtime in a bad state.
    for earlier in omissions(programs[:-1]):
        yield (*earlier, programs[-1])
    for position, program in enumerate(programs):
        for strategy in STRATEGIES:
            for smaller in strategy(program):
                if smaller != program and is_valid(smaller):
                    yield (*programs[:position], smaller, *programs[position + 1:])


def shrink(executor: Executor, failure: Failure, seconds: float) -> Failure:
    deadline = time.monotonic() + seconds
    passing: set[Programs] = set()
    candidates = smaller_cases(failure.programs)
    while time.monotonic() < deadline and (programs := next(candidates, None)):
        if programs in passing:
            continue
        if symptom := symptom_of(executor, failure.setting, programs):
            failure = Failure(failure.setting, programs, symptom)
            candidates = smaller_cases(programs)
        else:
            passing.add(programs)
    return failure
