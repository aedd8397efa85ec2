"""The matter-element model: a feature for each row of its table, a grade for each column."""

from __future__ import annotations

import re

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.engine.evidence.frame import Frame
from evlang.engine.matter.feature import Feature
from evlang.engine.models import Model
from evlang.values.labels import label_text, match
from evlang.values.table import Table

BEYOND = "beyond"


class Matter(Model):
    kind = "a matter model"

    def __init__(self, table: Table) -> None:
        joint, weight = match("joint", table.columns), match("weight", table.columns)
        first, *grades = [name for name in table.columns if name not in (joint, weight)] or [""]
        if len(grades) < 2 or not len(table):
            raise EvlangError(
                "a matter model needs a feature and at least two grades",
                "write the features' names in the first column, then a column for each grade",
            )
        if BEYOND in grades:
            raise EvlangError(f"`{BEYOND}` is kept for readings past every grade", "rename it")
        self.table = table = table.with_roles(key=first)
        self.frame = Frame(float(g) if re.fullmatch("0|[1-9][0-9]{0,8}", g) else g for g in grades)
        self.verdicts = [*self.frame.hypotheses, BEYOND]
        low, high = np.array([table.ends(grade) for grade in grades]).transpose(1, 2, 0)
        for row, place in np.argwhere(np.isnan(low) & np.isnan(high)).tolist():
            raise EvlangError(
                f"the limit in {table.cell(row, grades[place])}, is missing",
                "where two grades share a limit, write it under both",
            )
        joints = zip(*table.ends(joint)) if joint else [(np.nan, np.nan)] * len(table)
        self.features = list(map(Feature, map(label_text, table.keys), low, high, joints))
        self.names = [feature.name for feature in self.features]
        self.weights: Array | None = None
        if weight:
            self.weights = table.complete(weight, "give every feature a weight")
            if self.weights.min() < 0 or not self.weights.any():
                row = int(self.weights.argmin())
                raise EvlangError(f"the weight in {table.row_name(row)} must be positive")

    def rows(self) -> Table:
        return self.table
