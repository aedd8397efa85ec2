"""Functions that sum up a list."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from evlang.engine.arrays import Array
from evlang.engine.cases import Filtered, PerCase, any_notes, cases_of, fail, first_notes
from evlang.engine.columns import Column, Intervals, Labels, Numbers, column_of
from evlang.engine.errors import EvlangError
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.labels import LabelSet, label_text
from evlang.engine.models import Model
from evlang.engine.tables.per_case import CaseTable
from evlang.engine.tables.table import Table
from evlang.engine.values import kind_of
from evlang.library.arithmetic import Numeric
from evlang.library.elementwise import as_numbers
from evlang.library.kinds import Anything
from evlang.library.numbers import AREA
from evlang.library.registry import function
from evlang.library.splitting import for_each

SUMMARIES = ("sum", "mean", "min", "max")


@function(AREA, "len({a, b, c})")
def len_(x: Anything) -> Any:
    """How many items, members, fields, rows or sources there are."""
    if isinstance(x, Sources) and x.layout.width is None:
        return x.lift(Numbers(x.layout.counts))
    if isinstance(x, Filtered):
        return x.lift(Numbers(x.present.sum(axis=0)))
    if isinstance(x, PerCase):
        return for_each(lambda plain: len_(*plain), [x], [x])
    if isinstance(x, list | Column | LabelSet | dict | Table | CaseTable | Sources | Frame | str):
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
        return np.asarray(numbers)
    cells = column.tolist()
    for place, cell in enumerate(cells, 1):
        if not isinstance(cell, int | float | None):
            found = "an interval" if isinstance(column, Intervals) else kind_of(cell)
            shown = (
                f": `{label_text(cell)}`"
                if isinstance(cell, str) or isinstance(column, Intervals)
                else ""
            )
            raise EvlangError(f"`{name}` needs numbers, but item {place:,} is {found}{shown}")
    return np.array(cells, float)


def _summary(name: str, values: Any, formula: Callable[[Array, Any], Any]) -> Any:
    """`formula(items, present)` reduces the first axis. It gives NaN where it has no answer."""
    if isinstance(values, PerCase):
        return for_each(lambda plain: _summary(name, plain[0], formula), [values], [values])
    if isinstance(values, dict):
        values = list(values.values())
    if not isinstance(values, list | Column | LabelSet | Filtered):
        hint = (
            "for a list over the cases, write `cases(x)`"
            if isinstance(values, int | float)
            else None
        )
        raise EvlangError(f"`{name}` needs a list, not {kind_of(values)}", hint)
    empty = EvlangError(f"an empty list has no `{name}`")
    if not (cases := cases_of(values)):
        assert not isinstance(values, Filtered)
        numbers = _numbers(name, column_of(values))
        if not len(numbers) and name != "sum":
            raise empty
        return Numbers(np.array([formula(numbers, np.ones(len(numbers), bool))]))[0]
    items = values.items if isinstance(values, Filtered) else list(values)
    present = values.present if isinstance(values, Filtered) else np.ones((len(items), 1), bool)
    notes, numbers = (
        values.notes if isinstance(values, Filtered) else None,
        np.empty((len(items), cases.count)),
    )
    for row, item, here in zip(numbers, items, present):
        row[:] = _numbers(name, item.column if isinstance(item, PerCase) else column_of([item]))
        if isinstance(item, PerCase) and item.notes is not None:
            notes = first_notes([notes, any_notes(item.notes.masked(~here))])
    if name != "sum":
        notes = fail(np.broadcast_to(~present.any(axis=0), cases.count), empty, cases, notes)
    return PerCase(Numbers(formula(numbers, present)), cases, notes)


@function(AREA, "sum([1, 2, 3])")
def sum_(xs: Anything) -> Any:
    """The sum of a list or of a record's fields. `true` counts as 1."""
    return _summary("sum", xs, lambda x, present: np.where(present, x, 0).sum(axis=0))


@function(AREA, 'mean(["a", "b", "a", "a"] == "a")')
def mean(xs: Anything) -> Any:
    """The mean of a list. For truths, that is the share that are true."""
    return _summary(
        "mean",
        xs,
        lambda x, present: np.where(present, x, 0).sum(axis=0) / np.maximum(present.sum(axis=0), 1),
    )


def _extreme(name: str, pick: np.ufunc, neutral: float, first: Any, more: tuple[Any, ...]) -> Any:
    if more:
        return reduce(Numeric(name, pick), more, first)
    return _summary(
        name, first, lambda x, present: pick.reduce(np.where(present, x, neutral), initial=neutral)
    )


@function(AREA, "min([3, 1, 2])")
def min_(x: Anything, *more: Anything) -> Any:
    """The least item of a list, or the least of several arguments, item by item."""
    return _extreme("min", np.minimum, np.inf, x, more)


@function(AREA, "max([-1, 2], 0)")
def max_(x: Anything, *more: Anything) -> Any:
    """The greatest item of a list, or the greatest of several arguments, item by item."""
    return _extreme("max", np.maximum, -np.inf, x, more)


@function(AREA, 'counts(["a", "b", "a"])')
def counts(xs: Column) -> dict[str, int]:
    """How often each value occurs, in order of first appearance."""
    codes, firsts = xs.distinct
    tally: dict[str, int] = {}
    for name, times in zip(map(label_text, xs.take(firsts)), np.bincount(codes).tolist()):
        tally[name] = tally.get(name, 0) + times
    return tally
