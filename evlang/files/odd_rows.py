"""Rows of units, totals and means, which would pass for data."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from evlang.base.errors import EvlangError
from evlang.base.notes import notify
from evlang.files.cells import HINTS_AT_SUMMARY, SUMMARY, TOTAL
from evlang.values.columns import Column, Labels, Numbers, Origin, Strays
from evlang.values.labels import decimal_places, setting_named
from evlang.values.notation import RANGE, printed


def refuse_units(written: list[str | None], columns: dict[str, Column], origin: Origin) -> None:
    """Units are words above numbers, or dashes where a column has none."""
    cells = [(text, column) for text, column in zip(written, columns.values()) if text]
    labelled = any(type(column) is Labels and column[0] for _, column in cells)
    numeric = [(text, column[0]) for text, column in cells if type(column) is not Labels]
    units = [
        text
        for text, cell in numeric
        if isinstance(cell, str) and text[0] != "#" and not printed(text, RANGE)
    ]
    if not labelled and len(cells) < len(columns):
        units += [text for text, _ in numeric if text in ("-", "--", "–")]
    no_numbers = all(isinstance(cell, str | None) for _, cell in numeric)
    directions = any(setting_named(text) == "direction" for text, _ in cells)
    if no_numbers and len(units) > labelled and not directions:
        raise EvlangError(
            f"{origin.row(0)} looks like a row of units: it has `{units[0]}` where numbers belong",
            f"leave it out with `read(…, skip = [{origin.rows[0]}])`; "
            "if it is the header, skip the rows above it instead, "
            "or beside `names` add `header = true`",
        )


def last_row(columns: Iterable[Column]) -> int | None:
    """The last row with numbers, if it is not the first. A signature or a source may follow it."""
    numeric = _numeric(columns)
    count = len(numeric[0]) if numeric else 0
    rows = range(count - 1, max(0, count - 10), -1)
    return next((i for i in rows if any(isinstance(c[i], float) for c in numeric)), None)


def _numeric(columns: Iterable[Column]) -> list[Column]:
    return [c for c in columns if isinstance(c, Strays) or not isinstance(c, Labels)]


def check_totals(texts: list[pl.Series], columns: dict[str, Column], origin: Origin) -> None:
    numeric, last = _numeric(columns.values()), last_row(columns.values())
    for cells, column in zip(texts, columns.values()):
        if not numeric or not isinstance(column, Labels):
            continue
        rows = cells.str.contains(f"(?i)^({TOTAL.pattern})$").arg_true().to_list()
        if last and HINTS_AT_SUMMARY.search(label := cells[last] or "") and _sums_up(numeric, last):
            if SUMMARY.fullmatch(label):
                rows.append(last)
            elif not label.startswith("'") and last not in rows:
                notify(
                    f"{origin.row(last)}, `{label}`, holds the mean or sum of the rows above it; "
                    f"if it is not data, leave it out with `read(…, skip = [{origin.rows[last]}])`"
                )
        if rows := sorted(set(rows) - {0}):
            raise EvlangError(
                f"{origin.row(rows[0])} is labelled `{cells[rows[0]]}`, "
                "so it looks like a total and not like data",
                f"leave it out with `read(…, skip = {origin.rows[rows[:20]].tolist()})`; "
                f"if it is data, write `'{cells[rows[0]]}`",
            )


def _sums_up(numeric: list[Column], row: int) -> bool:
    """Whether most of the row's numbers are, but for rounding, sums or means of those above."""
    verdicts = []
    for column in numeric:
        if isinstance(column, Numbers) and not np.isnan(cell := column.values[row]):
            above = column.values[:row][~np.isnan(column.values[:row])]
            rounding = 0.51 * 10.0 ** -decimal_places(cell)
            figures = above.sum() / np.array([1, max(len(above), 1)])
            verdicts.append(abs(figures - cell).min() <= rounding + 1e-9 * abs(cell))
    return 2 * sum(verdicts) > len(verdicts)
