"""The evidential k nearest neighbours (Denœux 1995), tuned after Zouhal and Denœux 1998."""

import numpy as np

from evlang.base import limits
from evlang.base.arrays import CACHE, Array, positions_by_code, ratio, slices, some_of
from evlang.base.errors import EvlangError, listing, plural
from evlang.base.notes import notify
from evlang.engine.classifiers.common import Classifier
from evlang.engine.classifiers.search import Search
from evlang.engine.decision.selection import measurements
from evlang.engine.evidence.decision import class_probabilities
from evlang.engine.evidence.layout import Block, Layout
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import Masses, Singles
from evlang.engine.models import Remarks, classes_of, input_columns
from evlang.values.cases import Cases
from evlang.values.columns import Numbers, column_of
from evlang.values.table import Table

_SAMPLE, _TUNING_ROWS = 300, 20_000


class Neighbours(Classifier):
    def __init__(self, table: Table, k: int, alpha: float, tune: bool, standardise: bool) -> None:
        self.frame, self.classes = classes_of(table, "learn knn")
        self.names, self.k, self.alpha = measurements(table), k, alpha
        if unused := [name for name in table.conditions if name not in self.names]:
            notify(f"`learn knn` takes only numbers, so it leaves out {listing(unused)}")
        if k > len(table):
            raise EvlangError(
                f"`k` is {k:,}, but the table has {plural(len(table), 'row')}", "take a smaller `k`"
            )
        limits.require(k * len(table), limits.HELD, "neighbours", "take a smaller `k`")
        if not 0 < alpha < 1:
            raise EvlangError("`alpha` must lie above 0 and below 1")
        points = np.array([table.readings(name) for name in self.names]).T
        for row, column in np.argwhere(np.isnan(points))[:1].tolist():
            raise table.unknown_value(
                row,
                self.names[column],
                "complete the table with `fill`, or drop the row with `where`",
            )
        self.centre, self.unit = points.mean(axis=0), np.ones(len(self.names))
        if standardise and len(table) > 1:  # a constant column then counts for nothing
            self.unit = ratio(self.unit, points.std(axis=0, ddof=1) * (np.ptp(points, axis=0) > 0))
        self.search = Search(points := (points - self.centre) * self.unit)
        overall = _mean_distance(points) or 1
        self.sharpness = np.array(
            [
                1 / (_mean_distance(points[rows]) or overall)
                for rows in positions_by_code(self.classes)
            ]
        )
        """γ² for each class."""
        if tune and len(table) > k and self.frame.size > 1:
            self._tune()

    def _tune(self) -> None:
        from scipy.optimize import minimize

        start = np.log(self.sharpness)
        bounds = np.column_stack([start - 12, start + 12])
        found = minimize(
            self.error,
            start,
            self.left_out(),
            "L-BFGS-B",
            True,
            bounds=bounds,
            options={"ftol": 1e-7},
        )
        self.sharpness = np.exp(found.x)

    def left_out(self) -> tuple[Array, Array, Array]:
        """For some rows, their other neighbours' classes and squared distances, and their own."""
        rows = some_of(len(self.classes), min(_TUNING_ROWS, 2**22 // self.frame.size))
        found, squares = self.search.nearest(self.search.points[rows], self.k + 1)
        others = found != rows
        others[-1] &= ~others.all(axis=0)  # among many equal rows, a row may not find itself
        found, squares = (part.T[others.T].reshape(-1, self.k).T for part in (found, squares))
        return self.classes[found], squares, self.classes[rows]

    def error(
        self, log_sharpness: Array, classes: Array, squares: Array, truth: Array
    ) -> tuple[float, Array]:
        """The mean squared error of the pignistic probabilities, and its gradient.

        Under Dempster's rule, a class's mass is to that of the frame as exp(w) − 1 is to 1, where
        w = −Σ ln(1 − s) over the supports s of its neighbours.
        """
        size, count = self.frame.size, len(truth)
        exponents = np.exp(log_sharpness)[classes] * squares
        cells = classes * count + np.arange(count)
        supports = self.alpha * np.exp(-exponents)
        w = np.bincount(cells.ravel(), -np.log1p(-supports).ravel(), size * count).reshape(
            size, count
        )
        frame = np.exp(-(top := w.max(axis=0)))
        grown = np.exp(w - top)
        total = grown.sum(axis=0) - (size - 1) * frame
        misses = (probabilities := (grown - frame * (1 - 1 / size)) / total).copy()
        misses[truth, np.arange(count)] -= 1
        slopes = 2 * grown / total * (misses - (misses * probabilities).sum(axis=0))
        changes = -slopes.ravel()[cells] * exponents * supports / (1 - supports)
        return float(np.square(misses).sum() / count), np.bincount(
            classes.ravel(), changes.ravel(), size
        ) / count

    def _points(self, data: Table) -> tuple[list[str], Array, Remarks, Array]:
        read, remarks = input_columns(data, self.names, "input"), Remarks(len(data))
        points = (np.array([data.readings(name) for name in read]).T - self.centre) * self.unit
        for name, values in zip(self.names, points.T):
            remarks.add(np.isnan(values), f"no reading for {name}")
        return (
            read,
            np.nan_to_num(points).clip(-1e100, 1e100),
            remarks,
            np.asarray(np.isnan(points).any(axis=1)),
        )

    def _masses(self, points: Array) -> Masses:
        found, squares = self.search.nearest(points, self.k)
        classes, size = self.classes[found].ravel(), self.frame.size
        limits.require((size + 2) * len(classes), limits.DENSE_MASSES, "masses", "split the rows")
        supports = self.alpha * np.exp(-self.sharpness[classes] * squares.ravel())
        values = np.zeros((size + 2, len(classes)))
        values[classes + 1, np.arange(len(classes))], values[-1] = supports, 1 - supports
        return Singles(size, values) if size > 1 else Singles(size, values).dense()

    def evidence(self, data: Table, cases: Cases | None) -> Sources:
        _, points, remarks, lost = self._points(data)
        if (failures := remarks.failures(lost)) and not cases:
            raise failures.error(0)
        return Sources(self.frame, self._masses(points), Layout(np.full(len(data), self.k))).under(
            cases, failures
        )

    def infer(self, data: Table) -> Table:
        read, points, remarks, lost = self._points(data)
        supports, far = np.zeros((self.frame.size, len(data))), np.zeros(len(data), bool)
        for rows in slices(len(data), self.k * self.frame.size, 16 * CACHE) if len(data) else ():
            supports[:, rows] = class_probabilities(
                Block(masses := self._masses(points[rows]), self.k)
            )
            far[rows] = masses.of(self.frame.whole).reshape(self.k, -1).min(axis=0) > 1 - 1e-6
        remarks.add(far & ~lost, "far from every neighbour")
        self.show_evidence(data, "The neighbours, the nearest first", lost)
        return self.predictions(data, read, supports, remarks, lost, "neighbours")

    def rows(self) -> Table:
        gammas = Numbers(np.sqrt(self.sharpness), computed=True)
        return Table(
            {
                "class": column_of(self.frame.hypotheses),
                "rows": Numbers(np.bincount(self.classes)),
                "gamma": gammas,
            }
        )


def _mean_distance(points: Array) -> float:
    from scipy.spatial.distance import pdist

    return float(pdist(points[some_of(len(points), _SAMPLE)]).mean()) if len(points) > 1 else 0.0
