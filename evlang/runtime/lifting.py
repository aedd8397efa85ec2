"""The one way in which a computation is applied to cases.

`lift` lines the cases up by key, leaves out those that have failed, calls the computation, and
marks the result with the old failures and the new. So no computation ever sees a failure.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import islice

import numpy as np

from evlang.base import working
from evlang.base.arrays import Array, first_seen, positions_by_code
from evlang.base.context import setting
from evlang.base.errors import EvlangError, plural
from evlang.base.notes import notify, noting
from evlang.base.working import Working
from evlang.runtime.outcomes import forgiven, raise_if_universal, settled
from evlang.values.carriers import (
    Cased,
    aligned,
    carriers_in,
    cases_of,
    each,
    failures_in,
    map_carriers,
)
from evlang.values.cases import Cases, UnmatchedKeys, nested_cases
from evlang.values.columns import objects
from evlang.values.failures import Failures, collecting, failed
from evlang.values.merging import assembled, distinct_values, marked
from evlang.values.table import Table
from evlang.values.value import Value, kind_of

Compute = Callable[..., Value]
Keeps = Callable[..., Sequence[bool]]
"""For each of the arguments, whether the computation takes it with its cases."""

_MOST_NOTES = 3


def lift(compute: Compute, values: Sequence[Value], keeps: Keeps | None = None) -> Value:
    """For each case, what `compute` gives on that case alone.

    It is called once for each distinct combination of the arguments that it does not keep.
    """
    return _lift(compute, list(values), keeps, whole=True)


def _lift(compute: Compute, values: list[Value], keeps: Keeps | None, whole: bool) -> Value:
    """`whole` is false for a group within a larger batch."""
    if not (cases := cases_of(values)):
        return compute(*values)
    values = [map_carriers(value, partial(_joined_by_key, cases)) for value in values]
    failures = failures_in(values, cases)
    if not cases.count or (failures and failures.failed.all()):
        return assembled([], cases, failures)
    kept = keeps(*values) if keeps else [False] * len(values)
    awkward = carriers_in([value for value, keep in zip(values, kept) if not keep])
    if not awkward and not failures:
        return _at_once(compute, values, cases)
    live = np.flatnonzero(~failed(failures, cases.count))
    some = cases.within(live) if failures else cases
    if not awkward:
        with _listening(_explains(some)):
            return assembled([(live, _at_once(compute, values, some))], cases, failures)
    result = _in_groups(compute, values, keeps, awkward, some, whole)
    return assembled([(live, result)], cases, failures) if failures else result


def _joined_by_key(cases: Cases, carrier: Cased) -> Cased:
    """A value of an outer axis is left there, since a group may need only some of its cases."""
    assert carrier.cases
    return carrier if carrier.cases.root is cases.root else carrier.over(cases)


def _at_once(compute: Compute, values: list[Value], cases: Cases) -> Value:
    with collecting() as found:
        result = compute(*(aligned(value, cases) for value in values))
    return marked(result, cases, found.failures)


def _in_groups(
    compute: Compute,
    values: list[Value],
    keeps: Keeps | None,
    awkward: list[Cased],
    cases: Cases,
    whole: bool,
) -> Value:
    lined_up = {id(carrier): carrier.over(cases) for carrier in awkward}
    shapes = {key: c.shapes() for key, c in lined_up.items()} if keeps else {}
    loose = {key: codes for key, codes in shapes.items() if codes is not None}
    codes, firsts = _distinct(loose.values() or (c.alike() for c in lined_up.values()))
    if not loose and len(awkward) == len(carriers_in(values)):
        rows = list(
            zip(*(each(map_carriers(v, lambda c: lined_up[id(c)]), firsts) for v in values))
        )
        return _each_once(lambda i: _without_cases(compute(*rows[i])), codes, firsts, cases, whole)
    members = positions_by_code(codes)

    def for_group(group: int) -> Value:
        positions = members[group]
        some = cases.within(positions)

        def narrowed(carrier: Cased) -> Value:
            if id(carrier) in loose:
                return lined_up[id(carrier)].opened(positions, some)
            if id(carrier) in lined_up and not loose:
                return lined_up[id(carrier)].each(positions[:1])[0]
            return carrier.over(some)

        narrow = [map_carriers(value, narrowed) for value in values]
        result = _lift(compute, narrow, keeps, whole=False)
        return result if carriers_in(narrow) else _without_cases(result)

    return _each_once(for_group, codes, firsts, cases, whole)


def _distinct(all_codes: Iterable[Array]) -> tuple[Array, Array]:
    """A code for each case, equal where all of these are, and the first case with each."""
    first, *others = all_codes
    codes, firsts = first_seen(first)
    for own in others:
        codes, firsts = first_seen(codes * (own.max() + 1) + own)
    return codes, firsts


def _without_cases(result: Value) -> Value:
    if carriers_in(result):
        raise nested_cases()
    return result


def _each_once(
    compute: Callable[[int], Value], codes: Array, firsts: Array, cases: Cases, whole: bool
) -> Value:
    """The loop over the groups of cases. An error is the failure of its group."""
    shown = _explained_group(codes, cases)
    results: dict[int, Value] = {}
    errors: list[EvlangError | None] = [None] * len(firsts)
    with _each_note_once(), _listening(False) as work:
        for group in range(len(firsts)):
            try:
                with _shown_to(work, cases) if group == shown else _NOTHING_SHOWN:
                    results[group] = settled(compute(group))
            except EvlangError as error:
                errors[group] = forgiven(error)
    raise_if_universal(errors, loosely=whole)
    failures = None
    if len(results) < len(firsts):
        lost = np.array([error is not None for error in errors])
        failures = Failures(lost, objects(errors), np.zeros(len(lost), np.intp)).take(codes)
    if not results or carriers_in(list(results.values())):
        members = positions_by_code(codes)
        return assembled([(members[g], value) for g, value in results.items()], cases, failures)
    places = np.zeros(len(firsts), np.intp)
    places[list(results)] = np.arange(len(results))
    answers = distinct_values(list(results.values()), places[codes], cases)
    return marked(answers, cases, failures)


@contextmanager
def _each_note_once() -> Iterator[None]:
    given: list[str] = []
    with noting(given.append):
        yield
    notes = dict.fromkeys(given)
    for note in islice(notes, _MOST_NOTES):
        notify(note)
    if len(notes) > _MOST_NOTES:
        notify(f"other cases gave {plural(len(notes) - _MOST_NOTES, 'more note')}")


_NOTHING_SHOWN = nullcontext()


def _explains(cases: Cases) -> bool:
    """Whether `explain` listens, and its case is not one that these leave out."""
    work = working.listener.get()
    return bool(
        work and (work.wanted(cases.keys) is None) == (work.wanted(cases.root.keys) is None)
    )


def _explained_group(codes: Array, cases: Cases) -> int | None:
    work = working.listener.get()
    return int(codes[work.wanted(cases.keys) or 0]) if work and _explains(cases) else None


@contextmanager
def _listening(goes_on: bool) -> Iterator[Working | None]:
    work = working.listener.get()
    with setting(working.listener, work if goes_on else None):
        yield work


@contextmanager
def _shown_to(work: Working | None, cases: Cases) -> Iterator[None]:
    before = len(work.items) if work else 0
    with setting(working.listener, work):
        yield
    if work and len(work.items) > before:
        cases.shown(work)


def across(name: str, x: Value) -> tuple[Value, Cases]:
    """The value with all its parts in the same order of cases, and those cases."""
    if not (found := cases_of(x)):
        hint = "cases come from `sources s case COLUMN = …`"
        raise EvlangError(
            f"`{name}` needs a value with cases, and this is {kind_of(x)} without any",
            "for a table's row, write `t[KEY]`" if isinstance(x, Table) else hint,
        )
    if found.parent:
        raise UnmatchedKeys(
            f"`{name}` looks across the cases, but here each case goes through a list of its own",
            "sum up each case's list first, and look across the results",
        )
    return aligned(x, found), found
