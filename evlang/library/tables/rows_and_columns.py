"""Functions on tables. They keep the roles and weights of the columns."""

from collections import Counter
from typing import Annotated

import numpy as np

from evlang.base.arrays import Array, by_run, order_by_code
from evlang.base.errors import EvlangError, plural
from evlang.runtime import kinds
from evlang.runtime.branching import flags
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import Anything, Fields, Listed, Names, Size, Sized
from evlang.runtime.lifting import lift
from evlang.runtime.registry import function
from evlang.values.carriers import PerCase
from evlang.values.cases import Cases
from evlang.values.columns import (
    Column,
    Labels,
    Strays,
    column_of,
    joint_codes,
    repeated,
)
from evlang.values.dates import dated
from evlang.values.joins import note_lookalikes
from evlang.values.labels import match
from evlang.values.ordering import sort_key
from evlang.values.ragged import CaseList, CaseTable, Ragged
from evlang.values.table import Table
from evlang.values.value import Value, kind_of

AREA = "Tables"


def _are_truths(value: Value) -> bool:
    cells = (
        value.items.column
        if isinstance(value, CaseList) and isinstance(value.items, PerCase)
        else None
    )
    return isinstance(cells, Labels) and cells.is_truths


def _are_tables(value: Value) -> bool:
    """Stray words must stop only the cases that have them."""
    return isinstance(value, CaseTable) and not any(
        isinstance(c, Strays) for c in value.stacked.columns.values()
    )


Tables = Annotated[Table | CaseTable, kinds.TABLE.or_for_each_case(_are_tables)]
Truths = Annotated[Column | CaseList, kinds.LIST.or_for_each_case(_are_truths)]


def _all_rows(t: Table | CaseTable) -> Table:
    return t.stacked if isinstance(t, CaseTable) else t


def _like(t: Table | CaseTable, rows: Table) -> Table | CaseTable:
    return CaseTable(rows, t.counts, t.cases) if isinstance(t, CaseTable) else rows


@function(AREA, "columns(offers)")
def columns(t: Table) -> list[str]:
    """The names of the columns."""
    return list(t.columns)


@function(AREA, "select(offers, {quality})", sees=BATCH)
def select(t: Tables, names: Names) -> Table | CaseTable:
    """These columns, in this order, between the key and the decision."""
    rows = _all_rows(t)
    chosen = [rows.name(name) for name in names]
    first = [rows.key] if rows.key and rows.key not in chosen else []
    kept = [name for name in [*first, *chosen, rows.decision] if name]
    return _like(t, rows.showing({name: rows.columns[name] for name in kept}))


@function(AREA, "drop(offers, {price})")
def drop(t: Table, names: Names) -> Table:
    """The table without these columns."""
    gone = set(map(t.name, names))
    return t.showing({name: column for name, column in t.columns.items() if name not in gone})


@function(AREA, 'rename(offers, {price: "euros"})')
def rename(t: Table, names: Fields) -> Table:
    """The table with new names for some columns."""
    new = {name: name for name in t.columns}
    for old, name in names.items():
        if not isinstance(name, str) or not name:
            raise EvlangError(f"the new name of `{old}` must be text, not {kind_of(name)}")
        new[t.name(old)] = name
    for name, times in Counter(new.values()).items():
        if times > 1:
            raise EvlangError(f"two columns would be named `{name}`")
    return t.renamed(new)


def _one_for_each_row(t: Table, cells: Column, what: str) -> Column:
    if len(cells) != len(t):
        raise EvlangError(
            f"{what} has {plural(len(cells), 'item')}, but the table has {plural(len(t), 'row')}"
        )
    return cells


@function(AREA, "extend(offers, value = offers.quality / offers.price)")
def extend(t: Table, /, **new: Anything) -> Table:
    """The table with further columns, or with new values for those that it has."""
    added = {
        match(name, t.columns) or name: _one_for_each_row(t, column_of(cells), f"`{name}`")
        if isinstance(cells, list | Column)
        else repeated(cells, len(t))
        for name, cells in new.items()
    }
    table = t.showing({**t.columns, **Table.of(added, t.origin).columns})
    return table.with_roles(key=t.key) if t.key in added else table


@function(AREA, "where(offers, offers.price < 100)", sees=BATCH)
def where(t: Tables, keep: Truths) -> Value:
    """The rows for which a list of truths is true."""
    if (
        isinstance(t, CaseTable)
        and isinstance(keep, CaseList)
        and np.array_equal(t.counts, keep.counts)
    ):
        assert isinstance(keep.items, PerCase)
        true = flags(keep.items.column)
        return CaseTable(
            t.stacked.take(np.flatnonzero(true)), by_run(np.add, true, t.counts, 0), t.cases
        )
    if isinstance(t, CaseTable) or isinstance(keep, CaseList):
        return lift(lambda one, own: where(one, column_of(own)), [t, keep])
    return t.take(np.flatnonzero(flags(_one_for_each_row(t, keep, "the test"), "`where`")))


def column_order(t: Table, name: str) -> Array:
    return sort_key(t.columns[name] if name == t.key else t.measured(name))


@function(AREA, 'sort(offers, "price", descending = true)', sees=BATCH)
def sort(t: Tables | Listed, by: Names | None = None, descending: bool = False) -> Value:
    """A list in order, or a table's rows in the order of the columns `by`. Dates and ordered labels
    go in their own order, digits in other text sort by value, and missing values come last."""
    sign = -1 if descending else 1
    if not isinstance(t, Table | CaseTable):
        if by is not None and len(t):
            raise EvlangError("`by` is for a table", "for a list, write `sort(xs)`")
        order = np.argsort(sign * sort_key(dated(column_of(t))), kind="stable")
        return t.take(order) if isinstance(t, Column) else [t[place] for place in order.tolist()]
    if by is None:
        raise EvlangError("`sort` needs the columns to sort a table by", 'write `sort(t, "price")`')
    rows = _all_rows(t)
    keys = [sign * column_order(rows, rows.name(name)) for name in reversed(by)]
    if isinstance(t, CaseTable):
        keys.append(t.owner)
    return _like(t, rows.take(np.lexsort(keys))) if keys else t


@function(AREA, "head(offers, 2)", sees=BATCH)
def head(x: Sized, n: Size = 5) -> Value:
    """The first `n` rows of a table, sources of each case, or items of a list."""
    if isinstance(x, Ragged):
        return x.head(n)
    if isinstance(x, Table | Column):
        return x.take(np.arange(min(n, len(x))))
    if not isinstance(x, list):
        raise EvlangError(f"`head` needs a table, sources or a list, not {kind_of(x)}")
    return x[:n]


@function(AREA, "[len(g) for g in groups(flu, {fever})]")
def groups(t: Table, by: Names) -> Value:
    """A table for each combination of values in these columns, in order of first appearance."""
    note_lookalikes(t, map(t.name, by))
    codes = joint_codes(map(t.column, by), len(t))
    if not len(counts := np.bincount(codes)):
        return []
    # Left unsettled, so that a comprehension can take all groups at once.
    tables = CaseTable(t.take(order_by_code(codes)), counts, Cases(len(counts)))
    return CaseList(tables, np.array([len(counts)]), None)
