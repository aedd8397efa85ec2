"""Several masses on one frame, side by side."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from evlang.engine.arrays import leaders
from evlang.engine.cases import cases_of, failed, joined_notes, note_column
from evlang.engine.columns import Column, Labels
from evlang.engine.evidence.mass import Mass, mass_columns
from evlang.engine.evidence.measures import pignistic
from evlang.engine.evidence.storage import stack
from evlang.engine.tables.per_case import CaseTable
from evlang.engine.tables.table import Making, Table, free_name


def side_by_side(masses: Mapping[str, Mass], heading: str, best: bool = False) -> Table | CaseTable:
    """A row for each mass, perhaps with the hypothesis that wins."""
    cases = cases_of(dict(masses))
    parts = [mass.over(cases) if cases else mass for mass in masses.values()]
    frame, count = parts[0].frame, parts[0].count
    order = np.arange(len(parts) * count).reshape(-1, count).T.ravel()
    notes = joined_notes([(part.notes, count) for part in parts], order)
    rows = stack([part.masses for part in parts]).take(order)
    owner, figures = mass_columns(frame, rows, notes, summarize=best)
    key = free_name(heading, figures)
    columns: dict[str, Column] = {key: Labels(owner % len(parts), list(masses)), **figures}
    if best:
        shares = rows.measure(pignistic)
        undecided = failed(notes, rows.count) | (shares.sum(axis=0) == 0)
        winners = frame.choices(leaders(shares)).masked(undecided)
        columns[free_name("best", columns)] = winners.take(owner)
    if notes is not None:
        columns[free_name("note", columns)] = note_column(notes, owner)
    table = Table(columns)
    if len(owner) > rows.count:  # too many sets for a column each
        keys = {"case": cases.keys.take(owner // len(parts))} if cases else {}
        return Table(keys | columns)
    table.key, table.made_by = key, Making("compare")
    return CaseTable(table, cases, None) if cases else table
