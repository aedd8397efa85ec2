"""Finds cells such as `#DIV/0!`, which calamine hands over as empty and so as merely missing."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import xlrd

DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    xlrd.XLRDError,
    KeyError,
    NotImplementedError,
)
"""What reading a damaged workbook can raise here."""

ErrorCell = tuple[int, int, str]
"""Row and column, counted from 0, and the error's text."""


def error_cells(path: Path, sheet: int) -> Iterator[ErrorCell]:
    if not zipfile.is_zipfile(path):
        yield from _in_xls(path, sheet)
        return
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            yield from _in_xlsx(archive, sheet)
        elif "content.xml" in archive.namelist():
            yield from _in_ods(archive.read("content.xml"), sheet)


def _in_ods(content: bytes, sheet: int) -> Iterator[ErrorCell]:
    def attributes(element: ElementTree.Element, name: str) -> list[str]:
        return [value for key, value in element.items() if key.endswith(f"}}{name}")]

    if b'value-type="error"' not in content:
        return
    table = ElementTree.fromstring(content).findall(".//{*}spreadsheet/{*}table")[sheet]
    top = 0
    for row in table.iterfind(".//{*}table-row"):
        height, left = int(*attributes(row, "number-rows-repeated") or ["1"]), 0
        for cell in row:
            width = int(*attributes(cell, "number-columns-repeated") or ["1"])
            if "error" in attributes(cell, "value-type"):
                code = "".join(cell.itertext()).strip() or "#VALUE!"
                places = product(range(top, top + height), range(left, left + width))
                yield from ((*place, code) for place in places)
            left += width
        top += height


def _in_xlsx(archive: zipfile.ZipFile, sheet: int) -> Iterator[ErrorCell]:
    entry = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")[sheet]
    link = next(value for name, value in entry.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(item.attrib["Target"] for item in links if item.get("Id") == link)
    content = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    if b't="e"' not in content:
        return
    for cell in ElementTree.fromstring(content).iterfind(".//{*}c[@t='e']"):
        if place := re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", "")):
            column = sum(
                (ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(place[1]))
            )
            yield int(place[2]) - 1, column - 1, cell.findtext("{*}v") or "#VALUE!"


def _in_xls(path: Path, sheet: int) -> Iterator[ErrorCell]:
    cells = xlrd.open_workbook(path, logfile=io.StringIO(), on_demand=True).sheet_by_index(sheet)
    for row in range(cells.nrows):
        for column, kind in enumerate(cells.row_types(row)):
            if kind == xlrd.XL_CELL_ERROR:
                yield row, column, xlrd.error_text_from_code[cells.cell_value(row, column)]
