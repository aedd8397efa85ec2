"""Splitting cases into groups that go different ways, and merging their results again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evlang.engine.arrays import Array
from evlang.engine.cases import (
    Cased,
    Cases,
    Notes,
    PerCase,
    as_column,
    cased_within,
    fail,
    first_notes,
    groups_of,
    map_cased,
)
from evlang.engine.columns import Labels, joined
from evlang.engine.errors import EvlangError, LimitError
from evlang.engine.evidence.frame import common_frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import stack

Part = tuple[Array, Cases, Any]
"""Some cases, by their positions in the whole and by their own keys, and their value."""


def restrict(value: Any, positions: Array, cases: Cases) -> Any:
    return map_cased(value, lambda item: item.select(positions, cases))


def for_each(
    compute: Callable[[list[Any]], Any], values: list[Any], awkward: Sequence[Cased]
) -> Any:
    """Compute once for each distinct combination of the `awkward` values, as if they were plain.

    This is what lets any operation take a value that differs from case to case.
    """
    cases = awkward[0].cases
    assert cases
    notes = first_notes(value.notes for value in awkward)
    plain, failed = (
        set(map(id, awkward)),
        np.zeros(cases.count, bool) if notes is None else notes.codes >= 0,
    )
    parts: list[Part] = []
    errors: dict[str, tuple[EvlangError, list[Array]]] = {}
    for group in groups_of(awkward):
        if not len(positions := group[~failed[group]]):
            continue
        some = cases.take(positions)

        def narrow(item: Cased, at: Array = positions, some: Cases = some) -> Any:
            return item.one(at[0]) if id(item) in plain else item.select(at, some)

        try:
            parts.append((positions, some, compute(map_cased(values, narrow))))
        except LimitError:
            raise
        except EvlangError as error:
            errors.setdefault(error.message, (error, []))[1].append(positions)
    for found, where in errors.values():
        if not parts and len(errors) == 1:  # what is wrong in every case is wrong in the script
            raise found
        notes = fail(np.isin(np.arange(cases.count), np.concatenate(where)), found, cases, notes)
    return merge(parts, cases, notes)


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
    if any(own is not None for own in inner):
        filled = [
            Labels(np.full(c.count, -1), []) if own is None else own
            for (_, c, _), own in zip(parts, inner)
        ]
        together = joined(filled)
        assert isinstance(together, Labels)
        notes = first_notes([notes, together.pick(order)])
    if kinds == {Mass}:
        masses = stack([value.over(some).masses for _, some, value in parts])
        return Mass(common_frame(value.frame for value in values), masses.take(order), cases, notes)
    if kinds == {Sources} and len({value.weights is None for value in values}) == 1:
        sources = Sources.concatenate([value.over(some) for _, some, value in parts])
        return sources.select(order, cases).changed(notes=notes)
    return PerCase(
        joined([as_column(value, some) for _, some, value in parts]).take(order), cases, notes
    )
