"""An assessment: attributes in a tree, with their weights, and grades with their utilities."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError, listing, unknown
from evlang.engine.evidence.frame import Frame
from evlang.engine.models import Model, grade_label, is_remark
from evlang.values.labels import label_text, match
from evlang.values.scales import Ladder
from evlang.values.table import Table

UTILITY = "utility"


class Node(NamedTuple):
    name: str
    weight: float
    """Its share among its siblings."""
    values: Array | None
    """If it is measured, the reading that stands for each grade."""


class Assessment(Model):
    kind = "an assessment"

    def __init__(self, table: Table) -> None:
        parent, weight = (match(name, table.columns) for name in ("parent", "weight"))
        first, *others = [name for name in table.columns if name not in (parent, weight)] or [""]
        if len(others) < 2 or len(table) < 2:
            raise EvlangError(
                "an assessment needs an attribute, a row `utility` and at least two grades",
                "write the columns attribute, parent and weight, then one for each grade",
            )
        self.table = table = table.with_roles(key=first)
        names = list(map(label_text, table.keys))
        if (own := match(UTILITY, names)) is None:
            raise EvlangError(
                "an assessment needs a row `utility`",
                "give each grade its worth there, as in 0, 0.5 and 1",
            )
        at = names.index(own)
        grades = [n for n in others if not is_remark(n, table.columns[n])]
        self.frame = Frame(Ladder(map(grade_label, grades), is_criterion=False).cells)
        cells = np.array([table.midpoints(grade) for grade in grades]).reshape(len(grades), -1).T
        self.utilities = self._in_order(at, cells[at])
        rows = [row for row in range(len(table)) if row != at]
        self.children = self._tree(rows, names, parent)
        """The rows under each row, and under None those at the top."""
        shares = self._shares(weight)
        self.attributes = {
            row: Node(names[row], shares[row], self._values(row, cells[row])) for row in rows
        }

    def _in_order(self, row: int, values: Array) -> Array:
        if len(values) < 2 or np.isnan(values).any():
            raise EvlangError(
                f"{self.table.row_name(row)} needs a number under every grade",
                "for a judged attribute, leave them all empty",
            )
        if not ((steps := np.diff(values)) > 0).all() and not (steps < 0).all():
            raise EvlangError(
                f"the values in {self.table.row_name(row)} are out of order",
                "they must rise, or fall, from each grade to the next",
            )
        return values

    def _values(self, row: int, cells: Array) -> Array | None:
        if np.isnan(cells).all():
            return None
        if row in self.children:
            raise EvlangError(
                f"{self.table.row_name(row)} has attributes under it, so it cannot be measured too",
                "leave its grades empty",
            )
        return self._in_order(row, cells)

    def _tree(
        self, rows: list[int], names: list[str], column: str | None
    ) -> dict[int | None, list[int]]:
        known = {names[row]: row for row in rows}
        cells = self.table.columns[column].tolist() if column else None
        children: dict[int | None, list[int]] = {None: []}
        parents = {}
        for row in rows:
            above = None if cells is None or cells[row] is None else label_text(cells[row])
            if above is not None and (above := match(written := above, known)) is None:
                raise unknown("parent", written, known, f"in {self.table.row_name(row)}")
            parents[row] = None if above is None else known[above]
            children.setdefault(parents[row], []).append(row)
        if cut_off := set(rows) - {row for row, _ in _below(children, None)}:
            row, path = min(cut_off), dict[int, None]()
            while row not in path:
                path[row], row = None, parents[row] or 0
            circle = [names[step] for step in [*path][[*path].index(row) :]]
            raise EvlangError(
                f"the parents of {listing(circle)} go round in a circle",
                "leave `parent` empty for an attribute at the top",
            )
        return children

    def _shares(self, column: str | None) -> Array:
        shares = self.table.midpoints(column).copy() if column else np.ones(len(self.table))
        for siblings in self.children.values():
            if len(siblings) == 1 and np.isnan(shares[siblings[0]]):
                shares[siblings] = 1
            for row in siblings:
                if not shares[row] >= 0:
                    raise EvlangError(
                        f"the weight in {self.table.row_name(row)} is missing or negative",
                        "give every attribute a weight",
                    )
            if not shares[siblings].any():
                raise EvlangError(
                    f"the weights of {self.table.row_name(siblings[0])} and its siblings are all "
                    f"zero"
                )
            shares[siblings] /= shares[siblings].sum()
        return shares

    def row_of(self, name: str | None) -> int | None:
        rows = {attribute.name: row for row, attribute in self.attributes.items()}
        if name is not None and (name := match(written := name, rows)) is None:
            raise unknown("attribute", written, rows)
        return None if name is None else rows[name]

    def branch(self, top: int | None) -> list[tuple[int, int]]:
        """Its attributes, each before those under it, with their depths."""
        return ([] if top is None else [(top, 0)]) + _below(self.children, top)

    def rows(self) -> Table:
        return self.table


def _below(children: Mapping[int | None, list[int]], top: int | None) -> list[tuple[int, int]]:
    found, pending = [], [(row, 1) for row in reversed(children.get(top, ()))]
    while pending:
        found.append(pending.pop())
        pending += [(row, found[-1][1] + 1) for row in reversed(children.get(found[-1][0], ()))]
    return found
