"""A list or a table for each case, whose length may differ from case to case."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Literal, Self

import numpy as np

from evlang.base.arrays import Array, runs, starts_of
from evlang.values.carriers import Cased, CaseRows, PerCase, as_column, cases_of, each, taken
from evlang.values.cases import Cases
from evlang.values.columns import Intervals, Labels, Numbers, Strays, repeated
from evlang.values.failures import failed
from evlang.values.joins import free_name, stacked
from evlang.values.table import Table
from evlang.values.value import Value


class Ragged(Cased):
    """Each case holds several things: items, rows or sources."""

    counts: Array

    def head(self, count: int) -> Self:
        raise NotImplementedError

    def listed(self) -> CaseList:
        """What `for` goes through in each case."""
        raise NotImplementedError


class _EndToEnd(Ragged):
    """All that the first case holds, then all that the second does, and so on."""

    def _holding(self, rows: Array, counts: Array) -> Self:
        raise NotImplementedError

    @cached_property
    def starts(self) -> Array:
        return starts_of(self.counts)

    @cached_property
    def owner(self) -> Array:
        return np.arange(len(self.counts)).repeat(self.counts)

    def _at(self, positions: Array) -> Self:
        counts = self.counts[positions]
        return self._holding(runs(self.starts[positions], counts), counts)

    def head(self, count: int) -> Self:
        counts = np.minimum(self.counts, count)
        return self._holding(runs(self.starts, counts), counts)

    def _ranges(self, positions: Array) -> Iterator[tuple[int, int]]:
        starts = self.starts[positions]
        return zip(starts.tolist(), (starts + self.counts[positions]).tolist())


Form = Literal["column", "list", "even"]
"""What the lists are: a table's column, lists, or lists that are written with as many items."""


class CaseList(_EndToEnd):
    """`items` is a value with one case for each item of each list.

    While an item-by-item operation is under way, single items may have failed: the list is then
    unsettled, and `cases` is None if it is one plain list.
    """

    kind = "a list"

    def __init__(
        self, items: Value, counts: Array, cases: Cases | None, form: Form = "list"
    ) -> None:
        self.items, self.counts, self.cases, self.form = items, counts, cases, form

    def _holding(self, rows: Array, counts: Array) -> Self:
        return type(self)(self.items_at(rows, Cases(len(rows))), counts, self.cases, self.form)

    def items_at(self, rows: Array | None, cases: Cases) -> Value:
        """Some of the items, or all, as these cases."""
        return taken(self.items, rows, cases) if cases.count else no_values(cases)

    def _each(self, positions: Array) -> list[Value]:
        if self.form == "column" and isinstance(self.items, PerCase):
            cells = self.items.column
            return [
                cells if stop - start == len(cells) else cells.take(np.arange(start, stop))
                for start, stop in self._ranges(positions)
            ]
        counts = self.counts[positions]
        items = iter(each(self.items, runs(self.starts[positions], counts)))
        return [list(islice(items, count)) for count in counts.tolist()]

    def listed(self) -> CaseList:
        return self

    def to_numpy(self) -> Array:
        """Shape (cases, items) for lists of numbers, with NaN where a case has fewer or failed."""
        if not (isinstance(self.items, PerCase) and isinstance(self.items.column, Numbers)):
            return super().to_numpy()
        filled = np.arange(self.counts.max()) < self.counts[:, None]
        array = np.full(filled.shape, np.nan)
        array[filled] = self.items.column.values
        array[failed(self.failures, self.count)] = np.nan
        return array

    def shapes(self) -> Array | None:
        """Short lists of one length can be a plain list of values with cases."""
        whole = isinstance(self.items, PerCase) and isinstance(
            self.items.column, Intervals | Strays
        )
        return None if whole or self.counts.max() > max(64, self.count) else self.counts

    def opened(self, positions: Array, cases: Cases) -> list[Value]:
        starts = self.starts[positions]
        return [self.items_at(starts + place, cases) for place in range(self.counts[positions[0]])]

    def case_rows(self, exact: bool) -> CaseRows:
        items = self.items
        if isinstance(items, dict) and (inner := cases_of(items)):
            return self.owner, {name: as_column(field, inner) for name, field in items.items()}
        if isinstance(items, Cased) and not isinstance(items, PerCase | CaseList):
            item, columns = items.case_rows(exact)
            place = Numbers(item - self.starts[self.owner[item]] + 1)
            return self.owner[item], {free_name(items.item_name, columns): place, **columns}
        everyone = np.arange(self.count)
        return everyone, {"value": Labels.of(self._each(everyone))}


class CaseTable(_EndToEnd):
    """`stacked` holds the rows of all cases. Its key names rows within a case."""

    kind = "a table"
    cases: Cases

    def __init__(self, stacked: Table, counts: Array, cases: Cases) -> None:
        self.stacked, self.counts, self.cases = stacked, counts, cases

    def _holding(self, rows: Array, counts: Array) -> Self:
        return type(self)(self.stacked.take(rows), counts, self.cases)

    def _each(self, positions: Array) -> list[Value]:
        return [self.stacked.take(np.arange(*ends)) for ends in self._ranges(positions)]

    def concatenate(self, others: Sequence[Self]) -> Self | None:
        tables = [part.stacked for part in (self, *others)]
        first = tables[0]
        if any(_outline(table) != _outline(first) for table in tables):
            return None
        whole = replace(first, columns=stacked(tables).columns, origin=None)
        return type(self)(whole, np.concatenate([p.counts for p in (self, *others)]), self.cases)

    def column(self, name: object) -> CaseList:
        cells = self.stacked.column(name)
        return CaseList(PerCase(cells, Cases(len(cells))), self.counts, self.cases, "column")

    def listed(self) -> CaseList:
        inner = Cases(len(self.stacked))
        rows = {name: PerCase(cells, inner) for name, cells in self.stacked.columns.items()}
        return CaseList(rows, self.counts, self.cases)

    def case_rows(self, exact: bool) -> CaseRows:
        return self.owner, self.stacked.columns


def _outline(table: Table) -> object:
    """What tables must share to be stacked. Stray words must still name their own rows."""
    kinds = [(n, c if isinstance(c, Strays) else type(c)) for n, c in table.columns.items()]
    return kinds, table.key, table.decision, table.cost, table.benefit, table.weights, table.subject


def no_values(cases: Cases) -> PerCase:
    """`*` for every case."""
    return PerCase(repeated(None, cases.count), cases)


def table_for_each(rows: Table, cases: Cases | None) -> Table | CaseTable:
    """From equally many rows for each case."""
    if not cases:
        return rows
    return CaseTable(rows, np.full(cases.count, len(rows) // cases.count), cases)
