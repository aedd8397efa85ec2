"""From a file's grid of texts to a table, refusing the rows that are not data."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from evlang.base.errors import EvlangError
from evlang.files.cells import (
    CODE,
    INTERVAL,
    MISSING,
    SUMMARY,
    TOTAL,
    Cells,
    column_from,
    column_names,
)
from evlang.files.decimals import with_decimal_points
from evlang.values.columns import Column, Labels, Numbers, Origin, Strays
from evlang.values.labels import decimal_places
from evlang.values.series import coded
from evlang.values.table import Table


class Options(NamedTuple):
    skip: Collection[int] = ()
    missing: Collection[str] = MISSING
    decimal: str | None = None
    semicolons: bool = False
    """Whether they separate the cells, as they do where `1.234` often means a thousand and more."""


def series_of(rows: Sequence[Sequence[str]], width: int) -> list[pl.Series]:
    return [pl.Series([row[place] for row in rows], dtype=pl.String) for place in range(width)]


def table_from_grid(
    header: Sequence[str], body: list[pl.Series], origin: Origin, options: Options
) -> Table:
    numbers = list(map(_plain_numbers, body))
    for place, (cells, plain) in enumerate(zip(body, numbers)):
        if plain.null_count() > cells.null_count():  # plain numbers have nothing to strip
            body[place] = _stripped(cells)
            numbers[place] = _plain_numbers(body[place])
    blank = np.all([texts.is_null().to_numpy() for texts in body], axis=0)
    if (dropped := blank | np.isin(origin.rows, list(options.skip))).any():
        kept = np.flatnonzero(~dropped)
        body, numbers = ([cells.gather(kept) for cells in part] for part in (body, numbers))
        origin = origin.take(kept)
    names = column_names(header, f" of {origin.file}")
    texts = {
        n: c
        for n, c, written in zip(names, body, header)
        if written.strip() or c.null_count() < len(c)
    }
    columns = columns_from_texts(
        texts, origin, options, [n for name, n in zip(names, numbers) if name in texts]
    )
    if len(origin.rows):
        _refuse_units([cells[0] for cells in texts.values()], columns, origin)
        _refuse_totals(list(texts.values()), columns, origin)
    if len(columns) > 1 and not header[0].strip() and _counts_rows(columns.get(names[0])):
        del columns[names[0]]
    return Table.of(columns, origin)


def columns_from_texts(
    texts: Mapping[str, pl.Series],
    origin: Origin,
    options: Options,
    numbers: Sequence[pl.Series] = (),
) -> dict[str, Column]:
    """`numbers` are the texts' plain numbers, if those are known already."""
    written = list(texts.values())
    numbers = numbers or list(map(_plain_numbers, written))
    pointed = with_decimal_points(
        list(texts), written, numbers, origin, options.decimal, options.semicolons
    )
    return {
        name: column_from(name, _cells(*forms), origin, options.missing)
        for name, *forms in zip(texts, written, pointed, numbers)
    }


def _plain_numbers(texts: pl.Series) -> pl.Series:
    return texts.cast(pl.Float64, strict=False)


def _stripped(texts: pl.Series) -> pl.Series:
    cell = pl.lit(texts)
    stripped = pl.when(cell.str.starts_with("'")).then(cell).otherwise(cell.str.strip_chars())
    return pl.select(pl.when(stripped != "").then(stripped)).to_series()


def _cells(written: pl.Series, pointed: pl.Series, plain: pl.Series) -> Cells:
    plain = plain if pointed is written else _plain_numbers(pointed)
    low = high = plain.to_numpy()
    if plain.has_nulls() and pointed.str.starts_with("[").any():
        ends = pointed.str.extract_groups(f"^{INTERVAL}$").struct.unnest()
        low, high = (_plain_numbers(end).fill_null(plain).to_numpy() for end in ends)
    done = np.isfinite(low) & np.isfinite(high)
    words = Labels(np.full(len(low), -1, np.int8), [])
    if not done.all():
        low, high = np.where(done, low, np.nan), np.where(done, high, np.nan)
        words = coded(pl.select(pl.when(pl.Series(~done)).then(pointed)).to_series())
    whole = done.any() and not (low[:1000] % 1 > 0).any()
    has_codes = bool(whole and written.str.contains(CODE).any())
    all_words = pointed is written and not done.any()
    return Cells(low, high, words, lambda: words if all_words else coded(written), has_codes)


def _counts_rows(column: Column | None) -> bool:
    """Whether this is the unnamed row counter that pandas and R write."""
    return isinstance(column, Numbers) and any(
        np.array_equal(column.values, np.arange(len(column)) + start) for start in (0, 1)
    )


def _refuse_units(written: list[str | None], columns: dict[str, Column], origin: Origin) -> None:
    """Units are words above numbers, or dashes where a column has none."""
    cells = [(text, column) for text, column in zip(written, columns.values()) if text]
    labelled = any(type(column) is Labels and column[0] for _, column in cells)
    numeric = [(text, column[0]) for text, column in cells if type(column) is not Labels]
    units = [text for text, cell in numeric if isinstance(cell, str) and text[0] != "#"]
    if not labelled and len(cells) < len(columns):
        units += [text for text, _ in numeric if text in ("-", "--", "–")]
    no_numbers = all(isinstance(cell, str | None) for _, cell in numeric)
    if no_numbers and len(units) > labelled:
        raise EvlangError(
            f"{origin.row(0)} looks like a row of units: it has `{units[0]}` where numbers belong",
            f"leave it out with `read(…, skip = [{origin.rows[0]}])`; "
            "if it is the header, skip the rows above it instead",
        )


def _refuse_totals(texts: list[pl.Series], columns: dict[str, Column], origin: Origin) -> None:
    numeric = [c for c in columns.values() if isinstance(c, Strays) or not isinstance(c, Labels)]
    last_rows = range(len(origin.rows) - 1, max(0, len(origin.rows) - 10), -1)
    # A signature or a source may follow the last row that has numbers.
    last = next((i for i in last_rows if any(isinstance(c[i], float) for c in numeric)), None)
    for cells, column in zip(texts, columns.values()):
        if not numeric or not isinstance(column, Labels):
            continue
        rows = cells.str.contains(f"(?i)^({TOTAL.pattern})$").arg_true().to_list()
        if last and SUMMARY.fullmatch(cells[last] or "") and _sums_up(numeric, last):
            rows.append(last)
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
