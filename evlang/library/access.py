"""Taking values apart: `x.name`, `x[key]` and `for item in x`."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from evlang.engine.cases import Filtered, PerCase, aligned, cased_within, cases_of, fail
from evlang.engine.columns import Column, column_of, is_number, positions_among
from evlang.engine.errors import EvlangError, plural, unknown
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.labels import LabelSet, label_text, match
from evlang.engine.models import Model
from evlang.engine.tables.per_case import CaseTable
from evlang.engine.tables.table import Table
from evlang.engine.values import kind_of
from evlang.library.splitting import for_each


def field(target: Any, name: str) -> Any:
    if isinstance(target, Table | CaseTable):
        return target.column(name)
    if isinstance(target, Model):
        return target.rows().column(name)
    if isinstance(target, list):
        if all(isinstance(item, dict | Mass) for item in target):
            return [field(item, name) for item in target]
    elif isinstance(target, PerCase | Filtered):
        return for_each(lambda plain: field(plain[0], name), [target], [target])
    elif isinstance(target, dict | Mass | Sources | Fuzzy):
        return index(target, name)
    raise EvlangError(f"{kind_of(target)} has no part named `{name}`")


def index(target: Any, key: Any) -> Any:
    if type(target) is dict and type(key) is str and key in target:
        return target[key]
    if isinstance(target, Table) and isinstance(key, PerCase):
        return _rows_by_key(target, key)
    varying = [key, target] if isinstance(target, PerCase | Filtered) else [key]
    if cases := cases_of(varying):
        values = aligned([key, target], cases_of(target) or cases)
        awkward = list(cased_within(values[: len(varying)]))
        return for_each(lambda plain: index(plain[1], plain[0]), values, awkward)
    if isinstance(target, Mass | Sources | Table):
        return target[key]
    if isinstance(target, Fuzzy):
        target = target.terms
    if isinstance(target, dict):
        if (name := match(label_text(key), target)) is None:
            raise unknown("field", label_text(key), target)
        return target[name]
    if isinstance(target, CaseTable):
        return _row(target, key)
    if not isinstance(target, list | Column | LabelSet | Frame):
        raise EvlangError(f"{kind_of(target)} cannot be indexed")
    sequence: Any = target if isinstance(target, list | Column) else items(target)
    if not is_number(key) or key != int(key) or not 1 <= key <= len(sequence):
        raise EvlangError(
            f"there is no item {label_text(key)} among {plural(len(sequence), 'item')}",
            "items count from 1",
        )
    return sequence[int(key) - 1]


def _rows_by_key(table: Table, keys: PerCase) -> dict[str, Any]:
    """Each case's own row, as a record."""
    rows = positions_among(keys.column, table.keys)
    notes = fail(rows < 0, EvlangError("the table has no row with its key"), keys.cases, keys.notes)
    if not len(table):
        raise EvlangError("the table has no rows")
    return {
        n: PerCase(c.take(np.maximum(rows, 0)), keys.cases, notes) for n, c in table.columns.items()
    }


def _row(table: CaseTable, key: Any) -> dict[str, Any]:
    stacked, starts = table.stacked, np.arange(table.count) * table.height
    first = table.select(np.array([0]), None).position(key)
    if stacked.key:  # each case has the same keys, in its own order
        codes = stacked.keys.distinct[0]
        rows = np.flatnonzero(codes == codes[first])
    else:
        rows = starts + first
    return {name: table.lift(column.take(rows)) for name, column in stacked.columns.items()}


def items(value: Any) -> Collection[Any] | Filtered:
    """What `for` goes through."""
    if isinstance(value, list | Filtered):
        return value
    if isinstance(value, Frame):
        return value.hypotheses
    if isinstance(value, Column | LabelSet | Sources | Table | CaseTable):
        return list(value)
    if isinstance(value, PerCase):
        codes, firsts = value.column.distinct
        own = [[] if cell is None else items(cell) for cell in value.column.take(firsts)]
        lists = [list(each) for each in own if not isinstance(each, Filtered)]
        lengths = np.array(list(map(len, lists)))[codes]
        places = range(lengths.max())
        cells = [
            column_of([c[i] if i < len(c) else None for c in lists], intervals=False)
            for i in places
        ]
        present = np.arange(len(places))[:, None] < lengths
        return Filtered(
            [PerCase(column.take(codes), value.cases) for column in cells],
            present,
            value.cases,
            value.notes,
        )
    hint = "for its focal sets, write `focal(m)`" if isinstance(value, Mass) else None
    raise EvlangError(f"`for` needs a list, a set, sources or a table, not {kind_of(value)}", hint)
