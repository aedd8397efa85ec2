"""Reading formats whose cells have types: Parquet, JSON and ARFF."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from evlang.base.errors import EvlangError
from evlang.files.cells import MISSING, column_names, missing_numbers
from evlang.files.grid import columns_from_texts
from evlang.files.options import ReadOptions
from evlang.files.paths import File
from evlang.values.columns import Intervals, Numbers, Origin, column_of
from evlang.values.exchange import from_python, to_python
from evlang.values.labels import LabelSet
from evlang.values.series import from_series
from evlang.values.table import Table, fields_of
from evlang.values.value import Value

EXACT = "evlang"
"""The metadata key of our own Parquet files, in which text is only ever text."""


def read_parquet(file: File, options: ReadOptions) -> Table:
    try:
        with (
            file.reading() as path,
            path.open("rb") as stream,
        ):  # a stream, so never a glob or a URL
            exact = EXACT in pl.read_parquet_metadata(stream)
            stream.seek(0)
            frame = pl.read_parquet(stream)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise EvlangError(f"{file.name} cannot be read as Parquet: {error}") from None
    if not exact:  # what pandas calls an index that has no name; only texts there name the rows
        frame = frame.drop(
            n
            for n in frame.columns
            if n.startswith("__index_level_") and frame[n].dtype.is_numeric()
        )
    names = frame.columns if exact else column_names(frame.columns, f" of {file.name}")
    origin = _unskipped(file, len(frame), options)
    named = dict(zip(names, frame[origin.rows - 1] if options.skip else frame))
    texts = {name: cells for name, cells in named.items() if cells.dtype == pl.String and not exact}
    parsed = columns_from_texts(texts, origin, options)
    return _table(
        {n: parsed[n] if n in parsed else from_series(s, from_python) for n, s in named.items()},
        origin,
        options,
    )


def read_json(file: File, encoding: str, options: ReadOptions) -> Table:
    try:
        rows = json.loads(file.text(encoding, "save it as UTF-8"))
    except ValueError as error:
        raise EvlangError(f"{file.name} is not JSON: {error}") from None
    rows = [rows] if isinstance(rows, dict) else rows
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise EvlangError(f"{file.name} does not hold a table", "a table is a list of row objects")
    origin = _unskipped(file, len(rows), options)
    fields = fields_of([rows[number - 1] for number in origin.rows.tolist()])
    return _table(
        {n: _json_column(n, c, "mass" in fields) for n, c in fields.items()}, origin, options
    )


def read_arff(file: File, encoding: str, options: ReadOptions) -> Table:
    from scipy.io import arff

    # SciPy takes the spacing of all rows from the first, so spaces beside commas go.
    text = re.sub(
        r"""('.*?'|".*?")|[ \t]*(,)[ \t]*""", r"\1\2", file.text(encoding, "save it as UTF-8")
    )
    try:
        rows, about = arff.loadarff(io.StringIO(text, newline=None))
    except (
        arff.ArffError,
        NotImplementedError,
        ValueError,
        IndexError,
        StopIteration,
        csv.Error,
    ) as error:
        raise EvlangError(
            f"{file.name} cannot be read as ARFF: {error or 'it has no `@data`'}",
            "numbers, dates and nominal values in ASCII can be read; convert other files to CSV",
        ) from None
    origin = _unskipped(file, len(rows), options)
    columns: dict[str, Iterable[Value]] = {}
    for name, kind in zip(about.names(), about.types()):
        cells = rows[name][origin.rows - 1]
        if kind == "nominal":
            cells = np.where(cells == b"?", np.array(None), cells.astype(str))
        columns[name] = column_of(to_python(from_python(cells)))
    return _table(columns, origin, options)


def _unskipped(file: File, count: int, options: ReadOptions) -> Origin:
    return Origin(file.name, np.setdiff1d(np.arange(1, count + 1), list(options.skip), True))


def _table(columns: dict[str, Iterable[Value]], origin: Origin, options: ReadOptions) -> Table:
    """Typed cells are missing only if the user names them so."""
    words = set(options.missing) - MISSING
    absent = {*words, *missing_numbers(words)}
    for name, column in columns.items() if absent else ():
        cells = [
            None if isinstance(cell, str | int | float) and cell in absent else cell
            for cell in column
        ]
        columns[name] = column if cells == list(column) else cells
    return options.table(
        dict(zip(options.renamed(list(columns), str(origin.file)), columns.values())), origin
    )


def _json_column(name: str, cells: list[Value], has_masses: bool) -> Iterable[Value]:
    kinds, sets = set(map(type, cells)) - {type(None)}, name == "set" and has_masses
    if kinds == {str}:
        return cells
    numeric = not sets and isinstance(column := column_of(cells), Numbers | Intervals)
    if numeric and not (abs(column.to_numpy()) >= 2**53).any():
        return column
    return [_set_or_cell(from_python(cell), sets) for cell in cells]


def _set_or_cell(cell: Value, surely: bool) -> Value:
    """JSON writes sets as lists."""
    if isinstance(cell, list) and all(isinstance(item, str | int | float) for item in cell):
        return LabelSet(cell) if surely or any(isinstance(item, str) for item in cell) else cell
    return cell
