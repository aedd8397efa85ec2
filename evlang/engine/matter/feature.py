"""One feature of a matter-element: its domains, and how a reading relates to them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from evlang.base.arrays import TIE, Array
from evlang.engine.matter.domains import HUGE, Domains, domains_of, reciprocals, row_error
from evlang.values.columns import Numbers
from evlang.values.labels import label_text
from evlang.values.notation import Printed

_JUST_PAST = 1e-9


class Readings(NamedTuple):
    """A column of readings on the feature's own scale. NaN is a missing reading."""

    middle: Array
    ends: tuple[Array, ...]


class Feature:
    """`low` and `high` bound each grade's domain; for lower limits, in reciprocals."""

    is_gate = False
    """Whether it has one domain only, so that it passes or fails and has no part in averages."""

    def __init__(self, name: str, cells: Sequence[Printed], joint: Printed) -> None:
        low, high, low_open, high_open = np.array(cells, float).T
        domains = domains_of(name, low, high)
        self.name, self.reciprocal = name, domains.reciprocal
        self.rising = bool(domains.low[-1] + domains.high[-1] >= domains.low[0] + domains.high[0])
        low_open, high_open = (low_open > 0, high_open > 0)[:: -1 if self.reciprocal else 1]
        # `inner` is exactly what meets each grade. For K, an open end moves by more than a tie.
        self.inner = (
            np.where(low_open, np.nextafter(domains.low, np.inf), domains.low),
            np.where(high_open, np.nextafter(domains.high, -np.inf), domains.high),
        )
        hair = _JUST_PAST * (domains.high - domains.low)
        self.low, self.high = domains.low + hair * low_open, domains.high - hair * high_open
        self.widths = np.maximum(self.high - self.low, 1 / HUGE)[:, None]
        self._set_joint(domains, np.fmin(low, high), joint)

    def _set_joint(self, domains: Domains, limits: Array, stated: Printed) -> None:
        """`bounds` hold all that is not `beyond`, `joint` is for K, and `edges` is for clamping."""
        hull = float(domains.low.min()), float(domains.high.max())
        below, above = domains.endless_below, domains.endless_above
        given = stated[:2]
        if given[0] == given[1]:  # a bare number is a limit on the bad side
            given = (given[0], np.nan) if self.reciprocal else (np.nan, given[1])
        own = (
            hull[0] if below is None else domains.high[below],
            hull[1] if above is None else domains.low[above],
        )
        if self.reciprocal:
            own = limits.min(), limits.max()
        if given[0] > own[0] or given[1] < own[1]:
            raise row_error(
                self.name, "has a joint domain that does not hold all its grades' domains"
            )
        endless = (
            (above is not None, True) if self.reciprocal else (below is not None, above is not None)
        )
        self.stated_joint = [
            float(o if np.isnan(g) and not e else g) for g, o, e in zip(given, own, endless)
        ]
        start, end = self.scaled(np.array(self.stated_joint))[:: -1 if self.reciprocal else 1]
        self.joint = float(np.fmin(start, hull[0])), float(np.fmax(end, hull[1]))
        start = np.nan_to_num(start, nan=0 if self.reciprocal else -np.inf)
        end = np.nan_to_num(end, nan=np.inf)
        if below is not None:
            self.inner[0][below] = start
        if above is not None:
            self.inner[1][above] = end
        if end == domains.high[-1] and self.rising:  # the bad end may be open
            end = self.inner[1][-1]
        if start == domains.low[-1] and not self.rising:
            start = self.inner[0][-1]
        self.bounds = float(start), float(end)
        # On an edge that no grade reaches, every K would be −1 and the tie would favour the best.
        margin = _JUST_PAST * (self.joint[1] - self.joint[0])
        middles = domains.low / 2 + domains.high / 2
        self.edges = (
            min(self.low.min(), self.joint[0] + margin) if below is None else middles[below],
            max(self.high.max(), self.joint[1] - margin) if above is None else middles[above],
        )

    def scaled(self, values: Array) -> Array:
        return reciprocals(values) if self.reciprocal else values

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
        start, end = self.bounds
        return reduce(np.logical_or, [(v < start) | (v > end) for v in ends])

    def shortfall(self, v: Array, peak: float) -> Array:
        """−K for each grade and reading. The readings must lie within `edges`."""
        rho = self.low[:, None] - v
        spare = v - self.high[:, None]
        np.maximum(rho, spare, out=rho)
        rho_joint = np.maximum(self.joint[0] - v, v - self.joint[1])
        rho_joint -= 1 / HUGE
        # Inside or outside, the other term is zero. Adding is much faster than choosing.
        outside = np.maximum(rho, np.zeros(len(v)))  # faster than against a scalar
        rho -= outside
        rho *= peak * (2 / self.widths)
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
        points = np.unique([*self.inner[0], *self.inner[1], *self.bounds])
        starts = np.sort([*points, *np.nextafter(points[points < np.inf], np.inf)])
        grades = np.array(
            [len(self.low), *map(self._grade_at, starts)], np.min_scalar_type(-len(self.low) - 1)
        )
        changes = np.flatnonzero(np.diff(grades))
        return starts[changes], grades[np.append(0, changes + 1)]

    def _grade_at(self, value: float) -> int:
        (low, high), beyond = self.inner, len(self.low)
        if not self.bounds[0] <= value <= self.bounds[1]:
            return beyond
        if (inside := (low <= value) & (value <= high)).any():
            return int(np.argmax(inside))
        # In a gap, the worse neighbour counts; past the last grade there is none.
        gaps = [np.where(gap > 0, gap, np.inf) for gap in (low - value, value - high)]
        sides = [int(gap.argmin()) for gap in gaps if np.isfinite(gap.min())]
        last = low[sides[0]] == low[-1] and high[sides[0]] == high[-1]
        return beyond if len(sides) == 1 and last else max(sides)

    def may_be_worse(self, low: Array, high: Array, grades: Array) -> Array:
        """Which readings, such as `>0.9`, are open on a side where a worse grade lies."""
        upward, downward = np.isnan(high) & ~np.isnan(low), np.isnan(low) & ~np.isnan(high)
        if self.reciprocal:
            upward, downward = downward, upward
        furthest = self._grade_at(np.inf if self.rising else -np.inf)
        return np.asarray((upward if self.rising else downward) & (grades < furthest))

    def excess(self, low: Array, high: Array, target: int) -> Array:
        """The share by which each reading's worse end is past what meets the target grade."""
        least, most = self.inner[0][: target + 1].min(), self.inner[1][: target + 1].max()
        if self.reciprocal:
            least, most = 1 / most, np.inf
        shares = np.zeros(len(low))
        for limit, past in ((least, least - np.fmin(low, high)), (most, np.fmax(low, high) - most)):
            if np.isfinite(limit):
                shares = np.where(
                    past > 0,
                    np.where(past > TIE * abs(limit), past, 0)
                    / (abs(limit) if abs(limit) > 1 / HUGE else np.nan),
                    shares,
                )
        return shares

    @property
    def domain_text(self) -> str:
        ends = np.array(self.stated_joint)
        opened = self.outside([self.scaled(ends)]).tolist()
        return "[("[opened[0]] + label_text(Numbers(ends).tolist())[1:-1] + "])"[opened[1]]


class Gate(Feature):
    """A feature with one domain, such as pH 6 to 9. A reading passes, or is `beyond`."""

    is_gate = True

    def __init__(self, name: str, domain: Printed, grades: int) -> None:
        if domain.low == domain.high:
            raise row_error(name, "has one limit, which gives no direction", "write `<=` or `>=`")
        self.name, self.reciprocal, self.stated_joint = name, False, [domain.low, domain.high]
        low = np.nextafter(domain.low, np.inf) if domain.low_open else domain.low
        high = np.nextafter(domain.high, -np.inf) if domain.high_open else domain.high
        self.bounds = -np.inf if np.isnan(low) else low, np.inf if np.isnan(high) else high
        self.edges = self.joint = self.bounds
        self.low, self.high = self.inner = (
            np.full(grades, self.bounds[0]),
            np.full(grades, self.bounds[1]),
        )

    def shortfall(self, v: Array, peak: float) -> Array:
        return np.zeros((len(self.low), len(v)))

    def may_be_worse(self, low: Array, high: Array, grades: Array) -> Array:
        bounded = np.isfinite(self.bounds)
        return np.asarray(
            (grades == 0) & (np.isnan(low) & bounded[0] | np.isnan(high) & bounded[1])
        )
