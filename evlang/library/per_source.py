"""Options that give a number for each source or criterion."""

from typing import Any

import numpy as np

from evlang.engine.arrays import Array
from evlang.engine.cases import PerCase, fail, first_notes
from evlang.engine.columns import Column, Numbers, column_of, is_number
from evlang.engine.errors import EvlangError, plural, unknown
from evlang.engine.evidence.sources import Sources
from evlang.engine.labels import match
from evlang.engine.values import kind_of
from evlang.library.elementwise import as_numbers


def in_order(record: dict[str, Any], names: list[str], noun: str, what: str) -> list[Any]:
    """A record's fields, one for each of the names."""
    known, fields = dict.fromkeys(names), {}
    for key, value in record.items():
        if (name := match(key, known)) is None:
            raise unknown(noun, key, names, f"in {what}")
        fields[name] = value
    for name in names:
        if name not in fields:
            raise EvlangError(f"{what} has nothing for the {noun} `{name}`")
    return [fields[name] for name in names]


def for_each_source(
    sources: Sources, given: Any, what: str, most: float = np.inf
) -> tuple[Sources, Array]:
    """A number from 0 to `most` for each row, from one number, a list, or a record by name.

    The sources come back without the cases in which a number is wrong.
    """
    layout, which = sources.layout, sources.layout.places
    if isinstance(given, dict):
        given, which = (
            in_order(given, sources.distinct_labels(), "source", what),
            sources.labels.distinct[0],
        )
    elif not isinstance(given, list | Column):
        given, which = [given], np.zeros_like(which)
    elif len(given) != len(sources):
        raise EvlangError(
            f"{what} has {plural(len(given), 'item')} for {plural(len(sources), 'source')}"
        )
    notes = sources.notes
    if isinstance(given, list) and any(isinstance(item, PerCase) for item in given):
        notes = first_notes([notes, *(item.notes for item in given if isinstance(item, PerCase))])
        table = np.array([np.broadcast_to(numbers_in(item, what), sources.count) for item in given])
        values = table[which, layout.spread(np.arange(sources.count))]
    else:
        values = numbers_in(column_of(given), what)[which]
    if not (fine := (values >= 0) & (values <= most)).all():
        bounds = "that are not negative" if most == np.inf else f"from 0 to {most:g}"
        wrong = "" if sources.cases else f", not {Numbers(values[~fine])[0] or '`*`'}"
        error = EvlangError(f"{what} needs numbers {bounds}{wrong}")
        notes = fail(layout.reduce(np.logical_or, ~fine), error, sources.cases, notes)
        values = np.where(fine, values, 1.0)
    return sources.changed(notes=notes), values


def numbers_in(value: Any, what: str) -> Array:
    numbers = as_numbers(value.column if isinstance(value, PerCase) else value)
    if numbers is None:
        cells = (
            value.column
            if isinstance(value, PerCase)
            else value
            if isinstance(value, Column)
            else [value]
        )
        wrong = next(cell for cell in cells if not is_number(cell))
        raise EvlangError(f"{what} needs numbers, not {kind_of(wrong)}")
    return np.asarray(numbers)


def stated_weights(given: Any, names: list[str], noun: str, what: str) -> Array:
    if isinstance(given, dict):
        given = in_order(given, names, noun, what)
    if not isinstance(given, list | Column) or len(given) != len(names):
        raise EvlangError(
            f"{what} needs a record, or a list of {plural(len(names), 'number')}: "
            + ", ".join(names)
        )
    weights = numbers_in(column_of(given), what)
    if not (weights >= 0).all() or not weights.any():
        raise EvlangError(f"{what} needs numbers that are not negative, and not all zero")
    return weights
