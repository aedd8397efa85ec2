"""The picture that suits some columns of a plain table. Every row is in it."""

from collections.abc import Collection, Sequence

import numpy as np

from evlang.base.arrays import Array, first_seen, positions_by_code
from evlang.base.errors import EvlangError, plural
from evlang.display.plots.kinds import Bars, Chart, Heat, Lines, Panels
from evlang.display.spelling import column_texts, is_numeric
from evlang.values.columns import Column, Labels, Numbers, column_of, counting, joined, joint_codes
from evlang.values.keys import positions_among
from evlang.values.ordering import is_dated, sort_key, tally
from evlang.values.scales import Ladder
from evlang.values.table import Table

MOST_BARS = 40
_MOST_LINES, _MOST_PANELS = 24, 8


def numbers_of(table: Table, but: Collection[str | None] = ()) -> dict[str, Array]:
    return {
        n: table.readings(n) for n, c in table.columns.items() if is_numeric(c) and n not in but
    }


def date_column(table: Table) -> str | None:
    return next(
        (n for n, c in table.columns.items() if is_dated(c) and len(c.distinct[1]) > 1), None
    )


def series_columns(table: Table, x: str, but: Collection[str | None]) -> list[str]:
    """Where x repeats, the text column that tells whose each row is, such as a site."""
    if len(table.columns[x].distinct[1]) == len(table):
        texts = []
    else:
        texts = [
            n
            for n, c in table.columns.items()
            if type(c) is Labels and not c.scale and n not in (x, *but)
        ]
    return [n for n in texts if 1 < len(table.columns[n].distinct[1]) <= _MOST_LINES][:1]


def table_chart(table: Table, x: str | None, ys: Sequence[str]) -> Chart:
    numbers, first = numbers_of(table, but=[table.key, x]), next(iter(table.columns))
    if not ys and not numbers:
        return counts(table, [x or list(table.columns)[-1]])
    if grid := _sweep(table, x, ys):
        return grid
    if x is None:
        lone = first in numbers and (len(numbers) == 1 or first in ys)
        x = date_column(table) or table.key or (None if lone else first)
    ys = ys or [name for name in numbers if name != x]
    if (
        x
        and not is_numeric(table.columns[x])
        and not is_dated(table.columns[x])
        and all(y in numbers for y in ys)
    ):
        return bars(table.columns[x], {y: numbers[y] for y in ys}, x_name=ys[0] * (len(ys) == 1))
    return lines(table, x, ys, series_columns(table, x, but=ys) if x else [])


def bars(
    labels: Column,
    series: dict[str, Array],
    stacked: bool = False,
    title: str = "",
    x_name: str = "",
) -> Chart:
    """Too many bars become lines over the rows."""
    if len(labels) <= MOST_BARS:
        return Bars(column_texts(labels, 4), series, stacked, title=title, x_name=x_name)
    rows = counting(len(labels)).values
    return Lines(
        {name: (rows, values) for name, values in series.items()},
        title=title,
        x_name="row",
        y_name=x_name,
    )


def counts(table: Table, names: Sequence[str]) -> Chart:
    """How often each label occurs, in one column or in several side by side."""
    cells, _ = tally(both := joined([table.columns[name] for name in names]))
    codes = positions_among(both, cells).reshape(len(names), -1)
    series = {name: 1.0 * np.bincount(own, minlength=len(cells)) for name, own in zip(names, codes)}
    return bars(cells, series, title=f"Rows by {names[0]}", x_name="rows")


def lines(table: Table, x: str | None, ys: Sequence[str], by: Sequence[str]) -> Chart:
    """A line for each of `ys`; or with `by`, a panel for each, with a line for each series."""
    column = table.columns[x] if x else counting(len(table))
    across = sort_key(column) if is_numeric(column) or column.scale else column.distinct[0] + 1.0
    order = np.argsort(across, kind="stable")
    order = order[~np.isnan(across[order])]

    def chart(names: Sequence[str], groups: dict[str, Array]) -> Lines:
        heights, levels = _heights(table, names)
        series = {
            label or name: (across[rows], heights[name][rows])
            for name in names
            for label, rows in groups.items()
        }
        return Lines(
            series,
            is_dated(column),
            levels,
            x_name=x or "item",
            y_name=names[0] * (len(names) == 1),
        )

    members = positions_by_code(
        first_seen(joint_codes([table.columns[n] for n in by], len(table))[order])[0]
    )
    if len(members) == 1:
        return chart(ys, {"": order})
    if len(members) > _MOST_LINES or len(ys) > _MOST_PANELS:
        raise EvlangError(
            f"{len(members):,} series of {plural(len(ys), 'column')} are too many for one plot",
            "take some with `where`, or choose columns with `y`",
        )
    groups = {
        ", ".join(table.columns[n].text(order[rows[0]]) for n in by): order[rows]
        for rows in members
    }
    panels: list[Chart] = [chart([y], groups) for y in ys]
    return Panels(panels) if len(panels) > 1 else panels[0]


def _heights(table: Table, names: Sequence[str]) -> tuple[dict[str, Array], list[str]]:
    """Labels are drawn at the heights 0, 1, …, in their own order if they have one."""
    if all(is_numeric(table.measured(name)) for name in names):
        return {name: table.readings(name) for name in names}, []
    both = joined([table.columns[name] for name in names])
    known = both.take(np.flatnonzero(~both.missing()))
    levels = column_of(both.scale.cells) if isinstance(both.scale, Ladder) else tally(known)[0]
    places = positions_among(both, levels).reshape(len(names), -1)
    return dict(zip(names, np.where(places < 0, np.nan, places))), column_texts(levels, 4)


def _sweep(table: Table, x: str | None, ys: Sequence[str]) -> Chart | None:
    """A heat map, if two numeric columns have a row for every pair of their values."""
    names = [name for name, column in table.columns.items() if isinstance(column, Numbers)]
    first, *others = [x, *(name for name in names if name != x)] if x in names else names or [""]
    second = ys[0] if len(ys) == 1 and x else next(iter(others), None)
    if (x and x != first) or second not in others or not first or not second:
        return None
    (xs, i), (rungs, j) = (
        np.unique(table.midpoints(n), return_inverse=True) for n in (first, second)
    )
    shown = [
        name for name in others if name != second and (not ys or list(ys) == [second] or name in ys)
    ]
    is_grid = len(xs) * len(rungs) == len(table) == len(np.unique(i * len(rungs) + j))
    if not is_grid or min(len(xs), len(rungs)) < 2 or not shown or np.isnan([*xs, *rungs]).any():
        return None
    panels: list[Chart] = []
    for name in shown[:_MOST_PANELS]:
        values = np.empty((len(rungs), len(xs)))
        values[j, i] = table.midpoints(name)
        panels.append(Heat(xs, rungs, values, name, x_name=first, y_name=second))
    return Panels(panels) if len(panels) > 1 else panels[0]
