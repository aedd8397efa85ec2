"""What to show for a value: tables, lines and headings. Every format renders these."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from evlang.engine.cases import (
    Cases,
    PerCase,
    aligned,
    as_column,
    cased_within,
    cases_of,
    first_notes,
)
from evlang.engine.columns import Column, Labels, Numbers, column_of, joined
from evlang.engine.evidence.comparison import side_by_side
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.tables.table import Table, fields_of, is_columns
from evlang.engine.values import Value
from evlang.engine.working import Heading


class Code(NamedTuple):
    """Lines to keep as they are."""

    text: str


class Plain(NamedTuple):
    """A value that fits on one line."""

    value: Any


Block = Table | Heading | Code | Plain


def describe(value: Any) -> list[Block]:
    if isinstance(value, Heading):
        return [value]
    if isinstance(value, Value) and (source := value.source()) is not None:
        return [Code(source)]
    if isinstance(value, Table) and value.weights:
        return [value, value.weight_rows(value.weights)]
    if (table := _tabulated(value)) is not None:
        return [table]
    if isinstance(value, dict) and any(map(_is_large, value.values())):
        return [
            block for name, field in value.items() for block in (Heading(name), *describe(field))
        ]
    if isinstance(value, list) and any(map(_is_large, value)):
        return [block for item in value for block in describe(item)]
    return [Plain(value)]


def as_table(value: Any) -> Table | None:
    """The value as one table, for formats that hold nothing else. None if it is several."""
    if (table := _tabulated(value)) is not None:
        return table
    if isinstance(value, list) and value and all(isinstance(item, Table) for item in value):
        return _stacked(value) if len({tuple(item.columns) for item in value}) == 1 else None
    if len(blocks := describe(value)) != 1 or not isinstance(blocks[0], Plain):
        return None
    return Table({"value": column_of(value if isinstance(value, list | Column) else [value])})


def _is_large(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(_is_large, value.values() if isinstance(value, dict) else value))
    return (
        isinstance(value, Value)
        and not isinstance(value, PerCase)
        and "\n" in (value.source() or "\n")
    )


def _on_one_frame(items: Any) -> bool:
    return (
        all(isinstance(item, Mass) for item in items) and len({item.frame for item in items}) == 1
    )


def _tabulated(value: Any) -> Table | None:
    if isinstance(value, PerCase):
        return _tables_by_case(value) or value.rows()
    if isinstance(value, Value):
        return value.rows()
    if not isinstance(value, list | dict) or not value:
        return None
    if isinstance(value, dict) and _on_one_frame(value.values()):
        return side_by_side(value, "name").rows()
    if sources := as_sources(value):
        return sources.rows()
    if (records := _records(value)) is None:
        return None
    if cases := cases_of(value):
        return _records_by_case(aligned(records, cases), cases)
    fields = value if isinstance(value, dict) and _has_long_columns(value) else fields_of(records)
    return Table({name: column_of(cells) for name, cells in fields.items()})


def as_sources(value: Any) -> Sources | None:
    """A list of masses shows as the sources that it stands for."""
    return Sources.join(value) if isinstance(value, list) and _on_one_frame(value) else None


def _records(value: list[Any] | dict[str, Any]) -> list[dict[str, Any]] | None:
    """The value as rows of cells, if its parts are small enough for that."""
    records = [value] if isinstance(value, dict) else value
    if not all(isinstance(record, dict) for record in records):
        if not cases_of(value):
            return None
        records = [{str(place): item for place, item in enumerate(value, 1)}]
    cells = [cell for record in records for cell in record.values()]
    if len(records) > 1:  # in a sweep, a mass fits in a cell
        cells = [cell for cell in cells if not isinstance(cell, Mass)]
    return None if _is_large(cells) else records


def _has_long_columns(record: dict[str, Any]) -> bool:
    """Lists of two could as well be the intervals of one row."""
    return (
        is_columns(record)
        and len(lengths := set(map(len, record.values()))) == 1
        and min(lengths) > 2
    )


def _records_by_case(records: list[dict[str, Any]], cases: Cases) -> Table:
    names = dict.fromkeys(name for record in records for name in record)
    order = np.arange(len(records) * cases.count).reshape(-1, cases.count).T.ravel()
    columns = {
        name: joined([as_column(r.get(name), cases) for r in records]).take(order) for name in names
    }
    notes = first_notes(found.notes for found in cased_within(records))
    return PerCase(Numbers(np.zeros(cases.count)), cases, notes).labelled(
        columns, order % cases.count
    )


def _tables_by_case(value: PerCase) -> Table | None:
    """The cases' tables, one under another, if that is what they hold."""
    if not isinstance(value.column, Labels) or not any(
        issubclass(kind, Value) for kind in value.column.kinds
    ):
        return None
    tables = [cell.rows() if isinstance(cell, Value) else Table({}) for cell in value.column]
    return value.labelled(
        _stacked(tables).columns, np.repeat(np.arange(value.count), list(map(len, tables)))
    )


def _stacked(tables: list[Table]) -> Table:
    names = dict.fromkeys(name for table in tables for name in table.columns)
    blank = [Numbers(np.full(len(table), np.nan)) for table in tables]
    return Table(
        {n: joined([t.columns.get(n, none) for t, none in zip(tables, blank)]) for n in names}
    )
