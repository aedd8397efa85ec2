"""Evidence from measurements: a shape for each class and column, fitted to labelled rows."""

from __future__ import annotations

import numpy as np

from evlang.base import working
from evlang.base.arrays import CACHE, TIE, Array, ratio, slices
from evlang.base.errors import EvlangError
from evlang.engine.decision.criteria import criterion_names
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.decision import class_probabilities
from evlang.engine.evidence.layout import Block, Layout
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import Masses, build, stack
from evlang.engine.fuzzy.terms import trapezoid_membership
from evlang.engine.models import (
    Model,
    Remarks,
    answers,
    classes_of,
    decide,
    input_columns,
    shown_row,
    support_columns,
)
from evlang.values.cases import Cases
from evlang.values.columns import Labels, Numbers
from evlang.values.table import Table


class Classifier(Model):
    kind = "a learned classifier"
    parameter_names: tuple[str, ...]

    def __init__(self, table: Table) -> None:
        self.frame, classes = classes_of(table, "learn")
        self.names = criterion_names(table)
        self.parameters = []
        for name in self.names:
            values = table.readings(name)
            known = ~np.isnan(values)
            counts = np.bincount(classes[known], minlength=self.frame.size)
            if not counts.all():
                raise EvlangError(
                    f"class `{self.frame.names[counts.argmin()]}` has no value in column `{name}`",
                    "give it one, or `drop` the column",
                )
            self.parameters.append(self.fit(values[known], classes[known], counts))

    def fit(self, values: Array, classes: Array, counts: Array) -> Array:
        """Parameters, with shape (parameters, classes)."""
        raise NotImplementedError

    def memberships(self, values: Array, parameters: Array) -> Array:
        """With shape (classes, rows), summing to at most 1."""
        raise NotImplementedError

    def far(self, values: Array, parameters: Array) -> Array:
        """Which readings are like no class."""
        raise NotImplementedError

    def rows(self) -> Table:
        size, columns = self.frame.size, len(self.names)
        fitted = zip(self.parameter_names, np.concatenate(self.parameters, axis=1))
        return Table(
            {
                "column": Labels(np.arange(columns).repeat(size), self.names),
                "class": Labels(np.tile(np.arange(size), columns), self.frame.hypotheses),
                **{name: Numbers(values) for name, values in fitted},
            }
        )

    def _block(self, columns: list[Array], rows: slice) -> Block:
        fitted = zip(columns, self.parameters)
        shares = np.hstack([self.memberships(values[rows], p[:, :, None]) for values, p in fitted])
        return Block(_consonant(np.nan_to_num(shares)), len(columns))

    def _runs(self, count: int) -> list[slice]:
        return list(slices(count, len(self.names) * self.frame.size**2, 4 * CACHE))

    def evidence(self, data: Table, cases: Cases | None) -> Sources:
        columns = [data.readings(name) for name in input_columns(data, self.names, "input")]
        count, width = len(data), len(columns)
        blocks = [self._block(columns, rows) for rows in self._runs(count)]
        masses = stack([block.source(place) for place in range(width) for block in blocks])
        names = Labels(np.arange(width).repeat(count), self.names)
        return Sources(self.frame, masses, Layout(np.full(count, width)), cases, names=names)

    def infer(self, data: Table) -> Table:
        read = input_columns(data, self.names, "input")
        columns, remarks = [data.readings(name) for name in read], Remarks(len(data))
        supports = np.zeros((self.frame.size, len(data)))
        for rows in self._runs(len(data)) if len(data) else ():
            supports[:, rows] = class_probabilities(self._block(columns, rows))
        for name, values, parameters in zip(self.names, columns, self.parameters):
            remarks.add(np.isnan(values), f"no reading for {name}")
            remarks.add(self.far(values, parameters[:, :, None]), f"{name} is far from every class")
        if (work := working.listener.get()) and len(data):
            row = np.array([shown_row(work, data)])
            work.show("The evidence of each column", self.evidence(data.take(row), None))
        clash = supports.sum(axis=0) == 0
        remarks.add(clash, "the columns are in total conflict")
        prediction = decide(self.frame, supports, clash, remarks)
        columns_of_support = support_columns(self.frame, supports, clash)
        return answers(data, read, {"prediction": prediction}, columns_of_support, remarks)


def _consonant(shares: Array) -> Masses:
    """Each class's share goes to the set of the classes with at least that share."""
    size, count = shares.shape
    at_least = shares[:, None] >= shares * (1 - TIE)
    sets = bits.from_members(np.hstack([at_least.reshape(size, -1), np.ones((size, count), bool)]))
    rest = 1 - shares.sum(axis=0)
    values = np.append(shares, np.where(rest > 1e-15 * size, rest, 0))
    return build(size, count, np.tile(np.arange(count), size + 1), sets, values)


class Triangular(Classifier):
    parameter_names = ("minimum", "mean", "maximum")

    def fit(self, values: Array, classes: Array, counts: Array) -> Array:
        low, high = np.full(len(counts), np.inf), np.full(len(counts), -np.inf)
        np.minimum.at(low, classes, values)
        np.maximum.at(high, classes, values)
        return np.array([low, np.clip(np.bincount(classes, values) / counts, low, high), high])

    def memberships(self, values: Array, parameters: Array) -> Array:
        shares = np.array(
            [trapezoid_membership(values, a, b, b, c) for a, b, c in parameters[:, :, 0].T]
        )
        return np.asarray(shares / np.maximum(shares.sum(axis=0), 1))

    def far(self, values: Array, parameters: Array) -> Array:
        return np.asarray(((values < parameters[0]) | (values > parameters[2])).all(axis=0))


class Gaussian(Classifier):
    parameter_names = ("mean", "deviation")

    def fit(self, values: Array, classes: Array, counts: Array) -> Array:
        """A class with no spread of its own takes the pooled one, or else the whole column's."""
        mean = np.bincount(classes, values) / counts
        squares = np.bincount(classes, (values - mean[classes]) ** 2)
        dust = 1e-11 * abs(values).max()
        sigma = np.sqrt(ratio(squares, counts - 1.0))
        pooled = np.sqrt(squares.sum() / max(1, (counts - 1).sum()))
        if values.min() == values.max():
            return np.array([np.full(len(counts), values[0]), np.ones(len(counts))])
        return np.array(
            [mean, np.where(sigma > dust, sigma, pooled if pooled > dust else values.std(ddof=1))]
        )

    def memberships(self, values: Array, parameters: Array) -> Array:
        mean, sigma = parameters
        log_density = -(np.clip((values - mean) / sigma, -1e100, 1e100) ** 2) / 2 - np.log(sigma)
        # A density is never zero, so an underflow must not rule a class out.
        density = np.exp(np.maximum(log_density - log_density.max(axis=0), -690))
        return np.asarray(density / density.sum(axis=0))

    def far(self, values: Array, parameters: Array) -> Array:
        return np.asarray((abs(values - parameters[0]) > 6 * parameters[1]).all(axis=0))
