"""Functions that put tables together, and turn long ones into wide ones and back."""

from itertools import chain
from typing import Annotated, Literal

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array, by_run, first_seen, ratio
from evlang.base.errors import EvlangError, plural
from evlang.base.notes import notify
from evlang.files.cells import Cells, column_from
from evlang.library.tables.rows_and_columns import AREA
from evlang.runtime.calls import BATCH
from evlang.runtime.holding import require_held
from evlang.runtime.kinds import TABLE, Names, anything
from evlang.runtime.registry import function
from evlang.values.columns import Column, Labels, Numbers, Origin, column_of, joined, joint_codes
from evlang.values.joins import free_name, note_lookalikes, rows_matching, stacked, with_results
from evlang.values.keys import with_gaps
from evlang.values.labels import label_source, label_text, match
from evlang.values.ordering import sort_key
from evlang.values.table import Table
from evlang.values.value import Value, kind_of

_LONG = """
readings = {
  | site | item   | value |
  | Weir | oxygen | 8.1   |
  | Weir | lead   | 0.02  |
  | Pond | oxygen | 5.5   |
}
"""
Repeats = Literal["mean", "min", "max"] | None


@function(AREA, _LONG + 'pivot(readings, names = "item", values = "value")')
def pivot(
    t: Table, names: str, values: str, by: Names | None = None, repeats: Repeats = None
) -> Table:
    """A column for each label in the column `names`, filled from the column `values`, and a row for
    each combination in `by`, which by default is all other columns. A cell that is given twice is
    an error, unless `repeats` says what to make of its known values."""
    names, values = t.name(names), t.name(values)
    kept = (
        [n for n in t.columns if n not in (names, values)] if by is None else list(map(t.name, by))
    )
    labels = t.labels(names, "name")
    note_lookalikes(t, [names, *kept])
    which, firsts = labels.distinct
    rows, starts = first_seen(joint_codes(map(t.column, kept), len(t)))
    require_held(len(starts) * len(firsts))
    cells, source = which * len(starts) + rows, np.full((len(firsts), len(starts)), -1)
    source.flat[cells[::-1]] = np.arange(len(t) - 1, -1, -1)
    if len(again := np.flatnonzero(source.flat[cells] != np.arange(len(t)))) and not repeats:
        row = int(again[0])
        owner = ", ".join(t.columns[name].text(row) for name in kept)
        raise EvlangError(
            f"`{labels.text(row)}`{owner and f' for {owner}'} is in both "
            f"{t.row_name(source.flat[cells[row]])} and {t.row_name(row)}",
            'give `repeats = "mean"`, "min" or "max", or add a column to `by`',
        )
    result = {name: t.columns[name].take(starts) for name in kept}
    for place, name in enumerate(map(label_text, labels.take(firsts))):
        if name in result:
            raise EvlangError(
                f"two columns would be named `{name}`", "`rename` the one that there is"
            )
        result[name] = _own_column(t, values, name, source[place])
        if repeats and len(own := again[which[again] == place]):
            involved = np.union1d(own, source[place, rows[own]])
            result[name] = _settled(result[name], t.take(involved), values, rows[involved], repeats)
    if by is None:
        _note_split_rows(t, kept, which, firsts)
    return Table.of(result)


def _own_column(t: Table, values: str, name: str, rows: Array) -> Column:
    """Where most values were words, the numbers among them have been text so far."""
    column = with_gaps(t.columns[values], rows)
    if type(column) is not Labels or column.kinds != {str} or column.scale:
        return column
    return column_from(
        name, Cells.of([label_text(cell) for cell in column]), Origin(None, rows + 1), ["*"]
    )


def _settled(column: Column, repeated_rows: Table, values: str, rows: Array, how: str) -> Column:
    """The column, with one number in each row that has several."""
    cells = repeated_rows.columns[values]
    low, high = (
        (sort_key(cells),) * 2 if cells.scale and how != "mean" else repeated_rows.ends(values)
    )
    if (ranged := (low != high) & ~(np.isnan(low) & np.isnan(high))).any():
        raise EvlangError(
            f"the repeated value in {repeated_rows.cell(int(ranged.argmax()), values)}, "
            f"is an interval",
            f"make numbers first: `extend(t, {label_source(values)} = "
            f"midpoint(t.{label_source(values)}))`",
        )
    order, (targets, counts) = np.argsort(rows), np.unique(rows, return_counts=True)
    numbers = low[order]
    if how == "mean":
        totals = by_run(np.add, np.nan_to_num(numbers), counts, 0.0)
        results = ratio(totals, by_run(np.add, ~np.isnan(numbers), counts, 0.0), np.nan)
    else:
        results = by_run(np.fmin if how == "min" else np.fmax, numbers, counts, np.nan)
    picks = np.arange(len(column))
    picks[targets] = len(column) + np.arange(len(targets))
    if cells.scale:
        return joined(
            [column, cells.take(np.argsort(low)[np.searchsorted(np.sort(low), results)])]
        ).take(picks)
    return joined([column, Numbers(results)]).take(picks)


def _note_split_rows(t: Table, kept: list[str], which: Array, firsts: Array) -> None:
    for name in kept if 1 < len(firsts) < len(t) else ():
        codes = t.columns[name].distinct[0]
        if codes.any() and (codes == codes[firsts][which]).all():
            notify(
                f"`{name}` goes with the names, so it puts them in separate rows; "
                f"to leave it out, give `by`"
            )


@function(AREA, "unpivot(river, {ammonia, oxygen})")
def unpivot(t: Table, columns: Names) -> Table:
    """A row for each cell of these columns: the other columns, then `name` and `value`."""
    if not (names := list(dict.fromkeys(map(t.name, columns)))):
        raise EvlangError("`unpivot` needs at least one column")
    require_held(len(t) * len(names) * (len(t.columns) - len(names) + 2))
    rows, which = np.divmod(np.arange(len(t) * len(names)), len(names))
    values = joined([t.columns[name] for name in names]).take(which * len(t) + rows)
    others = Table({n: c for n, c in t.columns.items() if n not in names}, t.origin).take(rows)
    return with_results(
        others, Table.of({"name": Labels(which, names), "value": values}, others.origin).columns
    )


@function(AREA, 'join(river, [{month: "Jan", rain: 80}, {month: "Jul", rain: 45}], {month})')
def join(a: Table, b: Table, by: Names) -> Table:
    """The rows of `a`, in their order, each with the other columns of the row of `b` that has the
    same values in `by`. A row with no match gets `*`, with a note. A column of `b` whose name is
    taken becomes NAME_right."""
    if not by:
        raise EvlangError("`join` needs at least one column in `by`")
    rows = rows_matching(b, {b.name(name): a.column(name) for name in by}, len(a))
    if len(lost := np.flatnonzero(rows < 0)):
        key = ", ".join(a.column(name).text(int(lost[0])) for name in by)
        notify(f"{len(lost):,} of {plural(len(a), 'row')} found no match to join, such as `{key}`")
    columns, keys = dict(a.columns), set(map(b.name, by))
    for name, column in b.columns.items():
        if name not in keys:
            own = (
                free_name(f"{name}_right", {**columns, **b.columns})
                if match(name, a.columns)
                else name
            )
            columns[own] = Table.of({own: with_gaps(column, rows)}, a.origin).columns[own]
    return a.showing(columns)


def _is_plain_list(value: Value) -> bool:
    return isinstance(value, list) and not any(isinstance(item, dict) for item in value)


@function(AREA, "append([{x: 1}], [{x: 2, y: 5}])", sees=BATCH)
def append(
    first: Annotated[Value, anything(_is_plain_list)],
    *more: Annotated[Value, anything(_is_plain_list)],
) -> Value:
    """Lists, end to end. Tables and lists of records are joined by column name, with `*` where one
    lacks a column, and keep the roles of the first."""
    parts = [first, *more]
    if any(map(TABLE.accepts, parts)):
        return _stacked([TABLE.take(part, "`append`") for part in parts if part != []])
    lists = [part for part in parts if isinstance(part, list | Column)]
    if len(lists) < len(parts):
        odd = next(part for part in parts if not isinstance(part, list | Column))
        raise EvlangError(
            f"`append` needs lists or tables, not {kind_of(odd)}", "for one item, write `[x]`"
        )
    limits.require(sum(map(len, lists)), limits.LIST_LENGTH, "items", "append fewer")
    if all(isinstance(part, Column) for part in lists):
        return joined(list(map(column_of, lists)))
    return list(chain.from_iterable(lists))


def _stacked(tables: list[Table]) -> Table:
    names: dict[str, None] = {}
    for place, table in enumerate(tables):
        alike = {
            n: n
            if n in names or (other := match(n, names)) in (None, *table.columns)
            else str(other)
            for n in table.columns
        }
        tables[place] = table.renamed(alike)
        names |= dict.fromkeys(alike.values())
    require_held(len(names) * sum(map(len, tables)))
    first = tables[0]
    return Table.of(stacked(tables).columns).with_roles(
        first.key, first.decision, first.cost, first.benefit
    )
