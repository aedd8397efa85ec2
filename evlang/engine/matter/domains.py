"""From a matter table's row, as standards print it, to a domain for each grade."""

from typing import NamedTuple

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError

HUGE = 1e300


class Domains(NamedTuple):
    """Each grade's ends. For lower limits they are reciprocals."""

    low: Array
    high: Array
    reciprocal: bool = False
    endless_below: int | None = None
    endless_above: int | None = None
    """The grade that goes on for ever on that side. For K, it is as wide as its neighbour."""


def row_error(name: str, problem: str, hint: str | None = None) -> EvlangError:
    return EvlangError(f"feature `{name}` {problem}", hint)


def reciprocals(values: Array) -> Array:
    return np.where(values < 0, np.inf, 1 / np.maximum(values, 1 / HUGE))


def domains_of(name: str, low: Array, high: Array) -> Domains:
    """From the row's cells, with NaN for an end that is not given."""
    if (low < high).any():
        return _from_intervals(name, low.copy(), high.copy())
    lacks_low, lacks_high = np.isnan(low), np.isnan(high)
    if lacks_high[-1] and lacks_low[:-1].any():
        return _with_open_last(name, _from_limits(name, low[:-1], high[:-1]), low[-1])
    if lacks_low[-1] and lacks_high[:-1].any():
        return _with_open_last(name, _from_limits(name, low[:-1], high[:-1]), high[-1])
    if len(low) > 2 and (low == high)[:-1].all() and low[-1] != high[-1]:
        limit, rising = np.fmin(low[-1], high[-1]), low[0] < low[-2]
        if low[0] != low[-2] and rising == lacks_high[-1]:
            return _with_open_last(name, _from_limits(name, low[:-1], high[:-1]), limit)
    return _from_limits(name, low, high)


def _from_intervals(name: str, low: Array, high: Array) -> Domains:
    """The first and the last grade may be open, away from the others."""
    endless: dict[bool, int] = {}
    closed = ~(np.isnan(low) | np.isnan(high))
    for grade in np.flatnonzero(~closed).tolist():
        neighbour, upward = 1 if grade == 0 else grade - 1, bool(np.isnan(high[grade]))
        away = low[grade] >= high[closed].max() if upward else high[grade] <= low[closed].min()
        if grade not in (0, len(low) - 1) or not closed[neighbour] or not away:
            raise row_error(
                name,
                "mixes intervals and limits",
                "only the first and the last grade may be open, away from the others",
            )
        width = high[neighbour] - low[neighbour]
        if upward:
            high[grade] = low[grade] + width
        elif grade == 0 and high[grade] > 0:
            low[grade] = 0  # as for an upper limit
            continue
        else:
            low[grade] = high[grade] - width
        endless[upward] = grade
    return Domains(low, high, False, endless.get(False), endless.get(True))


def _from_limits(name: str, low: Array, high: Array) -> Domains:
    limits, upper, lower = np.fmin(low, high), np.isnan(low).any(), np.isnan(high).any()
    if upper and lower:
        raise row_error(
            name,
            "mixes upper and lower limits",
            "only the last grade may point the other way, as in `>60`",
        )
    if not upper and not lower and limits.min() == limits.max():
        raise row_error(name, "has equal limits, which give no direction", "write `<=` or `>=`")
    reciprocal = bool(lower or (not upper and limits[0] > limits[-1]))
    steps = np.diff(limits) * (-1 if reciprocal else 1)
    if (steps < 0).any():
        at = int(np.argmax(steps < 0))
        raise row_error(
            name,
            f"has limits out of order: {limits[at]:g} comes before {limits[at + 1]:g}",
            "grades go from best to worst, so "
            + ("lower limits fall" if reciprocal else "upper limits rise"),
        )
    if limits.min() < 0 or (reciprocal and limits.min() == 0):
        raise row_error(name, f"has the limit {limits.min():g}", "write its domains as intervals")
    ends = reciprocals(limits) if reciprocal else limits
    edges = np.unique(ends)
    return Domains(np.append(0.0, edges)[np.searchsorted(edges, ends)], ends, reciprocal)


def _with_open_last(name: str, others: Domains, limit: float) -> Domains:
    start = float(reciprocals(np.array(limit))) if others.reciprocal else limit
    if not others.high[-1] <= start < HUGE / 2:
        raise row_error(
            name,
            f"has an open last grade, from {limit:g}, that does not lie past the grade before it",
        )
    end = start + (others.high[-1] - others.low[-1] or 1)
    low, high = np.append(others.low, start), np.append(others.high, end)
    return Domains(low, high, others.reciprocal, endless_above=len(low) - 1)
