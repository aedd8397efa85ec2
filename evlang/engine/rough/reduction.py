"""Reducts: minimal sets of columns that tell apart every pair of rows that must be told apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array, first_seen
from evlang.engine.rough.roughsets import RoughTable
from evlang.engine.rough.similarity import Attribute, partition

Step = tuple[str, int]
"""A column that was added, and how many pairs were still confused after it."""


def reduct(rough: RoughTable, by_entropy: bool) -> tuple[list[str], list[Step]]:
    """Add the column that leaves the fewest pairs confused, then prune what became needless.

    Counting pairs, rather than the region, makes progress even where no single column helps.
    """
    by_entropy = by_entropy and rough.table.decision is not None
    exact = all(attribute.exact for attribute in rough.attributes.values())
    confusion = (_PartitionConfusion if exact else _Confusion)(rough, by_entropy)
    chosen: list[str] = []
    steps: list[Step] = []
    left = confusion.of(chosen)
    while left:
        candidates = [name for name in rough.names if name not in chosen]
        adding = confusion.extender(chosen)
        scores = [adding(name) for name in candidates]
        left = min(scores)
        chosen.append(candidates[scores.index(left)])
        steps.append((chosen[-1], left))
    for name in reversed(chosen[:-1]):
        if not confusion.of(rest := [other for other in chosen if other != name]):
            chosen = rest
    return chosen, steps


class _Confusion:
    """Counts the pairs that some columns confuse although all columns together do not."""

    def __init__(self, rough: RoughTable, by_entropy: bool) -> None:
        self.rough, self.by_entropy = rough, by_entropy
        self._kept: list[tuple[Array, Array, Array]] = []

    def of(self, names: list[str]) -> int:
        rough = self.rough
        extra = rough.strangers(names) - rough.conflicts
        return int(extra.sum() if self.by_entropy else extra[rough.region].sum())

    def extender(self, names: list[str]) -> Callable[[str], int]:
        """Scores one more column. One pass over the pairs that are still alike scores them all."""
        rough, relation = self.rough, self.rough.relation(names)
        if not relation.loose or self._alike(names) > 16 * rough.count:
            distinct = np.count_nonzero(np.bincount(partition(relation.attributes, rough.count)))
            if (
                not relation.loose or 2 * distinct < rough.count
            ):  # equal rows are better taken together
                return lambda name: self.of([*names, name])
        scores = {name: 0 for name in rough.names if name not in names}
        for i, j, weights in self._pairs(names):
            for name in scores:
                alike = rough.attributes[name].similarity(i, j) >= relation.threshold
                scores[name] += int(weights @ alike)
        floor = (
            rough.conflicts.sum() * self.by_entropy
            if rough.table.decision
            else rough.class_sizes.sum() - rough.count
        )
        return lambda name: scores[name] - int(floor)

    def _alike(self, names: list[str]) -> float:
        return 0 if self._kept else float(self.rough.relation(names).class_totals().sum())

    def _pairs(self, names: list[str]) -> Iterator[tuple[Array, Array, Array]]:
        """Those that count, with their weights. Once they are few, each round only sifts them."""
        rough, relation = self.rough, self.rough.relation(names)
        if self._kept:
            last = rough.attributes[names[-1]]
            still = [last.similarity(i, j) >= relation.threshold for i, j, _ in self._kept]
            self._kept = [(i[s], j[s], w[s]) for (i, j, w), s in zip(self._kept, still)]
            yield from self._kept
            return
        kept, room = [], 8 * rough.count
        for i, j, _ in relation.pairs(np.arange(rough.count), relation.threshold):
            if rough.table.decision:
                differ = np.flatnonzero(rough.decision.codes[i] != rough.decision.codes[j])
                i, j = i[differ], j[differ]
            yield (
                found := (
                    i,
                    j,
                    np.full(len(i), 2.0)
                    if self.by_entropy
                    else 1.0 * rough.region[i] + rough.region[j],
                )
            )
            if (room := room - len(i)) >= 0:
                kept.append(found)
        self._kept = kept if room >= 0 else []


class _PartitionConfusion(_Confusion):
    """The same from counts alone, where classes do not overlap."""

    def __init__(self, rough: RoughTable, by_entropy: bool) -> None:
        super().__init__(rough, by_entropy)
        self.labels, self.floor = partition(list(rough.attributes.values()), rough.count), 0
        if rough.table.decision:
            cells, decisions = self.labels, rough.decision.codes
            boundary = _mixed(cells, decisions)
            # Rows outside the region need only stay apart from those inside it.
            self.labels = (
                decisions if by_entropy else np.where(boundary, decisions.max() + 1, decisions)
            )
            self.floor = _confused(cells, self.labels) if by_entropy else 0

    def _cells(self, names: list[str]) -> Array:
        return partition([self.rough.attributes[name] for name in names], self.rough.count)

    def of(self, names: list[str]) -> int:
        return _confused(self._cells(names), self.labels) - self.floor

    def extender(self, names: list[str]) -> Callable[[str], int]:
        cells, labels = self._cells(names), self.labels
        mixed = _mixed(cells, labels)
        rows = (
            slice(None) if mixed.mean() > 0.7 else np.flatnonzero(mixed)
        )  # pure classes stay pure
        cells, labels = cells[rows], labels[rows]
        width, kinds = int(cells.max()) + 1, int(labels.max()) + 1
        both = labels * width + cells

        def adding(name: str) -> int:
            attribute: Attribute = self.rough.attributes[name]
            codes, size = attribute.codes[rows], attribute.kinds * kinds * width
            if size > 4 * len(cells):
                return _confused(_compact(codes * width + cells), labels) - self.floor
            counts = np.bincount(codes * (kinds * width) + both, minlength=size)
            return (
                _squares(counts.reshape(-1, kinds, width).sum(axis=1))
                - _squares(counts)
                - self.floor
            )

        return adding


def _mixed(cells: Array, labels: Array) -> Array:
    """The rows whose cell has more than one label."""
    some = np.empty(cells.max() + 1, np.intp)
    some[cells] = labels
    return np.asarray((np.bincount(cells, some[cells] != labels) > 0)[cells])


def _compact(codes: Array) -> Array:
    return codes if codes.max() <= 4 * len(codes) else first_seen(codes)[0]


def _squares(counts: Array) -> int:
    return int(np.vdot(counts, counts))


def _confused(cells: Array, labels: Array) -> int:
    """Ordered pairs of rows in one cell with different labels."""
    both = _compact(cells * (labels.max() + 1) + labels)
    return _squares(np.bincount(cells)) - _squares(np.bincount(both))


def all_reducts(rough: RoughTable) -> list[list[str]]:
    """Keep the minimal sets that separate the pairs seen so far; one that fails shows another."""
    instead = "`reduce` finds one reduct, and `core` the columns that all of them share"
    limits.require(len(rough.names), limits.REDUCT_COLUMNS, "columns", instead)
    flags = np.uint64(1) << np.arange(len(rough.names), dtype=np.uint64)
    proven: list[int] = []
    candidates = np.zeros(1, np.uint64)
    while len(candidates):
        smallest = int(np.argmin(np.bitwise_count(candidates)))
        candidate = candidates[smallest]
        names = [name for name, flag in zip(rough.names, flags) if candidate & flag]
        confused = np.flatnonzero(rough.region & (rough.strangers(names) > 0))
        if not len(confused):
            proven.append(int(candidate))
            candidates = np.delete(candidates, smallest)
            continue
        needed = _separating_columns(rough, int(confused[0]), flags, candidate)
        candidates = _also_meeting(candidates, needed, flags, proven)
        limits.require(len(candidates) + len(proven), limits.REDUCTS, "candidate reducts", instead)
    found = [[i for i, flag in enumerate(flags.tolist()) if mask & flag] for mask in proven]
    return [[rough.names[i] for i in places] for places in sorted(found, key=lambda p: (len(p), p))]


def _separating_columns(rough: RoughTable, row: int, flags: Array, unable: np.uint64) -> np.uint64:
    """The columns that separate the row from the nearest stranger that `unable` cannot."""
    everyone, masks = np.arange(rough.count), np.zeros(rough.count, np.uint64)
    for name, flag in zip(rough.names, flags):
        masks |= flag * ~next(rough.relation([name]).matches(np.array([row]), everyone))[0]
    if rough.table.decision:
        masks = masks[rough.decision.codes != rough.decision.codes[row]]
    masks = masks[(masks != 0) & (masks & unable == 0)]
    return np.uint64(masks[np.argmin(np.bitwise_count(masks))])


def _also_meeting(
    candidates: Array, needed: np.uint64, flags: Array, proven: Sequence[int]
) -> Array:
    """One step of Berge's algorithm for minimal transversals."""
    fine = candidates[candidates & needed != 0]
    short = candidates[candidates & needed == 0]
    settled, grown = np.concatenate([fine, np.array(proven, np.uint64)]), [fine]
    for flag in flags[flags & needed != 0]:
        smaller = settled[settled & needed == flag] ^ flag
        grown.append(short[(smaller & ~short[:, None] != 0).all(axis=1)] | flag)
    return np.concatenate(grown)
