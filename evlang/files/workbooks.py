"""Reading one sheet of an Excel or OpenDocument workbook."""

import datetime
from collections.abc import Callable
from functools import partial

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from evlang.base.errors import EvlangError, listing, plural, unknown
from evlang.base.notes import notify
from evlang.files.grid import series_of, table_from_grid
from evlang.files.header import SAMPLE, Row, header_of
from evlang.files.options import ReadOptions
from evlang.files.paths import File
from evlang.values.columns import Origin
from evlang.values.labels import label_text, match, quoted
from evlang.values.table import Table

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell, by row and column from 0."""


def read_workbook(file: File, wanted: str | int | None, options: ReadOptions) -> Table:
    try:
        with file.reading() as path, path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
            has_merges = file.suffix != ".ods"  # calamine cannot tell them there
            load = partial(workbook.get_sheet_by_name, load_merged_cells=has_merges)
            if wanted is None:
                sheet = _first_sheet(workbook, load, file.name)
            else:
                sheet = load(_sheet_name(workbook, wanted, file.name))
            cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except CalamineError as error:
        raise EvlangError(
            f"{file.name} cannot be read as a workbook: {error}", "save it again, or as CSV"
        ) from None
    grid = [list(map(_text, row)) for row in cells]
    merges = sheet.merged_cell_ranges if has_merges else []
    where = file.name if wanted is None else f"{file.name}, sheet {sheet.name}"

    def rows_from(first: int) -> list[Row]:
        numbered = enumerate(grid[first - 1 :], first)
        return [(n, row) for n, row in numbered if n not in options.skip and "".join(row).strip()]

    titles = _clear_banners(grid, merges, sheet)
    rows = rows_from(1)
    header, start = header_of(rows[:SAMPLE], where, options)
    body = rows[start:]
    for (top, left), (bottom, right) in merges if body else ():
        for row in grid[top : bottom + 1] if top + 1 >= body[0][0] else ():
            for place in range(left, min(right + 1, len(header))):
                if place == left or header[place].strip():  # or a wide column would count twice
                    row[place] = grid[top][left]
    if inside := [
        number
        for number in titles
        if body and body[0][0] < number < body[-1][0] and number not in options.skip
    ]:
        notify(
            f"left out {plural(len(inside), 'title')} among the rows of {where}, "
            f"such as `{titles[inside[0]]}` in row {inside[0]}"
        )
    origin = Origin(where, np.array([number for number, _ in body], np.intp))
    return table_from_grid(
        header, series_of([row for _, row in body], len(header)), origin, options
    )


def _clear_banners(
    grid: list[list[str]], merges: list[Merge], sheet: CalamineSheet
) -> dict[int, str]:
    """A cell that is merged across the whole width is a title, wherever it stands. Gives them by
    row."""
    titles = {}
    for (top, left), (_, right) in merges if sheet.width > 1 else ():
        if (
            sheet.start
            and sheet.end
            and left <= sheet.start[1]
            and right >= sheet.end[1]
            and top < len(grid)
        ):
            titles[top + 1], grid[top] = "".join(grid[top]), [""] * len(grid[top])
    return {number: text for number, text in sorted(titles.items()) if text.strip()}


def _first_sheet(
    workbook: CalamineWorkbook, load: Callable[[str], CalamineSheet], file: str
) -> CalamineSheet:
    """The first on which a person sees cells."""
    names = [
        about.name
        for about in workbook.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    for place, name in enumerate(names, 1):
        if (sheet := load(name)).height:
            if others := names[place:]:
                notify(
                    f"read the sheet `{name}` of {file}; for {listing(others, 'or')}, "
                    f"write `sheet = {quoted(others[0])}`"
                )
            return sheet
    raise EvlangError(f"{file} is empty", "a table needs a header and rows")


def _sheet_name(workbook: CalamineWorkbook, wanted: str | int, file: str) -> str:
    names = workbook.sheet_names
    name = match(label_text(wanted), names)
    if name is None and not isinstance(wanted, str) and wanted <= len(names):
        name = names[wanted - 1]
    if name is None:
        raise unknown("sheet", label_text(wanted), names, f"in {file}")
    return name


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and not (cell.is_integer() and abs(cell) < 1e15):
        text = repr(cell)
        return text + "0" if text[-4:-3] == "." else text  # a real 1.234 must not look like 1,234
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return cell.value if isinstance(cell, CellError) else label_text(cell)
