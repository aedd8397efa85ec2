"""A table's readings, set against a matter model: correlations, masses and single grades."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from evlang.base.arrays import Array, ratio, slices
from evlang.engine.matter.model import Matter
from evlang.engine.models import Remarks, input_columns
from evlang.values.table import Table


class Samples:
    """A table's readings, set against a model."""

    def __init__(
        self, model: Matter, data: Table, clamp: bool = False, weights: Array | None = None
    ):
        self.model, self.data, self.count, self.clamp = model, data, len(data), clamp
        self.weights = model.weights if weights is None else weights
        self.read = input_columns(data, model.names, "feature")
        self.readings = [f.readings(*data.ends(name)) for f, name in zip(model.features, self.read)]
        self.present, self.outside = np.empty((2, len(self.read), self.count), bool)
        for rows in slices(self.count, 1):
            for place, (feature, (middle, ends)) in enumerate(zip(model.features, self.readings)):
                self.present[place, rows] = ~np.isnan(middle[rows])
                self.outside[place, rows] = feature.outside([end[rows] for end in ends])
        self.clamped = [
            middle.clip(*feature.edges)
            if outside.any() or feature.edges != feature.joint
            else middle
            for feature, (middle, _), outside in zip(model.features, self.readings, self.outside)
        ]
        self.beyond = np.asarray(self.outside.any(axis=0) & (not clamp))

    def remarks(self) -> Remarks:
        remarks, empty = Remarks(self.count), np.asarray(~self.present.any(axis=0))
        for feature, name, outside in zip(self.model.features, self.read, self.outside):
            remarks.add_outside(outside, self.data.columns[name], feature.name, feature.domain_text)
        remarks.add(empty, "no readings")
        remarks.add(self.weightless & ~empty, "its readings all have weight 0")
        for feature, present in zip(self.model.features, self.present):
            if not present.all():
                remarks.add(~present & ~empty, f"no reading for {feature.name}")
        return remarks

    def correlations(self, rows: slice, peak: float) -> Array:
        """K[feature, grade, row]."""
        pairs = zip(self.model.features, self.clamped)
        return np.array([0.0 - feature.shortfall(v[rows], peak) for feature, v in pairs])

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
        for place, (feature, values) in enumerate(zip(self.model.features, self.clamped)):
            k = feature.shortfall(values[rows], peak=1)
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

    @cached_property
    def worst(self) -> Array:
        return np.asarray(self.grades.max(axis=0))
