"""Makes a loop's body: mostly kernels over one range, each feeding the next."""

from dataclasses import replace
from random import Random

from operands import Operands
from program import (
    Copy,
    Fence,
    Fill,
    Launch,
    Operation,
    Read,
    Shape,
    Shuffle,
    Swap,
    Window,
    Write,
)
from signature import INDEX, Kernel
from validity import is_valid_alone

TRIMS = ((0, 0),) * 7 + ((1, 1),) * 3 + ((0, 1), (1, 0), (2, 3))
FILL_VALUES = (0.0, 0.0, 0.0, -0.0, 1.0, -1.0, 257.0)

# These keep sim fast.
MOST_ELEMENTS = 70_000
MOST_TEAMS = 300


def some_factor(random: Random, rounds: bool) -> float:
    if rounds:
        return random.choice((1.0, 0.5, 0.1, random.uniform(-1.3, 1.3), 1 / 3, -0.7))
    return random.choice((0.0, 1.0, 1.0, -1.0, -1.0, 2.0, 3.0, 3.0, -3.0))


def some_word(random: Random) -> int:
    return random.choice((0, 1, random.randrange(100), random.randrange(2**32)))


class Sequence:
    def __init__(
        self, operands: Operands, kernels: tuple[Kernel, ...], rounds: bool
    ) -> None:
        self.operands = operands
        self.random = operands.random
        self.geometry = operands.geometry
        self.rounds = rounds
        self.kernels = [kernel for kernel in kernels if self.allows(kernel)]
        self.rank = self.random.choices((1, 2, 3), (6, 3, 1))[0]
        if self.geometry.width > 100:
            self.rank = 1
        self.trim = self.random.choice(TRIMS)
        self.operations: list[Operation] = []

    def allows(self, kernel: Kernel) -> bool:
        if kernel.needs_whole_numbers if self.rounds else kernel.rounds:
            return False
        if kernel.family == "team" and self.geometry.box(1)[0] > MOST_TEAMS:
            return False
        shapes = (Shape(each.layout, kernel.rank) for each in kernel.parameters)
        return max(map(self.geometry.size, shapes)) <= MOST_ELEMENTS

    def appeal(self, kernel: Kernel) -> float:
        consumes = any(
            self.operands.matches(window, each.element, Shape(each.layout, kernel.rank))
            for window in self.operands.written[-1:]
            for each in kernel.parameters
            if each.reads
        )
        has_long_rows = self.geometry.width > 100 and "< width" in kernel.source
        return (
            (1 if kernel.rank == self.rank else 0.04)
            * (5 if consumes else 1)
            * (4 if has_long_rows else 1)
            * (3 if kernel.rounds else 1)
            * (2 if kernel.family == "pointwise" else 1)
        )

    def launch(self) -> list[Operation]:
        random, operands = self.random, self.operands
        kernel = random.choices(self.kernels, list(map(self.appeal, self.kernels)))[0]
        windows: list[Window] = []
        for each in kernel.parameters:
            if each.reads:
                preferred = operands.read[-2:] + operands.written[-3:]
            else:
                preferred = operands.written[-1:] + operands.read[-3:] + windows[:1]
                preferred = [window for window in preferred if random.random() < 0.4]
            shape = Shape(each.layout, kernel.rank)
            windows.append(operands.choose(each.element, shape, preferred))
        before, after = self.trim if random.random() < 0.9 else random.choice(TRIMS)
        launch = Launch(
            kernel,
            tuple(windows),
            trim=(max(before, kernel.margin), max(after, kernel.margin)),
            shift=random.choice((0, 0, 1, 5)),
            word=some_word(random),
            factor=some_factor(random, self.rounds),
            uses_result=random.random() < 0.5,
        )
        return [*self.prelude(launch), launch, *self.sequel(launch)]

    def prelude(self, launch: Launch) -> list[Operation]:
        """Clears an output first, as programs often do, needlessly or not."""
        share = 0.5 if launch.kernel.family == "histogram" else 0.05
        if self.random.random() < share:
            return [Fill(Window(launch.windows[-1].array), 0.0)]
        return []

    def sequel(self, launch: Launch) -> list[Operation]:
        """Hands a stencil's output back to its input."""
        source, target = launch.windows[0], launch.windows[-1]
        if launch.kernel.family != "stencil" or self.random.random() < 0.5:
            return []
        choices: list[Operation] = [
            Copy(source, target),
            Swap(source.array, target.array),
        ]
        for kernel in self.kernels:
            types = [each.element for each in kernel.parameters]
            if (
                kernel.family in ("copy", "pointwise")
                and kernel.rank == launch.kernel.rank
                and types == [target.array.element, source.array.element]
            ):
                choices.append(replace(launch, kernel=kernel, windows=(target, source)))
        choice = self.random.choice(choices)
        return [choice] if is_valid_alone(choice, self.geometry) else []

    def copy(self) -> Operation:
        window = self.operands.piece()
        if window.shape:
            element, preferred = window.array.element, self.operands.read
            other = self.operands.choose(element, window.shape, preferred)
        else:
            other = Window(self.operands.twin(window.array))
        outwards = self.random.random() < 0.7
        return Copy(other, window) if outwards else Copy(window, other)

    def other_operation(self) -> Operation:
        random, window = self.random, self.operands.piece()
        match random.choices(range(6), (6, 4, 3, 2, 2, 1))[0]:
            case 0:
                return self.copy()
            case 1:
                return Fill(window, random.choice(FILL_VALUES))
            case 2:
                return Swap(window.array, self.operands.twin(window.array))
            case 3:
                return Read(window)
            case 4 if window.array.element == INDEX:
                return Shuffle(window.array, random.randrange(1000))
            case 4:
                return Write(window, random.randrange(1000), by_kernel=False)
        return Fence()

    def append(self, operation: Operation) -> None:
        self.operations.append(operation)
        if isinstance(operation, Launch):
            for each, window in zip(operation.kernel.parameters, operation.windows):
                history = self.operands.written if each.writes else self.operands.read
                history.append(window)
            if self.random.random() < 0.6:
                self.rank, self.trim = operation.kernel.rank, operation.trim
        elif isinstance(operation, Copy):
            self.operands.read.append(operation.source)
            self.operands.written.append(operation.target)
        elif isinstance(operation, Fill | Write):
            self.operands.written.append(operation.window)

    def extend_to(self, length: int) -> list[Operation]:
        while len(self.operations) < length:
            launches = not self.operations or self.random.random() < 0.8
            proposal = self.launch() if launches else [self.other_operation()]
            if all(is_valid_alone(each, self.geometry) for each in proposal):
                for operation in proposal:
                    self.append(operation)
        return self.operations[:length]
