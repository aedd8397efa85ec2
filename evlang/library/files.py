"""`read`, `save` and `plot`: the only ways in which a script touches a file."""

from typing import Any, Literal

from evlang.engine.columns import is_number
from evlang.engine.errors import EvlangError
from evlang.engine.labels import label_text
from evlang.engine.tables.table import Table
from evlang.files.cells import MISSING
from evlang.files.paths import File
from evlang.library.kinds import Anything, Count, Names
from evlang.library.registry import function

AREA = "Files"
NOTHING: Any = type("Nothing", (), {"__repr__": lambda self: ""})()
"""What writing a file gives. It does not print."""

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


@function(AREA, 'save(offers, "offers.csv")\nread("offers.csv")')
def read(
    path: File,
    sheet: str | Count | None = None,
    encoding: str = "utf-8",
    separator: str | None = None,
    skip: Names | None = None,
    missing: Names | None = None,
    decimal: Literal[".", ","] | None = None,
) -> Table:
    """A table from a CSV, TSV, text, Excel, OpenDocument, Parquet or JSON file. `sheet` is a name
    or a number; `skip` lists row numbers in the file; `missing` lists more words for a missing
    value; `decimal` settles numbers like 1,234."""
    from evlang.files import delimited, grid, typed  # polars is slow to import

    if not all(is_number(row) and row == int(row) and 1 <= row < 1e15 for row in skip or ()):
        raise EvlangError("`skip` takes the numbers of rows in the file", "write `skip = [2]`")
    options = grid.Options(
        {int(row) for row in skip or ()}, MISSING | set(map(label_text, missing or ())), decimal
    )
    if path.suffix in _WORKBOOKS:
        from evlang.files.workbooks import read_workbook

        return read_workbook(path, sheet, options)
    if sheet is not None:
        raise EvlangError(f"{path.name} has no sheets")
    if path.suffix == ".parquet":
        return typed.read_parquet(path, options)
    if path.suffix == ".json":
        return typed.read_json(path, encoding, options)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise EvlangError("`separator` takes one character", 'a tab is `"\\t"`')
    return delimited.read_delimited(path, encoding, separator, options)


@function(AREA, 'save(rank offers, "ranking.tex")')
def save(x: Anything, path: File, digits: Count = 4) -> Any:
    """Writes a value, in the format of the file's extension: .csv, .tsv, .json, .xlsx or .parquet
    with every digit; .txt, .md, .tex or .html with `digits`; .ev for fuzzy rules. A failure leaves
    the old file whole."""
    from evlang.display.saving import save_value

    save_value(x, path, digits)
    return NOTHING


@function(AREA, "plot(m)")
def plot(x: Anything, path: File | None = None) -> Any:
    """Draws a value in the terminal or, with the `plot` extra, to a .png, .svg or .pdf file."""
    from evlang.display.charts import chart_of

    if path is None:
        return chart_of(x)
    from evlang.display.figures import save_figure

    save_figure(chart_of(x), path)
    return NOTHING
