"""Putting the values of several groups of cases together as one value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array, first_seen, positions_by_code, runs
from evlang.values.carriers import (
    Cased,
    CaseRows,
    PerCase,
    aligned,
    as_column,
    carriers_in,
    cases_of,
    each,
    failures_in,
    map_carriers,
    taken,
)
from evlang.values.cases import Cases, nested_cases
from evlang.values.columns import Column, Labels, Numbers, Strays, column_of, objects, repeated
from evlang.values.failures import Failures, first_failures, joined_failures
from evlang.values.joins import stacked
from evlang.values.labels import LabelSet
from evlang.values.ragged import CaseList, CaseTable, no_values
from evlang.values.table import Structure, Table
from evlang.values.value import Value

_SCALAR = (float, int, str, type(None), LabelSet)


class Mixed(Cased):
    """Values of different shapes. Case i has `parts[codes[i]]`, and is its case `places[i]`.

    A part without cases is the same for all who have it, and is held once.
    """

    kind = "a value for each case"
    cases: Cases

    def __init__(self, parts: Sequence[Value], codes: Array, places: Array, cases: Cases) -> None:
        self.parts, self.codes, self.places, self.cases = parts, codes, places, cases
        self.cased = np.array([bool(carriers_in(part)) for part in parts], bool)

    def _at(self, positions: Array) -> Self:
        some = self.under(self.cases)
        some.codes, some.places = self.codes[positions], self.places[positions]
        return some

    def groups(self) -> Iterator[tuple[Array, Value]]:
        """The positions of the cases that have each part, and their value."""
        for positions in positions_by_code(first_seen(self.codes)[0]):
            yield positions, self.opened(positions, Cases(len(positions)))

    def _each(self, positions: Array) -> list[Value]:
        if not self.cased.any():
            return [self.parts[code] for code in self.codes[positions].tolist()]
        values = np.empty(len(positions), object)
        for members, value in self._at(positions).groups() if len(positions) else ():
            values[members] = objects(each(value, np.arange(len(members))))
        return list(values)

    def alike(self) -> Array:
        own = len(self.parts) + np.arange(len(self.codes))
        return np.where(self.cased[self.codes], own, self.codes)

    def shapes(self) -> Array | None:
        return self.codes if self.cased.any() or len(self.parts) <= 64 else None

    def opened(self, positions: Array, cases: Cases) -> Value:
        return taken(self.parts[self.codes[positions[0]]], self.places[positions], cases)

    def case_rows(self, exact: bool) -> CaseRows:
        owners, tables = [], []
        for positions, value in self.groups():
            owner, columns = case_rows(value, len(positions), exact)
            owners.append(positions[owner])
            tables.append(Table(columns))
        order = np.argsort(owner := np.concatenate(owners), kind="stable")
        return owner[order], stacked(tables).take(order).columns


def case_rows(value: Value, count: int, exact: bool) -> CaseRows:
    """What prints for each of `count` cases of any value."""
    cases = cases_of(value) or Cases(count)
    if isinstance(value, list) and value and not isinstance(value[0], (*_SCALAR, PerCase, list)):
        value = as_lists(value, cases)
    if isinstance(value, Cased):
        return value.over(cases).case_rows(exact)
    if isinstance(value, Structure):
        table = value.records() if exact else value.rows()
        owner, rows = np.divmod(np.arange(count * len(table)), max(len(table), 1))
        return owner, table.take(rows).columns
    fields = value if isinstance(value, dict) else {"value": value}
    if isinstance(value, list):
        return np.arange(count), {"value": Labels.of(each(value, np.arange(count)))}
    return np.arange(count), {name: as_column(field, cases) for name, field in fields.items()}


def holds_scalars(column: Column) -> bool:
    if isinstance(column, Labels):
        return all(issubclass(kind, _SCALAR) for kind in column.kinds)
    return isinstance(column, Numbers)


def from_cells(column: Column, cases: Cases) -> Cased:
    """A column's cells, one for each case. Each then means what it does when taken out alone."""
    if isinstance(column, Strays):
        column = Labels(column.codes, column.labels)
    if holds_scalars(column):
        return PerCase(column, cases)
    codes, firsts = column.distinct
    return Mixed(column.take(firsts).tolist(), codes, np.zeros_like(codes), cases)


def concatenated(values: Sequence[Value], counts: Array, cases: Cases) -> Value:
    """The cases of all the values, end to end. A plain value stands for `counts` of them."""
    first, kinds = values[0], set(map(type, values))
    if len(values) == 1 and carriers_in(first):
        return taken(first, None, cases)
    if all(issubclass(kind, _SCALAR) for kind in kinds):
        cells = column_of(values)
        if len(cells) < cases.count:
            cells = cells.take(np.arange(len(values)).repeat(counts))
        return PerCase(cells, cases)
    records = [value for value in values if isinstance(value, dict) and value]
    if len(records) == len(values) and len(set(map(tuple, records))) == 1:
        return {n: concatenated([r[n] for r in records], counts, cases) for n in records[0]}
    lists = [value for value in values if isinstance(value, list) and 0 < len(value) <= 64]
    if 1 < len(lists) == len(values) and len(set(map(len, lists))) == 1:
        return [concatenated(items, counts, cases) for items in zip(*lists)]
    failures = None
    if carriers_in(list(values)):
        own = [failures_in(v, axis) if (axis := cases_of(v)) else None for v in values]
        failures = joined_failures(own, counts.tolist())
    if (whole := _as_one_carrier(values, counts)) is not None:
        return whole.under(cases, failures)
    places = runs(np.zeros_like(counts), counts)
    parts = [map_carriers(value, lambda part: part.under(part.cases)) for value in values]
    return Mixed(parts, np.arange(len(values)).repeat(counts), places, cases).under(cases, failures)


def _as_one_carrier(values: Sequence[Value], counts: Array) -> Cased | None:
    """Plain lists and tables that many cases share are not copied for each of them."""
    if any(isinstance(value, CaseList) for value in values) and all(map(is_list, values)):
        lists = [as_lists(v, cases_of(v) or Cases(n)) for v, n in zip(values, counts.tolist())]
        return _concatenated_lists(lists, np.concatenate([part.counts for part in lists]))
    carriers: list[Cased] = []
    for value, count in zip(values, counts.tolist()):
        if isinstance(value, Cased):
            carriers.append(value if value.cases or count == 1 else value.over(Cases(count)))
        elif isinstance(value, _SCALAR):
            carriers.append(PerCase(repeated(value, count), Cases(count)))
        elif type(value) is Table and count == 1 and value.columns:
            carriers.append(CaseTable(value, np.array([len(value)]), Cases(1)))
        else:
            return None
    first, *others = carriers
    if any(type(other) is not type(first) for other in others):
        return None
    return first.concatenate(others) if others else first


def _concatenated_lists(lists: Sequence[CaseList], counts: Array) -> CaseList:
    """The items of all these, end to end, cut into lists of `counts` items."""
    filled = [part for part in lists if part.counts.any()]
    inner, totals = Cases(int(counts.sum())), np.array([part.counts.sum() for part in filled])
    cells = [p.items for p in filled if p.form == "column" and isinstance(p.items, PerCase)]
    if filled and len(cells) == len(filled) and len({type(c.column) for c in cells}) == 1:
        failures = joined_failures([part.failures for part in cells], totals.tolist())
        items = cells[0].concatenate(cells[1:]).under(inner, failures)
        return CaseList(items, counts, None, "column")
    parts = [loose_items(part.items) for part in filled]
    return CaseList(concatenated(parts, totals, inner) if parts else no_values(inner), counts, None)


def loose_items(items: Value) -> Value:
    """The items of a table's column, or the fields of its rows, as cells on their own."""
    if isinstance(items, dict):
        return {name: loose_items(field) for name, field in items.items()}
    if not isinstance(items, PerCase):
        return items
    return from_cells(items.column, items.cases).under(items.cases, items.failures)


def for_all(value: Value, cases: Cases) -> Value:
    """Any value as one with these cases, also if it is the same in all of them."""
    if carriers_in(value):
        return aligned(value, cases)
    return concatenated([value], np.array([cases.count]), cases)


def is_list(value: object) -> bool:
    """Whether it is a list, in every case."""
    if isinstance(value, Mixed):
        return all(map(is_list, value.parts))
    return isinstance(value, list | Column | CaseList)


def as_lists(value: Value, cases: Cases) -> CaseList:
    """Anything that `is_list`, with the items of all these cases end to end."""
    if isinstance(value, CaseList):
        return value.over(cases)
    if isinstance(value, Mixed):
        value = value.over(cases)
        members, parts = zip(*value.groups())
        lists = [as_lists(p, cases_of(p) or Cases(len(m))) for m, p in zip(members, parts)]
        whole = _concatenated_lists(lists, np.concatenate([part.counts for part in lists]))
        return whole.take(np.argsort(np.concatenate(members)), cases).under(cases, value.failures)
    if isinstance(value, PerCase):  # what is left of a list where every case has failed
        return as_lists([], cases).under(cases, failures_in(value, cases))
    assert isinstance(value, list | Column)
    size, count = len(value), cases.count
    limits.require(size * count, limits.CASE_ITEMS, "items in all cases", "split the cases")
    if cases.root.is_private and size > 256:
        raise nested_cases()  # a loop is then as fast, and takes far less memory
    inner, counts = Cases(size * count), np.full(count, size)
    if isinstance(value, Column):
        cells = value if count == 1 else value.take(np.tile(np.arange(size), count))
        return CaseList(PerCase(cells, inner), counts, cases, "column")
    if not size:
        return CaseList(no_values(inner), counts, cases)
    if not carriers_in(value):
        items = concatenated(value, np.ones(size, np.intp), Cases(size))
        rows = None if count == 1 else np.tile(np.arange(size), count)
    else:
        lined_up = [aligned(item, cases) for item in value]
        items = concatenated(lined_up, np.full(size, count), Cases(size * count))
        rows = np.arange(size * count).reshape(size, count).T.ravel()
    return CaseList(taken(items, rows, inner), counts, cases, "even")


def appended(pieces: Sequence[Value], cases: Cases) -> CaseList:
    """In each case, the items of all these lists."""
    lists = [as_lists(piece, cases) for piece in pieces]
    counts = np.sum([part.counts for part in lists], axis=0)
    whole = _concatenated_lists(lists, counts)
    order = np.argsort(np.concatenate([part.owner for part in lists]), kind="stable")
    result = CaseList(whole.items_at(order, Cases(len(order))), counts, cases)
    return result.under(cases, first_failures(part.failures for part in lists))


def marked(value: Value, cases: Cases, failures: Failures | None) -> Value:
    """The value with these cases, and with these failures before any of its own."""
    value = for_all(value, cases)
    if not failures:
        return value
    return map_carriers(value, lambda c: c.under(cases, first_failures([failures, c.failures])))


def assembled(
    parts: Sequence[tuple[Array, Value]], cases: Cases, failures: Failures | None
) -> Value:
    """One value from those of some groups of cases. Cases in no group must have failed."""
    if not parts:
        return no_values(cases).under(cases, failures)
    members, values = zip(*parts)
    counts, positions = np.array(list(map(len, members))), np.concatenate(members)
    order = np.zeros(cases.count, np.intp)
    order[positions] = np.arange(len(positions))
    whole = concatenated(values, counts, Cases(len(positions)))
    return marked(taken(whole, order, cases), cases, failures)


def distinct_values(values: Sequence[Value], codes: Array, cases: Cases) -> Value:
    """For each case, the plain value at its code."""
    shared = len(values) < cases.count and any(isinstance(v, Table | Column | list) for v in values)
    if shared:  # not copied for each case that has it
        return Mixed(values, codes, np.zeros_like(codes), cases)
    whole = concatenated(values, np.ones(len(values), np.intp), Cases(len(values)))
    return taken(whole, codes, cases)
