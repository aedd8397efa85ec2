"""A table for each case, such as the ranking of a batch of masses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from evlang.engine.arrays import Array
from evlang.engine.cases import Cased, Cases, Notes, PerCase, select_notes
from evlang.engine.tables.table import Table


class CaseTable(Cased):
    """`stacked` holds `height` rows for the first case, then as many for the second, and so on."""

    kind = "a table"
    cases: Cases

    def __init__(self, stacked: Table, cases: Cases, notes: Notes) -> None:
        self.stacked, self.cases, self.notes = stacked, cases, notes
        self.height = len(stacked) // cases.count

    def _take(self, positions: Array, height: int) -> Table:
        table = self.stacked.take((positions[:, None] * self.height + np.arange(height)).ravel())
        table.made_by = self.stacked.made_by
        return table

    def select(self, positions: Array, cases: Cases | None) -> Any:
        table = self._take(positions, self.height)
        return CaseTable(table, cases, select_notes(self.notes, positions)) if cases else table

    def head(self, count: int) -> CaseTable:
        return CaseTable(
            self._take(np.arange(self.count), min(count, self.height)), self.cases, self.notes
        )

    def column(self, name: object) -> list[PerCase]:
        column, starts = self.stacked.column(name), np.arange(self.count) * self.height
        return [self.lift(column.take(starts + row)) for row in range(self.height)]

    def __len__(self) -> int:
        return self.height

    def __iter__(self) -> Iterator[dict[str, Any]]:
        names = self.stacked.columns
        return (dict(zip(names, cells)) for cells in zip(*map(self.column, names)))

    def rows(self) -> Table:
        owner, columns = np.arange(self.count).repeat(self.height), self.stacked.columns
        if self.notes is not None:
            failed = self.notes.codes[owner] >= 0
            kept = np.flatnonzero(~failed | (np.arange(len(owner)) % self.height == 0))
            owner, columns = (
                owner[kept],
                {n: c.masked(failed).take(kept) for n, c in columns.items()},
            )
        return self.labelled(columns, owner)


def table_for_each(stacked: Table, like: Cased) -> Table | CaseTable:
    return CaseTable(stacked, like.cases, like.notes) if like.cases else stacked
