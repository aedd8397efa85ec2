"""Functions that sum up a list."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from evlang.base.arrays import Array, by_run, ratio
from evlang.base.errors import EvlangError
from evlang.base.notes import notify
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.models import Model
from evlang.library.general.numbers import AREA
from evlang.runtime.arithmetic import Numeric
from evlang.runtime.calls import BATCH
from evlang.runtime.itemwise import as_numbers
from evlang.runtime.kinds import Items, Sized
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import settled
from evlang.runtime.registry import function
from evlang.values.carriers import PerCase, carriers_in, cases_of
from evlang.values.columns import Column, Intervals, Labels, Numbers, column_of
from evlang.values.dates import dated
from evlang.values.failures import fail
from evlang.values.labels import LabelSet, label_text
from evlang.values.merging import as_lists, is_list
from evlang.values.notation import interval_in
from evlang.values.ordering import tally
from evlang.values.ragged import CaseList, Ragged
from evlang.values.scales import OnScale
from evlang.values.table import Table
from evlang.values.value import Value, kind_of

Formula = Callable[[Array, Array], Array]
"""One number for each list, from the items of all lists end to end and how many each has."""


@function(AREA, "len({a, b, c})", sees=BATCH)
def len_(x: Sized) -> Value:
    """How many items, members, fields, rows or sources there are."""
    if isinstance(x, Ragged) and x.cases:
        return x.by_case(Numbers(x.counts))
    if isinstance(x, list | Column | LabelSet | dict | Table | Sources | Frame | str):
        return len(x)
    if isinstance(x, Model):
        return len(x.rows())
    hint = "to count its focal sets, write `len(focal(m))`" if isinstance(x, Mass) else None
    raise EvlangError(f"`len` needs a list, a set, sources or a table, not {kind_of(x)}", hint)


def _numbers(name: str, column: Column) -> Array:
    """Truths count as 1 and 0."""
    if isinstance(column, Labels) and column.is_truths:
        return np.where(column.missing(), np.nan, column.codes)
    if (numbers := as_numbers(column)) is not None:
        return numbers
    cells = column.tolist()
    for place, cell in enumerate(cells, 1):
        if not isinstance(cell, int | float | None):
            found = "an interval" if isinstance(column, Intervals) else kind_of(cell)
            spelt = isinstance(cell, str) or isinstance(column, Intervals)
            shown = f": `{label_text(cell)}`" if spelt else ""
            hint = "`midpoint(xs)` makes numbers of intervals" if interval_in(cell) else None
            if isinstance(cell, str) and name in ("min", "max") and not hint:
                hint = "give labels an order with `ordered(xs, {low, middle, high})`"
            raise EvlangError(f"`{name}` needs numbers, but item {place:,} is {found}{shown}", hint)
    return np.array(cells, float)


def _is_numeric(value: Value) -> bool:
    """Whether it is a number, a truth or an ordered label in every case."""
    if isinstance(value, PerCase):
        column = value.column
        return (
            isinstance(column, Numbers)
            or (isinstance(column, Labels) and column.is_truths)
            or bool(column.scale)
        )
    return isinstance(value, int | float | None)


def _sums_at_once(values: Value) -> list[bool]:
    if isinstance(values, list | dict):
        return [all(map(_is_numeric, values.values() if isinstance(values, dict) else values))]
    return [_is_numeric(values.items if isinstance(values, CaseList) else values)]


def summary(
    name: str, values: Value, formula: Formula, of_nothing: bool = False, picks: bool = False
) -> Value:
    """`of_nothing` says whether an empty list has an answer. A formula that `picks` one of the
    items works on ordered labels and dates too."""

    def compute(values: Value) -> Value:
        values = list(values.values()) if isinstance(values, dict) else values
        if isinstance(values, list | Column | LabelSet) and not carriers_in(values):
            cells, cases = column_of(values), None
            counts = np.array([len(cells)])
        elif is_list(values) and (cases := cases_of(values)):
            lists = as_lists(values, cases)
            assert isinstance(lists.items, PerCase)
            cells, counts = lists.items.column, lists.counts
        else:
            found = values.column[0] if isinstance(values, PerCase) else values
            hint = "for a list over the cases, write `cases(x)`"
            raise EvlangError(
                f"`{name}` needs a list, not {kind_of(found)}",
                hint if isinstance(found, int | float) else None,
            )
        if not of_nothing:
            fail(counts == 0, EvlangError(f"an empty list has no `{name}`"), cases)
        result: Column
        if picks and isinstance(labels := dated(cells), Labels) and labels.scale:
            result = _picked(labels, counts, formula)
        else:
            result = Numbers(formula(_numbers(name, cells), counts))
        if result.missing().any() and cells.missing().any():
            notify(f"`{name}` is `*` where a value is missing; `known(xs)` leaves those out")
        return PerCase(result, cases) if cases else result[0]

    return lift(compute, [settled(values)], _sums_at_once)


def _picked(labels: Labels, counts: Array, formula: Formula) -> Column:
    places = labels.ordinals()
    hits = np.where(places == formula(places, counts).repeat(counts), np.arange(len(places)), -1)
    rows = by_run(np.maximum, hits, counts, -1)
    return labels.take(rows).masked(rows < 0)


def totals(numbers: Array, counts: Array) -> Array:
    return by_run(np.add, numbers, counts, 0.0)


@function(AREA, "sum([1, 2, 3])", sees=BATCH)
def sum_(xs: Items) -> Value:
    """The sum of a list or of a record's fields. `true` counts as 1."""
    return summary("sum", xs, totals, of_nothing=True)


@function(AREA, 'mean(["a", "b", "a", "a"] == "a")', sees=BATCH)
def mean(xs: Items) -> Value:
    """The mean of a list. For truths, that is the share that are true."""
    return summary("mean", xs, lambda numbers, counts: ratio(totals(numbers, counts), counts))


class _Extreme(Numeric):
    """The lesser or greater of two numbers, ordered labels or dates."""

    def single(self, *values: Value) -> Value:
        if any(isinstance(value, OnScale | str) for value in values):
            return None if None in values else _extreme(self.name, self.formula, list(values), ())
        return super().single(*values)


def _extreme(name: str, pick: Any, first: Value, more: Sequence[Value]) -> Value:
    if more:
        return reduce(_Extreme(name, pick), more, first)
    return summary(
        name, first, lambda numbers, counts: by_run(pick, numbers, counts, np.nan), picks=True
    )


@function(AREA, "min([3, 1, 2])", sees=BATCH)
def min_(x: Items, *more: Items) -> Value:
    """The least item of a list, or the least of several arguments, item by item. Ordered labels and
    dates count in their own order."""
    return _extreme("min", np.minimum, x, more)


@function(AREA, "max([-1, 2], 0)", sees=BATCH)
def max_(x: Items, *more: Items) -> Value:
    """The greatest item of a list, or the greatest of several arguments, item by item. Ordered
    labels and dates count in their own order."""
    return _extreme("max", np.maximum, x, more)


@function(AREA, 'counts(["a", "b", "a"])')
def counts(xs: Column) -> dict[str, int]:
    """How often each value occurs: dates and ordered labels in their own order, and others in order
    of first appearance."""
    cells, times = tally(xs)
    found: Counter[str] = Counter()
    for cell, count in zip(cells, times.tolist()):
        found[label_text(cell)] += count
    return dict(found)
