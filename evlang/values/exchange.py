"""Tables from and to Python's own: dicts of arrays, pandas and polars."""

from __future__ import annotations

import datetime
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from evlang.base.errors import EvlangError
from evlang.values.carriers import PerCase
from evlang.values.columns import Column, Labels, column_of, finite, numeric, truths
from evlang.values.labels import LabelSet, label_text
from evlang.values.scales import Ladder
from evlang.values.table import Table, is_columns
from evlang.values.value import Object, Value, kind_of

V = TypeVar("V", bound=Value)
_PLAIN = frozenset({float, int, str, bool, type(None), PerCase})


def from_python(value: Any) -> Value:
    """A Python value as a value of the language. Arrays are copied, since values never change."""
    if value is None or isinstance(value, Object | str | bool):
        return value
    if isinstance(value, np.generic) and value.dtype.kind in "biuf":
        value = value.item()
    if isinstance(value, int):
        return value if abs(value) <= 2**53 else str(value)
    if isinstance(value, float):
        if math.isinf(value):
            raise EvlangError("a number is infinite", "use NaN for a missing value")
        return None if math.isnan(value) else value
    if isinstance(value, list | tuple | range):
        return [from_python(item) for item in value]
    if isinstance(value, set | frozenset):
        return LabelSet(sorted(map(from_python, value), key=label_text))
    if isinstance(value, Mapping):
        fields = {
            (text := label_text(n)): _in_column(text, from_python, v) for n, v in value.items()
        }
        return Table.of(fields) if is_columns(fields) else fields
    if hasattr(value, "columns") and hasattr(value, "to_numpy"):
        return _from_frame(value)
    if hasattr(value, "__array__") and np.ndim(value) > 0:
        return _from_array(value)
    if hasattr(value, "isoformat"):
        return None if value != value else str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes | datetime.timedelta):
        return value.hex() if isinstance(value, bytes) else str(value)
    if hasattr(value, "as_integer_ratio"):
        return float(value)
    raise EvlangError(
        f"evlang has no value for a Python {type(value).__name__}",
        "pass numbers, text, lists, dicts, arrays or data frames",
    )


def table_from_python(
    data: object,
    key: str | None = None,
    decision: str | None = None,
    cost: Iterable[str] | None = None,
    benefit: Iterable[str] | None = None,
) -> Table:
    """A table with roles, from a data frame, a dict of columns or a list of dicts."""
    value = from_python(data)
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        value = Table.of_records(value)
    if not isinstance(value, Table):
        raise EvlangError(f"expected a table, not {kind_of(value)}")
    cost, benefit = ([names] if isinstance(names, str) else names for names in (cost, benefit))
    return value.with_roles(key, decision, cost, benefit)


def to_python(value: object) -> Any:
    """A value with Python's own lists in place of columns."""
    if isinstance(value, list):
        return list(value) if _holds_no_columns(value) else list(map(to_python, value))
    if isinstance(value, dict):
        if _holds_no_columns(value.values()):
            return dict(value)
        return {name: to_python(field) for name, field in value.items()}
    return value.tolist() if isinstance(value, Column) else value


def _holds_no_columns(parts: Iterable[object]) -> bool:
    return _PLAIN.issuperset(map(type, parts))


def _in_column(name: str, convert: Callable[[object], V], cells: object) -> V:
    try:
        return convert(cells)
    except EvlangError as error:
        raise EvlangError(f"{error.message}, in column `{name}`", error.hint) from None


def _from_frame(frame: Any) -> Table:
    index = getattr(frame, "index", None)  # pandas keeps row names apart from the columns
    levels = 0
    if index is not None and (any(index.names) or index.dtype.kind not in "iu"):
        frame, levels = frame.reset_index(allow_duplicates=True), index.nlevels
    names = [label_text(name) for name in frame.columns]
    for name in names:
        if names.count(name) > 1:
            raise EvlangError(f"two columns are named `{name}`")
    columns = {n: _in_column(n, _from_array, frame[own]) for n, own in zip(names, frame.columns)}
    if levels == 1 and index is not None and index.is_unique and not index.hasnans:
        return Table.of(columns).with_roles(key=names[0])
    for name in names[:levels]:  # row names must not become criteria
        columns[name] = Labels.of(
            [None if cell is None else label_text(cell) for cell in columns[name]]
        )
    return Table.of(columns)


def _from_array(series: Any) -> Column | list[Value]:
    if type(series).__module__.startswith("polars"):
        from evlang.values.series import from_series

        return from_series(series, from_python)
    if getattr(getattr(series, "dtype", None), "ordered", False):  # pandas' ordered categories
        levels = Ladder(map(label_text, series.dtype.categories), is_criterion=True)
        return Labels(np.array(getattr(series, "cat", series).codes, np.intp), levels.cells)
    array = np.asarray(series)
    if hasattr(series, "isna") and array.dtype.kind not in "biuf":
        array = series.to_numpy(dtype=object, na_value=None)
    elif np.ma.is_masked(series):
        array = np.where(series.mask, np.array(None), array)
    kind = array.dtype.kind
    if kind in "iuf" and array.ndim == 2 and array.shape[1] == 2:
        return numeric(finite(array[:, 0]).values, finite(array[:, 1]).values)
    if array.ndim > 1:
        return [_from_array(row) for row in array]
    if kind == "b":
        return truths(array)
    if kind == "f" or (kind in "iu" and np.abs(array).max(initial=0) <= 2**53):
        return finite(array)
    if kind == "M":
        texts = np.datetime_as_string(array, "auto").tolist()
        return Labels(np.arange(len(texts)), texts).masked(np.isnat(array))
    cells = (array.astype(str) if kind in "ium" else array).tolist()
    if set(map(type, cells)) == {str}:
        return Labels(np.arange(len(cells)), cells)
    return column_of(to_python(from_python(cell)) for cell in cells)
