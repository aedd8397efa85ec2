"""Cutting numeric columns into levels."""

from __future__ import annotations

import numpy as np

from evlang.base.arrays import Array, x_log_x
from evlang.base.errors import EvlangError
from evlang.engine.models import classes_of
from evlang.values.columns import Column, Numbers
from evlang.values.table import Table

Cuts = dict[str, Array]
"""For each column, the values at which the next level starts."""


def find_cuts(table: Table, levels: int | None, method: str = "nearest") -> Cuts:
    decisions = classes_of(table, 'method = "mdl"')[1] if method == "mdl" else None
    cuts = {}
    for name in table.numeric_conditions:
        values = table.midpoints(name)
        known = ~np.isnan(values)
        values = values[known]
        if not len(values) or (low := values.min()) == (high := values.max()):
            cuts[name] = np.empty(0)
        elif decisions is not None:
            cuts[name] = _mdl_cuts(values, decisions[known], levels or len(values))
        elif levels is None:
            raise EvlangError("`discretize` needs a number of levels", "write `discretize(t, 3)`")
        elif method == "frequency":
            cuts[name] = _frequency_cuts(values, levels)
        else:
            steps = np.arange(1, levels)
            shares = steps / levels if method == "width" else (steps - 0.5) / (levels - 1)
            cuts[name] = low + (high - low) * shares
    return cuts


def apply_cuts(table: Table, cuts: Cuts) -> Table:
    """Levels 1, 2, … in place of the values. A value on a cut goes up, whatever rounding did."""
    columns: dict[str, Column] = dict(table.columns)
    for name, edges in cuts.items():
        values = table.midpoints(name)
        if (half := np.isnan(values) & ~table.columns[name].missing()).any():
            raise table.unknown_value(int(np.argmax(half)), name)
        levels = np.searchsorted(edges - 1e-13 * abs(edges).max(initial=0), values, "right") + 1.0
        columns[name] = Numbers(np.where(np.isnan(values), np.nan, levels))
    return table.with_columns(columns)


def _frequency_cuts(values: Array, levels: int) -> Array:
    """Between distinct values, as near as they allow to equal counts."""
    distinct, counts = np.unique(values, return_counts=True)
    below, wanted = np.cumsum(counts)[:-1], len(values) * np.arange(1, levels) / levels
    gaps = np.unique(np.searchsorted((below[:-1] + below[1:]) / 2, wanted))
    return np.asarray(distinct[gaps] / 2 + distinct[gaps + 1] / 2)


def _mdl_cuts(values: Array, decisions: Array, most_levels: int) -> Array:
    """Fayyad and Irani 1993: split where entropy falls most, while the fall pays for the cut."""
    distinct, codes = np.unique(values, return_inverse=True)
    counts = np.zeros((len(distinct), decisions.max() + 1))
    np.add.at(counts, (codes, decisions), 1)

    def information(tally: Array) -> Array:  # n times the entropy, in bits
        return np.asarray(
            (x_log_x(tally.sum(-1, keepdims=True))[..., 0] - x_log_x(tally).sum(-1)) / np.log(2)
        )

    cuts: list[float] = []
    pending = [(0, len(distinct))]
    while pending and len(cuts) + 1 < most_levels:
        start, stop = pending.pop(0)
        if stop - start < 2:
            continue
        running = np.cumsum(counts[start:stop], axis=0)
        whole, lefts = running[-1], running[:-1]
        best = int(np.argmin(information(lefts) + information(whole - lefts)))
        parts = np.array([whole, lefts[best], whole - lefts[best]])
        bits, kinds, rows = information(parts), (parts > 0).sum(axis=1), parts.sum(axis=1)
        signs = np.array([1, -1, -1])
        price = (
            np.log2(rows[0] - 1)
            + np.log2(3.0 ** min(kinds[0], 600) - 2)
            - signs @ (kinds * bits / rows)
        )
        if signs @ bits > price:
            split = start + best + 1
            cuts.append(distinct[split - 1] / 2 + distinct[split] / 2)
            pending += [(start, split), (split, stop)]
    return np.sort(cuts)
