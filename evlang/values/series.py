"""Columns as polars series, and coded texts from them."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl

from evlang.values.columns import Column, Intervals, Labels, Numbers, column_of, finite, numeric
from evlang.values.labels import label_text
from evlang.values.value import Value


def coded(texts: pl.Series) -> Labels:
    """A polars column of texts, with each text that repeats held once."""
    if 2 * texts.approx_n_unique() > len(texts):  # type: ignore[operator]
        present = texts.is_not_null().to_numpy()
        return Labels(np.where(present, np.cumsum(present) - 1, -1), texts.drop_nulls().to_numpy())
    labels = texts.drop_nulls().unique(maintain_order=True)
    codes = texts.cast(pl.Enum(labels)).to_physical().cast(pl.Int64).fill_null(-1)
    return Labels(codes.to_numpy(), labels.to_numpy())


def to_series(column: Column) -> pl.Series:
    if isinstance(column, Numbers):
        return pl.Series(column.values, nan_to_null=True)
    if isinstance(column, Intervals):
        ends = [to_series(Numbers(column.low)), to_series(Numbers(column.high))]
        return pl.select(pl.concat_list(ends)).to_series()
    assert isinstance(column, Labels)
    labels = column.labels.tolist()
    if not column.is_truths and column.kinds != {str}:
        labels = list(map(label_text, labels))
    return spread_labels(pl.Series(labels, dtype=None if labels else pl.String), column)


def spread_labels(labels: pl.Series, column: Labels) -> pl.Series:
    """One of `labels` for each cell of the column."""
    padded = labels.clear(1).append(labels).rechunk()
    return padded.gather(column.codes.astype(np.uint32) + np.uint32(1))


def to_polars(columns: Mapping[str, Column]) -> pl.DataFrame:
    return pl.DataFrame({name: to_series(column) for name, column in columns.items()})


def from_series(series: pl.Series, convert: Callable[[object], Value]) -> Column:
    """`convert` is for cells that are lists, truths or Python's own."""
    if series.dtype.is_numeric():
        numbers = series.cast(pl.Float64).to_numpy()
        if not (series.dtype.is_integer() and (np.abs(numbers) >= 2**53).any()):
            return finite(numbers)
    elif series.dtype == pl.List(pl.Float64) and (series.list.len().drop_nulls() == 2).all():
        return numeric(*(finite(series.list.get(end).to_numpy()).values for end in (0, 1)))
    elif series.dtype.is_nested() or series.dtype in (pl.Boolean, pl.Null, pl.Object):
        return column_of(map(convert, series.to_list()))
    elif series.dtype == pl.Duration:
        series = series.dt.to_string("polars")
    elif series.dtype == pl.Binary:
        series = series.bin.encode("hex")
    elif series.dtype == pl.Datetime:
        series = series.dt.to_string("%Y-%m-%d %H:%M:%S%.f").str.strip_suffix(" 00:00:00")
    return coded(series.cast(pl.String))
