"""A table's numeric conditions as criteria, for weighting and ranking."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from evlang.base.arrays import ROUNDOFF, TIE, Array, ratio, slices
from evlang.base.errors import EvlangError
from evlang.engine.decision.selection import criterion_names, criterion_values, options_of
from evlang.values.columns import Numbers
from evlang.values.joins import with_results
from evlang.values.table import Table


class Criteria:
    def __init__(self, table: Table) -> None:
        table = options_of(table)
        if not len(table):
            raise EvlangError("the table has no rows")
        self.table, self.names, self.count = table, criterion_names(table), len(table)
        numbers = [criterion_values(table, name) for name in self.names]
        self.values = [column.values for column in numbers]
        self.low = np.array([column.extent[0] for column in numbers])
        self.high = np.array([column.extent[1] for column in numbers])
        for place in np.flatnonzero(np.isnan(self.low)).tolist():
            raise table.unknown_value(int(np.isnan(self.values[place]).argmax()), self.names[place])
        # Sums that are equal on paper differ in their last bits, which must not become a criterion.
        size, half_span = np.maximum(abs(self.low), abs(self.high)), self.high / 2 - self.low / 2
        whole = (self.low % 1 == 0) & (self.high % 1 == 0) & (size < 2**53)
        self.varies = half_span > np.where(whole, 0, 2e-15 * size)
        # Rescaling magnifies the rounding of values that lie close together and far from 0.
        magnified = ratio(size, half_span)[self.varies & ~whole].max(initial=0)
        self.tie = float(np.clip(4 * ROUNDOFF * magnified, TIE, 1e-6))
        """Scores this close are equal."""
        self.cost = np.array([name in table.cost for name in self.names])
        self.best: Array = np.where(self.cost, self.low, self.high)
        self.worst: Array = np.where(self.cost, self.high, self.low)

    @property
    def weights(self) -> Array:
        given = self.table.weights
        if given is None:
            return np.full(len(self.names), 1 / len(self.names))
        for name in self.names:
            if name not in given:
                raise EvlangError(
                    f"criterion `{name}` has no weight, since it was added after `weight`",
                    "add the column before weighting, or `drop` it",
                )
        weights = np.array([given[name] for name in self.names])
        if not weights.any():
            raise EvlangError("every criterion that is left has weight 0", "weight the table again")
        return np.asarray(weights / weights.sum())

    def rescaled(self) -> Iterator[Array]:
        """Blocks (criteria, rows) of r: 0 for the worst value, 1 for the best or a constant."""
        span = np.where(self.varies, self.best - self.worst, 1)[:, None]
        for rows in slices(self.count, len(self.names)):
            block = np.empty((len(self.names), rows.stop - rows.start))
            for row, values, worst in zip(block, self.values, self.worst):
                np.subtract(values[rows], worst, out=row)
            block /= span
            block[~self.varies] = 1
            yield block

    def as_table(self, blocks: Iterable[Array]) -> Table:
        rows = np.concatenate(list(blocks), axis=1)
        columns = {name: Numbers(row + 0.0, computed=True) for name, row in zip(self.names, rows)}
        return with_results(self.table.keeping(()), columns)
