"""Several masses on one frame, side by side."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evlang.base.arrays import leaders
from evlang.engine.evidence import measures
from evlang.engine.evidence.mass import Mass, mass_columns
from evlang.engine.evidence.storage import stack
from evlang.values.carriers import cases_of
from evlang.values.columns import Column, Labels, Numbers, repeated
from evlang.values.failures import failed, joined_failures
from evlang.values.joins import free_name
from evlang.values.ragged import CaseTable
from evlang.values.table import Subject, Table


@dataclass(frozen=True)
class Comparison(Subject):
    """A row for each mass, under its name in the column `heading`."""

    heading: str

    def in_columns(self, names: Mapping[str, str]) -> Subject | None:
        return Comparison(names[self.heading]) if self.heading in names else None


def side_by_side(
    masses: Mapping[str, Mass], heading: str, judged: bool = False
) -> Table | CaseTable:
    """A row for each mass, with a note if it has no answer.

    `judged` adds the hypothesis that wins, and the columns that do not depend on the case.
    """
    cases = cases_of(dict(masses))
    parts = [mass.over(cases) if cases else mass for mass in masses.values()]
    frame, count = parts[0].frame, parts[0].count
    order = np.arange(len(parts) * count).reshape(-1, count).T.ravel()
    failures = joined_failures([part.failures for part in parts], [count] * len(parts))
    failures = failures and failures.take(order)
    rows, lost = stack([part.masses for part in parts]).take(order), failed(failures, len(order))
    shown = np.where(lost, np.argmin(lost), np.arange(len(order)))  # a stand-in adds no column
    owner, figures = mass_columns(frame, rows.take(shown), summarize=judged)
    once = np.flatnonzero(~lost[owner] | (np.diff(owner, prepend=-1) > 0))
    if judged:
        figures = {frame.spell(0): Numbers(np.zeros(len(order)), computed=True), **figures}
        shares = rows.measure(measures.pignistic)
        winners = frame.choices(leaders(shares)).masked(shares.sum(axis=0) == 0)
        figures = {**figures, free_name("best", figures): winners}
    key, owner = free_name(heading, figures), owner[once]
    columns: dict[str, Column] = {key: Labels(owner % len(parts), list(masses))}
    columns |= {name: column.take(once).masked(lost[owner]) for name, column in figures.items()}
    if failures or judged:
        notes = failures.notes().pick(owner) if failures else repeated("", len(owner))
        columns[free_name("note", columns)] = notes
    table = Table(columns)
    if len(owner) == len(order):  # else there are too many sets for a column each
        table = Table(columns, key=key, subject=Comparison(key))
    return CaseTable(table, np.bincount(owner // len(parts)), cases) if cases else table
