"""Writing tables as the sheets of a workbook."""

import io
import re
import traceback
from collections.abc import Mapping
from pathlib import Path

import polars as pl
import xlsxwriter
from xlsxwriter.exceptions import XlsxFileError, XlsxWriterException

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.files.writing import missing_mark, spelt_frame
from evlang.values.columns import Column, Labels, Numbers
from evlang.values.dates import DAY
from evlang.values.labels import width
from evlang.values.ordering import is_dated, on_one_scale
from evlang.values.table import Table
from evlang.values.value import is_number

_ROWS, _COLUMNS, _CELL_LENGTH = 1_048_575, 16_384, 32_767
_OTHER_FORMATS = "save as .csv or .parquet"
_FIRST_TRUE_DAY = 61
"""Spreadsheets count days from 1900, and have a 29 February in that year."""


class _Exact(float):
    """XlsxWriter formats numbers with 16 digits, and a float can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self).upper()


def write_workbook(sheets: Mapping[str, Table], path: Path) -> None:
    for table in sheets.values():
        if len(table) > _ROWS or len(table.columns) > _COLUMNS:
            raise EvlangError(
                f"a sheet holds at most {_ROWS:,} rows and {_COLUMNS:,} columns", _OTHER_FORMATS
            )
    try:
        with xlsxwriter.Workbook(packed := io.BytesIO(), {"constant_memory": True}) as workbook:
            for name, table in sheets.items():
                _write_sheet(workbook, name, table)
    except XlsxFileError as error:
        if (
            cause := error.__context__
        ):  # it holds the open zip file, which must go before its buffer
            traceback.clear_frames(cause.__traceback__)
        raise error.args[0] if isinstance(error.args[0], OSError) else OSError(error) from None
    except XlsxWriterException as error:
        raise EvlangError(f"a sheet cannot have that name: {error}") from None
    path.write_bytes(packed.getbuffer())


def _days(column: Column) -> Array | None:
    """A column of dates as a spreadsheet counts them, unless one would lose something by that."""
    if not (isinstance(column, Labels) and is_dated(column) and on_one_scale(column, None)):
        return None
    days = column.places.at / DAY + 25_569
    zoned = any(
        re.search(r":\d\d(\.\d+)?(Z|[+-][\d:]+)$|\.\d{4}$|\.\d{5}", label) and ":" in label
        for label in column.labels
    )
    return (
        None
        if zoned or re.fullmatch(r"\d{4}-\d\d", column.labels[0]) or (days < _FIRST_TRUE_DAY).any()
        else days
    )


def _write_sheet(workbook: xlsxwriter.Workbook, name: str, table: Table) -> None:
    frame, sheet = spelt_frame(table, formulas=False), workbook.add_worksheet(name)
    mark, formats = missing_mark(frame) or None, [None] * frame.width
    sheet.freeze_panes(1, 0)
    for place, (title, column) in enumerate(zip(frame.columns, table.columns.values())):
        texts = frame[title].cast(pl.String).drop_nulls()
        shown = texts.gather(texts.str.len_bytes().arg_sort(descending=True)[:20]).to_list()
        if (days := _days(column)) is not None:
            shown = ["yyyy-mm-dd hh:mm:ss" if (days % 1 > 0).any() else "yyyy-mm-dd"]
            formats[place] = workbook.add_format({"num_format": shown[0], "align": "left"})
            frame = frame.with_columns(pl.Series(title, days, nan_to_null=True))
        elif isinstance(column, Numbers):
            shown = [text[:11] for text in shown]  # as many digits as the General format shows
        sheet.set_column(place, place, min(60, 2 + max(map(width, [f"{title} ", *shown]))))
        heading = {
            "bold": True,
            "bottom": 1,
            "align": "right" if isinstance(column, Numbers) else "left",
        }
        sheet.write_string(0, place, title, workbook.add_format(heading))
    for row, cells in enumerate(frame.iter_rows(), 1):
        for place, cell in enumerate(cells):
            if is_number(cell):
                sheet.write_number(row, place, _Exact(cell), formats[place])
            elif isinstance(cell, bool):
                sheet.write_boolean(row, place, cell)
            elif (cell or mark) and sheet.write_string(row, place, cell or mark):
                raise EvlangError(
                    f"a cell holds at most {_CELL_LENGTH:,} characters", _OTHER_FORMATS
                )
