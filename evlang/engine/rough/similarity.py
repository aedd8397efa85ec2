"""The similarity relation behind every rough-set method (Han, Chen, Zhang and Li 2014)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce

import numpy as np

from evlang.base.arrays import CACHE, Array, first_seen, runs, slices
from evlang.values.columns import Column, Intervals, Numbers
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

    @cached_property
    def missing(self) -> Array:
        return self.column.missing()

    @cached_property
    def codes(self) -> Array:
        """Small integers, equal where the cells are."""
        column = self.column
        if isinstance(column, Numbers) and not self.exact:  # whole numbers stay quick to code
            column = Numbers(np.where(self.missing, _unused(column.values), column.values))
        codes = column.identity()
        small = codes.dtype.kind == "i" and codes.min(initial=0) >= 0 and codes.max(initial=0) < 16
        return codes if small else column.distinct[0]

    @cached_property
    def values(self) -> Array:
        """The codes that a missing cell could stand for."""
        known = np.flatnonzero(np.bincount(self.codes[~self.missing]))
        return known if len(known) else np.zeros(1, np.intp)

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
        if not isinstance(self.column, Intervals):
            same = self.codes[rows] == self.codes[others]
            return np.asarray(
                same if self.exact else same | self.missing[rows] | self.missing[others], float
            )
        low, high = self.ends
        return overlap(low[rows], high[rows], low[others], high[others])


def _unused(values: Array) -> float:
    top = float(np.fmax.reduce(values, initial=0))
    return top + 1 if top < 2**52 else np.nan


def partition(attributes: Sequence[Attribute], count: int) -> Array:
    """Small codes that are equal where the rows are."""
    return _joint([(attribute.codes, attribute.kinds) for attribute in attributes], count)


def _joint(columns: Iterable[tuple[Array, int]], count: int) -> Array:
    """Codes below 4 · count, from each column's codes and how many kinds it has."""
    codes, kinds = np.zeros(count, np.int64), 1
    for own, more in columns:
        if kinds * more >= 2**62:
            codes, kinds = _compacted(codes, kinds), count
        codes *= more
        codes += own
        kinds *= more
    return codes if kinds <= 4 * count else _compacted(codes, kinds)


def _compacted(codes: Array, kinds: int) -> Array:
    """Sorting values with their positions packed in is several times faster than `argsort`."""
    if kinds << (shift := len(codes).bit_length()) >= 2**63:
        return np.unique(codes, return_inverse=True)[1]
    keys, result = np.sort(codes << shift | np.arange(len(codes))), np.zeros_like(codes)
    result[keys[1:] & (2**shift - 1)] = np.cumsum(keys[1:] >> shift != keys[:-1] >> shift)
    return result


def _following(reach: Array) -> Iterator[tuple[Array, Array]]:
    """Each position with each of the next `reach` ones, a bounded number at a time."""
    budget = max(CACHE // 2, len(reach))
    cuts = np.searchsorted(np.cumsum(reach), np.arange(budget, reach.sum(), budget))
    for left in np.split(np.arange(len(reach)), cuts):
        yield np.repeat(left, reach[left]), runs(left + 1, reach[left])


class Relation:
    """Which rows are alike on some columns. Equal rows are handled once, as a partition."""

    def __init__(self, attributes: Sequence[Attribute], count: int, alpha: float = 0.5) -> None:
        self.attributes, self.count = attributes, count
        self.threshold = alpha - SLACK
        self.loose = [attribute for attribute in attributes if not attribute.exact]

    def class_totals(
        self, weights: Array | None = None, graded: bool = False, lost: bool = False
    ) -> Array:
        """For each row, the sum of `weights` (or 1) over its class or, graded, by similarity.

        There may be several rows of weights. With `lost` values, a row's class has only those
        that have a value wherever it has one.
        """
        cells = partition(self.attributes, self.count)
        layers = [weights] if weights is None or weights.ndim == 1 else weights
        if self.loose:
            cells, firsts = first_seen(cells)
        totals = own = np.array([np.bincount(cells, layer) for layer in layers])
        if self.loose:
            totals = own.astype(float)
            for here, there, counts in self._members(firsts, graded, lost):
                for total, layer in zip(totals, own):
                    total += np.bincount(here, layer[there] * counts, len(layer))
        return np.asarray(
            totals.take(cells, axis=1)
            if weights is not None and weights.ndim > 1
            else totals[0][cells]
        )

    def unlike(self, label: Attribute, lost: bool) -> Array:
        """For each row, how many rows of its class have another label, in one pass."""
        cells = partition([*self.attributes, label], self.count)
        sizes, totals = np.bincount(cells), np.zeros(cells.max() + 1)
        standing = np.empty(len(sizes), np.intp)  # any one row stands for those equal to it
        standing[cells] = np.arange(self.count)
        rows = standing[sizes > 0]
        for here, there, counts in self._members(rows, False, lost):
            here, there = rows[here], rows[there]
            differ = label.codes[here] != label.codes[there]
            np.add.at(totals, cells[here], sizes[cells[there]] * counts * differ * 1.0)
        return np.asarray(totals[cells])

    def _members(
        self, rows: Array, graded: bool, lost: bool
    ) -> Iterator[tuple[Array, Array, Array | float]]:
        """Places among `rows`, those of others in their classes, and how much each counts."""
        for i, j, similarity in self.pairs(rows, 1e-300 if graded else self.threshold):
            for here, there in ((i, j), (j, i)):
                counts, row, other = similarity if graded else 1.0, rows[here], rows[there]
                for attribute in self.loose if lost else ():
                    counts = counts * (attribute.missing[row] >= attribute.missing[other])
                yield here, there, counts

    @cached_property
    def _gappy(self) -> Array:
        return np.asarray(reduce(np.logical_or, (attribute.missing for attribute in self.loose)))

    def has_few_completions(self, rows: Array) -> bool:
        """Whether there would be few rows with each missing cell filled in every way."""
        if any(isinstance(attribute.column, Intervals) for attribute in self.loose):
            return False
        gappy = rows[self._gappy[rows]]
        ways = reduce(
            np.multiply, (np.where(a.missing[gappy], len(a.values), 1.0) for a in self.loose)
        )
        return bool(ways.sum() <= 3 * len(rows) + 100_000)

    def _pairs_by_completion(self, rows: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Rows are alike if their missing cells can be filled to make them equal."""
        gappy = self._gappy[rows]
        owner = np.flatnonzero(gappy)
        fills: list[Array] = []
        for attribute in self.loose:
            missing = attribute.missing[rows[owner]]
            ways = np.where(missing, len(attribute.values), 1)
            fills = [fill.repeat(ways) for fill in fills]
            fills.append(np.where(missing.repeat(ways), runs(np.zeros_like(ways), ways), -1))
            owner = owner.repeat(ways)
        filled, chosen = len(owner), dict(zip(self.loose, fills))

        def completed(attribute: Attribute, copies: Array = rows[owner]) -> tuple[Array, int]:
            codes = attribute.codes[copies]
            if (fill := chosen.get(attribute)) is not None:
                codes = np.where(fill < 0, codes, attribute.values[fill])
            return np.append(codes, attribute.codes), attribute.kinds

        cells = _joint(map(completed, self.attributes), filled + self.count)
        cells = np.append(cells[:filled], cells[filled:][rows[~gappy]])
        owner = np.append(owner, np.flatnonzero(~gappy))
        order = np.flatnonzero(np.bincount(cells)[cells] > 1)
        order = order[np.argsort(cells[order], kind="stable")]
        reach = np.searchsorted(cells[order], cells[order], "right") - np.arange(1, len(order) + 1)
        for i, j in _following(reach):
            i, j = order[i], order[j]
            once = j >= filled  # two rows that lack the same cell meet for each of its values
            both = np.flatnonzero(~once)
            once[both] = ~np.any(
                [(fill[i[both]] > 0) & (fill[j[both]] > 0) for fill in fills], axis=0
            )
            yield owner[i[once]], owner[j[once]], np.ones(int(once.sum()))

    def pairs(self, rows: Array, threshold: float) -> Iterator[tuple[Array, Array, Array]]:
        """The similar pairs among `rows`, each once, a bounded number at a time.

        Sorted by exact values and then by one column's lower ends, the only candidates for a row
        are those that follow it and start before it ends.
        """
        if self.has_few_completions(rows):
            yield from self._pairs_by_completion(rows)
            return
        exact = partition([a for a in self.attributes if a.exact], self.count)[rows]
        sweeps = [
            (*_sweep(exact, a.ends[0][rows], a.ends[1][rows], threshold), a) for a in self.loose
        ]
        sweeps.sort(key=lambda sweep: int(sweep[1].sum()))
        order, reach, _ = sweeps[0]
        ends = [[end[rows[order]] for end in attribute.ends] for *_, attribute in sweeps]
        ends.append(ends.pop(0))  # the sweep has nearly settled this one, so it filters least
        for i, j in _following(reach):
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
