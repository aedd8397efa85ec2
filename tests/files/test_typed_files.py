"""Workbooks, Parquet and JSON from other programs."""

import datetime
import json
import shutil
import zipfile
from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import evlang
from evlang import EvlangError

# Written by xlwt: a title over the sheet River, and a #DIV/0! in the sheet Errors.
XLS = Path(__file__).parent / "data" / "river.xls"
ERROR = object()
RIVER = [
    ["River survey"],
    [],
    ["site", "code", "day", "ammonia"],
    ["Jan", "007", datetime.date(2026, 1, 5), 0.213],
    ["三月", "012", datetime.date(2026, 3, 2), "0.37"],
]
ERRORS = [["site", "ammonia"], ["Jan", 0.2], ["Feb", 0.4], ["Mar", ERROR]]
EXPECTED = [
    {"site": "Jan", "code": "007", "day": "2026-01-05", "ammonia": 0.213},
    {"site": "三月", "code": "012", "day": "2026-03-02", "ammonia": 0.37},
]


def write_xlsx(path, sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, grid in sheets.items():
            sheet = book.add_worksheet(name)
            for r, row in enumerate(grid):
                for c, cell in enumerate(row):
                    sheet.write(r, c, *(("=1/0", None, "#DIV/0!") if cell is ERROR else (cell,)))


def ods_cell(cell):
    if cell is None:
        return "<table:table-cell/>"
    if cell is ERROR:  # as LibreOffice writes it
        kind = 'table:formula="of:=1/0" office:value-type="string" office:string-value=""'
        kind, cell = kind + ' calcext:value-type="error"', "#DIV/0!"
    elif isinstance(cell, datetime.date):
        kind = f'office:value-type="date" office:date-value="{cell}"'
    elif isinstance(cell, str):
        kind = 'office:value-type="string"'
    else:
        kind = f'office:value-type="float" office:value="{cell}"'
    return f"<table:table-cell {kind}><text:p>{cell}</text:p></table:table-cell>"


def write_ods(path, sheets):
    def names(*prefixes):
        base = "urn:oasis:names:tc:opendocument:xmlns"
        return " ".join(f'xmlns:{prefix}="{base}:{prefix}:1.0"' for prefix in prefixes)

    tables = ""
    for name, grid in sheets.items():
        lines = ("".join(map(ods_cell, row or [None])) for row in grid)
        body = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
        tables += f'<table:table table:name="{name}">{body}</table:table>'
    calc = 'xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {names('manifest')}/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {names('office', 'table', 'text')} {calc}><office:body>"
            f"<office:spreadsheet>{tables}</office:spreadsheet>"
            "</office:body></office:document-content>",
        )


WRITERS = {"xlsx": write_xlsx, "ods": write_ods}


def rows(ev, script):
    return json.loads(evlang.render(ev.eval(script), "json"))


@pytest.fixture(params=["xlsx", "XLSX", "ods", "xls"])
def book(request, ev):
    name = f"t.{request.param}"
    if request.param == "xls":
        shutil.copyfile(XLS, name)
    else:
        WRITERS[request.param.lower()](name, {"River": RIVER, "Errors": ERRORS})
    return name


def test_the_first_sheet_with_its_dates_and_codes_as_text(ev, book):
    assert rows(ev, f'read("{book}")') == EXPECTED


@pytest.mark.parametrize("sheet", ['"Errors"', '"errors"', "2"])
def test_another_sheet(ev, book, sheet):
    assert ev.eval(f'read("{book}", sheet = {sheet}).site') == ["Jan", "Feb", "Mar"]


def test_an_unknown_sheet_lists_the_others(ev, book):
    with pytest.raises(EvlangError, match=r"unknown sheet `3`.*`River` and `Errors`"):
        ev.run(f'read("{book}", sheet = 3)')


def test_an_error_cell_is_not_merely_missing(ev, book):
    place = f"row 4 of {book}, sheet .+, column `ammonia`"
    with pytest.raises(EvlangError, match=f"`#DIV/0!` in {place}"):
        ev.run(f'sum(read("{book}", sheet = 2).ammonia)')
    assert ev.eval(f'read("{book}", sheet = 2, missing = ["#DIV/0!"]).ammonia') == [0.2, 0.4, None]


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("times", [1, 150])
class TestSheets:
    def test_a_table_away_from_the_corner(self, ev, kind, times):
        grid = [[], [], *([None, None, *row] for row in RIVER[:3] + RIVER[3:] * times)]
        WRITERS[kind](f"t.{kind}", {"S": grid})
        assert rows(ev, f'read("t.{kind}")') == EXPECTED * times

    def test_units_and_totals(self, ev, kind, times):
        grid = [*RIVER[:3], [None, None, None, "mg/L"], *RIVER[3:] * times]
        WRITERS[kind](f"t.{kind}", {"S": [*grid, ["Total", None, None, 9]]})
        last = len(grid) + 1
        with pytest.raises(EvlangError, match=f"row 4 of t.{kind}.*units"):
            ev.run(f'read("t.{kind}")')
        with pytest.raises(EvlangError, match=f"row {last} of t.{kind}.*total"):
            ev.run(f'read("t.{kind}", skip = [4])')
        assert rows(ev, f'read("t.{kind}", skip = [4, {last}])') == EXPECTED * times

    def test_real_numbers_are_never_in_doubt(self, ev, kind, times):
        numbers = [1.234, 1e-7, 1e20, 0.1 + 0.2 - 0.05, 12] * times
        WRITERS[kind](f"t.{kind}", {"S": [["x", "y"], *([x, "0,5"] for x in numbers)]})
        assert ev.eval(f'read("t.{kind}").x') == pytest.approx(numbers, rel=1e-15)


@pytest.mark.parametrize("kind", WRITERS)
def test_an_empty_sheet(ev, kind):
    WRITERS[kind](f"t.{kind}", {"S": []})
    with pytest.raises(EvlangError, match=f"t.{kind} is empty"):
        ev.run(f'read("t.{kind}")')


def test_truths_times_and_formula_results(ev):
    with xlsxwriter.Workbook("t.xlsx", {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["ok", "when", 2026])
        sheet.write_row(1, 0, [True, datetime.datetime(2026, 1, 5, 8, 30)])
        sheet.write_formula(1, 2, "=1+2", None, 3)
    assert rows(ev, 'read("t.xlsx")') == [{"ok": True, "when": "2026-01-05 08:30:00", "2026": 3}]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods", "parquet", "json"])
@pytest.mark.parametrize("content", ["", "site,x\nJan,1\n"])
def test_a_file_that_is_not_what_its_name_says(ev, kind, content):
    Path(f"t.{kind}").write_text(content)
    with pytest.raises(EvlangError, match=f"t.{kind}"):
        ev.run(f'read("t.{kind}")')


@pytest.mark.parametrize("times", [1, 150])
def test_parquet_types(ev, times):
    columns = {
        "site": pl.Series(["Jan", "三月"], dtype=pl.Categorical),
        "code": ["007", "012"],
        "day": [datetime.date(2026, 1, 5), datetime.date(2026, 3, 2)],
        "ammonia": ["0.213", "0.37"],
        "count": pl.Series([3, None], dtype=pl.UInt8),
        "price": [Decimal("1.50"), Decimal("2.25")],
        "ok": [True, None],
        "x": [float("nan"), 1.5],
    }
    pl.concat([pl.DataFrame(columns)] * times).write_parquet("t.parquet")
    wanted = [
        EXPECTED[0] | {"count": 3, "price": 1.5, "ok": True, "x": None},
        EXPECTED[1] | {"count": None, "price": 2.25, "ok": None, "x": 1.5},
    ]
    assert rows(ev, 'read("t.parquet")') == wanted * times
    assert rows(ev, 'read("t.parquet", skip = [1])') == (wanted * times)[1:]


def test_parquet_keeps_long_identifiers_apart(ev):
    pl.DataFrame({"id": [2**60, 2**60 + 1], "x": [1, 2]}).write_parquet("t.parquet")
    assert len(set(ev.eval('read("t.parquet").id'))) == 2


def test_parquet_with_a_stand_in_for_missing(ev):
    pl.DataFrame({"x": [-999.0, 2.5]}).write_parquet("t.parquet")
    assert ev.eval('read("t.parquet", missing = [-999]).x') == [None, 2.5]


def test_a_parquet_name_is_not_a_pattern(ev):
    pl.DataFrame({"x": [1]}).write_parquet("a.parquet")
    with pytest.raises(EvlangError, match="no file"):
        ev.run('read("*.parquet")')


def test_csv_from_pandas(ev):
    pd.DataFrame({"site": ["a", "b"], "x": [1.5, None], "ok": [True, False]}).to_csv("t.csv")
    assert rows(ev, 'read("t.csv")') == [
        {"site": "a", "x": 1.5, "ok": True},
        {"site": "b", "x": None, "ok": False},
    ]


def test_json_rows(ev):
    Path("t.json").write_text('[{"id": "007", "x": [1, null]}, {"id": "b", "x": 2, "ok": true}]')
    assert rows(ev, 'read("t.json")') == [
        {"id": "007", "x": [1, None], "ok": None},
        {"id": "b", "x": 2, "ok": True},
    ]


def test_json_that_is_no_table(ev):
    Path("t.json").write_text("[1, 2]")
    with pytest.raises(EvlangError, match=r"t.json does not hold a table"):
        ev.run('read("t.json")')
