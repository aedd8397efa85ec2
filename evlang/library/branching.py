"""`if`, `and`, `or` and `not`: on one truth, on a list of them, and on one for each case."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np

from evlang.engine import working
from evlang.engine.arrays import Array
from evlang.engine.cases import (
    Cases,
    Filtered,
    PerCase,
    aligned,
    any_notes,
    fail,
    first_notes,
    restrict,
)
from evlang.engine.columns import Column, Labels, Numbers, column_of, joined, repeated, truths
from evlang.engine.errors import EvlangError, LimitError
from evlang.engine.values import kind_of
from evlang.library.elementwise import Elementwise, Faults, as_numbers
from evlang.library.splitting import for_each, merge


def truth(value: Any, what: str) -> bool:
    if not isinstance(value, bool):
        hint = "test for it with `x == *`" if value is None else None
        raise EvlangError(f"{what} needs `true` or `false`, not {kind_of(value)}", hint)
    return value


def _unknown_test(what: str) -> EvlangError:
    return EvlangError(f"{what} needs `true` or `false`, not `*`")


def flags(column: Column, what: str = "a condition") -> Array:
    """Where a column of truths is true. A missing one is not."""
    if isinstance(column, Labels) and column.is_truths:
        return column.codes > 0
    codes, firsts = column.distinct
    return np.asarray(
        np.array([c is not None and truth(c, what) for c in column.take(firsts)], bool)[codes]
    )


def only(cases: Cases | None, where: Array) -> AbstractContextManager[None]:
    """Within this, failures count only where a branch is taken."""
    outer = working.wanted.get()
    if outer and outer[0] is cases and len(outer[1]) == len(where):
        where = where & outer[1]
    return working.setting(working.wanted, (cases, where))


def choose(
    test: Any, then: Callable[[], Any], otherwise: Callable[[], Any], what: str = "`if`"
) -> Any:
    if isinstance(test, PerCase) and not _holds_lists(test.column):
        return _choose_by_case(test, then, otherwise, what)
    if not isinstance(test, list | Column | PerCase | Filtered):
        return then() if truth(test, what) else otherwise()
    column = column_of(test) if isinstance(test, list | Column) else None
    if not (isinstance(column, Labels) and column.is_truths):
        return _Choose(what)(test, then(), otherwise())
    with only(None, column.codes > 0):
        yes = then() if (column.codes > 0).any() else None
    with only(None, column.codes == 0):
        no = otherwise() if (column.codes == 0).any() else None
    return _Choose(what)(test, yes, no)


def _holds_lists(column: Column) -> bool:
    return isinstance(column, Labels) and any(
        issubclass(kind, list | Column) for kind in column.kinds
    )


class _Choose(Elementwise):
    def __init__(self, what: str) -> None:
        self.what = what

    def __call__(self, *values: Any) -> Any:
        test, yes, no = values
        if isinstance(test, list | Column | Filtered):
            return super().__call__(test, yes, no)
        if isinstance(test, PerCase) and _holds_lists(test.column):
            return for_each(lambda plain: self(*plain), aligned(list(values), test.cases), [test])
        return choose(test, lambda: yes, lambda: no, self.what)

    def columns(self, *operands: Any) -> tuple[Column, Faults] | None:
        test, *branches = operands
        if not (isinstance(test, Labels) and test.is_truths):
            return None
        fault = (test.missing(), _unknown_test(self.what))
        return _either(test.codes > 0, *branches), [fault]


def _either(where: Array, yes: Any, no: Any) -> Column:
    x, y = (None if isinstance(v, Labels) else as_numbers(v) for v in (yes, no))
    if x is not None and y is not None:
        return Numbers(np.where(where, x, y))
    count = len(where)
    both = joined([v if isinstance(v, Column) else repeated(v, count) for v in (yes, no)])
    return both.take(np.arange(count) + count * ~where)


def _choose_by_case(
    test: PerCase, then: Callable[[], Any], otherwise: Callable[[], Any], what: str
) -> Any:
    """Each branch is computed for all cases at once, and each case keeps its own."""
    cases, true, unknown = test.cases, flags(test.column, what), test.column.missing()
    notes = fail(unknown, _unknown_test(what), cases, test.notes)
    taken = []
    for where, branch in ((true, then), (~true & ~unknown, otherwise)):
        if not where.any():
            continue
        try:
            with only(cases, where):
                taken.append((where, aligned(branch(), cases)))
        except EvlangError as error:
            if isinstance(error, LimitError) or where.all():
                raise
            notes = fail(where, error, cases, notes)
    # Numbers and labels are picked in place; anything larger is cut apart and merged.
    if taken and all(isinstance(v, PerCase | float | int | str | None) for _, v in taken):
        cells = [value.column if isinstance(value, PerCase) else value for _, value in taken]
        for where, value in taken:
            if isinstance(value, PerCase) and value.notes is not None:
                notes = first_notes([notes, any_notes(value.notes.masked(~where))])
        return PerCase(_either(taken[0][0], cells[0], cells[-1]), cases, notes)
    parts = []
    for where, value in taken:
        some = cases.take(positions := np.flatnonzero(where))
        parts.append((positions, some, restrict(value, positions, some)))
    return merge(parts, cases, notes)


class _Truth(Elementwise):
    def __init__(self, what: str, flip: bool) -> None:
        self.what, self.flip = what, flip

    def single(self, *values: Any) -> bool:
        return truth(values[0], self.what) != self.flip

    def columns(self, *operands: Any) -> tuple[Column, Faults] | None:
        (column,) = operands
        if not (isinstance(column, Labels) and column.is_truths):
            return None
        fault = _unknown_test(self.what)
        return truths((column.codes > 0) != self.flip), [(column.missing(), fault)]


negate = _Truth("`not`", flip=True)


def connect(word: str, left: Any, right: Callable[[], Any]) -> Any:
    """The right side counts only where the left has not decided."""

    def checked() -> Any:
        return _Truth(f"`{word}`", flip=False)(right())

    if word == "and":
        return choose(left, checked, lambda: False, "`and`")
    return choose(left, lambda: True, checked, "`or`")


def all_true(value: Any) -> Any:
    """Whether a truth, or every truth in a list, is true; for cases, case by case."""
    if isinstance(value, Filtered):
        absent = [PerCase(truths(~here), value.cases, value.notes) for here in value.present]
        return all_true(
            [connect("or", a, partial(all_true, v)) for a, v in zip(absent, value.items)]
        )
    if isinstance(value, PerCase):
        return (
            for_each(lambda plain: all_true(*plain), [value], [value])
            if _holds_lists(value.column)
            else PerCase(truths(flags(value.column, "`assert`")), value.cases, value.notes)
        )
    if isinstance(value, Labels) and value.is_truths:
        return bool((value.codes > 0).all())
    if not isinstance(value, list | Column):
        return value is not None and truth(value, "`assert`")
    verdict: Any = True
    for item in value:
        if item is not True:
            verdict = connect("and", verdict, partial(all_true, item))
    return verdict
