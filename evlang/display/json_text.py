"""JSON: one line for each value, at full precision."""

from __future__ import annotations

import json
import re

from evlang.base.working import Heading
from evlang.display.describe import as_sources, as_table
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.values.carriers import PerCase, as_column, cases_of, failures_in
from evlang.values.columns import Column, Intervals, Labels, Numbers
from evlang.values.labels import LabelSet
from evlang.values.table import Structure, Table
from evlang.values.value import Value

_LONG = 5_000
"""From this many rows, importing polars to write them pays."""
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def json_text(value: Value | Heading) -> str:
    table = None if isinstance(value, Heading) else _rows(value)
    if table is not None and len(table) >= _LONG:
        return _long_table(table)
    return _safe(_plain(value if table is None else table))


def _safe(plain: object) -> str:
    text = _encode(plain)
    return (
        text if text.isprintable() else _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    )


def _rows(value: Value) -> Table | None:
    if isinstance(value, Structure) and not isinstance(value, Frame):
        return value.records()
    if (sources := as_sources(value, exact=True)) is not None:
        return sources
    if isinstance(value, list) and (cases := cases_of(value)) and not isinstance(value[0], dict):
        return (
            PerCase(as_column(value, cases), cases).under(cases, failures_in(value, cases)).rows()
        )
    only_masses = isinstance(value, dict) and all(
        isinstance(field, Mass) for field in value.values()
    )
    return as_table(value) if cases_of(value) and not only_masses else None


def _plain(value: Value | Heading) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Heading):
        return value.text
    if not isinstance(value, Table) and (table := _rows(value)) is not None:
        value = table
    if isinstance(value, dict):
        return {name: _plain(field) for name, field in value.items()}
    if isinstance(value, list | Column | LabelSet | Table | Frame):
        return list(map(_plain, value.hypotheses if isinstance(value, Frame) else value))
    return str(value)


def _long_table(table: Table) -> str:
    import polars as pl

    from evlang.files.writing import interval_series, number_series
    from evlang.values.series import spread_labels

    def cells(column: Column) -> pl.Series:
        if isinstance(column, Numbers):
            return number_series(column.values).cast(pl.String).str.strip_suffix(".0")
        if isinstance(column, Intervals):
            return interval_series(column, "null")
        assert isinstance(column, Labels)
        return spread_labels(
            pl.Series([_safe(_plain(c)) for c in column.labels], dtype=pl.String), column
        )

    parts: list[pl.Expr] = []
    for name, column in table.columns.items():
        parts += [
            pl.lit(f"{', ' if parts else '{'}{_safe(name)}: "),
            pl.lit(cells(column)).fill_null("null"),
        ]
    return f"[{pl.select(pl.concat_str(*parts, pl.lit('}')).str.join(', ')).item()}]"
