"""Statistics of a list, and what makes readings fit for them."""

from functools import partial
from typing import Annotated

import numpy as np

from evlang.base.arrays import Array, by_run, ratio, sorted_runs, starts_of
from evlang.base.errors import EvlangError, plural
from evlang.base.notes import notify
from evlang.library.general.lists import summary, totals
from evlang.library.general.numbers import AREA
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import LISTED, Items, Share, anything
from evlang.runtime.registry import function
from evlang.values.carriers import PerCase
from evlang.values.cases import Cases
from evlang.values.columns import Column, Interval, Intervals, Numbers, Strays, column_of
from evlang.values.failures import fail
from evlang.values.labels import number_text
from evlang.values.notation import BELOW_DETECTION
from evlang.values.ragged import CaseList, Form
from evlang.values.table import Table
from evlang.values.value import Value


def _known_at_once(xs: Value) -> bool:
    return (
        isinstance(xs, CaseList)
        and isinstance(xs.items, PerCase)
        and not isinstance(xs.items.column, Strays)
    )


@function(AREA, "mean(known([4, *, 2]))", sees=BATCH)
def known(
    xs: Annotated[list[Value] | Column | CaseList, LISTED.or_for_each_case(_known_at_once)],
) -> Value:
    """The items that are not missing."""
    if isinstance(xs, CaseList):
        assert isinstance(xs.items, PerCase)
        present = ~xs.items.column.missing()
        rows = np.flatnonzero(present)
        form: Form = "column" if xs.form == "column" else "list"
        return CaseList(
            xs.items_at(rows, Cases(len(rows))),
            by_run(np.add, present, xs.counts, 0),
            xs.cases,
            form,
        )
    if isinstance(xs, Column):
        return xs.take(np.flatnonzero(~xs.missing()))
    return [item for item in xs if item is not None]


def _has_numeric_cells(xs: Value) -> bool:
    cells = xs.items if isinstance(xs, CaseList) else xs
    return isinstance(cells, PerCase) and isinstance(cells.column, Numbers | Intervals)


@function(AREA, "midpoint(faults.volts |> head(1))", sees=BATCH)
def midpoint(xs: Annotated[Value, anything(_has_numeric_cells)]) -> Value:
    """Numbers in place of intervals. A reading below a limit, such as `<0.02`, counts as half of
    that limit, with a note. One above a limit, such as `>15`, is an error."""
    if isinstance(xs, CaseList):
        assert isinstance(xs.items, PerCase) and xs.cases
        numbers = _midpoints(xs.items.column, xs.owner, xs.cases)
        return CaseList(PerCase(numbers, xs.items.cases), xs.counts, xs.cases, xs.form)
    if isinstance(xs, PerCase):
        return PerCase(_midpoints(xs.column, np.arange(xs.count), xs.cases), xs.cases)
    many = isinstance(xs, list | Column) and not isinstance(xs, Interval)
    cells = column_of(xs if many and isinstance(xs, list | Column) else [xs])
    numbers = _midpoints(cells, np.zeros(len(cells), np.intp), None)
    return numbers if isinstance(xs, Column) else numbers.tolist() if many else numbers[0]


def _midpoints(cells: Column, owner: Array, cases: Cases | None) -> Numbers:
    low, high = Table({"xs": cells}).ends("xs", BELOW_DETECTION)
    if low is high:
        return Numbers(low)
    below = np.isnan(low) & ~np.isnan(high)
    wrong = np.flatnonzero((np.isnan(high) & ~np.isnan(low)) | (below & (high <= 0)))[::-1]
    first = np.full(cases.count if cases else 1, -1)
    first[owner[wrong]] = wrong

    def error(case: int) -> EvlangError:
        row = first[case]
        text = f"<{number_text(high[row])}" if below[row] else f">{number_text(low[row])}"
        return EvlangError(
            f"`{text}` has no midpoint",
            "give the interval its other end, or leave the reading out with `where`",
        )

    fail(first >= 0, error, cases)
    if count := int(below.sum()):
        example = number_text(high[below.argmax()])
        notify(
            f"`midpoint` took half of the limit for {plural(count, 'reading')}, "
            f"such as `<{example}`"
        )
    return Numbers(np.where(below, 0, low) / 2 + high / 2)


def _quantiles(share: float, numbers: Array, counts: Array) -> Array:
    ordered, starts = np.append(sorted_runs(numbers, counts), np.nan), starts_of(counts)
    last = np.maximum(counts - 1, 0)
    below = np.floor(share * last).astype(np.intp)
    a, b = ordered[starts + below], ordered[starts + np.minimum(below + 1, last)]
    return np.where(np.isnan(ordered[starts + last]), np.nan, a + (share * last - below) * (b - a))


@function(AREA, "median([7, 1, 4, 2])", sees=BATCH)
def median(xs: Items) -> Value:
    """The middle item of a list, or the mean of the middle two."""
    return summary("median", xs, partial(_quantiles, 0.5))


@function(AREA, "quantile([1, 2, 4, 7], 0.9)", sees=BATCH)
def quantile(xs: Items, p: Share) -> Value:
    """The value below which the share `p` of a list lies, by linear interpolation."""
    return summary("quantile", xs, partial(_quantiles, p))


def _deviations(numbers: Array, counts: Array) -> Array:
    apart = numbers - ratio(totals(numbers, counts), counts).repeat(counts)
    return np.sqrt(ratio(totals(apart * apart, counts), np.maximum(counts - 1, 0), np.nan))


@function(AREA, "std([1, 2, 4, 7])", sees=BATCH)
def std(xs: Items) -> Value:
    """The sample standard deviation, which divides by n − 1. For one item it is `*`."""
    return summary("std", xs, _deviations)


@function(AREA, "prod([2, 3, 4])", sees=BATCH)
def prod_(xs: Items) -> Value:
    """The product of a list."""
    return summary(
        "prod",
        xs,
        lambda numbers, counts: by_run(np.multiply, numbers, counts, 1.0),
        of_nothing=True,
    )
