"""Several mass functions about each case, perhaps named and weighted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from evlang.engine.arrays import Array, ratio
from evlang.engine.cases import (
    Cased,
    Cases,
    Notes,
    cases_of,
    fail,
    first_notes,
    select_notes,
)
from evlang.engine.columns import Column, Labels, Numbers, joined
from evlang.engine.errors import EvlangError, plural, unknown
from evlang.engine.evidence.frame import Frame, common_frame
from evlang.engine.evidence.layout import Block, Layout
from evlang.engine.evidence.mass import Mass, long_columns, mass_columns
from evlang.engine.evidence.storage import Masses, stack
from evlang.engine.labels import label_text
from evlang.engine.tables.table import Table, free_name


class Sources(Cased):
    """`masses`, `names` and `weights` have one entry for each row of the layout."""

    kind = "sources"

    def __init__(
        self,
        frame: Frame,
        masses: Masses,
        layout: Layout,
        cases: Cases | None = None,
        notes: Notes = None,
        names: Column | None = None,
        weights: Array | None = None,
    ) -> None:
        self.frame, self.masses, self.layout = frame, masses, layout
        self.cases, self.notes, self.names, self.weights = cases, notes, names, weights

    @staticmethod
    def join(parts: Sequence[Mass | Sources], names: Sequence[str] | None = None) -> Sources:
        """Masses and sources as one, joined by case key."""
        if not parts:
            raise EvlangError("there are no sources: the list is empty")
        frame = common_frame(part.frame for part in parts)
        cases = cases_of(list(parts))
        count = cases.count if cases else 1
        if cases:
            parts = [part.over(cases) for part in parts]
        masses = stack([part.masses for part in parts])
        notes = first_notes(part.notes for part in parts)
        lone = (
            isinstance(p, Mass) or (names and p.layout.width == 1 and p.weights is None)
            for p in parts
        )
        if all(lone):
            labels = Labels(np.arange(len(parts)).repeat(count), names) if names else None
            return Sources(frame, masses, Layout(np.full(count, len(parts))), cases, notes, labels)
        groups = [part if isinstance(part, Sources) else Sources.join([part]) for part in parts]
        if any(group.weights is not None for group in groups) and len(groups) > 1:
            raise EvlangError(
                "weighted sources cannot be joined with others", "join them first, then weight them"
            )
        owners, places, labels_of, before = [], [], [], np.zeros(count, np.intp)
        for group in groups:
            owners.append(group.layout.spread(np.arange(count)))
            places.append(group.layout.places + before[owners[-1]])
            labels_of.append(Numbers(places[-1] + 1) if group.names is None else group.names)
            before = before + group.layout.counts
        layout = Layout(before)
        order = layout.arrange(np.concatenate(owners), np.concatenate(places))
        named = joined(labels_of).take(order)
        return Sources(frame, masses.take(order), layout, cases, notes, named, groups[0].weights)

    @staticmethod
    def concatenate(parts: Sequence[Sources]) -> Sources:
        """The cases of all parts, one after another. All are weighted, or none."""
        layout = Layout(np.concatenate([part.layout.counts for part in parts]))
        starts = np.cumsum([0, *(part.count for part in parts)])
        owners = [p.layout.spread(np.arange(p.count)) + start for p, start in zip(parts, starts)]
        order = layout.arrange(
            np.concatenate(owners), np.concatenate([p.layout.places for p in parts])
        )
        weights = [part.weights for part in parts if part.weights is not None]
        return Sources(
            common_frame(part.frame for part in parts),
            stack([part.masses for part in parts]).take(order),
            layout,
            Cases(len(layout.counts)),
            names=joined([part.labels for part in parts]).take(order),
            weights=np.concatenate(weights)[order] if weights else None,
        )

    def changed(self, **parts: Any) -> Sources:
        return Sources(**(vars(self) | parts))

    def weighted(self, weights: Array) -> Sources:
        """With these weights, times any that there are, rescaled to sum 1 in each case."""
        weights = weights if self.weights is None else weights * self.weights
        totals = self.layout.reduce(np.add, weights)
        notes = fail(totals == 0, EvlangError("the weights are all zero"), self.cases, self.notes)
        return self.changed(weights=ratio(weights, self.layout.spread(totals), 1.0), notes=notes)

    def shares(self) -> Array:
        """The weights, or equal ones."""
        return self.layout.spread(1 / self.layout.counts) if self.weights is None else self.weights

    def per_case(self, formula: Callable[[Block], Array]) -> Array:
        return np.concatenate(list(map(formula, self._blocks())))[self.layout.unsort]

    def per_source(self, formula: Callable[[Block], Array]) -> Array:
        """A number for each row, from a formula that gives (sources, cases) for a block."""
        by_width: dict[int, list[Array]] = {}
        for block in self.layout.blocks(self.masses):
            by_width.setdefault(block.width, []).append(formula(block))
        return np.concatenate([np.hstack(parts).ravel() for parts in by_width.values()])

    def fused(self, rule: Callable[[Block], Masses]) -> Masses:
        """One row for each case."""
        return self._in_order(list(map(rule, self._blocks())))

    def _blocks(self) -> Iterator[Block]:
        """Weighted sources count as that many copies of their average."""
        if self.weights is None:
            return self.layout.blocks(self.masses)
        return (Block(mean, 1, width) for mean, width in self._averages())

    def _in_order(self, parts: list[Masses]) -> Masses:
        return stack(parts) if self.layout.width else stack(parts).take(self.layout.unsort)

    def average(self) -> Masses:
        return self._in_order([mean for mean, _ in self._averages()])

    def _averages(self) -> Iterator[tuple[Masses, int]]:
        grids = dict(zip(dict(self.layout.groups), self.layout.grids(self.shares())))
        for block in self.layout.blocks(self.masses):
            shares, grids[block.width] = np.hsplit(grids[block.width], [block.cases])
            yield block.masses.scaled(shares.ravel()).folded(block.width), block.width

    def select(self, positions: Array, cases: Cases | None) -> Sources:
        return self._subset(positions, self.layout.counts[positions], cases)

    def head(self, count: int) -> Sources:
        if count < 1:
            raise EvlangError("`head` must keep at least one source")
        counts = np.minimum(self.layout.counts, min(count, self.masses.count))
        first = self._subset(np.arange(self.count), counts, self.cases)
        return first if first.weights is None else first.weighted(np.ones(first.masses.count))

    def _subset(self, positions: Array, counts: Array, cases: Cases | None) -> Sources:
        layout = Layout(counts)
        rows = self.layout.row(layout.spread(positions), layout.places)
        return Sources(
            self.frame,
            self.masses.take(rows),
            layout,
            cases,
            select_notes(self.notes, positions),
            None if self.names is None else self.names.take(rows),
            None if self.weights is None else self.weights[rows],
        )

    @property
    def labels(self) -> Column:
        return Numbers(self.layout.places + 1) if self.names is None else self.names

    def distinct_labels(self) -> list[str]:
        labels = self.labels
        return list(map(label_text, labels.take(labels.distinct[1])))

    def rows_named(self, name: object) -> Array:
        """For each case, the row of the source with this name, or −1."""
        labels = self.labels
        first = labels.find(name)
        if first is None:
            raise unknown("source", label_text(name), self.distinct_labels())
        hits = labels.distinct[0] == labels.distinct[0][first]
        if self.layout.reduce(np.add, hits).max() > 1:
            raise EvlangError(
                f"several sources are named `{label_text(name)}`", "take them by position: `s[1]`"
            )
        return self.layout.reduce(np.maximum, np.where(hits, np.arange(len(hits)), -1))

    def __getitem__(self, which: Any) -> Mass:
        """A source by its name, or by its place, counted from 1."""
        everyone, most = np.arange(self.count), int(self.layout.counts.max())
        if isinstance(which, str):
            rows = self.rows_named(which)
        elif isinstance(which, int | float) and which == int(which) and 1 <= which <= most:
            rows = np.where(
                which <= self.layout.counts, self.layout.row(everyone, int(which) - 1), -1
            )
        else:
            raise EvlangError(
                f"there is no source {label_text(which)} among {plural(most, 'source')}",
                "sources count from 1",
            )
        absent = EvlangError(f"it has no source `{label_text(which)}`")
        notes = fail(rows < 0, absent, self.cases, self.notes)
        return Mass(self.frame, self.masses.take(np.maximum(rows, 0)), self.cases, notes)

    def __len__(self) -> int:
        if self.layout.width is None:
            raise EvlangError(
                "the cases have different numbers of sources, so these cannot be taken one by one",
                "keep as many in each with `head(s, n)`, or take one case with `case(s, KEY)`",
            )
        return self.layout.width

    def __iter__(self) -> Iterator[Mass]:
        block = Block(self.masses, len(self))
        return (Mass(self.frame, block.source(i), self.cases, self.notes) for i in range(len(self)))

    def rows(self) -> Table:
        return self._table(mass_columns)

    def records(self) -> Table:
        return self._table(long_columns)

    def _table(self, describe: Callable[..., tuple[Array, dict[str, Column]]]) -> Table:
        cases, places = self.layout.listing()
        rows = self.layout.row(cases, places)
        owner, columns = describe(
            self.frame, self.masses.take(rows), select_notes(self.notes, cases)
        )
        columns = {
            free_name("source", [*columns, *self.frame.names]): self.labels.take(rows[owner]),
            **columns,
        }
        if self.weights is not None:
            name = free_name("weight", [*columns, *self.frame.names])
            columns[name] = Numbers(self.weights[rows[owner]], computed=True)
        return self.labelled(columns, cases[owner])

    def to_numpy(self) -> Array:
        """Shape (sources, 2ⁿ) or (cases, sources, 2ⁿ)."""
        return np.stack([mass.to_numpy() for mass in self], axis=-2)
