"""A table's readings, set against a matter model: correlations, masses and single grades."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from evlang.base.arrays import Array, ratio, slices
from evlang.engine.evidence.conjunction import conjoin
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.storage import Singles
from evlang.engine.matter.model import Matter
from evlang.engine.models import Remarks, input_columns
from evlang.values.labels import label_text
from evlang.values.notation import BELOW_DETECTION
from evlang.values.table import Table


class Samples:
    """A table's readings, set against a model."""

    def __init__(
        self,
        model: Matter,
        data: Table,
        clamp: bool = False,
        weights: Array | None = None,
        group_weights: Mapping[str, float] | None = None,
        places: Sequence[int] | None = None,
    ) -> None:
        """`places` are those of the features to grade on, if not all."""
        self.model, self.data, self.count, self.clamp = model, data, len(data), clamp
        self.places = list(range(len(model.features)) if places is None else places)
        self.features = [model.features[place] for place in self.places]
        self.names = [feature.name for feature in self.features]
        self._all_weights = weights = model.weights if weights is None else weights
        self.weights = None if weights is None else weights[self.places]
        self.group_weights = group_weights
        if group_weights and weights is None:
            self.weights = np.ones(len(self.places))
        self.read = input_columns(
            data, self.names, "feature", ', or grade on the others with `absent = "skip"`'
        )
        self.ends = [data.ends(name, BELOW_DETECTION) for name in self.read]
        self.readings = [f.readings(*ends) for f, ends in zip(self.features, self.ends)]
        self.present, self.outside = np.empty((2, len(self.read), self.count), bool)
        for rows in slices(self.count, 1):
            for place, (feature, (middle, ends)) in enumerate(zip(self.features, self.readings)):
                self.present[place, rows] = ~np.isnan(middle[rows])
                self.outside[place, rows] = feature.outside([end[rows] for end in ends])
        self.gates = np.array([feature.is_gate for feature in self.features])
        self.averaged = self.present
        if self.gates.any():  # they count only in a row with nothing else, where all grades tie
            self.averaged = self.present & ~(
                self.gates[:, None] & self.present[~self.gates].any(axis=0)
            )
        self.clamped = [
            middle.clip(*feature.edges)
            if outside.any() or feature.edges != feature.bounds
            else middle
            for feature, (middle, _), outside in zip(self.features, self.readings, self.outside)
        ]
        self.beyond = np.asarray(self.outside.any(axis=0) & (not clamp))

    @cached_property
    def groups(self) -> dict[str, list[int]]:
        """The positions of each group's features among these."""
        members: dict[str, list[int]] = {}
        for position, place in enumerate(self.places if self.model.groups else ()):
            members.setdefault((self.model.groups or [])[place], []).append(position)
        return members

    def of_group(self, name: str) -> Samples:
        places = [self.places[position] for position in self.groups[name]]
        return Samples(self.model, self.data, self.clamp, self._all_weights, places=places)

    def remarks(self, averaging: bool = True) -> Remarks:
        remarks, empty = Remarks(self.count), np.asarray(~self.present.any(axis=0))
        for feature, name, outside in zip(self.features, self.read, self.outside):
            remarks.add_outside(outside, self.data.columns[name], feature.name, feature.domain_text)
        remarks.add(empty, "no readings")
        if averaging:
            remarks.add(self.weightless & ~empty, "its readings all have weight 0")
        for place, (low, high) in enumerate(self.ends):
            if low is not high:
                self._add_at_least(remarks, place, low, high)
        for feature, present in zip(self.features, self.present):
            if not present.all():
                remarks.add(~present & ~empty, f"no reading for {feature.name}")
        return remarks

    def _add_at_least(self, remarks: Remarks, place: int, low: Array, high: Array) -> None:
        grades, name = self.grades[place], self.names[place]
        open_ended = self.features[place].may_be_worse(low, high, grades)
        texts = [f"{name} is at least {label_text(verdict)}" for verdict in self.model.verdicts]
        remarks.add_each(open_ended, grades[open_ended].astype(np.intp), texts)

    def correlations(self, rows: slice, peak: float) -> Array:
        """K[feature, grade, row]."""
        pairs = zip(self.features, self.clamped)
        return np.array([0.0 - feature.shortfall(v[rows], peak) for feature, v in pairs])

    def masses(self, rows: slice) -> Array:
        masses = 1 / (1 + np.exp(-self.correlations(rows, peak=1)))
        return np.asarray(masses / masses.sum(axis=1, keepdims=True))

    def shares(self, rows: slice) -> Array:
        """How much each reading counts. A group's weight is shared among the readings that it
        has."""
        shares = self.averaged[:, rows] * (1.0 if self.weights is None else self.weights[:, None])
        for name, weight in (self.group_weights or {}).items():
            if members := self.groups.get(name):
                shares[members] = weight * ratio(shares[members], shares[members].sum(axis=0))
        return np.asarray(shares)

    def _mean(self, values: Array, rows: slice) -> Array:
        """The weighted mean over the features that have a reading."""
        shares = self.shares(rows)
        return ratio(np.einsum("fgr,fr->gr", np.nan_to_num(values), shares), shares.sum(axis=0))

    def mean_correlations(self, rows: slice) -> Array:
        return self._mean(self.correlations(rows, peak=0.5), rows)

    def fused(self, rows: slice) -> Array:
        """Dempster's rule on the features, or on as many copies of their weighted mean."""
        size, count = self.model.frame.size, rows.stop - rows.start
        if self.weights is None:
            return conjoin(Block(self._unscaled(rows), len(self.features))).masses.values[1:-1]
        mean = Singles(size, np.pad(self._mean(self.masses(rows), rows), ((1, 1), (0, 0))))
        copies, supports = self.averaged[:, rows].sum(axis=0), np.zeros((size, count))
        for times in np.unique(copies[copies > 0]).tolist():
            own = np.flatnonzero(copies == times)
            supports[:, own] = conjoin(Block(mean.take(own), 1, times)).masses.values[1:-1]
        return supports

    def _unscaled(self, rows: slice) -> Singles:
        """The features' masses, up to factors that the rule takes out. Equal ones say nothing."""
        size = self.model.frame.size
        values = np.empty((size + 2, len(self.features), rows.stop - rows.start))
        values[0] = values[-1] = 0
        for place, (feature, readings) in enumerate(zip(self.features, self.clamped)):
            k = feature.shortfall(readings[rows], peak=1)
            np.exp(k, out=k)
            k += 1
            if not (present := self.averaged[place, rows]).all():
                k[:, ~present] = 1
            np.reciprocal(k, out=values[1:-1, place])
        return Singles(size, values.reshape(size + 2, -1))

    @cached_property
    def weightless(self) -> Array:
        """The rows with no reading that counts."""
        counted = self.averaged if self.weights is None else self.shares(slice(None))
        return np.asarray(~counted.any(axis=0))

    @cached_property
    def grades(self) -> Array:
        """The grade that each feature alone gives each row."""
        grades = np.empty(self.present.shape, np.min_scalar_type(-self.model.frame.size - 1))
        for rows in slices(self.count, 1):
            for place, (feature, (middle, ends)) in enumerate(zip(self.features, self.readings)):
                grades[place, rows] = feature.worst(middle[rows], [end[rows] for end in ends])
        return grades

    @cached_property
    def worst(self) -> Array:
        return np.asarray(self.grades.max(axis=0))
