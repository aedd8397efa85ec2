"""Filling unknown interval ends by generalised information entropy (Han, Chen, Zhang, Li 2014)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evlang.base import limits
from evlang.base.arrays import CACHE, TIE, Array, first_seen
from evlang.base.errors import EvlangError
from evlang.engine.rough.similarity import Attribute, Relation, overlap
from evlang.values.columns import Intervals, numeric
from evlang.values.labels import decimal_places
from evlang.values.table import Subject, Table


class Growth(NamedTuple):
    """How one cell was filled: from its anchor to its end, in this direction (+1 or −1)."""

    row: int
    anchor: float
    sign: int
    end: float


class Filler:
    """One column: its complete cells, and the cells to fill against them."""

    def __init__(self, table: Table, name: str, step: float | None = None) -> None:
        self.table, self.name, self._step = table, name, step
        self.low, self.high = table.ends(name)
        self.complete = ~(np.isnan(self.low) | np.isnan(self.high))
        if not self.complete.any():
            raise EvlangError(
                f"column `{name}` has no complete cell to fill {table.row_name(0)} from",
                "give it one, or `drop` the column",
            )
        self.lowest = float(self.low[self.complete].min())
        self.highest = float(self.high[self.complete].max())

    def by_range(self) -> Intervals:
        low = np.where(np.isnan(self.low), np.fmin(self.lowest, self.high), self.low)
        return Intervals(low, np.where(np.isnan(self.high), np.fmax(self.highest, low), self.high))

    def by_entropy(self, sign: int) -> tuple[Intervals, list[Growth]]:
        """The filled column, and the growth from each distinct anchor."""
        rows = np.flatnonzero(~self.complete)
        low, high = self.low[rows], self.high[rows]
        signs = np.where(np.isnan(low) == np.isnan(high), sign, np.where(np.isnan(high), 1, -1))
        anchors = np.fmin(low, high)
        if (blank := np.isnan(anchors)).any():
            anchors[blank] = self._extremes_by_decision(sign)[rows[blank]]
        codes, firsts = first_seen(2 * first_seen(anchors)[0] + (signs > 0))
        growths = [
            Growth(
                int(rows[i]),
                anchor := float(anchors[i]),
                int(signs[i]),
                self._end(anchor, int(signs[i])),
            )
            for i in firsts
        ]
        ends = np.array([growth.end for growth in growths])[codes]
        filled = Intervals(self.low.copy(), self.high.copy())
        filled.low[rows], filled.high[rows] = np.minimum(anchors, ends), np.maximum(anchors, ends)
        return filled, growths

    def _extremes_by_decision(self, sign: int) -> Array:
        """For each row, the lowest (or highest) value among the rows with its decision."""
        values = sign * (self.low if sign > 0 else self.high)
        extremes = np.full(len(values), np.inf)
        if self.table.decision:
            decisions = self.table.usable(self.table.decision)
            codes, usable = decisions.distinct[0], self.complete & ~decisions.missing()
            np.minimum.at(extremes, codes[usable], values[usable])
            extremes = extremes[codes]
        return np.asarray(
            sign * np.where(np.isinf(extremes), values[self.complete].min(), extremes)
        )

    @cached_property
    def step(self) -> float:
        span = self.highest - self.lowest
        if self._step is not None:
            limits.require(span / self._step, limits.FILL_STEPS, "steps", "take a larger `step`")
            return self._step
        known = np.concatenate([self.low, self.high])
        known = known[~np.isnan(known)]
        finest = int(np.floor(np.log10(10_000 / span) + 1e-9)) if span else 0
        places = next((p for p in range(finest) if (np.round(known, p) == known).all()), finest)
        return float(f"1e{-places}")

    @cached_property
    def _cells(self) -> tuple[Array, Array, Array, Array]:
        """The distinct complete cells: ends, how often each occurs, and its sum of similarities."""
        column = numeric(self.low[self.complete], self.high[self.complete])
        sums = Relation([Attribute(column)], len(column)).class_totals(graded=True)
        codes, firsts = column.distinct
        rows = np.flatnonzero(self.complete)[firsts]
        return self.low[rows], self.high[rows], np.bincount(codes).astype(float), sums[firsts]

    @cached_property
    def baseline(self) -> float:
        """H′₀, of the complete cells alone."""
        _, _, counts, sums = self._cells
        return float(np.log2(counts.sum()) - counts @ np.log2(sums) / counts.sum())

    def curve(self, anchor: float, sign: int) -> Iterator[tuple[Array, Array]]:
        """The free end and H′ at each step, a stretch at a time, as a search often stops early.

        Adding an interval changes only the sums of the cells that it overlaps.
        """
        low, high, counts, sums = self._cells
        room = sign * ((self.highest if sign > 0 else self.lowest) - anchor)
        steps = int(np.floor(room / self.step + 1e-9))
        limits.require(steps, limits.FILL_STEPS, "steps", "take a larger `step`")
        places = max(decimal_places(anchor), decimal_places(self.step))
        n, before = counts.sum() + 1, self.baseline
        log_sums = (np.log2(n - 1) - before) * (n - 1)
        start, length = 1, 32
        while start <= steps:
            ends = anchor + sign * self.step * np.arange(start, min(start + length, steps + 1))
            ends = np.round(ends, places) if places <= 15 else ends
            near = np.flatnonzero((low <= max(anchor, ends[-1])) & (high >= min(anchor, ends[-1])))
            grown = np.minimum(anchor, ends)[:, None], np.maximum(anchor, ends)[:, None]
            similarity = overlap(*grown, low[near], high[near])
            added = np.log2(1 + similarity / sums[near]) @ counts[near]
            added += np.log2(1 + similarity @ counts[near])
            yield ends, np.log2(n) - (log_sums + added) / n
            start, length = start + length, max(8, min(2 * length, CACHE // (len(near) + 1)))

    def whole_curve(self, growth: Growth) -> tuple[Array, Array]:
        ends, entropies = zip((np.empty(0), np.empty(0)), *self.curve(growth.anchor, growth.sign))
        return np.concatenate(ends), np.concatenate(entropies)

    def _end(self, anchor: float, sign: int) -> float:
        ends, entropies = [np.empty(0)], [np.empty(0)]
        for stretch, entropy in self.curve(anchor, sign):
            fallen = np.flatnonzero(entropy <= self.baseline + TIE)
            if len(fallen):
                before = np.concatenate([*ends, stretch[: fallen[0]]])
                return float(before[-1] if len(before) else stretch[0])
            ends.append(stretch)
            entropies.append(entropy)
        whole = np.concatenate(entropies)
        return (
            float(np.concatenate(ends)[np.argmax(whole <= whole.min() + TIE)])
            if len(whole)
            else anchor
        )


@dataclass(frozen=True, eq=False)
class Filled(Subject):
    """What `fill` gives: how its cells grew, and where its rows and columns stood at the time."""

    grown: Sequence[tuple[Filler, Growth]]
    rows: Array
    columns: Mapping[str, str]

    def in_rows(self, index: Array) -> Subject:
        return replace(self, rows=self.rows[index])

    def in_columns(self, names: Mapping[str, str]) -> Subject | None:
        return replace(
            self, columns={names[n]: own for n, own in self.columns.items() if n in names}
        )

    def growths(self) -> list[tuple[Filler, Growth]]:
        """Those of the cells that are still in the table."""
        rows, names = set(self.rows.tolist()), set(self.columns.values())
        return [(f, growth) for f, growth in self.grown if growth.row in rows and f.name in names]
