"""The matter-element model: a feature for each row of its table, a grade for each column."""

from collections.abc import Sequence

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError, unknown
from evlang.engine.evidence.frame import Frame
from evlang.engine.matter.feature import Feature, Gate
from evlang.engine.models import Model, grade_label, is_remark
from evlang.values.labels import label_text, match
from evlang.values.notation import RANGE, Printed, interval_in
from evlang.values.scales import Ladder
from evlang.values.table import Table
from evlang.values.value import Value, is_number

BEYOND = "beyond"
_NOT_GIVEN = Printed(np.nan, np.nan)


class Matter(Model):
    kind = "a matter model"

    def __init__(self, table: Table) -> None:
        joint, weight, group = roles = [
            match(n, table.columns) for n in ("joint", "weight", "group")
        ]
        names = [name for name in table.columns if name not in roles] or [""]
        first, *others = names[names.index(match("feature", names) or names[0]) :]
        grades = [name for name in others if not is_remark(name, table.columns[name])]
        if len(grades) < 2 or not len(table):
            raise EvlangError(
                "a matter model needs a feature and at least two grades",
                "write the features' names in the first column, then a column for each grade",
            )
        if BEYOND in grades:
            raise EvlangError(f"`{BEYOND}` is kept for readings past every grade", "rename it")
        self.table = table = table.with_roles(key=first)
        if not weight:
            _refuse_weights(table, grades[-1])
        labels = map(grade_label, grades)
        self.verdicts = Ladder([*labels, BEYOND], is_criterion=False).cells
        self.frame = Frame(self.verdicts[:-1])
        self.names = list(map(label_text, table.keys))
        joints = _cells(table, joint) if joint else [_NOT_GIVEN] * len(table)
        rows = zip(*(_cells(table, grade) for grade in grades))
        self.features = [
            self._feature(row, grades, cells, joints[row]) for row, cells in enumerate(rows)
        ]
        self.groups = _filled_down(table, group) if group else None
        """The group of each feature."""
        self.weights = self._weights(weight) if weight else None

    def _feature(
        self, row: int, grades: list[str], cells: Sequence[Printed], joint: Printed
    ) -> Feature:
        given = [cell for cell in cells if cell is not _NOT_GIVEN]
        # A cell that is merged across all grades is read once from a CSV, and for each from a
        # sheet.
        if len(given) in (1, len(cells)) and len(set(map(str, given))) == 1:
            return Gate(self.names[row], given[0], len(grades))
        if len(given) < len(cells):
            raise EvlangError(
                f"the limit in {self.table.cell(row, grades[cells.index(_NOT_GIVEN)])}, is missing",
                "where two grades share a limit, write it under both",
            )
        return Feature(self.names[row], cells, joint)

    def _weights(self, name: str) -> Array:
        gates = np.array([feature.is_gate for feature in self.features])
        weights = self.table.midpoints(name)
        weights = np.where(gates & np.isnan(weights), 0, weights)
        if np.isnan(weights).any():
            raise self.table.unknown_value(
                int(np.isnan(weights).argmax()), name, "give every feature a weight"
            )
        if weights.min() < 0 or not weights.any():
            raise EvlangError(
                f"the weight in {self.table.row_name(int(weights.argmin()))} must be positive"
            )
        return weights

    def grade(self, label: Value) -> int:
        """The place of a grade, from 0."""
        if (name := match(label_text(label), self.frame.names)) is None:
            raise unknown("grade", label_text(label), self.frame.names)
        return self.frame.names.index(name)

    def rows(self) -> Table:
        return self.table


def _cells(table: Table, name: str) -> list[Printed]:
    cells = []
    for row, cell in enumerate(table.columns[name]):
        if (found := _NOT_GIVEN if cell is None else interval_in(cell, RANGE)) is None:
            raise EvlangError(
                f"`{label_text(cell)}` in {table.cell(row, name)}, is not a number",
                "write a limit, such as `<= 0.5`, or an interval; units go in a column `unit`",
            )
        cells.append(found)
    return cells


def _filled_down(table: Table, name: str) -> list[str]:
    """A group's name is often written once, in a cell that is merged down its rows."""
    table.take(np.arange(1)).labels(name, "group")
    column = table.columns[name]
    written = np.maximum.accumulate(np.arange(len(column)) * ~column.missing())
    return list(map(label_text, column.take(written)))


def _refuse_weights(table: Table, name: str) -> None:
    cells = [cell for cell in table.columns[name] if cell is not None]
    shares = [cell for cell in cells if is_number(cell)]
    if len(shares) == len(cells) > 1 and abs(sum(shares) - 1) <= 0.0101:
        raise EvlangError(
            f"the numbers in the last column, `{name}`, sum to 1, "
            f"so they look like weights and not like a grade",
            "call the column `weight`; if it is a grade, write its limits with `<=`",
        )
