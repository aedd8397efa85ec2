"""A table as rough-set theory sees it: classes, regions and entropies."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.engine.rough.discretization import apply_cuts, find_cuts
from evlang.engine.rough.similarity import Attribute, Relation
from evlang.values.columns import Intervals, Labels, Numbers
from evlang.values.table import Table


class RoughTable:
    lost = False

    def __init__(
        self, table: Table, alpha: float, levels: int | str | None, as_typed: bool = False
    ) -> None:
        """With `as_typed`, printed intervals such as `[0, 4)` are labels."""
        if not len(table):
            raise EvlangError("the table has no rows")
        if not 1e-6 <= alpha <= 1:
            raise EvlangError(f"`alpha` is a similarity above 0 and at most 1, not {alpha:g}")
        self.alpha, self.levels, self.count = alpha, levels, len(table)
        self.cuts = find_cuts(table, levels) if isinstance(levels, int) else {}
        self.table = apply_cuts(table, self.cuts)
        self.names = table.conditions
        self.attributes = {
            name: Attribute(column)
            if as_typed and type(column := self.table.columns[name]) is Labels
            else Attribute.of(self.table, name)
            for name in self.names
        }

    def discrete(self) -> RoughTable:
        """Refuse a column that tells rows apart merely because its values never repeat."""
        for name, attribute in self.attributes.items() if self.levels != "exact" else ():
            column = attribute.column
            if isinstance(column, Intervals) or name in self.cuts:
                continue
            unique = int((np.bincount(attribute.codes) == 1).sum())
            if unique > 5 and 2 * unique > self.count:
                cure = f"if it names the rows, declare `key {name}`"
                if isinstance(column, Numbers):
                    cure = f"group measurements with `levels = 3`; {cure}"
                raise EvlangError(
                    f"{unique:,} of the {self.count:,} values in column `{name}` occur only once, "
                    "so it alone would tell the rows apart",
                    f'{cure}; to compare values as they are, write `levels = "exact"`',
                )
        return self

    def relation(self, names: Iterable[str], *more: Attribute) -> Relation:
        return Relation([*(self.attributes[n] for n in names), *more], self.count, self.alpha)

    @cached_property
    def decision(self) -> Attribute:
        return Attribute(self.table.labels(self.table.decision_for("this"), "decision"))

    @cached_property
    def class_sizes(self) -> Array:
        return self.relation(self.names).class_totals(lost=self.lost)

    def strangers(self, names: list[str]) -> Array:
        """For each row, the rows in its class on these columns that ought not to be there.

        Those have another decision or, with no decision column, differ on some other column.
        """
        relation = self.relation(names)
        if self.table.decision and relation.loose and self.decision.kinds <= 8:
            return relation.unlike(self.decision, self.lost)
        sizes = self.class_sizes if names == self.names else relation.class_totals()
        if not self.table.decision:
            return np.asarray(sizes - self.class_sizes)
        return np.asarray(sizes - self.relation(names, self.decision).class_totals(lost=self.lost))

    @cached_property
    def conflicts(self) -> Array:
        return self.strangers(self.names)

    @cached_property
    def region(self) -> Array:
        """The positive region under all columns."""
        return np.asarray(self.conflicts == 0)

    def significance(self) -> dict[str, float]:
        """For each column, the share of the positive region that is lost without it."""
        whole = int(self.region.sum())
        kept = {name: (self.strangers(self.without(name)) == 0).sum() for name in self.names}
        return {name: float((whole - rest) / max(whole, 1)) for name, rest in kept.items()}

    def without(self, name: str) -> list[str]:
        return [other for other in self.names if other != name]

    def entropy(self, graded: bool) -> float:
        """H, from the sizes of the classes, or H′, from the sums of similarities."""
        sizes = self.relation(self.names).class_totals(graded=graded)
        return float(0.0 - np.log2(sizes / self.count).mean())

    def condition_entropy(self) -> float:
        self.table.decision_for("`condition_entropy`")
        return float(self.conflicts.sum() / self.count**2)


class LostValues(RoughTable):
    """For learning rules, where an unknown cell contradicts nothing (Grzymała-Busse's lost values).

    A row's class is the rows that have a like value wherever it has one.
    """

    lost = True
