"""Evidence from measurements: a shape for each class and column, fitted to labelled rows."""

from __future__ import annotations

import numpy as np

from evlang.base.arrays import CACHE, TIE, Array, ratio, slices
from evlang.base.errors import EvlangError, NoAnswer
from evlang.engine.classifiers.common import Classifier
from evlang.engine.decision.selection import measurements
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.decision import class_probabilities
from evlang.engine.evidence.layout import Block, Layout
from evlang.engine.evidence.measures import pignistic
from evlang.engine.evidence.products import sparse_product
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import Masses, Sparse, build, stack
from evlang.engine.fuzzy.terms import trapezoid_membership
from evlang.engine.models import (
    Remarks,
    classes_of,
    input_columns,
)
from evlang.values.cases import Cases
from evlang.values.columns import Labels, Numbers
from evlang.values.failures import Failures
from evlang.values.table import Table


class Shapes(Classifier):
    parameter_names: tuple[str, ...]

    def __init__(self, table: Table) -> None:
        self.frame, classes = classes_of(table, "learn")
        self.names = measurements(table)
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
        sources = Sources(self.frame, masses, Layout(np.full(count, width)), cases, names=names)
        error = NoAnswer(
            "the readings point to different classes from so far away that masses cannot hold it",
            "`infer` still gives the least unlikely class",
        )
        if (lost := self.past_masses(columns)).any() and not cases:
            raise error
        return sources.under(cases, Failures.of(lost, error))

    def past_masses(self, columns: list[Array]) -> Array:
        """The rows whose result would depend on masses too small for a number."""
        return np.zeros(len(columns[0]), bool)

    def far_probabilities(self, columns: list[Array]) -> Array:
        """For those rows."""
        raise NotImplementedError

    def infer(self, data: Table) -> Table:
        read = input_columns(data, self.names, "input")
        columns, remarks = [data.readings(name) for name in read], Remarks(len(data))
        supports = np.zeros((self.frame.size, len(data)))
        for rows in self._runs(len(data)) if len(data) else ():
            supports[:, rows] = class_probabilities(self._block(columns, rows))
        if (far := self.past_masses(columns)).any():
            supports[:, far] = self.far_probabilities([values[far] for values in columns])
        for name, values, parameters in zip(self.names, columns, self.parameters):
            remarks.add(np.isnan(values), f"no reading for {name}")
            remarks.add(self.far(values, parameters[:, :, None]), f"{name} is far from every class")
        self.show_evidence(data, "The evidence of each column", far)
        return self.predictions(data, read, supports, remarks, np.zeros(len(data), bool), "columns")


def _consonant(shares: Array) -> Masses:
    """Each class's share goes to the set of the classes with at least that share."""
    size, count = shares.shape
    at_least = shares[:, None] >= shares * (1 - TIE)
    sets = bits.from_members(np.hstack([at_least.reshape(size, -1), np.ones((size, count), bool)]))
    rest = 1 - shares.sum(axis=0)
    values = np.append(shares, np.where(rest > 1e-15 * size, rest, 0))
    return build(size, count, np.tile(np.arange(count), size + 1), sets, values)


class Triangular(Shapes):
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


_FLOOR = -690


def _log_densities(values: Array, mean: Array, sigma: Array) -> Array:
    """For each class and reading, less that of the likeliest class."""
    values = values.clip(mean.min() - 1e100 * sigma.min(), mean.max() + 1e100 * sigma.min())
    z = (values - mean) / sigma
    squares = z * z
    if (far := np.flatnonzero(squares.min(axis=0) > 1e3)).size:
        # Far away, z² − z₁² would cancel, so it is taken as (z − z₁)(z + z₁).
        apart = values[far] * (1 / sigma - 1 / sigma[0]) - (mean / sigma - mean[0] / sigma[0])
        squares[:, far] = apart * (z[:, far] + z[0, far])
    logs = -squares / 2 - np.log(sigma)
    return np.asarray(logs - logs.max(axis=0))


class Gaussian(Shapes):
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
        # A density is never zero, so an underflow must not rule a class out.
        density = np.exp(np.maximum(_log_densities(values, *parameters), _FLOOR))
        return np.asarray(density / density.sum(axis=0))

    def _logs(self, columns: list[Array]) -> Array:
        """With shape (columns, classes, rows), and 0 for a missing reading."""
        fitted = zip(columns, self.parameters)
        return np.nan_to_num([_log_densities(values, *p[:, :, None]) for values, p in fitted])

    def past_masses(self, columns: list[Array]) -> Array:
        """Every class is then next to impossible in some column."""
        past = np.zeros(len(columns[0]), bool)
        for rows in slices(len(past), len(columns) * self.frame.size):
            logs = self._logs([values[rows] for values in columns])
            past[rows] = (logs.sum(axis=0).max(axis=0) < _FLOOR + 90) & (logs < _FLOOR).any(
                axis=(0, 1)
            )
        return past

    def far_probabilities(self, columns: list[Array]) -> Array:
        """Dempster's rule on the same sources, with each mass as a mantissa and a power of 2."""
        logs = self._logs(columns).transpose(0, 2, 1)
        huge = -logs.min(axis=(0, 2), keepdims=True)  # the powers must fit in whole numbers
        logs = np.where(logs < -1e9, np.minimum(logs * np.minimum(1, 1e15 / huge), -1e9), logs)
        (width, count, size), powers = logs.shape, np.floor(logs / np.log(2))
        at_least = logs[..., None] >= logs[..., None, :] - TIE
        sets = bits.from_members(at_least.transpose(2, 0, 1, 3).reshape(size, -1))
        mantissas = np.exp2(logs / np.log(2) - powers).ravel()
        masses = Sparse(size, width * count, np.arange(width * count).repeat(size), sets, mantissas)
        return pignistic(
            sparse_product(Block(masses, width), powers=powers.astype(np.int64).ravel())[0]
        )

    def far(self, values: Array, parameters: Array) -> Array:
        return np.asarray((abs(values - parameters[0]) > 6 * parameters[1]).all(axis=0))
