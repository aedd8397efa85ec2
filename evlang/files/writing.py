"""Tables as CSV and Parquet, written so that they read back equal."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from evlang.files.cells import MISSING, SUMMARY, TOTAL, TRUTHS, with_apostrophe
from evlang.files.header import may_pass_for_data
from evlang.files.odd_rows import last_row
from evlang.files.typed import EXACT
from evlang.values.columns import Column, Intervals, Labels, Numbers
from evlang.values.notation import ends_of, reading_text
from evlang.values.series import spread_labels, to_series
from evlang.values.table import Table


def _number_series(values: np.ndarray) -> pl.Series:
    """Whole numbers without a decimal point."""
    series = to_series(Numbers(values))
    whole = all(np.array_equal(v, np.rint(v), equal_nan=True) for v in (values[:100], values))
    return series.cast(pl.Int64) if whole and not (abs(values) >= 1e15).any() else series


def _interval_series(column: Intervals) -> pl.Series:
    """Texts such as `[1, 2.5]`; a plain number where the ends are equal, and null if missing."""
    low, high = (
        to_series(Numbers(end)).cast(pl.String).str.strip_suffix(".0")
        for end in (column.low, column.high)
    )
    pair = "[" + low.fill_null("*") + ", " + high.fill_null("*") + "]"
    return low.zip_with(low.eq_missing(high), pair)


def _series(column: Column, formulas: bool, last: int | None) -> pl.Series:
    if isinstance(column, Numbers):
        return _number_series(column.values)
    if isinstance(column, Intervals):
        cells = _interval_series(column)
        if column.strict is None or not column.strict.any():
            return cells
        signed = cells.str.replace(r"^\[\*, (.*)\]$", "<$1").str.replace(r"^\[(.*), \*\]$", ">$1")
        return signed.zip_with(pl.Series(column.strict), cells)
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
            with_apostrophe(c, formulas) if isinstance(c, str) else reading_text(c) for c in labels
        ]
        texts = pl.Series(spelt, dtype=pl.String)
    cells = spread_labels(texts.replace("", None), column)
    # The last row might happen to be the mean of the rest.
    if last and SUMMARY.fullmatch(cells[last] or ""):
        cells.scatter(last, "'" + cells[last])
    return cells


def spelt_frame(table: Table, formulas: bool) -> pl.DataFrame:
    """With an apostrophe before each name and text that would not read back as it is."""
    names = [n if n == "*" or n.isalnum() else with_apostrophe(n, formulas) for n in table.columns]
    if may_pass_for_data(names):
        names = [f"'{name}" if ends_of(name) else name for name in names]
    last = last_row(table.columns.values())
    return pl.DataFrame(
        [_series(c, formulas, last).alias(name) for name, c in zip(names, table.columns.values())]
    )


def missing_mark(frame: pl.DataFrame) -> str:
    """An empty row would not read back, so a table that has one shows its missing values."""
    if not frame.width or not all(column.has_nulls() for column in frame):
        return ""
    return "*" if frame.select(pl.all_horizontal(pl.all().is_null()).any()).item() else ""


def delimited(
    table: Table, separator: str = ",", header: bool = True, to: Path | None = None
) -> str:
    """The CSV text, unless it goes `to` a file."""
    frame = spelt_frame(table, formulas=True)
    options: dict[str, Any] = {
        "separator": separator,
        "include_header": header,
        "null_value": missing_mark(frame),
    }
    # In a lone column, nothing but quotes shows that a `;` in every cell is not the separator.
    if frame.width == 1 and re.search(
        "[\t;,|]", "".join(map(str, [*frame.columns, *frame[:100, 0]]))
    ):
        options["quote_style"] = "non_numeric"
    return frame.write_csv(to, **options) or ""


def write_parquet(table: Table, path: Path) -> None:
    with path.open("wb") as stream:
        try:
            table.to_polars().write_parquet(stream, metadata={EXACT: "1"})
        except pl.exceptions.PolarsError as error:  # which is also how it reports a full disk
            raise OSError(error) from None
