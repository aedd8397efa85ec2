"""Splitting cases into groups that go different ways, and merging their results again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evlang.engine import working
from evlang.engine.arrays import Array
from evlang.engine.cases import (
    Cased,
    Cases,
    Notes,
    PerCase,
    as_column,
    cased_within,
    failed,
    first_notes,
    groups_of,
    joined_notes,
    map_cased,
    report,
)
from evlang.engine.columns import Labels, joined
from evlang.engine.errors import EvlangError, LimitError
from evlang.engine.evidence.frame import common_frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import stack

Part = tuple[Array, Cases, Any]
"""Some cases, by their positions in the whole and by their own keys, and their value."""


def for_each(
    compute: Callable[[list[Any]], Any], values: list[Any], awkward: Sequence[Cased]
) -> Any:
    """Compute once for each distinct combination of the `awkward` values, as if they were plain.

    This is what lets any operation take a value that differs from case to case.
    """
    cases = awkward[0].cases
    assert cases
    notes = first_notes(value.notes for value in awkward)
    plain, hopeless = set(map(id, awkward)), failed(notes, cases.count)
    parts: list[Part] = []
    errors: list[EvlangError] = []
    which = np.full(cases.count, -1)
    for group in groups_of(awkward):
        if not len(positions := group[~hopeless[group]]):
            continue
        some = cases.take(positions)

        def narrow(item: Cased, at: Array = positions, some: Cases = some) -> Any:
            return item.shared(at, some) if id(item) in plain else item.select(at, some)

        try:
            with working.quietly():  # one line for all groups comes below
                parts.append((positions, some, compute(map_cased(values, narrow))))
        except LimitError:
            raise
        except EvlangError as error:
            which[positions] = len(errors)
            errors.append(error)
    if not parts and errors and len({error.hint or error.message for error in errors}) == 1:
        raise errors[0]  # what is wrong in every case is wrong in the script
    if errors:
        notes = first_notes([notes, Labels(which, [error.message for error in errors])])
    result = merge(parts, cases, notes)
    before, after = (
        first_notes(found.notes for found in cased_within(v)) for v in (values, result)
    )
    report(failed(after, cases.count) & ~failed(before, cases.count), after, cases)
    return result


def merge(parts: list[Part], cases: Cases, notes: Notes) -> Any:
    """One value over all the cases. Those in no part must have notes."""
    if not parts:
        return PerCase(Labels(np.full(cases.count, -1), []), cases, notes)
    values = [value for _, _, value in parts]
    kinds = set(map(type, values))
    if kinds == {dict} and len({tuple(value) for value in values}) == 1:
        return {
            key: merge([(p, c, v[key]) for p, c, v in parts], cases, notes) for key in values[0]
        }
    if kinds == {list} and len(set(map(len, values))) == 1:
        return [
            merge([(p, c, v[i]) for p, c, v in parts], cases, notes) for i in range(len(values[0]))
        ]

    positions = np.concatenate([positions for positions, _, _ in parts])
    order = np.zeros(cases.count, np.intp)
    order[positions] = np.arange(len(positions))
    inner = [first_notes(found.notes for found in cased_within(value)) for value in values]
    counts = [some.count for _, some, _ in parts]
    notes = first_notes([notes, joined_notes(list(zip(inner, counts)), order)])
    if kinds == {Mass}:
        masses = stack([value.over(some).masses for _, some, value in parts])
        return Mass(common_frame(value.frame for value in values), masses.take(order), cases, notes)
    if kinds == {Sources} and len({value.weights is None for value in values}) == 1:
        sources = Sources.concatenate([value.over(some) for _, some, value in parts])
        return sources.select(order, cases).changed(notes=notes)
    return PerCase(
        joined([as_column(value, some) for _, some, value in parts]).take(order), cases, notes
    )
