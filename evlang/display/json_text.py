"""JSON: one line for each value, at full precision."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from evlang.base.arrays import Array
from evlang.base.working import Heading
from evlang.display.describe import as_sources, as_table
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.values.carriers import PerCase, as_column, cases_of, failures_in
from evlang.values.columns import Column, Intervals, Labels, Numbers, objects
from evlang.values.labels import LabelSet, number_text
from evlang.values.table import Structure, Table
from evlang.values.value import Value

_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def json_text(value: Value | Heading) -> str:
    text = _json(value)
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


def _json(value: Value | Heading) -> str:
    if isinstance(value, float):
        return number_text(value + 0.0)
    if value is None or isinstance(value, str | int | Heading):
        return _encode(value.text if isinstance(value, Heading) else value)
    if (table := _rows(value)) is not None:
        names = (_encode(name).replace("%", "%%") for name in table.columns)
        row = "{" + ", ".join(f"{name}: %s" for name in names) + "}"
        return _array(map(row.__mod__, zip(*map(_cells, table.columns.values()))))
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(f"{_encode(name)}: {_json(field)}" for name, field in value.items())
            + "}"
        )
    if isinstance(value, Column):
        return _array(_cells(value))
    if isinstance(value, list | LabelSet | Frame):
        return _array(map(_json, value.hypotheses if isinstance(value, Frame) else value))
    return _encode(str(value))


def _array(texts: Iterable[str]) -> str:
    return f"[{', '.join(texts)}]"


def _cells(column: Column) -> list[str]:
    if isinstance(column, Numbers):
        return _numbers(column.values)
    if isinstance(column, Intervals):
        ends = zip(_numbers(column.low), _numbers(column.high))
        return [low if low == high else f"[{low}, {high}]" for low, high in ends]
    assert isinstance(column, Labels)
    return list(objects([*map(_json, column.labels), "null"])[column.codes])


def _numbers(values: Array) -> list[str]:
    """Whole numbers have no decimal point."""
    texts = [text.removesuffix(".0") for text in map(repr, (values + 0.0).tolist())]
    return ["null" if text == "nan" else text for text in texts] if "nan" in texts else texts
