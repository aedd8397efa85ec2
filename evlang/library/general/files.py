"""`read`, `save` and `plot`: the only ways in which a script touches a file."""

from typing import Literal

from evlang.base import limits
from evlang.base.errors import EvlangError
from evlang.files.cells import MISSING
from evlang.files.options import ReadOptions
from evlang.runtime.calls import ALL_CASES
from evlang.runtime.kinds import Anything, Count, Input, Names, Output
from evlang.runtime.registry import function
from evlang.values.columns import Column, Numbers
from evlang.values.labels import label_text
from evlang.values.table import Structure, Table
from evlang.values.value import Object, is_number

AREA = "Files"


class Nothing(Object):
    """What writing a file gives. It does not print."""

    kind = "nothing"

    def __repr__(self) -> str:
        return ""


NOTHING = Nothing()

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


@function(AREA, 'save(offers, "offers.csv")\nread("offers.csv")')
def read(
    path: Input,
    sheet: str | Count | None = None,
    encoding: str = "utf-8",
    separator: str | None = None,
    skip: Names | None = None,
    missing: Names | None = None,
    decimal: Literal[".", ","] | None = None,
    dates: Literal["dmy", "mdy", "ymd"] | None = None,
    names: Names | None = None,
    header: bool | None = None,
) -> Table:
    """A table from a CSV, TSV, text, Excel, OpenDocument, Parquet, JSON or ARFF file. `sheet` is a
    name or a number; `skip` lists row numbers in the file; `missing` lists more words for a missing
    value; `decimal` settles numbers like 1,234, and `dates` those like 01/02/2021. `names` names
    the columns of a file with no header; `header = true` says that the first row is one."""
    from evlang.files import delimited, typed  # polars is slow to import

    if not all(is_number(row) and row == int(row) and 1 <= row < 1e15 for row in skip or ()):
        raise EvlangError("`skip` takes the numbers of rows in the file", "write `skip = [2]`")
    options = ReadOptions(
        {int(row) for row in skip or ()},
        MISSING | set(map(label_text, missing or ())),
        decimal,
        dates,
        None if names is None else list(map(label_text, names)),
        header,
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
    if path.suffix == ".arff":
        return typed.read_arff(path, encoding, options)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise EvlangError("`separator` takes one character", 'a tab is `"\\t"`')
    return delimited.read_delimited(path, encoding, separator, options)


@function(AREA, 'save(rank offers, "ranking.tex")', sees=ALL_CASES)
def save(
    x: Anything,
    path: Output,
    digits: Count = 4,
    caption: str | None = None,
    label: str | None = None,
) -> Nothing:
    """Writes a value, in the format of the file's extension: .csv, .tsv, .json, .xlsx or .parquet
    with every digit; .txt, .md, .tex or .html with `digits`; .ev for fuzzy rules. A record of
    tables gives a workbook a sheet for each. `caption` and `label` are for LaTeX. A failure leaves
    the old file whole."""
    from evlang.display.saving import save_value

    save_value(x, path, digits, caption, label)
    return NOTHING


@function(AREA, "plot(m)", sees=ALL_CASES)
def plot(
    value: Anything,
    path: Output | None = None,
    title: str | None = None,
    x: str | None = None,
    y: Names | None = None,
    size: Column | None = None,
    dpi: Count = 150,
) -> Structure | Nothing:
    """Draws a value in the terminal or, with the `plot` extra, to a .png, .svg or .pdf file. `x`
    and `y` choose a table's columns for the axes; any other text labels the axis. `size` is the
    width and the height in inches."""
    from evlang.display.plots.charts import chart_of
    from evlang.display.plots.kinds import Look
    from evlang.display.plots.terminal import Picture

    look = Look(None if size is None else _inches(size), dpi)
    limits.require(dpi, limits.DPI, "dots to an inch", "take a smaller `dpi`")
    chart = chart_of(value, title, x, list(map(label_text, y or ())))
    if path is None:
        return Picture(chart, look)
    from evlang.display.plots.figures import save_figure

    save_figure(chart, look, path)
    return NOTHING


def _inches(size: Column) -> tuple[float, float]:
    if not (
        isinstance(size, Numbers)
        and len(size) == 2
        and ((size.values >= 1) & (size.values <= 20)).all()
    ):
        raise EvlangError(
            "`size` is a width and a height, each from 1 to 20 inches", "write `size = [6, 4]`"
        )
    return float(size.values[0]), float(size.values[1])
