"""Writes a program as the input of Interpreter.h, with its loop unrolled."""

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
    Shape,
    Shuffle,
    Swap,
    Window,
    Write,
)
from signature import Layout, cpp_type
from validity import defined_at_end

STORED_TYPES = ("U8", "U32", "U64", "int", "long", "double", "Pair", "Complex")


def launch_numbers(launch: Launch, geometry: Geometry) -> list[float]:
    kernel = launch.kernel
    numbers: list[float] = [kernel.number]
    for side, indices in zip(geometry.box(kernel.rank), launch.ranges(geometry)):
        numbers += [side, indices.start, indices.stop]
    numbers += [1, 0, 1] * (3 - kernel.rank)
    numbers += [geometry.width, launch.shift, launch.word, launch.factor]
    numbers.append(int(launch.uses_result))
    for parameter, window in zip(kernel.parameters, launch.windows):
        start = window.start(geometry)
        if parameter.layout == Layout.COLUMN:
            start += window.column % geometry.width
        extents = geometry.extents(Shape(parameter.layout, kernel.rank))
        numbers += [window.array.slot, start, *(*extents, 1, 1, 1)[:3]]
    return numbers


def words_of(operation: Operation, program: Program) -> list[object]:
    geometry = program.geometry

    def part(window: Window) -> list[int]:
        return [window.array.slot, window.start(geometry), window.size(geometry)]

    match operation:
        case Launch():
            return ["launch", *launch_numbers(operation, geometry)]
        case Allocate(array, zeroed):
            stored = STORED_TYPES.index(cpp_type(array.element))
            return ["allocate", array.slot, stored, array.size(geometry), int(zeroed)]
        case Free(array):
            return ["free", array.slot]
        case Swap(first, second):
            return ["swap", first.slot, second.slot]
        case Shuffle(array, seed):
            return ["shuffle", array.slot, seed]
        case Write(window, seed, by_kernel):
            scale = 0.01 if program.rounds else 1
            return ["write", *part(window), seed, scale, int(by_kernel)]
        case Read(window):
            return ["read", *part(window)]
        case Fill(window, value):
            return ["fill", *part(window), value]
        case Copy(target, source):
            return ["copy", *part(target), *part(source)[:2]]
        case Fence():
            return ["fence"]


def commands_of(program: Program) -> str:
    checks = [Read(Window(array)) for array in defined_at_end(program)]
    lines = [words_of(each, program) for each in (*program.operations(), *checks)]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines) + "end\n"
