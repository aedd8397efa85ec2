"""From a file's grid of texts to a table: the header, and the rows that are not data."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from evlang.engine.columns import Column, Labels, Numbers, Origin, Strays
from evlang.engine.errors import EvlangError
from evlang.engine.tables.exchange import coded
from evlang.engine.tables.table import Table
from evlang.files.cells import CODE, MISSING, TOTAL, Cells, column_from, column_names, ends_of
from evlang.files.decimals import with_decimal_points

Row = tuple[int, Sequence[str]]
"""A row's number in its file, and its cells."""
SAMPLE = 100
"""How many rows to look at for the header."""


class Options(NamedTuple):
    skip: Collection[int] = ()
    missing: Collection[str] = MISSING
    decimal: str | None = None


def _is_numeric(cell: str) -> bool:
    return ends_of(cell.strip().replace(",", ".")) is not None


def header_position(rows: Sequence[Row], file: str) -> int:
    """The first of these non-empty rows that is not a title or a comment."""
    if not rows:
        raise EvlangError(f"{file} is empty", "a table needs a header and rows")
    filled = [[i for i, cell in enumerate(cells) if cell.strip()] for _, cells in rows]
    numeric = [any(map(_is_numeric, cells)) for _, cells in rows]
    comment = [cells[0].lstrip().startswith("#") for _, cells in rows]
    sizes = sorted(len(cells) for cells, remark in zip(filled, comment) if not remark) or [0]
    full = sizes[-1] if len(sizes) < 20 else sizes[len(sizes) * 9 // 10]
    left = min(cells[0] for cells in filled)
    for i, cells in enumerate(filled):
        header_follows = i + 1 < len(rows) and not numeric[i + 1]
        if comment[i] and (len(cells) < full or (header_follows and any(numeric[i + 2 :]))):
            continue
        corner = cells[0] > left and len(cells) == full - 1  # row names often have no header
        if (
            not corner
            and len(cells) < full
            and (2 * len(cells) <= full or (header_follows and len(filled[i + 1]) > len(cells)))
        ):
            continue
        number, names = rows[i][0], [rows[i][1][place] for place in cells]
        measured = [name for name in names if _is_numeric(name)]
        if 2 * len(measured) > len(names) and not all(name.strip().isdigit() for name in measured):
            raise EvlangError(
                f"row {number} of {file} should be the header, but it holds numbers",
                "add a row of column names above it",
            )
        return i
    raise EvlangError(f"{file} has no header", "a table needs a row of column names")


def series_of(rows: Sequence[Sequence[str]], width: int) -> list[pl.Series]:
    return [pl.Series([row[place] for row in rows], dtype=pl.String) for place in range(width)]


def table_from_grid(
    header: Sequence[str], body: Sequence[pl.Series], origin: Origin, options: Options
) -> Table:
    body = [_stripped(texts) for texts in body]
    blank = np.all([texts.is_null().to_numpy() for texts in body], axis=0)
    if (dropped := blank | np.isin(origin.rows, list(options.skip))).any():
        kept = np.flatnonzero(~dropped)
        body, origin = [texts.gather(kept) for texts in body], origin.take(kept)
    names = column_names(header, f" of {origin.file}")
    texts = {
        n: c
        for n, c, written in zip(names, body, header)
        if written.strip() or c.null_count() < len(c)
    }
    columns = columns_from_texts(texts, origin, options)
    if len(origin.rows):
        _refuse_units(columns, origin)
        _refuse_total(list(texts.values()), columns, origin)
    if len(columns) > 1 and not header[0].strip() and _counts_rows(columns.get(names[0])):
        del columns[names[0]]
    return Table.of(columns, origin)


def columns_from_texts(
    texts: Mapping[str, pl.Series], origin: Origin, options: Options
) -> dict[str, Column]:
    written = list(texts.values())
    numbers = list(map(_plain_numbers, written))
    pointed = with_decimal_points(list(texts), written, numbers, origin, options.decimal)
    return {
        name: column_from(name, _cells(*forms), origin, options.missing)
        for name, *forms in zip(texts, written, pointed, numbers)
    }


def _plain_numbers(texts: pl.Series) -> pl.Series:
    return texts.cast(pl.Float64, strict=False)


def _stripped(texts: pl.Series) -> pl.Series:
    stripped = pl.lit(texts).str.strip_chars()
    return pl.select(pl.when(stripped != "").then(stripped)).to_series()


def _cells(written: pl.Series, pointed: pl.Series, plain: pl.Series) -> Cells:
    numbers = (plain if pointed is written else _plain_numbers(pointed)).to_numpy()
    is_number = np.isfinite(numbers)
    if is_number.all():
        words = Labels(np.full(len(numbers), -1, np.int8), [])
    else:
        numbers = np.where(is_number, numbers, np.nan)
        words = coded(pl.select(pl.when(pl.Series(~is_number)).then(pointed)).to_series())
    whole = is_number.any() and not (np.rint(numbers) - numbers > 0).any()
    same = pointed is written and not is_number.any()
    return Cells(
        numbers,
        words,
        lambda: words if same else coded(written),
        bool(whole and written.str.contains(CODE).any()),
    )


def _counts_rows(column: Column | None) -> bool:
    """Whether this is the unnamed row counter that pandas and R write."""
    return isinstance(column, Numbers) and any(
        np.array_equal(column.values, np.arange(len(column)) + start) for start in (0, 1)
    )


def _refuse_units(columns: dict[str, Column], origin: Origin) -> None:
    first = [(column[0], type(column) is Labels) for column in columns.values()]
    units = [
        cell for cell, is_text in first if not is_text and isinstance(cell, str) and cell[0] != "#"
    ]
    if not units or any(not isinstance(cell, str | None) for cell, _ in first):
        return
    if len(units) > 1 or not any(cell for cell, is_text in first if is_text):
        raise EvlangError(
            f"{origin.row(0)} looks like a row of units: it has `{units[0]}` where numbers belong",
            f"leave it out with `read(…, skip = [{origin.rows[0]}])`",
        )


def _refuse_total(texts: list[pl.Series], columns: dict[str, Column], origin: Origin) -> None:
    label = next(cell for column in texts if (cell := column[-1]) is not None)
    numeric = any(isinstance(c, Strays) or not isinstance(c, Labels) for c in columns.values())
    if numeric and len(origin.rows) > 1 and TOTAL.fullmatch(label.rstrip(":： ")):
        raise EvlangError(
            f"{origin.row(-1)} is labelled `{label}`, so it looks like a total and not like data",
            f"leave it out with `read(…, skip = [{origin.rows[-1]}])`; "
            f"if it is data, write `'{label}`",
        )
