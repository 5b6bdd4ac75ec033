"""Makes an operation differ between steps, to break what an optimiser assumed."""

from dataclasses import replace

from operands import Operands
from program import (
    Copy,
    Fill,
    Launch,
    Operation,
    Read,
    Statement,
    Window,
    Write,
    windows_of,
)
from sequence import FILL_VALUES, TRIMS, some_factor, some_word
from validity import is_valid_alone

WARM_UP_STEPS = 3
KINDS = {"rare": 2, "slide": 4, "drift": 3, "array": 4, "scalar": 4}


def with_window(operation: Operation, position: int, window: Window) -> Operation:
    match operation:
        case Launch():
            windows = list(operation.windows)
            windows[position] = window
            return replace(operation, windows=tuple(windows))
        case Copy():
            if position:
                return replace(operation, source=window)
            return replace(operation, target=window)
        case Fill() | Read() | Write():
            return replace(operation, window=window)
    return operation


def sliding(operation: Operation, operands: Operands, steps: int) -> list[Operation]:
    geometry = operands.geometry
    windows = windows_of(operation)
    position = operands.random.randrange(len(windows))
    window = windows[position]
    slack = window.array.size(geometry) - (window.block + 1) * window.size(geometry)
    offsets = ((window.offset + step) % (slack + 1) for step in range(steps))
    moved = (replace(window, offset=offset) for offset in offsets)
    return [with_window(operation, position, each) for each in moved]


def with_other_array(operation: Operation, operands: Operands) -> Operation:
    """Often makes two operands alias that did not."""
    windows = list(windows_of(operation))
    position = operands.random.randrange(len(windows))
    old = windows[position]
    if old.shape and operands.random.random() < 0.7:
        others = operands.written + [window for window in windows if window != old]
        new = operands.choose(old.array.element, old.shape, others)
    else:
        new = replace(old, array=operands.twin(old.array))
    return with_window(operation, position, new)


def with_other_scalar(
    operation: Operation, operands: Operands, rounds: bool
) -> Operation:
    random = operands.random
    match operation:
        case Launch():
            return random.choice(
                (
                    replace(operation, factor=some_factor(random, rounds)),
                    replace(operation, word=some_word(random)),
                    replace(operation, shift=random.randrange(4)),
                    replace(operation, trim=random.choice(TRIMS)),
                    replace(operation, shift=3, word=77, factor=-operation.factor),
                )
            )
        case Fill():
            return replace(operation, value=random.choice(FILL_VALUES))
        case Write():
            return replace(operation, seed=random.randrange(1000))
    return operation


def varied(
    operation: Operation, operands: Operands, steps: int, rounds: bool
) -> Statement:
    random = operands.random
    warm = random.randrange(WARM_UP_STEPS, steps)
    changed_steps = random.choice(
        (range(warm, steps), range(warm, steps), [warm], range(1, steps, 2))
    )
    kind = random.choices(list(KINDS), list(KINDS.values()))[0]
    if kind == "rare" or not windows_of(operation):
        present = random.random() < 0.6
        return tuple(
            operation if (step in changed_steps) == present else None
            for step in range(steps)
        )
    if kind == "slide":
        versions = sliding(operation, operands, steps)
    elif kind == "drift":
        versions = [
            with_other_scalar(operation, operands, rounds) for _ in range(steps)
        ]
    else:
        if kind == "array":
            other = with_other_array(operation, operands)
        else:
            other = with_other_scalar(operation, operands, rounds)
        versions = [other if s in changed_steps else operation for s in range(steps)]
    return tuple(
        version if is_valid_alone(version, operands.geometry) else operation
        for version in versions
    )


def with_late_range(body: list[Statement], operands: Operands) -> list[Statement]:
    """Moves all ranges together, so that kernels which shared one still do."""
    warm = operands.random.randrange(WARM_UP_STEPS, len(body[0]))
    trim = operands.random.choice(((0, 0), (1, 1), (1, 2), (3, 2)))

    def moved(operation: Operation | None) -> Operation | None:
        if isinstance(operation, Launch):
            if is_valid_alone(replace(operation, trim=trim), operands.geometry):
                return replace(operation, trim=trim)
        return operation

    return [(*line[:warm], *map(moved, line[warm:])) for line in body]


def with_early_exit(body: list[Statement], operands: Operands) -> list[Statement]:
    """Stops within the last step, which shows values that it would overwrite."""
    cut = operands.random.randrange(1, len(body))
    return body[:cut] + [(*line[:-1], None) for line in body[cut:]]
