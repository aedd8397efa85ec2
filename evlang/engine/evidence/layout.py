"""How the rows of many sources are arranged into cases."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evlang.base.arrays import CACHE, Array, runs, slices
from evlang.engine.evidence.storage import Masses


class Block(NamedTuple):
    """Cases with equally many sources: every case's first source, then every second, and so on.

    Each source counts `copies` times.
    """

    masses: Masses
    width: int
    copies: int = 1

    @property
    def cases(self) -> int:
        return self.masses.count // self.width

    def sources(self, which: slice) -> Masses:
        return self.masses.take(slice(which.start * self.cases, which.stop * self.cases))

    def source(self, place: int) -> Masses:
        return self.sources(slice(place, place + 1))

    def take(self, cases: Array) -> Block:
        rows = np.arange(self.width)[:, None] * self.cases + cases
        return self._replace(masses=self.masses.take(rows.ravel()))

    def split(self, cost: int, budget: int = CACHE) -> Iterator[Block]:
        """Smaller blocks, given how many numbers one case takes."""
        if self.cases == 1 or self.cases * cost <= budget:
            yield self
            return
        for cases in slices(self.cases, cost, budget):
            yield self._replace(masses=self.masses.window(self.width, cases))

    def expanded(self) -> Block:
        """With every copy as a source of its own."""
        if self.copies == 1:
            return self
        rows = np.tile(np.arange(self.masses.count), self.copies)
        return Block(self.masses.take(rows), self.width * self.copies)


class Layout:
    """The rows are one block for each number of sources, the smallest number first."""

    def __init__(self, counts: Array) -> None:
        self.counts = counts
        self.width = int(counts[0]) if counts.min() == counts.max() else None

    @cached_property
    def order(self) -> Array:
        """The cases, in the order of the blocks."""
        return np.argsort(self.counts, kind="stable")

    @cached_property
    def groups(self) -> list[tuple[int, int]]:
        """For each block, the number of sources in a case and the number of cases."""
        if self.width:
            return [(self.width, len(self.counts))]
        widths, sizes = np.unique(self.counts, return_counts=True)
        return list(zip(widths.tolist(), sizes.tolist()))

    def blocks(self, masses: Masses) -> Iterator[Block]:
        """All cases, in blocks that fit the cache."""
        cost, start = masses.values.size // masses.count, 0
        for width, size in self.groups:
            rows = masses if self.width else masses.take(slice(start, start + width * size))
            yield from Block(rows, width).split(width * cost, 4 * CACHE)
            start += width * size

    @cached_property
    def unsort(self) -> Array | slice:
        """From the order of the blocks back to the order of the cases."""
        return slice(0, len(self.counts)) if self.width else np.argsort(self.order)

    @cached_property
    def _first_and_stride(self) -> tuple[Array, Array]:
        widths, sizes = np.array(self.groups).T
        first = runs(np.cumsum(widths * sizes) - widths * sizes, sizes)
        return first[self.unsort], np.repeat(sizes, sizes)[self.unsort]

    def row(self, case: Array, place: Array | int) -> Array:
        first, stride = self._first_and_stride
        return np.asarray(first[case] + place * stride[case])

    def listing(self) -> tuple[Array, Array]:
        """The case and the place of every source, case by case."""
        cases = np.repeat(np.arange(len(self.counts)), self.counts)
        return cases, runs(np.zeros_like(self.counts), self.counts)

    def arrange(self, cases: Array, places: Array) -> Array:
        """The order that puts sources with these cases and places into this layout."""
        order = np.empty(len(cases), np.intp)
        order[self.row(cases, places)] = np.arange(len(cases))
        return order

    def grids(self, per_row: Array) -> list[Array]:
        ends = np.cumsum([width * size for width, size in self.groups])
        return [rows.reshape(g) for rows, g in zip(np.split(per_row, ends[:-1]), self.groups)]

    def per_block(self, per_row: Array) -> Callable[[Block], Array]:
        """Gives the numbers for the rows of each block, when called on the blocks in their
        order."""
        grids = dict(zip(dict(self.groups), self.grids(per_row)))

        def take(block: Block) -> Array:
            own, grids[block.width] = np.hsplit(grids[block.width], [block.cases])
            return own.ravel()

        return take

    def reduce(self, operation: np.ufunc, per_row: Array) -> Array:
        """One number for each case, from those of its sources."""
        return np.concatenate([operation.reduce(g) for g in self.grids(per_row)])[self.unsort]

    def spread(self, per_case: Array) -> Array:
        """Each case's number, for each of its sources."""
        if self.width:
            return np.tile(per_case, self.width)
        parts = np.split(per_case[self.order], np.cumsum([size for _, size in self.groups])[:-1])
        return np.concatenate([np.tile(p, width) for p, (width, _) in zip(parts, self.groups)])

    @cached_property
    def places(self) -> Array:
        """For each row, its place in its case."""
        return np.concatenate([np.arange(width).repeat(size) for width, size in self.groups])


def flagged_layout(used: Array) -> tuple[Layout, Array, Array]:
    """From flags (sources, cases): the layout of the flagged, and each row's source and case."""
    layout = Layout(used.sum(axis=0))
    sources, cases = np.nonzero(used)
    order = layout.arrange(cases, (np.cumsum(used, axis=0) - 1)[used])
    return layout, sources[order], cases[order]
