"""Several mass functions about each case, perhaps named and weighted."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Self

import numpy as np

from evlang.base.arrays import Array, ratio
from evlang.base.errors import EvlangError, plural, unknown
from evlang.engine.evidence.frame import Frame, common_frame, is_one_variable
from evlang.engine.evidence.layout import Block, Layout
from evlang.engine.evidence.mass import Mass, long_columns, mass_columns
from evlang.engine.evidence.storage import Masses, stack
from evlang.values.carriers import CaseRows, cases_of
from evlang.values.cases import Cases
from evlang.values.columns import Column, Labels, Numbers, joined
from evlang.values.failures import fail
from evlang.values.joins import free_name
from evlang.values.labels import label_text
from evlang.values.ragged import CaseList, Ragged
from evlang.values.value import is_number


class Sources(Ragged):
    """`masses`, `names` and `weights` have one entry for each row of the layout."""

    kind = "sources"

    def __init__(
        self,
        frame: Frame,
        masses: Masses,
        layout: Layout,
        cases: Cases | None = None,
        names: Column | None = None,
        weights: Array | None = None,
        stated: Array | None = None,
    ) -> None:
        self.frame, self.masses, self.layout = frame, masses, layout
        self.cases, self.names, self.weights = cases, names, weights
        self.stated = weights if stated is None else stated
        """The weights before they were rescaled, in cases where they can stand as they are."""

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
        lone = (
            isinstance(p, Mass) or (names and p.layout.width == 1 and p.weights is None)
            for p in parts
        )
        if all(lone):
            labels = Labels(np.arange(len(parts)).repeat(count), names) if names else None
            return Sources(frame, masses, Layout(np.full(count, len(parts))), cases, labels)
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
        return Sources(
            frame, masses.take(order), layout, cases, named, groups[0].weights, groups[0].stated
        )

    def concatenate(self, others: Sequence[Self]) -> Self | None:
        parts = [self, *others]
        weighted = {part.weights is not None for part in parts}
        if len(weighted) > 1 or not is_one_variable([part.frame for part in parts]):
            return None
        layout = Layout(np.concatenate([part.layout.counts for part in parts]))
        starts = np.cumsum([0, *(len(part.counts) for part in parts)])
        owners = [
            p.layout.spread(np.arange(len(p.counts))) + start for p, start in zip(parts, starts)
        ]
        order = layout.arrange(
            np.concatenate(owners), np.concatenate([p.layout.places for p in parts])
        )
        weights = [part.weights for part in parts if part.weights is not None]
        own = any(part.stated is not part.weights for part in parts)
        stated = [part.stated for part in parts if own and part.stated is not None]
        return type(self)(
            common_frame(part.frame for part in parts),
            stack([part.masses for part in parts]).take(order),
            layout,
            names=joined([part.labels for part in parts]).take(order),
            weights=np.concatenate(weights)[order] if weights else None,
            stated=np.concatenate(stated)[order] if stated else None,
        )

    @property
    def counts(self) -> Array:  # type: ignore[override]
        return self.layout.counts

    def with_masses(self, masses: Masses) -> Self:
        return type(self)(
            self.frame, masses, self.layout, self.cases, self.names, self.weights, self.stated
        )

    def with_weights(self, weights: Array | None) -> Self:
        return type(self)(self.frame, self.masses, self.layout, self.cases, self.names, weights)

    def remembering(self, stated: Array) -> Self:
        """With the weights as they were given, in the cases where none is above 1."""
        fit = self.layout.spread(self.layout.reduce(np.maximum, stated) <= 1)
        stated = np.where(fit, stated, self.shares())
        return type(self)(
            self.frame, self.masses, self.layout, self.cases, self.names, self.weights, stated
        )

    def pooled(self) -> Masses:
        """For each case, the sum of its sources."""
        return self.with_weights(None).fused(lambda block: block.masses.folded(block.width))

    def weighted(self, weights: Array) -> Self:
        """With these weights, times any that there are, rescaled to sum 1 in each case."""
        weights = weights if self.weights is None else weights * self.weights
        totals = self.layout.reduce(np.add, weights)
        fail(totals == 0, EvlangError("the weights are all zero"), self.cases)
        return self.with_weights(ratio(weights, self.layout.spread(totals), 1.0))

    def shares(self) -> Array:
        """The weights, or equal ones."""
        return self.layout.spread(1 / self.layout.counts) if self.weights is None else self.weights

    def per_case(self, formula: Callable[[Block], Array]) -> Array:
        return np.concatenate(list(map(formula, self._blocks())), axis=-1)[..., self.layout.unsort]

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
        shares = self.layout.per_block(self.shares())
        for block in self.layout.blocks(self.masses):
            yield block.masses.scaled(shares(block)).folded(block.width), block.width

    def _at(self, positions: Array) -> Self:
        return self._subset(positions, self.counts[positions], None)

    def head(self, count: int) -> Self:
        if count < 1:
            raise EvlangError("`head` must keep at least one source")
        counts = np.minimum(self.layout.counts, min(count, self.masses.count))
        first = self._subset(np.arange(self.count), counts, self.cases)
        if first.stated is None:
            return first
        rescaled = first.weighted(np.ones(first.masses.count))
        return rescaled if self.stated is self.weights else rescaled.remembering(first.stated)

    def _subset(self, positions: Array, counts: Array, cases: Cases | None) -> Self:
        layout = Layout(counts)
        rows = self.layout.row(layout.spread(positions), layout.places)
        return type(self)(
            self.frame,
            self.masses.take(rows),
            layout,
            cases,
            None if self.names is None else self.names.take(rows),
            None if self.weights is None else self.weights[rows],
            None if self.stated is None or self.stated is self.weights else self.stated[rows],
        )

    @property
    def labels(self) -> Column:
        return Numbers(self.layout.places + 1) if self.names is None else self.names

    def distinct_labels(self) -> list[str]:
        labels = self.labels
        return list(map(label_text, labels.take(labels.distinct[1])))

    def member(self, which: object) -> Mass:
        """A source by its name, or by its place, counted from 1."""
        rows = self._rows_named(which) if isinstance(which, str) else self._rows_at(which)
        return Mass(self.frame, self.masses.take(np.maximum(rows, 0)), self.cases)

    def _rows_named(self, name: str) -> Array:
        labels = self.labels
        if (first := labels.find(name)) is None:
            raise unknown("source", name, self.distinct_labels())
        hits = labels.distinct[0] == labels.distinct[0][first]
        times = self.layout.reduce(np.add, hits)
        several = EvlangError(
            f"several sources are named `{name}`", "take them by position: `s[1]`"
        )
        if times.min() > 1:
            raise several
        fail(times > 1, several, self.cases)
        fail(times == 0, unknown("source", name, ()), self.cases)
        return self.layout.reduce(np.maximum, np.where(hits, np.arange(len(hits)), -1))

    def _rows_at(self, place: object) -> Array:
        def absent(case: int) -> EvlangError:
            among = plural(int(self.counts[case]), "source")
            return EvlangError(
                f"there is no source {label_text(place)} among {among}", "sources count from 1"
            )

        wanted = int(place) if is_number(place) and 1 <= place < 1e15 and place == int(place) else 0
        lacking = (self.counts < wanted) | (not wanted)
        if lacking.all() and self.layout.width:
            raise absent(0)
        fail(lacking, absent, self.cases)
        return np.where(lacking, 0, self.layout.row(np.arange(self.count), wanted - 1))

    def members(self) -> list[Mass]:
        """Of cases with equally many sources."""
        block = Block(self.masses, len(self))
        return [Mass(self.frame, block.source(place), self.cases) for place in range(len(self))]

    def listed(self) -> CaseList:
        rows = self.layout.row(*self.layout.listing())
        return CaseList(
            Mass(self.frame, self.masses.take(rows), Cases(len(rows))), self.counts, self.cases
        )

    def __len__(self) -> int:
        if self.layout.width is None:
            raise EvlangError(
                "the cases have different numbers of sources",
                "keep as many in each with `head(s, n)`, or take one case with `case(s, KEY)`",
            )
        return self.layout.width

    def __bool__(self) -> bool:
        return True

    def case_rows(self, exact: bool) -> CaseRows:
        cases, places = self.layout.listing()
        rows = self.layout.row(cases, places)
        owner, figures = (long_columns if exact else mass_columns)(
            self.frame, self.masses.take(rows)
        )
        taken = [*figures, *self.frame.names]
        columns = {free_name("source", taken): self.labels.take(rows[owner]), **figures}
        if self.weights is not None:
            columns[free_name("weight", taken)] = Numbers(self.weights[rows[owner]], computed=True)
        return cases[owner], columns

    def to_numpy(self) -> Array:
        """Shape (sources, 2ⁿ) or (cases, sources, 2ⁿ)."""
        return np.stack(
            [m.under(m.cases, self.failures).to_numpy() for m in self.members()], axis=-2
        )
