"""Chooses the windows that operations work on, so that they depend on each other."""

from dataclasses import replace
from random import Random

from program import Array, Geometry, Shape, Window
from signature import INDEX, Layout


class Operands:
    def __init__(self, random: Random, geometry: Geometry) -> None:
        self.random = random
        self.geometry = geometry
        self.arrays: list[Array] = []
        # Oldest first.
        self.written: list[Window] = []
        self.read: list[Window] = []
        self.roomy_share = random.choice((0, 0, 0.3, 0.8))

    def new_array(self, element: str, shape: Shape) -> Array:
        array = Array(len(self.arrays), element, shape)
        if element != INDEX and self.random.random() < self.roomy_share:
            blocks, padding = self.random.choice(((1, 2), (1, 8), (2, 0), (2, 8)))
            array = replace(array, blocks=blocks, padding=padding)
        self.arrays.append(array)
        return array

    def twin(self, array: Array) -> Array:
        """Another array of the same type and size."""
        twins = [
            other
            for other in self.arrays
            if other != array and replace(other, slot=array.slot) == array
        ]
        if twins and self.random.random() < 0.8:
            return self.random.choice(twins)
        self.arrays.append(replace(array, slot=len(self.arrays)))
        return self.arrays[-1]

    def within(self, array: Array, shape: Shape) -> Window:
        size, room = self.geometry.size(shape), array.size(self.geometry)
        block = self.random.randrange(min(room // size, 3))
        slack = room - (block + 1) * size
        offset = min(slack, self.random.choice((0, 0, 1, 1, 2, 4)))
        return Window(array, shape, block, offset, self.random.randrange(3))

    def fits(self, array: Array, element: str, shape: Shape) -> bool:
        size, room = self.geometry.size(shape), array.size(self.geometry)
        return array.element == element and size <= room

    def matches(self, window: Window, element: str, shape: Shape) -> bool:
        same_size = window.size(self.geometry) == self.geometry.size(shape)
        return same_size and window.array.element == element

    def choose(self, element: str, shape: Shape, preferred: list[Window]) -> Window:
        """Most often one of the last preferred windows, or one that overlaps it."""
        for window in reversed(preferred):
            if self.matches(window, element, shape) and self.random.random() < 0.7:
                if self.random.random() < 0.2:
                    return self.within(window.array, shape)
                column = window.column + (self.random.random() < 0.3)
                return replace(window, shape=shape, column=column)
        fitting = [array for array in self.arrays if self.fits(array, element, shape)]
        if fitting and self.random.random() < 0.4:
            return self.within(self.random.choice(fitting), shape)
        return self.within(self.new_array(element, shape), shape)

    def recent(self) -> Window:
        """A contiguous window that was used lately, or the whole of its array."""
        windows = self.written[-2:] * 2 + self.read[-2:]
        window = self.random.choice(windows)
        if window.shape and window.shape.layout == Layout.COLUMN:
            window = replace(window, shape=Shape(Layout.ROWS, 1))
        return window if self.random.random() < 0.6 else Window(window.array)

    def piece(self) -> Window:
        """As recent, or a little of it."""
        window = self.recent()
        shape = Shape(self.random.choice((Layout.CELL, Layout.COARSE)), 1)
        slack = window.array.size(self.geometry) - self.geometry.size(shape)
        if slack < 0 or self.random.random() < 0.7:
            return window
        offset = self.random.choice((0, slack, self.random.randint(0, slack)))
        return Window(window.array, shape, offset=offset)
