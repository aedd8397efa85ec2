"""Tables as CSV, workbooks and Parquet, written so that they read back equal."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from evlang.base.errors import EvlangError
from evlang.files.cells import MISSING, SUMMARY, TOTAL, TRUTHS, with_apostrophe
from evlang.files.typed import EXACT
from evlang.values.columns import Column, Intervals, Labels, Numbers
from evlang.values.labels import label_text
from evlang.values.series import spread_labels, to_series
from evlang.values.table import Table
from evlang.values.value import is_number

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_575, 16_384, 32_767


def number_series(values: np.ndarray) -> pl.Series:
    """Whole numbers without a decimal point."""
    series = to_series(Numbers(values))
    whole = all(np.array_equal(v, np.rint(v), equal_nan=True) for v in (values[:100], values))
    return series.cast(pl.Int64) if whole and not (abs(values) >= 1e15).any() else series


def interval_series(column: Intervals, unknown: str) -> pl.Series:
    """Texts such as `[1, 2.5]`; a plain number where the ends are equal, and null if missing."""
    low, high = (
        to_series(Numbers(end)).cast(pl.String).str.strip_suffix(".0")
        for end in (column.low, column.high)
    )
    pair = "[" + low.fill_null(unknown) + ", " + high.fill_null(unknown) + "]"
    return low.zip_with(low.eq_missing(high), pair)


def _series(column: Column, formulas: bool) -> pl.Series:
    if isinstance(column, Numbers):
        return number_series(column.values)
    if isinstance(column, Intervals):
        return interval_series(column, "*")
    assert isinstance(column, Labels)
    labels = column.labels.tolist()
    if column.is_truths:
        return to_series(column)
    if column.kinds == {str}:
        texts = pl.Series(labels, dtype=pl.String)
        # Of a million names, only the few that could be taken for something else need a look.
        odd = texts.str.contains(rf"(?i)^[^\p{{L}}]|\s$|^({TOTAL.pattern})$")
        doubtful = (odd | texts.is_in([*MISSING, *TRUTHS])).arg_true()
        texts.scatter(
            doubtful, [with_apostrophe(text, formulas) for text in texts.gather(doubtful)]
        )
    else:
        spelt = [
            with_apostrophe(c, formulas) if isinstance(c, str) else label_text(c) for c in labels
        ]
        texts = pl.Series(spelt, dtype=pl.String)
    cells = spread_labels(texts.replace("", None), column)
    # The last row might happen to be the mean of the rest.
    if len(cells) and SUMMARY.fullmatch(cells[-1] or ""):
        cells.scatter(len(cells) - 1, "'" + cells[-1])
    return cells


def _frame(table: Table, formulas: bool) -> pl.DataFrame:
    names = [n if n == "*" or n.isalnum() else with_apostrophe(n, formulas) for n in table.columns]
    return pl.DataFrame(
        [_series(c, formulas).alias(name) for name, c in zip(names, table.columns.values())]
    )


def _missing_mark(frame: pl.DataFrame) -> str:
    """An empty row would not read back, so a table that has one shows its missing values."""
    if not frame.width or not all(column.has_nulls() for column in frame):
        return ""
    return "*" if frame.select(pl.all_horizontal(pl.all().is_null()).any()).item() else ""


def delimited(
    table: Table, separator: str = ",", header: bool = True, to: Path | None = None
) -> str:
    """The CSV text, unless it goes `to` a file."""
    frame = _frame(table, formulas=True)
    options: dict[str, Any] = {
        "separator": separator,
        "include_header": header,
        "null_value": _missing_mark(frame),
    }
    # In a lone column, nothing but quotes shows that a `;` in every cell is not the separator.
    if frame.width == 1 and re.search(
        "[\t;,|]", "".join(map(str, [*frame.columns, *frame[:100, 0]]))
    ):
        options["quote_style"] = "non_numeric"
    return frame.write_csv(to, **options) or ""


def write_parquet(table: Table, path: Path) -> None:
    with path.open("wb") as stream:
        table.to_polars().write_parquet(stream, metadata={EXACT: "1"})


class _Exact(float):
    """XlsxWriter formats numbers with 16 digits, and a float can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self).upper()


def write_workbook(table: Table, path: Path) -> None:
    import xlsxwriter

    if len(table) > _SHEET_ROWS or len(table.columns) > _SHEET_COLUMNS:
        raise EvlangError(
            f"a sheet holds at most {_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns",
            "save as .csv or .parquet",
        )
    frame = _frame(table, formulas=False)
    mark = _missing_mark(frame) or None
    with (
        path.open("wb") as stream,
        xlsxwriter.Workbook(stream, {"constant_memory": True}) as workbook,
    ):
        sheet, bold = workbook.add_worksheet(), workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(frame.columns):
            sheet.set_column(place, place, min(40, max(10, len(name) + 2)))
            sheet.write_string(0, place, name, bold)
        for row, cells in enumerate(frame.iter_rows(), 1):
            for place, cell in enumerate(cells):
                if is_number(cell):
                    sheet.write_number(row, place, _Exact(cell))
                elif isinstance(cell, bool):
                    sheet.write_boolean(row, place, cell)
                elif (cell or mark) and sheet.write_string(row, place, cell or mark):
                    raise EvlangError(
                        f"a cell holds at most {_CELL_LENGTH:,} characters",
                        "save as .csv or .parquet",
                    )
