"""What `save` writes reads back equal, runs no formula, and never damages the old file."""

import csv
import json
import os
import random
import zipfile
from pathlib import Path

import pytest

import evlang
from evlang import EvlangError
from evlang.frontends.topics import SAMPLES

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "\r=1", '=HYPERLINK("x")', "{=1+1}"]
TEXTS = {
    "formulas": FORMULAS,
    "missing words": ["NA", "*", "-", "?", "N/A", "nan"],
    "codes": ["007", "012"],
    "numbers": ["12", "1.5", "-3", "1e3", "5%"],
    "numbers and codes": ["007", "1.5", "2.5"],
    "grouped numbers": ["1,234", "1,5", "1 234"],
    "lists of numbers": ["1,2", "2,3"],
    "intervals": ["[1, 2]", "<2", "≥ 3"],
    "truths": ["true", "false"],
    "total": ["a", "Total"],
    "total with a colon": ["a", "Total:"],
    "separators": ["a,b", "a;b;c", "a\tb", "a|b"],
    "quotes": ['"', 'say "no"', "'", "'a", "''=1", "'12"],
    "line ends": ["a\nb", "a\n\nb", "a\n"],
    "carriage returns": ["a\r\nb", "a\rb"],
    "spaces": [" a", "a ", " ", "a\u00a0"],
    "control codes": ["\x1b[31m", "a\x07", "a\x00b"],
    "hashes": ["# note", "#DIV/0!", "#N/A"],
    "Chinese": ["北京", "氨氮，总磷", "１２"],
}


@pytest.fixture(params=["csv", "tsv", "xlsx", "parquet", "json"])
def kind(request):
    return request.param


def rows(value):
    return json.loads(evlang.render(value, "json"))


def back(ev, kind, columns):
    ev["t"] = columns
    return rows(ev.eval(f'save(t, "t.{kind}")\nread("t.{kind}")'))


def records(columns):
    return [dict(zip(columns, row)) for row in zip(*columns.values())]


@pytest.mark.parametrize("texts", TEXTS)
def test_text_reads_back(ev, kind, texts):
    for times in (1, 60):
        cells = TEXTS[texts] * times
        for columns in ({"name": cells, "x": [1.5] * len(cells)}, {"name": cells}):
            assert back(ev, kind, columns) == records(columns)


@pytest.mark.parametrize(
    "name", ["=1+1", "a,b", "NA", "12", "1.5", "#", "氨氮", "{a, b}", "*", "a\nb"]
)
def test_a_header_reads_back(ev, kind, name):
    for columns in ({name: [1, 2]}, {name: ["u", "v"], "x": [1, 2]}):
        assert back(ev, kind, columns) == records(columns)


def test_numbers_keep_every_digit(ev, kind):
    rng = random.Random(1)
    columns = {
        "any": [rng.random() * 10 ** rng.randrange(-20, 14) for _ in range(200)],
        "large": [1e15, 2.0**53, 1e300, -1e16] * 50,
        "whole": list(range(200)),
    }
    assert back(ev, kind, columns) == records(columns)


@pytest.mark.parametrize("times", [1, 60])
def test_intervals_truths_and_missing_values(ev, kind, times):
    body = (
        "| a | [1, 2.5] | true | -1 | * |\n| * | * | * | * | * |\n| c | <= -2 | false | 2 | * |\n"
    )
    ev.run("t = {\n| name | range | ok | x | none |\n" + body * times + "}")
    assert rows(ev.eval(f'save(t, "t.{kind}")\nread("t.{kind}")')) == rows(ev["t"])


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
def test_a_table_without_rows_keeps_its_columns(ev, kind):
    ev.run(SAMPLES + f'save(where(offers, offers.price < 0), "t.{kind}")')
    assert rows(ev.eval(f'[len(read("t.{kind}")), columns(read("t.{kind}"))]')) == [
        0,
        ["name", "price", "quality"],
    ]


WIDE = "frame W = {" + ", ".join(f"h{i}" for i in range(70)) + "}\n"
ODD = 'frame O = {"NH3-N", "a, b", 3, 北京, weight, source, "=x", "007"}\n'


@pytest.mark.parametrize(
    ("before", "sources", "clause"),
    [
        ("", "sensors", ""),
        ("", "modify base sensors", ""),
        ("", "weight deng sensors", ""),
        ("", "batch", "case case"),
        ("", "weight deng batch", "case case"),
        ("", "[m, combine sensors using smets]", ""),
        (WIDE, "[mass {h0: 0.5, {h1, h69}: 0.5}, mass {h64: 0.25, *: rest}]", ""),
        (ODD, '[mass {"NH3-N": 0.5, {"a, b", 3}: 0.5}, mass {"=x": 0.25, "007": 0.75}]', ""),
        (ODD, "weight deng [mass {weight: 0.5, source: 0.5}, mass {3: 0.25, *: rest}]", ""),
        ("frame N = {0.5, 1.5, 2.5}\n", "[mass {0.5: 0.5, 1.5: 0.5}, mass {2.5: 1}]", ""),
    ],
    ids=lambda text: text[:24],
)
def test_sources_read_back(ev, kind, before, sources, clause):
    ev.run(f'{SAMPLES}{before}sources s = {sources}\nsave(s, "s.{kind}")')
    ev.run(f'sources again {clause} = read("s.{kind}")')
    assert evlang.render(ev["again"], digits=12) == evlang.render(ev["s"], digits=12)
    ev.run("assert (combine again using yager) == (combine s using yager)")


def test_a_mass_reads_back_as_one_source(ev, kind):
    ev.run(SAMPLES + f'save(m, "m.{kind}")\nsources s = read("m.{kind}")')
    assert ev.eval("len(s) == 1 and s[1] == m") is True


def test_fuzzy_rules_read_back(ev):
    wanted = ev.eval(SAMPLES + 'save(Risk, "kept.ev")\n(infer Risk from {rain: 70}).risk')
    assert evlang.Interpreter().eval('use "kept.ev"\n(infer kept from {rain: 70}).risk') == wanted


def test_no_formula_in_a_csv(ev):
    ev["t"] = {"=head": FORMULAS, "mixed": [1, *FORMULAS[1:]]}
    ev.run('save(t, "t.csv")')
    with open("t.csv", newline="") as stream:
        cells = [cell for row in csv.reader(stream) for cell in row]
    assert len(cells) == 2 * (len(FORMULAS) + 1)
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r"))]
    assert evlang.render("=1+1", "csv") == "'=1+1"


def test_no_formula_or_link_in_a_workbook(ev):
    ev["t"] = {"=head": [*FORMULAS, "http://example.invalid"]}
    ev.run('save(t, "t.xlsx")')
    with zipfile.ZipFile("t.xlsx") as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml").decode()
    assert "=1+1" in sheet
    assert "<f" not in sheet and "<hyperlink" not in sheet


def test_a_failure_part_way_leaves_the_old_file(ev):
    Path("t.xlsx").write_text("old")
    ev["t"] = {"text": ["short", "x" * 40_000]}
    with pytest.raises(EvlangError, match="32,767"):
        ev.run('save(t, "t.xlsx")')
    assert os.listdir() == ["t.xlsx"]
    assert Path("t.xlsx").read_text() == "old"


def test_saving_prints_nothing_makes_folders_and_keeps_the_mode(ev):
    assert ev.run('save([1, 2], "a/b/t.csv")') == []
    os.chmod("a/b/t.csv", 0o600)
    ev.run('save([3], "a/b/t.csv")')
    assert Path("a/b/t.csv").read_text() == "value\n3\n"
    assert os.stat("a/b/t.csv").st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('save(m, "m.doc")', r"`\.csv`"),
        ('save(m, "folder.csv")', "not a file"),
        ('save([offers, flu], "t.csv")', "one table"),
        ('save(m, "m.ev")', "only fuzzy rules"),
    ],
)
def test_refusals_write_nothing(ev, script, message):
    os.mkdir("folder.csv")
    with pytest.raises(EvlangError, match=message):
        ev.run(SAMPLES + script)
    assert os.listdir() == ["folder.csv"]
