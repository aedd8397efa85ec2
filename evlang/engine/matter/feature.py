"""One feature of a matter-element: its domains, and how a reading relates to them."""

from __future__ import annotations

from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.values.labels import label_text

_JUST_PAST = 1e-9
_HUGE = 1e300


class Readings(NamedTuple):
    """A column of readings on the feature's own scale. NaN is a missing reading."""

    middle: Array
    ends: tuple[Array, ...]


class Feature:
    """`low` and `high` bound each grade's domain; for lower limits, in reciprocals."""

    def __init__(self, name: str, low: Array, high: Array, joint: tuple[float, float]) -> None:
        """From a row's cells, with NaN for an unknown end."""
        self.name, self.reciprocal = name, False
        if (low < high).any():
            self._from_intervals(low, high)
        else:
            self._from_limits(low, high)
        self.widths = np.maximum(self.high - self.low, 1 / _HUGE)[:, None]
        hull = float(self.low.min()), float(self.high.max())
        own = (float(np.fmin(low, high).min()), np.nan) if self.reciprocal else hull
        if joint[0] == joint[1]:  # a bare number is a limit on the bad side
            joint = (joint[0], np.nan) if self.reciprocal else (np.nan, joint[1])
        self.stated_joint = [float(o if np.isnan(j) else j) for j, o in zip(joint, own)]
        if joint[0] > own[0] or joint[1] < (
            np.fmax(low, high).max() if self.reciprocal else own[1]
        ):
            raise self._error("has a joint domain that does not hold all its grades' domains")
        start, end = self.scaled(np.array(self.stated_joint))[:: -1 if self.reciprocal else 1]
        self.joint = float(np.nan_to_num(start)), float(end)
        # On an edge that no grade reaches, every K would be −1 and the tie would favour the best.
        margin = _JUST_PAST * (self.joint[1] - self.joint[0])
        self.edges = min(hull[0], self.joint[0] + margin), max(hull[1], self.joint[1] - margin)

    def _error(self, problem: str, hint: str | None = None) -> EvlangError:
        return EvlangError(f"feature `{self.name}` {problem}", hint)

    def _from_intervals(self, low: Array, high: Array) -> None:
        if np.isnan(low).any() or np.isnan(high).any():
            raise self._error("mixes intervals and limits", "give every interval both its ends")
        self.low, self.high = low, high

    def _from_limits(self, low: Array, high: Array) -> None:
        limits, upper, lower = np.fmin(low, high), np.isnan(low).any(), np.isnan(high).any()
        if upper and lower:
            raise self._error(
                "mixes upper and lower limits",
                "leave out an open-ended last grade: a reading past the last limit is `beyond`",
            )
        if not upper and not lower and limits.min() == limits.max():
            raise self._error("has equal limits, which give no direction", "write `<=` or `>=`")
        self.reciprocal = bool(lower or (not upper and limits[0] > limits[-1]))
        steps = np.diff(limits) * (-1 if self.reciprocal else 1)
        if (steps < 0).any():
            at = int(np.argmax(steps < 0))
            raise self._error(
                f"has limits out of order: {limits[at]:g} comes before {limits[at + 1]:g}",
                "grades go from best to worst, so "
                + ("lower limits fall" if self.reciprocal else "upper limits rise"),
            )
        if limits.min() < 0 or (self.reciprocal and limits.min() == 0):
            raise self._error(f"has the limit {limits.min():g}", "write its domains as intervals")
        self.high = self.scaled(limits)
        edges = np.unique(self.high)
        self.low = np.append(0.0, edges)[np.searchsorted(edges, self.high)]

    def scaled(self, values: Array) -> Array:
        if not self.reciprocal:
            return values
        return np.where(values < 0, np.inf, 1 / np.maximum(values, 1 / _HUGE))

    def readings(self, low: Array, high: Array) -> Readings:
        """`>15` and `<2` count as just past that number, and an interval as its midpoint."""
        if low is high:
            return Readings(middle := self.scaled(low), (middle,))
        above = low + _JUST_PAST * np.maximum(abs(low), 1e-100)
        below = high - _JUST_PAST * np.maximum(abs(high), 1e-100)
        low, high = (
            np.where(np.isnan(high), above, np.where(np.isnan(low), below, end))
            for end in (low, high)
        )
        return Readings(self.scaled(low / 2 + high / 2), (self.scaled(low), self.scaled(high)))

    def outside(self, ends: list[Array]) -> Array:
        start, end = self.joint
        return reduce(np.logical_or, [(v < start) | (v > end) for v in ends])

    def shortfall(self, v: Array, peak: float) -> Array:
        """−K for each grade and reading. The readings must lie within `edges`."""
        rho = self.low[:, None] - v
        spare = v - self.high[:, None]
        np.maximum(rho, spare, out=rho)
        rho_joint = np.maximum(self.joint[0] - v, v - self.joint[1])
        rho_joint -= 1 / _HUGE
        # Inside or outside, the other term is zero. Adding is much faster than choosing.
        outside = np.maximum(rho, np.zeros(len(v)))  # faster than against a scalar
        rho -= outside
        rho *= 2 * peak / self.widths
        outside /= np.subtract(outside, rho_joint, out=spare)
        rho += outside
        return np.asarray(rho)

    def worst(self, middle: Array, ends: list[Array]) -> Array:
        """The grade that each reading meets; one past the last for `beyond`, and −1 if missing."""
        edges, grades = self._steps
        worst = np.full(len(middle), -1, grades.dtype)
        for values in ends:
            grade = np.full(len(values), grades[0])
            for edge, change in zip(edges, np.diff(grades)):
                grade += (values >= edge).view(np.int8) * change
            np.maximum(worst, grade, out=worst)
        worst[np.isnan(middle)] = -1
        return worst

    @cached_property
    def _steps(self) -> tuple[Array, Array]:
        """The values at which the grade changes, and the grade before the first and from each."""
        points = np.unique([*self.low, *self.high, *self.joint])
        starts = np.sort([*points, *np.nextafter(points, np.inf)])
        grades = np.array(
            [len(self.low), *map(self._grade_at, starts)], np.min_scalar_type(-len(self.low) - 1)
        )
        changes = np.flatnonzero(np.diff(grades))
        return starts[changes], grades[np.append(0, changes + 1)]

    def _grade_at(self, value: float) -> int:
        beyond = len(self.low)
        if not self.joint[0] <= value <= self.joint[1]:
            return beyond
        if (inside := (self.low <= value) & (value <= self.high)).any():
            return int(np.argmax(inside))
        # In a gap, the worse neighbour counts; past the last grade there is none.
        gaps = [np.where(gap > 0, gap, np.inf) for gap in (self.low - value, value - self.high)]
        sides = [int(gap.argmin()) for gap in gaps if np.isfinite(gap.min())]
        last = self.low[sides[0]] == self.low[-1] and self.high[sides[0]] == self.high[-1]
        return beyond if len(sides) == 1 and last else max(sides)

    @property
    def domain_text(self) -> str:
        return label_text([None if np.isnan(end) else end for end in self.stated_joint])
