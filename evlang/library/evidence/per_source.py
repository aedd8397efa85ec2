"""Options that give a number for each source or criterion."""

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError, plural, unknown
from evlang.engine.evidence.sources import Sources
from evlang.runtime.itemwise import as_numbers
from evlang.values.carriers import PerCase, carriers_in
from evlang.values.columns import Column, Numbers, column_of
from evlang.values.failures import fail
from evlang.values.labels import match
from evlang.values.value import Record, Value, is_number, kind_of


def in_order(record: Record, names: list[str], noun: str, what: str) -> list[Value]:
    """A record's fields, one for each of the names."""
    fields = _by_name(record, names)
    if len(fields) < max(len(names), len(record)):
        raise _misnamed(record, names, noun, what)
    return [fields[name] for name in names]


def _by_name(record: Record, names: list[str]) -> Record:
    known = dict.fromkeys(names)
    return {name: value for key, value in record.items() if (name := match(key, known))}


def _misnamed(record: Record, names: list[str], noun: str, what: str) -> EvlangError:
    for key in record:
        if match(key, names) is None:
            return unknown(noun, key, names, f"in {what}")
    lacking = next(name for name in names if name not in _by_name(record, names))
    return EvlangError(f"{what} has nothing for the {noun} `{lacking}`")


def for_each_source(sources: Sources, given: Value, what: str, most: float = np.inf) -> Array:
    """A number from 0 to `most` for each row, from one number, a list, or a record by name.

    A record may name further sources, such as those that only other cases have.
    """
    layout = sources.layout
    items, which = _items_for(sources, given, what)
    if carriers_in(items):
        table = np.array([np.broadcast_to(numbers_in(item, what), sources.count) for item in items])
        values = table[which, layout.spread(np.arange(sources.count))]
    else:
        values = numbers_in(column_of(items), what)[which]
    if (fine := (values >= 0) & (values <= most)).all():
        return values
    bounds = "that are not negative" if most == np.inf else f"from 0 to {most:g}"

    def wrong(case: int) -> EvlangError:
        rows = layout.row(np.array([case]), np.arange(layout.counts[case]))
        found = Numbers(values[rows[~fine[rows]]])[0]
        return EvlangError(f"{what} needs numbers {bounds}, not {found or '`*`'}")

    fail(layout.reduce(np.logical_or, ~fine), wrong, sources.cases)
    return np.where(fine, values, 1.0)


def _items_for(sources: Sources, given: Value, what: str) -> tuple[list[Value] | Column, Array]:
    """What was given as a list, and the position in it for each row."""
    layout = sources.layout
    items: list[Value] | Column
    if isinstance(given, dict):
        names, which = sources.distinct_labels(), sources.labels.distinct[0]
        fields = _by_name(given, names)
        items = [fields.get(name, 1.0) for name in names]
        unfit = layout.reduce(np.logical_or, np.array([n not in fields for n in names])[which])
    elif isinstance(given, list | Column):
        items = given
        unfit, which = layout.counts != len(items), np.minimum(layout.places, len(items) - 1)
    else:
        return [given], np.zeros(sources.masses.count, np.intp)

    def error(case: int) -> EvlangError:
        if isinstance(given, dict):
            return _misnamed(given, sources.alone(case).distinct_labels(), "source", what)
        count = plural(int(layout.counts[case]), "source")
        return EvlangError(f"{what} has {plural(len(items), 'item')} for {count}")

    if unfit.all() and (layout.width or not len(items)):
        raise error(0)
    fail(unfit, error, sources.cases)
    return items, which


def numbers_in(value: Value, what: str) -> Array:
    cells = value.column if isinstance(value, PerCase) else value
    if (numbers := as_numbers(cells)) is None:
        wrong = next(c for c in cells if not is_number(c)) if isinstance(cells, Column) else cells
        raise EvlangError(f"{what} needs numbers, not {kind_of(wrong)}")
    return numbers


def stated_weights(given: Value, names: list[str], noun: str, what: str) -> Array:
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
