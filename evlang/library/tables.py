"""Functions on tables. They keep the roles and weights of the columns."""

import re
from typing import Any

import numpy as np

from evlang.engine.arrays import Array, positions_by_code
from evlang.engine.cases import Filtered, PerCase
from evlang.engine.columns import (
    Column,
    Intervals,
    Numbers,
    column_of,
    joint_codes,
    repeated,
)
from evlang.engine.errors import EvlangError, plural
from evlang.engine.evidence.sources import Sources
from evlang.engine.labels import label_text, match
from evlang.engine.tables.per_case import CaseTable
from evlang.engine.tables.table import Table
from evlang.engine.values import kind_of
from evlang.library.branching import flags
from evlang.library.kinds import Anything, Names, Single, Size
from evlang.library.registry import function
from evlang.library.splitting import for_each

AREA = "Tables"
_DIGITS = re.compile("([0-9]+)")


@function(AREA, "columns(offers)")
def columns(t: Table) -> list[str]:
    """The names of the columns."""
    return list(t.columns)


@function(AREA, "select(offers, {quality})")
def select(t: Table, names: Names) -> Table:
    """These columns, in this order, between the key and the decision."""
    chosen = [t.name(name) for name in names]
    first = [t.key] if t.key and t.key not in chosen else []
    return t.with_columns({name: t.columns[name] for name in [*first, *chosen, t.decision] if name})


@function(AREA, "drop(offers, {price})")
def drop(t: Table, names: Names) -> Table:
    """The table without these columns."""
    gone = set(map(t.name, names))
    return t.with_columns({name: column for name, column in t.columns.items() if name not in gone})


@function(AREA, 'rename(offers, {price: "euros"})')
def rename(t: Table, names: dict[str, Any]) -> Table:
    """The table with new names for some columns."""
    new = {name: name for name in t.columns}
    for old, name in names.items():
        if not isinstance(name, str) or not name:
            raise EvlangError(f"the new name of `{old}` must be text, not {kind_of(name)}")
        new[t.name(old)] = name
    for name in names.values():
        if list(new.values()).count(name) > 1:
            raise EvlangError(f"two columns would be named `{name}`")
    table = Table({new[name]: column for name, column in t.columns.items()}, t.origin)
    table.key, table.decision = t.key and new[t.key], t.decision and new[t.decision]
    table.cost = tuple(new[name] for name in t.cost)
    table.weights = t.weights and {new[name]: weight for name, weight in t.weights.items()}
    return table


def _one_for_each_row(t: Table, cells: Column, what: str) -> Column:
    if len(cells) != len(t):
        raise EvlangError(
            f"{what} has {plural(len(cells), 'item')}, but the table has {plural(len(t), 'row')}"
        )
    return cells


@function(AREA, "extend(offers, value = offers.quality / offers.price)")
def extend(t: Table, /, **new: Single) -> Table:
    """The table with further columns, or with new values for those that it has."""
    added = {
        match(name, t.columns) or name: _one_for_each_row(t, column_of(cells), f"`{name}`")
        if isinstance(cells, list | Column)
        else repeated(cells, len(t))
        for name, cells in new.items()
    }
    table = t.with_columns(t.columns | Table.of(added, t.origin).columns)
    return table.with_roles(key=t.key) if t.key in added else table


@function(AREA, "where(offers, offers.price < 100)")
def where(t: Table, keep: Column) -> Table:
    """The rows for which a list of truths is true."""
    _one_for_each_row(t, keep, "the test")
    return t.take(np.flatnonzero(flags(keep, "`where`")))


def _natural(label: object) -> str:
    """Digits count by their value, so that C2 comes before C10."""
    parts = _DIGITS.split(text := label_text(label))
    parts[1::2] = [digits.zfill(24) for digits in parts[1::2]]
    return f"{''.join(parts).casefold()}\0{text}"


def sort_key(t: Table, name: str) -> Array:
    """Numbers that sort as the cells do, with NaN for missing ones."""
    column = t.columns[name] if name == t.key else t.usable(name)
    if isinstance(column, Numbers | Intervals):
        return t.readings(name)
    codes, firsts = column.distinct
    keys = list(map(_natural, column.take(firsts)))
    return np.where(
        column.missing(), np.nan, np.argsort(sorted(range(len(keys)), key=keys.__getitem__))[codes]
    )


@function(AREA, 'sort(offers, "price", descending = true)')
def sort(t: Table, by: Names, descending: bool = False) -> Table:
    """The rows in the order of one column or several. Digits in text sort by value, and missing
    values come last."""
    keys = [sort_key(t, t.name(name)) * (-1 if descending else 1) for name in reversed(by)]
    return t.take(np.lexsort(keys)) if keys else t


@function(AREA, "head(offers, 2)")
def head(x: Anything, n: Size = 5) -> Any:
    """The first `n` rows of a table, sources of each case, or items of a list."""
    if isinstance(x, Sources | CaseTable):
        return x.head(n)
    if isinstance(x, Table | Column):
        return x.take(np.arange(min(n, len(x))))
    if isinstance(x, PerCase | Filtered):
        return for_each(lambda plain: head(plain[0], n), [x], [x])
    if not isinstance(x, list):
        raise EvlangError(f"`head` needs a table, sources or a list, not {kind_of(x)}")
    return x[:n]


@function(AREA, "[len(g) for g in groups(flu, {fever})]")
def groups(t: Table, by: Names) -> list[Table]:
    """A table for each combination of values in these columns, in order of first appearance."""
    codes = joint_codes(map(t.column, by), len(t))
    parts = positions_by_code(codes)
    return [t.take(rows) for rows in parts if len(rows)]
