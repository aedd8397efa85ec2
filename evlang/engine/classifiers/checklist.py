"""Sources that apply to a row as far as its cells say, as in a list of symptoms."""

import numpy as np

from evlang.base.arrays import CACHE, Array, slices
from evlang.base.errors import EvlangError
from evlang.engine.classifiers.common import Classifier
from evlang.engine.evidence.decision import class_probabilities
from evlang.engine.evidence.layout import flagged_layout
from evlang.engine.evidence.sources import Sources
from evlang.engine.models import Remarks, input_columns
from evlang.values.cases import Cases
from evlang.values.columns import Labels, Numbers
from evlang.values.labels import folded
from evlang.values.notation import ends_of
from evlang.values.table import Table
from evlang.values.value import Value

_WORDS = {
    "yes": 1.0,
    "y": 1.0,
    "true": 1.0,
    "是": 1.0,
    "no": 0.0,
    "n": 0.0,
    "false": 0.0,
    "否": 0.0,
}


class Checklist(Classifier):
    def __init__(self, sources: Sources) -> None:
        self.sources, self.frame, self.names = sources, sources.frame, sources.distinct_labels()
        if sources.names is None or len(self.names) < len(sources):
            raise EvlangError(
                "each source needs a name of its own, to find its column",
                "give the table of sources a column `source`",
            )

    def _applied(self, degrees: Array, cases: Cases | None) -> Sources:
        """A source that does not apply is left out, or it would dilute an average."""
        used = degrees > 0
        silent = np.asarray(~used.any(axis=0))
        used[0] |= silent
        layout, which, rows = flagged_layout(used)
        amounts = degrees[which, rows]
        masses = self.sources.masses.take(which).scaled_plus(amounts, 1 - amounts)
        sources = Sources(self.frame, masses, layout, cases, Labels(which, self.names))
        if self.sources.weights is None:
            return sources
        weights = np.where(silent[rows], 1, np.maximum(self.sources.weights[which], 1e-300))
        return sources.weighted(weights)

    def evidence(self, data: Table, cases: Cases | None) -> Sources:
        return self._applied(
            np.array([_degrees(data, n) for n in input_columns(data, self.names, "source")]), cases
        )

    def infer(self, data: Table) -> Table:
        read, remarks = input_columns(data, self.names, "source"), Remarks(len(data))
        degrees = np.array([_degrees(data, name) for name in read])
        supports = np.zeros((self.frame.size, len(data)))
        for rows in (
            slices(len(data), self.sources.masses.values.size, 16 * CACHE) if len(data) else ()
        ):
            supports[:, rows] = self._applied(degrees[:, rows], None).per_case(class_probabilities)
        remarks.add(silent := np.asarray(~degrees.any(axis=0)), "no source applies")
        self.show_evidence(data, "Each source, as far as it applies", np.zeros(len(data), bool))
        return self.predictions(data, read, supports, remarks, silent, "sources")


def _degrees(data: Table, name: str) -> Array:
    column = data.columns[name]
    if isinstance(column, Numbers):
        degrees = np.nan_to_num(column.values)
    else:
        codes, firsts = column.distinct
        degrees = np.array(list(map(_degree, column.take(firsts))))[codes]
    if (wrong := ~((degrees >= 0) & (degrees <= 1))).any():
        row = int(wrong.argmax())
        raise EvlangError(
            f"`{column.text(row)}` in {data.cell(row, name)}, "
            f"does not say how far the source applies",
            "write a number from 0 to 1, yes or no, or leave the cell empty",
        )
    return np.asarray(degrees)


def _degree(cell: Value) -> float:
    if isinstance(cell, str):
        ends = ends_of(cell) or (np.nan, np.nan)
        return _WORDS.get(folded(cell), ends[0] if ends[0] == ends[1] else np.nan)
    return float(cell or 0) if isinstance(cell, int | float | None) else np.nan
