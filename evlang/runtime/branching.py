"""`if`, `and`, `or` and `not`: on one truth, on a list of them, and on one for each case."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from evlang.base.arrays import Array, by_run
from evlang.base.errors import EvlangError
from evlang.runtime.itemwise import Itemwise
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import attempt, settled
from evlang.values.carriers import Cased, PerCase, aligned, cases_of, taken
from evlang.values.cases import Cases
from evlang.values.columns import Column, Labels, Numbers, truths
from evlang.values.failures import Failures, fail, failed, first_failures
from evlang.values.merging import Mixed, as_lists, assembled, for_all, is_list, loose_items
from evlang.values.value import Value, kind_of

Branch = Callable[[], Value]


def truth(value: Value, what: str) -> bool:
    if not isinstance(value, bool):
        raise _no_truth(value, what)
    return value


def _no_truth(value: Value, what: str) -> EvlangError:
    hint = "test for it with `x == *`" if value is None else None
    return EvlangError(f"{what} needs `true` or `false`, not {kind_of(value)}", hint)


def flags(column: Column, what: str = "a condition") -> Array:
    """Where a column of truths is true. A missing one is not."""
    if isinstance(column, Labels) and column.is_truths:
        return column.codes > 0
    codes, firsts = column.distinct
    true = [cell is not None and truth(cell, what) for cell in column.take(firsts)]
    return np.asarray(np.array(true, bool)[codes])


class Truth(Itemwise):
    """A truth as it is, or its opposite. Anything else is an error."""

    def __init__(self, what: str, flip: bool = False) -> None:
        self.what, self.flip = what, flip

    def single(self, *values: Value) -> bool:
        return truth(values[0], self.what) != self.flip

    def takes(self, *operands: Value) -> bool:
        return isinstance(operands[0], Labels) and operands[0].is_truths

    def columns(self, cases: Cases, *operands: Value) -> Column:
        (column,) = operands
        assert isinstance(column, Labels)
        fail(column.missing(), _no_truth(None, self.what), cases)
        return truths((column.codes > 0) != self.flip)


negate = Truth("`not`", flip=True)


def choose(test: Value, then: Branch, otherwise: Branch, what: str = "`if`") -> Value:
    """A branch is computed for all cases or items at once, and each keeps the one that it takes."""
    if not isinstance(test, bool):
        test = Truth(what)(test)
    if isinstance(test, bool):
        return then() if test else otherwise()
    if isinstance(test, PerCase):
        true = flags(test.answers())
        yes, no = (
            _branch(lambda branch=branch: settled(branch()), taking, test)  # type: ignore[misc]
            for taking, branch in ((true, then), (~true, otherwise))
        )
        return picked(test, yes, no)
    if isinstance(test, Mixed) and not is_list(test):
        return _by_shape(test, cache(then), cache(otherwise), what)
    yes, no = _item_branch(test, True, then), _item_branch(test, False, otherwise)
    return _Pick(what)(test, yes, no)


def _branch(compute: Branch, taking: Array, test: Cased) -> Value:
    """The value of a branch, unless no case with an answer takes it."""
    assert test.cases
    taking = taking[~failed(test.failures, test.count)]
    return attempt(compute, test.cases, bool(taking.all())) if taking.any() else None


def picked(test: PerCase, yes: Value, no: Value) -> Value:
    cases = cases_of([test, yes, no]) or test.cases
    test = test.over(cases)
    true, live = flags(test.answers()), ~failed(test.failures, cases.count)
    if all(isinstance(value, PerCase | float | bool) for value in (yes, no)):
        ours, theirs = (for_all(value, cases) for value in (yes, no))
        assert isinstance(ours, PerCase) and isinstance(theirs, PerCase)
        if (cells := _either(true, ours.column, theirs.column)) is not None:
            lost = [test.failures, _only(ours.failures, true), _only(theirs.failures, ~true)]
            return PerCase(cells, cases).under(cases, first_failures(lost))
    parts = [
        (positions, aligned(value, cases.within(positions)))
        for taking, value in ((true, yes), (live & ~true, no))
        if len(positions := np.flatnonzero(taking))
    ]
    return assembled(parts, cases, test.failures)


def _either(where: Array, yes: Column, no: Column) -> Column | None:
    """Numbers and truths are picked in place; anything else must be cut apart and merged."""
    if isinstance(yes, Numbers) and isinstance(no, Numbers):
        return Numbers(np.where(where, yes.values, no.values))
    if isinstance(yes, Labels) and isinstance(no, Labels) and yes.labels is no.labels:
        return Labels(np.where(where, yes.codes, no.codes), yes.labels)
    return None


def _only(failures: Failures | None, where: Array) -> Failures | None:
    if not failures or not (lost := failures.failed & where).any():
        return None
    return failures._replace(failed=lost)


def _by_shape(test: Mixed, then: Branch, otherwise: Branch, what: str) -> Value:
    """A test that is a list in some cases only."""
    parts = []
    for positions, part in test.groups():
        some = test.cases.within(positions)
        own = for_all(taken(part, None, some), some)
        value = attempt(lambda own=own: settled(choose(own, then, otherwise, what)), some, False)  # type: ignore[misc]
        parts.append((positions, aligned(value, some)))
    return assembled(parts, test.cases, test.failures)


def _item_branch(test: Value, side: bool, compute: Branch) -> Value:
    """The value of a branch, which counts only in the cases where an item takes it."""
    cases = cases_of(test)
    lists = as_lists(test, cases or Cases(1))
    taking = lists.counts > 0
    if isinstance(lists.items, PerCase):
        cells = lists.items.answers()
        taking = by_run(
            np.logical_or, (flags(cells) == side) & ~cells.missing(), lists.counts, False
        )
    if not cases:
        return compute() if taking[0] else None
    value = _branch(compute, taking, lists)
    return picked(PerCase(truths(taking), cases), value, test if is_list(value) else None)


class _Pick(Itemwise):
    def __init__(self, what: str) -> None:
        self.what = what

    def on_items(self, *items: Value) -> Value:
        test, yes, no = items
        assert isinstance(test, Cased | list)
        yes, no = loose_items(yes), loose_items(no)
        return choose(test, lambda: yes, lambda: no, self.what)


def connect(word: str, left: Value, right: Branch) -> Value:
    """The right side counts only where the left has not decided."""

    def checked() -> Value:
        return Truth(f"`{word}`")(right())

    if word == "and":
        return choose(left, checked, lambda: False, "`and`")
    return choose(left, lambda: True, checked, "`or`")


def all_true(value: Value) -> Value:
    """Whether a truth, or every truth in a list, is true; for cases, case by case."""
    return lift(_all_true, [settled(value)], lambda v: [is_list(v) or isinstance(v, PerCase)])


def _all_true(value: Value) -> Value:
    if isinstance(value, PerCase):
        return PerCase(truths(flags(value.column, "`assert`")), value.cases)
    if isinstance(value, Labels) and value.is_truths:
        return bool((value.codes > 0).all())
    if not (cases := cases_of(value)):
        if isinstance(value, list | Column):
            return all(item is True or _all_true(item) for item in value)
        return value is not None and truth(value, "`assert`")
    lists = as_lists(value, cases)
    verdicts = all_true(loose_items(lists.items))
    assert isinstance(verdicts, PerCase)
    true = flags(verdicts.answers())
    return PerCase(truths(by_run(np.logical_and, true, lists.counts, True)), cases)
