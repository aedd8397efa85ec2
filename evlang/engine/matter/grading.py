"""Grades for a table of samples, with the safeguards that keep a grade from looking too good."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any

import numpy as np

from evlang.engine import working
from evlang.engine.arrays import TIE, Array, first_seen, leaders, ratio, slices
from evlang.engine.cases import Cases
from evlang.engine.columns import Column, Labels, Numbers
from evlang.engine.errors import EvlangError
from evlang.engine.evidence.building import vacuous_where
from evlang.engine.evidence.layout import Layout
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import from_matrix
from evlang.engine.matter.model import BEYOND, Matter
from evlang.engine.models import Remarks, answers, input_columns, shown_row, support_columns
from evlang.engine.tables.table import Table, free_name


class Samples:
    """A table's readings, set against a model."""

    def __init__(
        self, model: Matter, data: Table, clamp: bool = False, weights: Array | None = None
    ):
        self.model, self.data, self.count, self.clamp = model, data, len(data), clamp
        self.weights = model.weights if weights is None else weights
        self.read = input_columns(data, model.names, "feature")
        self.readings = [f.readings(*data.ends(name)) for f, name in zip(model.features, self.read)]
        self.present = np.array([~np.isnan(readings.middle) for readings in self.readings])
        self.outside = np.array([f.outside(r) for f, r in zip(model.features, self.readings)])
        self.beyond = np.asarray(self.outside.any(axis=0) & (not clamp))

    def remarks(self) -> Remarks:
        remarks, empty = Remarks(self.count), np.asarray(~self.present.any(axis=0))
        for feature, name, outside in zip(self.model.features, self.read, self.outside):
            remarks.add_outside(outside, self.data.columns[name], feature.name, feature.domain_text)
        remarks.add(empty, "no readings")
        for feature, present in zip(self.model.features, self.present):
            remarks.add(~present & ~empty, f"no reading for {feature.name}")
        return remarks

    def correlations(self, rows: slice, peak: float) -> Array:
        """K[feature, grade, row]."""
        pairs = zip(self.model.features, self.readings)
        return np.array([0.0 - feature.shortfall(r.middle[rows], peak) for feature, r in pairs])

    def masses(self, rows: slice) -> Array:
        masses = 1 / (1 + np.exp(-self.correlations(rows, peak=1)))
        return np.asarray(masses / masses.sum(axis=1, keepdims=True))

    def _mean(self, values: Array, rows: slice) -> Array:
        """The weighted mean over the features that have a reading."""
        shares = self.present[:, rows] * (1.0 if self.weights is None else self.weights[:, None])
        return ratio(np.einsum("fgr,fr->gr", np.nan_to_num(values), shares), shares.sum(axis=0))

    def mean_correlations(self, rows: slice) -> Array:
        return self._mean(self.correlations(rows, peak=0.5), rows)

    def fused(self, rows: slice) -> Array:
        """Dempster's rule, which on masses of single grades is a normalised product."""
        if self.weights is not None:
            mean = self._mean(self.masses(rows), rows)
            product = ratio(mean, mean.max(axis=0)) ** self.present[:, rows].sum(axis=0)
        else:
            product = self._product_of_logistics(rows)
        return ratio(product, product.sum(axis=0))

    def _product_of_logistics(self, rows: slice) -> Array:
        """Up to a factor. Denominators are multiplied, to spare a division for each feature."""
        product, logs = np.ones((self.model.frame.size, rows.stop - rows.start)), None
        for place, (feature, readings) in enumerate(zip(self.model.features, self.readings)):
            k = feature.shortfall(readings.middle[rows], peak=1)
            np.exp(k, out=k)
            k += 1
            if not (present := self.present[place, rows]).all():
                k[:, ~present] = 1
            product *= k
            if place % 256 == 255:  # before it can overflow
                logs, product = (
                    np.log(product) + (0 if logs is None else logs),
                    np.ones_like(product),
                )
        return np.asarray((1 if logs is None else np.exp(logs.min(axis=0) - logs)) / product)

    @cached_property
    def weightless(self) -> Array:
        """The rows with no reading that counts."""
        counted = self.present if self.weights is None else self.present[self.weights > 0]
        return np.asarray(~counted.any(axis=0))

    @cached_property
    def grades(self) -> Array:
        """The grade that each feature alone gives each row."""
        grades = np.empty(self.present.shape, np.min_scalar_type(-self.model.frame.size - 1))
        for rows in slices(self.count, 1):
            for place, (feature, (middle, ends)) in enumerate(
                zip(self.model.features, self.readings)
            ):
                grades[place, rows] = feature.worst(middle[rows], [end[rows] for end in ends])
        return grades

    def graded(self, supports_of: Callable[[slice], Array] | None, level: bool = False) -> Table:
        """The answers by these supports or, without any, by the worst feature."""
        frame, remarks = self.model.frame, self.remarks()
        names, worst = [*frame.hypotheses, BEYOND], self.grades.max(axis=0)
        grade, blamed, columns = worst, worst >= 0, {}
        results: dict[str, Column] = {}
        if supports_of:
            supports, grade = np.empty((frame.size, self.count)), np.zeros_like(worst)
            for rows in slices(self.count, 2 * frame.size):
                supports[:, rows] = supports_of(rows)
                behind = np.ones(rows.stop - rows.start, bool)
                for leads in leaders(supports[:, rows]):  # a tie goes to the better grade
                    behind &= ~leads
                    grade[rows] += behind.view(np.int8)
            remarks.add(self.weightless & (worst >= 0), "its readings all have weight 0")
            grade[self.weightless], grade[self.beyond] = -1, frame.size
            hidden, blamed = self.weightless | self.beyond, worst > grade
            if level:
                results["level"] = Numbers(_level(supports), computed=True).masked(hidden)
            columns = support_columns(frame, supports, hidden)
        self._blame(remarks, blamed & ~self.outside.any(axis=0), worst, names)
        if (work := working.listener.get()) and self.count:
            self._explain(work, names, supports_of is not None, peak=0.5 if level else 1)
        results = {"grade": Labels(grade, names), "worst": Labels(worst, names), **results}
        return answers(self.data, self.read, results, columns, remarks)

    def _blame(
        self, remarks: Remarks, where: Array, worst: Array, names: list[str | float]
    ) -> None:
        """Name the features that are as bad as the worst."""
        guilty, features = self.grades == worst, np.array(self.model.names)
        rows = np.flatnonzero(where)
        codes = firsts = worst[rows].astype(np.int32)
        for eight in slices(len(guilty), 1, 8):
            byte = reduce(lambda bits, flags: bits + bits + flags, guilty[eight].view(np.uint8))
            codes, firsts = first_seen(256 * codes + byte[rows])
        texts = [
            f"{', '.join(features[guilty[:, row]])} "
            f"{'is' if guilty[:, row].sum() == 1 else 'are'} {names[worst[row]]}"
            for row in rows[firsts]
        ]
        remarks.add_each(where, codes, texts)

    def by_feature(self, values: Array, **more: Column) -> Table:
        """A row for each feature, and a column for each grade."""
        grades = {n: Numbers(v, computed=True) for n, v in zip(self.model.frame.names, values.T)}
        key = free_name("feature", grades)
        return Table({key: Labels.of(self.model.names), **more, **grades}).with_roles(key=key)

    def correlation_table(self, row: int, peak: float) -> Table:
        k = self.correlations(slice(row, row + 1), peak)[:, :, 0]
        k[self.outside[:, row] & (not self.clamp)] = np.nan
        return self.by_feature(k)

    def _explain(
        self, work: working.Working, names: list[str | float], supports: bool, peak: float
    ) -> None:
        row = shown_row(work, self.data)
        readings: dict[str, Any] = {
            "feature": self.model.names,
            "reading": [self.data.columns[name][row] for name in self.read],
            "grade": Labels(self.grades[:, row], names),
        }
        weights = (
            {}
            if self.weights is None
            else {"weight": Numbers(self.weights / self.weights.sum(), True)}
        )
        work.show("Each feature on its own", Table.of(readings | weights))
        if supports:
            work.show(f"Correlations K, with peak {peak:g}", self.correlation_table(row, peak))
        if supports and peak == 1 and not self.beyond[row]:
            work.show(
                "Masses, proportional to 1/(1 + exp(−K))",
                self.by_feature(self.masses(slice(row, row + 1))[:, :, 0]),
            )

    def evidence(self, cases: Cases | None) -> Sources:
        """A source for each feature that has a reading."""
        frame, failed, remarks = self.model.frame, self.beyond | self.weightless, self.remarks()
        remarks.add(self.weightless & self.present.any(axis=0), "its readings all have weight 0")
        notes = remarks.notes(failed)
        if notes is not None:
            first = int(np.argmax(failed))
            if not cases:
                raise EvlangError(f"the sample gives no evidence: {notes[first]}")
            example = f"{self.data.row_name(first)}: {notes[first]}"
            working.report_unanswered(int(failed.sum()), self.count, "case", example)
        used = self.present | failed
        layout = Layout(used.sum(axis=0))
        features, rows = np.nonzero(used)
        order = layout.arrange(rows, (np.cumsum(used, axis=0) - 1)[used])
        features, rows = features[order], rows[order]
        parts = [self.masses(some) for some in slices(self.count, used.shape[0] * frame.size)]
        values = np.concatenate(parts, axis=2).transpose(1, 0, 2)[:, features, rows]
        masses = from_matrix(frame.size, list(frame.bits.values()), values)
        masses = vacuous_where(masses, None if notes is None else notes.pick(rows))
        sources = Sources(frame, masses, layout, cases, notes, Labels(features, self.model.names))
        return sources if self.weights is None else sources.weighted(self.weights[features])


def _level(means: Array) -> Array:
    """Σ j·K̄ⱼ / Σ K̄ⱼ, with K̄ the means rescaled to [0, 1]."""
    span = np.ptp(means, axis=0)
    rescaled = ratio(means - means.min(axis=0), np.where(span > TIE, span, 0), 1.0)
    return np.asarray(np.arange(1, len(means) + 1) @ rescaled / rescaled.sum(axis=0))
