"""Reading one sheet of an Excel or OpenDocument workbook."""

from __future__ import annotations

import datetime
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from evlang.base.errors import EvlangError, unknown
from evlang.files.grid import Options, series_of, table_from_grid
from evlang.files.header import SAMPLE, header_position
from evlang.files.paths import File
from evlang.files.sheet_errors import DAMAGE, error_cells
from evlang.values.columns import Origin
from evlang.values.labels import label_text, match
from evlang.values.table import Table


def read_workbook(file: File, sheet: str | int | None, options: Options) -> Table:
    try:
        with file.reading() as path, path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
            place = _sheet_place(workbook.sheet_names, sheet, file.name)
            cells = workbook.get_sheet_by_index(place, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            errors = list(error_cells(path, place))
    except (CalamineError, *DAMAGE) as error:
        raise EvlangError(
            f"{file.name} cannot be read as a workbook: {error}", "save it again, or as CSV"
        ) from None
    grid = [list(map(_text, row)) for row in cells]
    for row, column, code in errors:
        if row < len(grid) and column < len(grid[row]):
            grid[row][column] = code
    rows = [
        (n, row) for n, row in enumerate(grid, 1) if n not in options.skip and "".join(row).strip()
    ]
    position = header_position(rows[:SAMPLE], file.name)
    header, body = rows[position][1], rows[position + 1 :]
    where = file.name if sheet is None else f"{file.name}, sheet {workbook.sheet_names[place]}"
    origin = Origin(where, np.array([number for number, _ in body], np.intp))
    return table_from_grid(
        header, series_of([row for _, row in body], len(header)), origin, options
    )


def _sheet_place(names: list[str], sheet: str | int | None, file: str) -> int:
    if name := sheet is not None and match(label_text(sheet), names):
        return names.index(name)
    if not isinstance(sheet, str) and 1 <= (place := 1 if sheet is None else sheet) <= len(names):
        return place - 1
    raise unknown("sheet", label_text(sheet), names, f"in {file}")


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and not (cell.is_integer() and abs(cell) < 1e15):
        text = repr(cell)
        return text + "0" if text[-4:-3] == "." else text  # a real 1.234 must not look like 1,234
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return label_text(cell)
