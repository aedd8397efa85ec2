"""Taking values apart: `x.name`, `x[key]` and `for item in x`.

A part of a list or record is taken as it is, whatever has become of the other parts.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from evlang.base.arrays import Array, runs
from evlang.base.errors import EvlangError, plural, unknown
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.models import Model
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import settled
from evlang.values.carriers import PerCase, as_column, carriers_in, cases_of
from evlang.values.cases import Cases, Positions, UnmatchedKeys
from evlang.values.columns import Column, Numbers
from evlang.values.failures import fail
from evlang.values.joins import rows_matching
from evlang.values.keys import Compound, positions_among
from evlang.values.labels import LabelSet, label_text, match
from evlang.values.merging import Mixed, for_all, from_cells, loose_items
from evlang.values.ragged import CaseList, CaseTable, Ragged
from evlang.values.table import Table
from evlang.values.value import Record, Value, is_number, kind_of


def field(target: Value, name: str) -> Value:
    if isinstance(target, dict):
        return index(target, name)
    if isinstance(target, list) and all(isinstance(item, dict | Mass) for item in target):
        return [field(item, name) for item in target]
    return settled(lift(partial(_field, name), [target], lambda target: [_has_fields(target)]))


def _has_fields(target: Value) -> bool:
    if isinstance(target, CaseList):
        return isinstance(target.items, dict | Mass)
    return isinstance(target, Mass | Sources | CaseTable)


def _field(name: str, target: Value) -> Value:
    if isinstance(target, Table | CaseTable):
        return target.column(name)
    if isinstance(target, Model):
        return target.rows().column(name)
    if isinstance(target, CaseList):
        inner = Cases(len(target.owner))
        cells = for_all(field(loose_items(target.items_at(None, inner)), name), inner)
        return CaseList(cells, target.counts, target.cases)
    if isinstance(target, list) and all(isinstance(item, dict | Mass) for item in target):
        return field(target, name)
    if isinstance(target, dict | Mass | Sources | Fuzzy):
        return _index(target, name)
    raise EvlangError(f"{kind_of(target)} has no part named `{name}`")


def index(target: Value, key: Value) -> Value:
    if type(target) is dict and type(key) is str and key in target:
        part: Value = target[key]
        return part
    if isinstance(target, list | dict) and not carriers_in(key):
        return _index(target, key)
    return lift(_index, [target, key], _keeps)


def _keeps(target: Value, key: Value) -> list[bool]:
    """Rows and items can be looked up for all cases at once, whatever their keys."""
    if isinstance(target, PerCase | Mixed):
        return [False, False]
    if isinstance(target, Table):
        return [True, isinstance(key, PerCase | dict)]
    numbered = isinstance(key, PerCase) and isinstance(key.column, Numbers)
    return [True, numbered and isinstance(target, Column | CaseList)]


def _index(target: Value, key: Value) -> Value:
    if isinstance(target, Mass):
        return target.by_case(target.masses.of(target.frame.mask(key)))
    if isinstance(target, Sources):
        return target.member(key)
    if isinstance(target, Table) and isinstance(key, dict) and key:
        return _row_with(target, key)
    if isinstance(target, Table):
        return _own_rows(target, key) if isinstance(key, PerCase) else target[key]
    if isinstance(target, CaseTable):
        return _row_of_each(target, key)
    if isinstance(target, Fuzzy):
        target = target.terms
    if isinstance(target, dict):
        if (name := match(label_text(key), target)) is None:
            raise unknown("field", label_text(key), target)
        part: Value = target[name]
        return part
    if isinstance(target, CaseList):
        assert target.cases
        rows = target.starts + _places(key, target.counts, target.cases)
        if not len(target.owner):
            return None
        return loose_items(target.items_at(rows.clip(max=len(target.owner) - 1), target.cases))
    if not isinstance(target, list | Column | LabelSet | Frame):
        raise EvlangError(f"{kind_of(target)} cannot be indexed")
    if isinstance(key, PerCase) and isinstance(target, Column):
        places = _places(key, np.full(key.count, len(target)), key.cases)
        return from_cells(target.take(places), key.cases) if len(target) else None
    sequence = target if isinstance(target, list | Column) else _plain_items(target)
    if not is_number(key) or key != int(key) or not 1 <= key <= len(sequence):
        raise _no_item(key, len(sequence))
    return sequence[int(key) - 1]


def _no_item(key: Value, count: int) -> EvlangError:
    return EvlangError(
        f"there is no item {label_text(key)} among {plural(count, 'item')}", "items count from 1"
    )


def _places(key: Value, counts: Array, cases: Cases) -> Array:
    """Counted from 0. A case that has no such item fails."""
    keys = as_column(key, cases)
    numbers = keys.values if isinstance(keys, Numbers) else np.zeros(cases.count)
    fine = (numbers >= 1) & (numbers <= counts) & (numbers == np.rint(numbers))
    fail(~fine, lambda case: _no_item(keys[case], int(counts[case])), cases)
    return np.where(fine, numbers - 1, 0).astype(np.intp)


def _row_record(table: Table, rows: Array, cases: Cases) -> Value:
    if not len(table):
        return None
    rows = rows.clip(0, len(table) - 1)
    return {name: from_cells(column.take(rows), cases) for name, column in table.columns.items()}


def _own_rows(table: Table, keys: PerCase) -> Value:
    """Each case's own row of one table."""
    if table.key and isinstance(keys.column, Positions):
        raise UnmatchedKeys(
            f"these cases come from an array, so they have no keys to look up in `{table.key}`",
            "give them theirs with `keys=`, as in `frame.sources(array, keys=ids)`, "
            "or use a table without a key, whose rows go by position",
        )
    rows = positions_among(keys.column, table.keys)
    fail(rows < 0, lambda case: table.no_row(keys.column[case], len(table)), keys.cases)
    return _row_record(table, rows, keys.cases)


def _row_with(table: Table, key: Record) -> Value:
    """The row that has these values in these columns."""
    cases = cases_of(key)
    wanted = Compound(
        {table.name(name): as_column(value, cases or Cases(1)) for name, value in key.items()}
    )
    rows = rows_matching(table, wanted.parts, len(wanted))
    fail(rows < 0, lambda case: EvlangError(f"no row has `{wanted.text(case)}`"), cases)
    return _row_record(table, rows, cases) if cases else next(iter(table.take(rows)))


def _row_of_each(tables: CaseTable, key: Value) -> Value:
    table, counts = tables.stacked, tables.counts
    keys = table.keys if table.key else Numbers(runs(np.ones_like(counts), counts))
    rows = np.full(tables.count, -1)
    if (first := keys.find(key)) is not None:
        hits = np.flatnonzero(keys.distinct[0] == keys.distinct[0][first])[::-1]
        rows[tables.owner[hits]] = hits
    elif (counts == counts[0]).all():
        table.take(np.arange(counts[0])).position(key)  # which raises the error, with its hint
    fail(rows < 0, lambda case: table.no_row(key, int(counts[case])), tables.cases)
    return _row_record(table, rows, tables.cases)


def items(value: Value) -> Value:
    """What `for` goes through, as a list. It is a plain one wherever all cases have as many."""
    if isinstance(value, list):
        return value
    return lift(_items, [value], lambda value: [isinstance(value, Ragged)])


def _items(value: Value) -> Value:
    if isinstance(value, Sources) and value.layout.width:
        return value.members()
    if not (isinstance(value, Ragged) and value.cases):
        return _plain_items(value)
    lists = value.listed()
    lists = CaseList(loose_items(lists.items), lists.counts, lists.cases)
    if lists.shapes() is not None and 0 < lists.counts.min() == lists.counts.max():
        return lists.opened(np.arange(lists.count), value.cases)
    return lists


def _plain_items(value: Value) -> list[Value]:
    if isinstance(value, Frame):
        return list(value.hypotheses)
    if isinstance(value, list | Column | LabelSet | Table):
        return list(value)
    hint = "for its focal sets, write `focal(m)`" if isinstance(value, Mass) else None
    raise EvlangError(f"`for` needs a list, a set, sources or a table, not {kind_of(value)}", hint)
