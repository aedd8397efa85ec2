"""The similarity relation behind every rough-set method (Han, Chen, Zhang and Li 2014)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from evlang.base.arrays import CACHE, Array, first_seen, positions_by_code, runs, slices
from evlang.values.columns import Column, Intervals, Numbers, joint_codes, truths
from evlang.values.table import Table

SLACK = 1e-9
"""A similarity this far below alpha still counts, for rounding."""


def overlap(low: Array, high: Array, other_low: Array, other_high: Array) -> Array:
    """Overlap ÷ union. A single value is 1 inside the other cell, and (−∞, ∞) is like any."""
    common = np.minimum(high, other_high) - np.maximum(low, other_low)
    with np.errstate(invalid="ignore", divide="ignore"):
        share: Array = common / (np.maximum(high, other_high) - np.minimum(low, other_low))
    np.maximum(share, 0, out=share)
    for whole in ((low == high) | np.isinf(low), (other_low == other_high) | np.isinf(other_low)):
        if whole.any():
            np.copyto(share, common >= 0, where=whole)
    return share


class Attribute:
    """A column, ready to compare. `exact` ones have a known single value in every cell."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.exact = not isinstance(column, Intervals) and not column.missing().any()

    @staticmethod
    def of(table: Table, name: str) -> Attribute:
        column = table.measured(name)
        if (
            isinstance(column, Intervals)
            and (half := np.isnan(column.low) != np.isnan(column.high)).any()
        ):
            raise table.unknown_value(int(np.argmax(half)), name)
        return Attribute(column)

    def take(self, rows: Array) -> Attribute:
        return Attribute(self.column.take(rows))

    @cached_property
    def missing(self) -> Array:
        return self.column.missing()

    @cached_property
    def codes(self) -> Array:
        """Small integers, equal where the cells are."""
        codes = self.column.identity()
        small = codes.dtype.kind == "i" and codes.min(initial=0) >= 0 and codes.max(initial=0) < 16
        return codes if small else self.column.distinct[0]

    @cached_property
    def kinds(self) -> int:
        return int(self.codes.max(initial=0)) + 1

    @cached_property
    def ends(self) -> tuple[Array, Array]:
        column, missing = self.column, self.column.missing()
        low = high = column.values if isinstance(column, Numbers) else self.codes
        if isinstance(column, Intervals):
            low, high = column.low, column.high
        return np.where(missing, -np.inf, low), np.where(missing, np.inf, high)

    def similarity(self, rows: Array, others: Array) -> Array:
        if self.exact:
            return np.asarray(self.codes[rows] == self.codes[others], float)
        low, high = self.ends
        return overlap(low[rows], high[rows], low[others], high[others])


def partition(attributes: Sequence[Attribute], count: int) -> Array:
    """Codes below 4 · count that are equal where the rows are."""
    codes, kinds = np.zeros(count, np.int64), 1
    for attribute in attributes:
        if kinds * attribute.kinds >= 2**62:
            codes, kinds = np.unique(codes, return_inverse=True)[1], count
        codes *= attribute.kinds
        codes += attribute.codes
        kinds *= attribute.kinds
    return codes if kinds <= 4 * count else np.unique(codes, return_inverse=True)[1]


class Relation:
    """Which rows are alike on some columns. Equal rows are handled once, as a partition."""

    def __init__(self, attributes: Sequence[Attribute], count: int, alpha: float = 0.5) -> None:
        self.attributes, self.count = attributes, count
        self.threshold = alpha - SLACK
        self.loose = [attribute for attribute in attributes if not attribute.exact]

    def class_totals(self, weights: Array | None = None, graded: bool = False) -> Array:
        """For each row, the sum of `weights` (or 1) over its class or, graded, by similarity."""
        cells = partition(self.attributes, self.count)
        if not self.loose:
            return np.asarray(np.bincount(cells, weights)[cells])
        cells, firsts = first_seen(cells)
        own = np.bincount(cells, weights).astype(float)
        totals = own.copy()
        for i, j, similarity in self.pairs(firsts, 1e-300 if graded else self.threshold):
            for here, there in ((i, j), (j, i)):
                totals += np.bincount(here, own[there] * (similarity if graded else 1), len(own))
        return np.asarray(totals[cells])

    def lost_totals(self) -> Array:
        """For each row, how many rows have a known and like value wherever it has a value."""
        gappy = [attribute for attribute in self.loose if attribute.missing.any()]
        if not gappy:
            return self.class_totals()
        totals = np.zeros(self.count)
        patterns = joint_codes([truths(attribute.missing) for attribute in gappy], self.count)
        for own in positions_by_code(patterns):
            known = [a for a in self.attributes if not a.missing[own[0]]]
            usable = np.ones(self.count, bool)
            for attribute in known:
                usable &= ~attribute.missing
            rows = np.flatnonzero(usable)
            relation = Relation([a.take(rows) for a in known], len(rows), self.threshold + SLACK)
            totals[own] = relation.class_totals()[np.searchsorted(rows, own)]
        return totals

    def pairs(self, rows: Array, threshold: float) -> Iterator[tuple[Array, Array, Array]]:
        """The similar pairs among `rows`, each once, a bounded number at a time.

        Sorted by exact values and then by one column's lower ends, the only candidates for a row
        are those that follow it and start before it ends.
        """
        exact = partition([a for a in self.attributes if a.exact], self.count)[rows]
        sweeps = [
            (*_sweep(exact, a.ends[0][rows], a.ends[1][rows], threshold), a) for a in self.loose
        ]
        sweeps.sort(key=lambda sweep: int(sweep[1].sum()))
        order, reach, _ = sweeps[0]
        ends = [[end[rows[order]] for end in attribute.ends] for *_, attribute in sweeps]
        ends.append(ends.pop(0))  # the sweep has nearly settled this one, so it filters least
        budget = max(CACHE // 2, len(rows))
        cuts = np.searchsorted(np.cumsum(reach), np.arange(budget, reach.sum(), budget))
        for left in np.split(np.arange(len(rows)), cuts):
            i, j = np.repeat(left, reach[left]), runs(left + 1, reach[left])
            least = np.ones(len(i))
            for low, high in ends:
                least = np.minimum(least, overlap(low[i], high[i], low[j], high[j]))
                kept = np.flatnonzero(least >= threshold)
                i, j, least = i[kept], j[kept], least[kept]
            yield order[i], order[j], least

    def similarities(self, rows: Array, others: Array) -> Array:
        """The matrix of similarities: for two rows, the least over their cells."""
        least = np.ones((len(rows), len(others)))
        for attribute in self.attributes:
            np.minimum(least, attribute.similarity(rows[:, None], others[None]), out=least)
        return least

    def matches(self, rows: Array, others: Array) -> Iterator[Array]:
        """For a block of `rows` at a time, which of the `others` are in their classes."""
        for some in slices(len(rows), len(others)):
            yield self.similarities(rows[some], others) >= self.threshold


def _sweep(groups: Array, low: Array, high: Array, threshold: float) -> tuple[Array, Array]:
    """An order of the rows, and for each how many of the next ones it may be similar to."""
    finite = np.isfinite(low)
    last = high.copy()
    if not (low == high).any():  # a later start leaves too little overlap
        last[finite] -= (high[finite] - low[finite]) * threshold * (1 - 1e-6)
        last[finite] = np.nextafter(last[finite], np.inf)
    starts = np.unique(low)
    keys = groups * (len(starts) + 1) + np.searchsorted(starts, low)
    order = np.argsort(keys)
    limit = groups * (len(starts) + 1) + np.searchsorted(starts, last, "right")
    return order, np.searchsorted(keys[order], limit[order]) - np.arange(1, len(order) + 1)
