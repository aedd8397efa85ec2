"""What to show for a value: tables, lines and headings. Every format renders these."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from evlang.base.working import Heading
from evlang.engine.evidence.frame import is_one_variable
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.side_by_side import side_by_side
from evlang.engine.evidence.sources import Sources
from evlang.values.carriers import PerCase, as_column, beside_keys, cases_of, failures_in, labelled
from evlang.values.cases import Cases
from evlang.values.columns import Column, column_of, joined
from evlang.values.dates import dated
from evlang.values.joins import stacked
from evlang.values.merging import Mixed
from evlang.values.ragged import CaseList
from evlang.values.table import Structure, Table, fields_of
from evlang.values.value import Object, Record, Value


class Code(NamedTuple):
    """Lines to keep as they are."""

    text: str


class Plain(NamedTuple):
    """A value that fits on one line."""

    value: Value


class Remark(NamedTuple):
    """A line under a table."""

    text: str


Piece = Table | Heading | Code | Plain | Remark


def describe(value: Value | Heading) -> list[Piece]:
    if isinstance(value, Heading):
        return [value]
    if isinstance(value, Object) and (source := value.source()) is not None:
        return [Code(source)]
    if isinstance(value, Table) and value.weights:
        return [value, value.weight_rows(value.weights)]
    if (table := _tabulated(value)) is not None:
        return [table, *map(Remark, table.subject.remarks() if table.subject else ())]
    if isinstance(value, dict) and any(map(_is_large, value.values())):
        return [
            piece for name, field in value.items() for piece in (Heading(name), *describe(field))
        ]
    if isinstance(value, list) and any(map(_is_large, value)):
        return [piece for item in value for piece in describe(item)]
    return [Plain(value)]


def as_table(value: Value) -> Table | None:
    """The value as one table, for formats that hold nothing else. None if it is several."""
    if (table := _tabulated(value)) is not None:
        return table
    if isinstance(value, list) and value and all(isinstance(item, Table) for item in value):
        return stacked(value) if len({tuple(item.columns) for item in value}) == 1 else None
    if len(pieces := describe(value)) != 1 or not isinstance(pieces[0], Plain):
        return None
    return Table({"value": column_of(value if isinstance(value, list | Column) else [value])})


def _is_large(value: Value) -> bool:
    if isinstance(value, list | dict):
        return any(map(_is_large, value.values() if isinstance(value, dict) else value))
    if isinstance(value, CaseList | Mixed):
        return _is_large(value.items if isinstance(value, CaseList) else list(value.parts))
    return (
        isinstance(value, Structure)
        and not isinstance(value, PerCase)
        and "\n" in (value.source() or "\n")
    )


def _on_one_frame(items: Collection[object]) -> bool:
    frames = [item.frame for item in items if isinstance(item, Mass)]
    return 0 < len(frames) == len(items) and is_one_variable(frames)


def _tabulated(value: Value) -> Table | None:
    if isinstance(value, Structure):
        return value.rows()
    if not isinstance(value, list | dict) or not value:
        return None
    if isinstance(value, dict) and _on_one_frame(value.values()):
        return side_by_side(value, "name").rows()
    if (sources := as_sources(value, exact=False)) is not None:
        return sources
    if (records := _records(value)) is None:
        return None
    if cases := cases_of(value):
        return _records_by_case(records, cases)
    fields = value if isinstance(value, dict) and _has_long_columns(value) else fields_of(records)
    return Table({name: dated(column_of(cells)) for name, cells in fields.items()})


def as_sources(value: object, exact: bool) -> Table | None:
    """A list of masses shows as the sources that it stands for."""
    if not (isinstance(value, list) and _on_one_frame(value)):
        return None
    return labelled(value, lambda masses: Sources.join(masses).case_rows(exact))


def _records(value: list[Value] | Record) -> list[Record] | None:
    """The value as rows of cells, if its parts are small enough for that."""
    records = [value] if isinstance(value, dict) else [r for r in value if isinstance(r, dict)]
    if isinstance(value, list) and len(records) < len(value):
        if not cases_of(value):
            return None
        records = [{str(place): item for place, item in enumerate(value, 1)}]
    cells = [cell for record in records for cell in record.values()]
    if len(records) > 1:  # in a sweep, a mass fits in a cell
        cells = [cell for cell in cells if not isinstance(cell, Mass)]
    return None if _is_large(cells) else records


def _has_long_columns(record: Record) -> bool:
    """Lists of two could as well be the intervals of one row."""
    lengths = {len(field) if isinstance(field, list | Column) else 0 for field in record.values()}
    return len(lengths) == 1 and min(lengths) > 2


def _records_by_case(records: list[Record], cases: Cases) -> Table:
    names = dict.fromkeys(name for record in records for name in record)
    order = np.arange(len(records) * cases.count).reshape(-1, cases.count).T.ravel()
    columns = {
        name: joined([as_column(r.get(name), cases) for r in records]).take(order) for name in names
    }
    return beside_keys(columns, order % cases.count, cases, failures_in(records, cases))
