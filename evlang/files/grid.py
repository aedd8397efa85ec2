"""From a file's grid of texts to a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from evlang.files.cells import CODE, Cells, column_from, column_names
from evlang.files.decimals import with_decimal_points
from evlang.files.odd_rows import check_totals, refuse_units
from evlang.files.options import ReadOptions
from evlang.values.columns import Column, Labels, Numbers, Origin
from evlang.values.labels import setting_named
from evlang.values.notation import INTERVAL
from evlang.values.series import coded
from evlang.values.table import Table


def series_of(rows: Sequence[Sequence[str]], width: int) -> list[pl.Series]:
    return [pl.Series([row[place] for row in rows], dtype=pl.String) for place in range(width)]


def table_from_grid(
    header: Sequence[str], body: list[pl.Series], origin: Origin, options: ReadOptions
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
        refuse_units([cells[0] for cells in texts.values()], columns, origin)
        check_totals(list(texts.values()), columns, origin)
    if len(columns) > 1 and not header[0].strip() and _counts_rows(columns.get(names[0])):
        del columns[names[0]]
    return options.table(columns, origin)


def columns_from_texts(
    texts: Mapping[str, pl.Series],
    origin: Origin,
    options: ReadOptions,
    numbers: Sequence[pl.Series] = (),
) -> dict[str, Column]:
    """`numbers` are the texts' plain numbers, if those are known already."""
    written = list(texts.values())
    numbers = numbers or list(map(_plain_numbers, written))

    def gives_weights(row: int) -> bool:
        return any(setting_named(cells[row] or "") == "weight" for cells in written)

    pointed = with_decimal_points(
        list(texts), written, numbers, origin, options.decimal, options.semicolons
    )
    return {
        name: column_from(name, _cells(*forms), origin, options.missing, gives_weights)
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
    """Whether this is the unnamed row counter that pandas and R write, perhaps sorted since."""
    return isinstance(column, Numbers) and any(
        np.array_equal(np.sort(column.values), np.arange(len(column)) + start) for start in (0, 1)
    )
