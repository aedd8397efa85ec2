"""Which rows of a table are the options, and which columns are their criteria."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from evlang.base.errors import EvlangError, listing
from evlang.values.columns import Column, Labels, Numbers
from evlang.values.labels import folded, label_source, label_text, setting_named
from evlang.values.notation import RANGE, as_intervals, interval_in
from evlang.values.table import Table
from evlang.values.value import is_number

_AMOUNT = re.compile(r"[$€£¥]\s*-?\d[\d.,]*|-?\d[\d.,]*\s*[$€£¥]|-?\d+\.\d+(\s+\S+)?")
_UNNAMED = ("column_1", "Unnamed: 0")
"""What `read` and pandas call a first column that has no name."""
_COUNTERS = ("no", "no.", "nr", "nr.", "#", "s/n", "序号", "编号")
_IS_COST = {"min": True, "cost": True, "max": False, "benefit": False}


def options_of(table: Table) -> Table:
    """The table as it is ranked. Rows keyed `weight` and `direction` become the criteria's
    roles."""
    if not (rows := setting_rows(table)):
        return table
    options = table.take(np.setdiff1d(np.arange(len(table)), list(rows.values())))
    if "direction" in rows:
        options = _directed(options, table, rows["direction"])
    if "weight" not in rows:
        return options
    weights = {}
    for name in criterion_names(options):
        cell = interval_in(table.columns[name][rows["weight"]])
        if not cell or not 0 <= cell.low == cell.high:
            raise EvlangError(
                f"the weight in {table.cell(rows['weight'], name)}, "
                f"is missing or not a number from 0",
                "write 0 for a column that should not count; if the row is an option, rename it",
            )
        weights[name] = cell.low
    if not (total := sum(weights.values())):
        raise EvlangError("the weights are all zero")
    return replace(options, weights={name: weight / total for name, weight in weights.items()})


def setting_rows(table: Table) -> dict[str, int]:
    texts = (name for name, column in table.columns.items() if type(column) is Labels)
    keys = table.columns.get(table.key or next(texts, ""))
    if not isinstance(keys, Labels) or keys.scale:
        return {}
    rows: dict[str, int] = {}
    for code, label in enumerate(keys.labels.tolist()):
        if isinstance(label, str) and (kind := setting_named(label)):
            for row in np.flatnonzero(keys.codes == code).tolist():
                if rows.setdefault(kind, row) != row:
                    raise EvlangError(
                        f"{table.row_name(rows[kind])} and {table.row_name(row)} both give the "
                        f"{kind}s"
                    )
    return rows


def _directed(options: Table, table: Table, row: int) -> Table:
    columns, cost = dict(options.columns), list(options.cost)
    for name in table.conditions:
        word = folded(label_text(table.columns[name][row]))
        if word == "*" or setting_named(word):
            continue
        if word not in _IS_COST:
            raise EvlangError(
                f"`{word}` in {table.cell(row, name)}, is not a direction",
                f"write {listing(_IS_COST, 'or')}",
            )
        if name in ((table.benefit or ()) if _IS_COST[word] else table.cost):
            raise EvlangError(
                f"{table.cell(row, name)}, says `{word}`, but the table's declaration says the "
                f"opposite",
                "keep one of the two",
            )
        if isinstance(column := columns[name], Labels) and not column.scale:
            columns[name] = as_intervals(column, RANGE) or column
        if _IS_COST[word] and name not in cost and table.benefit is None:
            cost.append(name)
    return replace(options, columns=columns, cost=tuple(cost))


def criterion_names(table: Table) -> list[str]:
    named = {*table.cost, *(table.benefit or ())}
    names = [
        name
        for name in table.conditions
        if name in named or (table.benefit is None and _counts_unnamed(table, name))
    ]
    if not names:
        raise EvlangError("the table has no numeric column to use as a criterion")
    return names


def criterion_values(table: Table, name: str) -> Numbers:
    """An interval counts as its midpoint, and an ordered label as its place, from 1."""
    column = table.columns[name]
    if isinstance(column, Labels) and column.scale:
        return Numbers(column.ordinals() + 1)
    if isinstance(column, Numbers):
        return column
    if isinstance(cells := table.measured(name, RANGE), Labels):
        refuse_amounts(table, name, cells)
    low, high = table.ends(name, RANGE)
    return Numbers(low / 2 + high / 2)


def _counts_unnamed(table: Table, name: str) -> bool:
    """Whether a column that no clause names is a criterion. Where that is in doubt, an error."""
    leftmost = name == next(iter(table.columns))
    if name in _UNNAMED:
        return False
    column = table.columns[name]
    if isinstance(column, Labels) and not column.scale and _holds_ranges(column):
        raise EvlangError(
            f"column `{name}` holds ranges or codes, "
            f"such as `{column.text(int(column.missing().argmin()))}`",
            f"to count them as intervals, name {{{label_source(name)}}} in `benefit` or `cost`; "
            "to leave them out, name the criteria in `benefit`",
        )
    if isinstance(column := table.measured(name), Labels):
        if not column.scale:
            refuse_amounts(table, name, column)
        return bool(column.scale and column.scale.is_criterion)
    if (leftmost and _counts_rows(table, column)) or (
        folded(name) in _COUNTERS and len(table) >= 3
    ):
        raise EvlangError(
            f"column `{name}` only counts the rows, and would count as a criterion",
            "name the criteria with `benefit {…}`, or make it the `key`, or `drop` it",
        )
    return True


def _holds_ranges(column: Labels) -> bool:
    if str not in column.kinds or as_intervals(column, RANGE) is None:
        return False
    return any(RANGE.fullmatch(cell) for cell in column.labels if isinstance(cell, str))


def _counts_rows(table: Table, column: Column) -> bool:
    """Also after `sort` or `where`, if the rows still know where they came from."""
    if not isinstance(column, Numbers) or len(column) < 3 or column.values[0] % 1:
        return False
    numbers = [np.arange(len(column)), *([table.origin.rows] if table.origin else [])]
    return any(np.ptp(column.values - rows) == 0 for rows in numbers)


def refuse_amounts(table: Table, name: str, column: Labels) -> None:
    """Text is no criterion. But text that holds amounts was surely meant as one."""
    some = [label_text(label) for label in column.labels[:200]]
    whole = any(map(str.isdecimal, some)) and all(
        text.isdecimal() and text[0] != "0" for text in some
    )
    if name in (*table.cost, *(table.benefit or ())) or whole or any(map(_AMOUNT.fullmatch, some)):
        raise EvlangError(
            f"column `{name}` is text, "
            f"such as `{column.text(row := int(column.missing().argmin()))}` "
            f"in {table.row_name(row)}, so it cannot be a criterion",
            "write plain numbers, name words for missing values with `read(…, missing = […])`, "
            "give labels an order with `ordered`, or else make it the `key` or `drop` it",
        )


def measurements(table: Table) -> list[str]:
    """The columns that a classifier learns from."""
    for name in table.conditions:
        if isinstance(column := table.measured(name), Labels) and not column.scale:
            refuse_amounts(table, name, column)
    names = [n for n in table.numeric_conditions if n not in _UNNAMED]
    if not names:
        raise EvlangError("the table has no numeric column to learn from")
    return names


def before_ranking(table: Table) -> Table:
    """As `options_of`, for a table that may not be ranked, and so may have a row on body weight."""
    rows = {} if table.decision else setting_rows(table)
    if set(rows) == {"weight"}:
        cells = [table.columns[name][rows["weight"]] for name in table.numeric_conditions]
        total = sum(cell for cell in cells if is_number(cell))
        rows = rows if min(abs(total - 1), abs(total / 100 - 1)) <= 0.011 else {}
    return options_of(table) if rows else table
