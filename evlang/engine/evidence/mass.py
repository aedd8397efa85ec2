"""The mass function, for one case or for many."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from evlang.engine.arrays import Array
from evlang.engine.cases import Cased, Cases, Notes, cases_of, select_notes
from evlang.engine.columns import Column, Labels, Numbers, joined
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.storage import Masses, stack, to_matrix
from evlang.engine.tables.table import Table, free_name

_WIDEST = 64
"""With more focal sets than this, several masses print one focal set a row."""


class Mass(Cased):
    """One row of masses for each case. A case with no answer holds a vacuous stand-in."""

    kind = "a mass"

    def __init__(
        self, frame: Frame, masses: Masses, cases: Cases | None = None, notes: Notes = None
    ) -> None:
        self.frame, self.masses, self.cases, self.notes = frame, masses, cases, notes

    def select(self, positions: Array, cases: Cases | None) -> Mass:
        return Mass(
            self.frame, self.masses.take(positions), cases, select_notes(self.notes, positions)
        )

    def __getitem__(self, subset: Any) -> Any:
        return self.lift(self.masses.of(self.frame.mask(subset)))

    def rows(self) -> Table:
        if not self.cases:
            return Table(long_columns(self.frame, self.masses, None, spelt=True)[1])
        owner, columns = mass_columns(self.frame, self.masses, self.notes)
        return self.labelled(columns, owner)

    def records(self) -> Table:
        owner, columns = long_columns(self.frame, self.masses, self.notes)
        return self.labelled(columns, owner)

    def to_numpy(self) -> Array:
        """Shape (2ⁿ,), or (cases, 2ⁿ) with NaN for a case with no answer."""
        values = self.masses.dense().values.T.copy()
        if self.notes is not None:
            values[self.notes.codes >= 0] = np.nan
        return values if self.cases else values[0]

    def to_dict(self) -> dict[Any, Any]:
        """The mass of each focal set, which is a tuple of hypotheses."""
        subsets = map(self.frame.subset, bits.decode(focal := self.masses.focal()))
        return {s.members: self.lift(row) for s, row in zip(subsets, to_matrix(self.masses, focal))}


def answered(masses: Masses, notes: Notes) -> Masses:
    """Without the stand-ins of the rows that have no answer."""
    return masses if notes is None else masses.scaled(1.0 * (notes.codes < 0))


def mass_columns(frame: Frame, masses: Masses, notes: Notes) -> tuple[Array, dict[str, Column]]:
    """A column for each focal set, if they are few, and the row of masses behind each row."""
    focal = (
        answered(masses, notes).focal()
        if notes is None or notes.missing().any()
        else masses.focal()
    )
    if focal.shape[1] > _WIDEST:
        return long_columns(frame, masses, notes, spelt=True)
    values = to_matrix(answered(masses, notes), focal)
    if notes is not None:
        values[:, notes.codes >= 0] = np.nan
    columns = zip(map(frame.spell, bits.decode(focal)), values)
    return np.arange(masses.count), {name: Numbers(row, computed=True) for name, row in columns}


def long_columns(
    frame: Frame, masses: Masses, notes: Notes, spelt: bool = False
) -> tuple[Array, dict[str, Column]]:
    """The columns `set` and `mass`, and the row of masses behind each row."""
    entries = masses.sparse()
    focal, codes = bits.distinct(entries.sets)
    position = np.argsort(bits.reading_order(focal))
    order = np.argsort(entries.rows * len(position) + position[codes])
    owner = entries.rows[order]
    labels = list(map(frame.spell if spelt else frame.subset, bits.decode(focal)))
    columns = {"set": Labels(codes[order], labels), "mass": Numbers(entries.values[order], True)}
    if notes is None:
        return owner, columns
    hidden = notes.codes[owner] >= 0
    kept = np.flatnonzero(~hidden | (np.diff(owner, prepend=-1) > 0))
    return owner[kept], {name: c.masked(hidden).take(kept) for name, c in columns.items()}


def side_by_side(masses: Mapping[str, Mass], heading: str, best: Column | None = None) -> Table:
    """A row for each of several masses on one frame, case by case."""
    cases = cases_of(dict(masses))
    parts = [mass.over(cases) if cases else mass for mass in masses.values()]
    frame, count = parts[0].frame, parts[0].count
    order = np.arange(len(parts) * count).reshape(-1, count).T.ravel()
    notes: Notes = None
    if any(part.notes is not None for part in parts):
        fine = Labels(np.full(count, -1), [])
        every = joined([fine if part.notes is None else part.notes for part in parts])
        assert isinstance(every, Labels)
        notes = every.pick(order)
    owner, columns = mass_columns(frame, stack([part.masses for part in parts]).take(order), notes)
    key = free_name(heading, columns)
    table: dict[str, Column] = {key: Labels(owner % len(parts), list(masses)), **columns}
    if best is not None:
        best = best.take(order)
        table[free_name("best", table)] = (
            best if notes is None else best.masked(notes.codes >= 0)
        ).take(owner)
    if notes is not None:
        table[free_name("note", table)] = Labels(notes.codes[owner] + 1, ["", *notes.labels])
    if cases:
        return Table({free_name("case", table): cases.keys.take(owner // len(parts)), **table})
    result = Table(table)
    result.key = key if len(owner) == len(parts) else None
    result.made_by = ("compare", list(columns))
    return result
