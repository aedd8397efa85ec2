"""The mass function, for one case or for many."""

from __future__ import annotations

from typing import Any

import numpy as np

from evlang.engine.arrays import Array
from evlang.engine.cases import Cased, Cases, Notes, failed, select_notes
from evlang.engine.columns import Column, Labels, Numbers
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.storage import Masses, to_matrix
from evlang.engine.labels import WholeFrame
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


def mass_columns(
    frame: Frame, masses: Masses, notes: Notes, summarize: bool = False
) -> tuple[Array, dict[str, Column]]:
    """A column for each focal set, if they are few, and the row of masses behind each row.

    Of too many sets, `summarize` keeps the single hypotheses and the frame, and sums the others.
    """
    given = masses
    if notes is not None and notes.missing().any():
        masses = answered(masses, notes)
    focal = masses.focal()
    if focal.shape[1] <= _WIDEST:
        figures = dict(zip(map(frame.spell, bits.decode(focal)), to_matrix(masses, focal)))
    elif summarize:
        sizes = bits.cardinality(focal)
        plain = bits.decode(focal[:, (sizes <= 1) | (sizes == frame.size)])
        figures = {frame.spell(mask): masses.of(mask) for mask in plain}
        sizes = bits.cardinality(masses.sets)
        figures[free_name("other sets", figures)] = masses.where((sizes > 1) & (sizes < frame.size))
    else:
        return long_columns(frame, given, notes, spelt=True)
    hidden = failed(notes, masses.count)
    columns = {name: Numbers(row, computed=True).masked(hidden) for name, row in figures.items()}
    return np.arange(masses.count), dict(columns)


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
    labels = [WholeFrame(frame.hypotheses) if label == "*" else label for label in labels]
    columns = {"set": Labels(codes[order], labels), "mass": Numbers(entries.values[order], True)}
    if notes is None:
        return owner, columns
    hidden = notes.codes[owner] >= 0
    kept = np.flatnonzero(~hidden | (np.diff(owner, prepend=-1) > 0))
    return owner[kept], {name: c.masked(hidden).take(kept) for name, c in columns.items()}
