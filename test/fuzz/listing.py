"""Prints a program for people to read."""

from program import (
    Allocate,
    Copy,
    Fence,
    Fill,
    Free,
    Geometry,
    Launch,
    Operation,
    Program,
    Read,
    Shuffle,
    Statement,
    Swap,
    Window,
    Write,
)
from signature import Layout


def window_text(window: Window, geometry: Geometry) -> str:
    text = f"a{window.array.slot}"
    start, size = window.start(geometry), window.size(geometry)
    if size != window.array.size(geometry):
        text += f"[{start}:{start + size}]"
    if window.shape and len(extents := geometry.extents(window.shape)) > 1:
        text += f" as {'x'.join(map(str, extents))}"
        if window.shape.layout == Layout.COLUMN:
            text += f" column {window.column % geometry.width}"
    return text


def launch_text(launch: Launch, geometry: Geometry) -> str:
    arguments = [
        f"{parameter.name}={window_text(window, geometry)}"
        for parameter, window in zip(launch.kernel.parameters, launch.windows)
    ]
    scalars = {
        "width": f"width={geometry.width}",
        "shift": f"shift={launch.shift}",
        "word": f"c={'result' if launch.uses_result else launch.word}",
        "factor": f"s={launch.factor}",
        "addend": f"t={'result' if launch.uses_result else launch.word % 1021}",
    }
    source = launch.kernel.source
    arguments += [text for name, text in scalars.items() if f"call.{name}" in source]
    ranges = "x".join(f"[{r.start},{r.stop})" for r in launch.ranges(geometry))
    return f"k{launch.kernel.number}({', '.join(arguments)}) over {ranges}"


def operation_text(operation: Operation, geometry: Geometry) -> str:
    match operation:
        case Launch():
            return launch_text(operation, geometry)
        case Allocate(array, zeroed):
            view = f"View<{array.element} *>({array.size(geometry)})"
            return f"a{array.slot} = {view}{'' if zeroed else ' WithoutInitializing'}"
        case Free(array):
            return f"free a{array.slot}"
        case Swap(first, second):
            return f"std::swap(a{first.slot}, a{second.slot})"
        case Shuffle(array, seed):
            return f"the host writes permutation {seed} to a{array.slot}"
        case Write(window, seed, by_kernel):
            writer = "a kernel" if by_kernel else "the host"
            return f"{writer} writes pattern {seed} to {window_text(window, geometry)}"
        case Read(window):
            return f"the host reads {window_text(window, geometry)}"
        case Fill(window, value):
            return f"deep_copy({window_text(window, geometry)}, {value})"
        case Copy(target, source):
            parts = (window_text(window, geometry) for window in (target, source))
            return f"deep_copy({', '.join(parts)})"
        case Fence():
            return "fence()"


def statement_lines(statement: Statement, geometry: Geometry) -> list[str]:
    steps_by_text: dict[str, list[str]] = {}
    for step, operation in enumerate(statement):
        if operation:
            text = operation_text(operation, geometry)
            steps_by_text.setdefault(text, []).append(str(step))
    return [
        f"  {text}"
        if len(steps) == len(statement)
        else f"  on step {', '.join(steps)}: {text}"
        for text, steps in steps_by_text.items()
    ]


def listing(program: Program) -> str:
    arithmetic = "rounding" if program.rounds else "exact"
    lines = [f"program {program.seed}, with {arithmetic} arithmetic:"]
    lines += [operation_text(each, program.geometry) for each in program.setup]
    if program.body:
        lines.append(f"for step in [0,{len(program.body[0])}):")
    for statement in program.body:
        lines += statement_lines(statement, program.geometry)
    lines.append("the host reads each array that is fully initialised\n")
    launches = (each for each in program.operations() if isinstance(each, Launch))
    lines += dict.fromkeys(launch.kernel.source for launch in launches)
    return "\n".join(lines)
