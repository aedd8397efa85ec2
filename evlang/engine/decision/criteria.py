"""A table's numeric conditions as criteria, for weighting and ranking."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import numpy as np

from evlang.base.arrays import Array, slices
from evlang.base.errors import EvlangError
from evlang.values.columns import Labels, Numbers
from evlang.values.labels import label_text
from evlang.values.table import Table, with_results

_AMOUNT = re.compile(r"[$€£¥]\s*-?\d[\d.,]*|-?\d[\d.,]*\s*[$€£¥]|-?\d+\.\d+(\s+\S+)?")


def _refuse_amounts(table: Table, name: str, column: Labels) -> None:
    """Text is no criterion. But text that holds amounts was surely meant as one."""
    some = [label_text(label) for label in column.labels[:200]]
    whole = any(map(str.isdecimal, some)) and all(
        text.isdecimal() and text[0] != "0" for text in some
    )
    if name in table.cost or whole or any(map(_AMOUNT.fullmatch, some)):
        row = int(np.argmin(column.missing()))
        raise EvlangError(
            f"column `{name}` is text, such as `{label_text(column[row])}` "
            f"in {table.row_name(row)}, so it cannot be a criterion",
            "write plain numbers, name words for missing values with `read(…, missing = […])`, "
            "or else make it the `key` or `drop` it",
        )


def criterion_names(table: Table) -> list[str]:
    names = table.numeric_conditions
    for name in table.conditions:
        if isinstance(column := table.columns[name], Labels):
            _refuse_amounts(table, name, column)
    if not names:
        raise EvlangError("the table has no numeric column to use as a criterion")
    return names


class Criteria:
    def __init__(self, table: Table) -> None:
        if not len(table):
            raise EvlangError("the table has no rows")
        self.table, self.names, self.count = table, criterion_names(table), len(table)
        columns = [table.columns[name] for name in self.names]
        numbers = [
            c if isinstance(c, Numbers) else Numbers(table.midpoints(n))
            for n, c in zip(self.names, columns)
        ]
        self.values = [column.values for column in numbers]
        self.low = np.array([column.extent[0] for column in numbers])
        self.high = np.array([column.extent[1] for column in numbers])
        for name in np.array(self.names)[np.isnan(self.low)]:
            table.complete(str(name))
        # Midpoints of equal sums can differ in the last bit, and that must not become a criterion.
        self.varies = self.high / 2 - self.low / 2 > 2e-16 * np.maximum(
            abs(self.low), abs(self.high)
        )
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
