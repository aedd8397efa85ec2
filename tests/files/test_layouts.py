"""The same table however it is saved, and what must stop."""

import random
from pathlib import Path

import pytest
import xlsxwriter

import evlang

OFFERS = [["Ash", 100, 5, 6], ["Beech", 104, 3, 9], ["Cork", 120, 4, 7]]
RANK = 'table t key supplier cost {{price, freight}} = read("{}")\n(rank t).score'


def workbook(rows, merges=(), name="t.xlsx"):
    with xlsxwriter.Workbook(name) as book:
        sheet = book.add_worksheet()
        for corners in merges:
            sheet.merge_range(*corners, "")
        for number, row in enumerate(rows):
            for place, cell in enumerate(row):
                if cell != "":
                    sheet.write(number, place, cell)


def csv(rows):
    Path("t.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows), "utf-8")


HEADERS = {
    "a title across": (
        [["Offers", "", "", ""], ["supplier", "price", "freight", "quality"]],
        [(0, 0, 0, 3)],
    ),
    "groups above": (
        [["", "costs", "", "merit"], ["supplier", "price", "freight", "quality"]],
        [(0, 1, 0, 2)],
    ),
    "names merged down": (
        [["supplier", "costs", "", "quality"], ["", "price", "freight", ""]],
        [(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 1, 3)],
    ),
}


@pytest.mark.parametrize("layout", HEADERS)
def test_a_ranking_is_the_same_under_any_header(ev, layout):
    csv([["supplier", "price", "freight", "quality"], *OFFERS])
    expected = ev.eval(RANK.format("t.csv"))
    header, merges = HEADERS[layout]
    workbook([*header, *OFFERS], merges)
    csv([*header, *OFFERS])
    assert ev.eval(RANK.format("t.xlsx")) == ev.eval(RANK.format("t.csv")) == expected


def test_names_that_would_repeat_get_their_group(ev):
    rows = [["site", "May", "", "June", ""], ["", "low", "high", "low", "high"], ["A", 1, 2, 3, 4]]
    workbook(rows, [(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 0, 4)])
    csv(rows)
    for file in ("t.xlsx", "t.csv"):
        assert ev.eval(f'columns(read("{file}"))') == [
            "site",
            "May low",
            "May high",
            "June low",
            "June high",
        ]


def test_a_limit_merged_across_the_grades(ev):
    rows = [["feature", "I", "II", "III"], ["pH", "6~9", "", ""], ["lead", "≤1", "≤2", "≤3"]]
    workbook(rows, [(1, 1, 1, 3)])
    csv(rows)
    script = 'matter M = read("{}")\n(infer M from {{pH: 7, lead: 1.4}} using correlation).II'
    assert (
        ev.eval(script.format("t.xlsx")) == ev.eval(script.format("t.csv")) == [pytest.approx(0.4)]
    )


@pytest.mark.parametrize("rows", [3, 300])
def test_names_for_a_file_without_a_header(ev, rows):
    csv([["p", i, i / 2] for i in range(rows)])
    assert ev.eval('read("t.csv", names = {a, b, c}).b') == list(range(rows))
    assert len(ev.eval('read("t.csv", names = {a, b, c}, header = true)')) == rows - 1
    with pytest.raises(evlang.EvlangError, match=r"2 names, but t\.csv has 3 columns"):
        ev.run('read("t.csv", names = {a, b})')


@pytest.mark.parametrize(
    "header", [["site", 2020, 2019], ["site", 1, 2], ["source", 1, 0], ["x", 7, 3]]
)
def test_whole_numbers_that_are_names(ev, header):
    csv([header, [5 if header[0] == "x" else "A", 4, 2]])
    assert ev.eval('columns(read("t.csv"))') == list(map(str, header))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "table",
    [
        {"site": ["A"], "7": [1], "3": [2]},
        {"5": [1]},
        {"v": ["0.03L", "1.6L"], "n": [1, 2]},
        {"name": ["p", "q", "mean", "z"], "x": [1, 3, 2, None]},
        {"range": ["[0, 4)", "3~6"], "when": ["01/02/2021", "03/04/2021"]},
    ],
)
def test_what_is_saved_reads_back(ev, table, suffix):
    ev["t"] = table
    assert ev.eval(f'save(t, "t.{suffix}")\nread("t.{suffix}") == t') is True


@pytest.mark.parametrize(
    "text",
    [
        "",
        "@relation r\n@attribute a string\n@data\nx\n",
        "@relation r\n@attribute a {x}\n@data\ny\n",
    ],
)
def test_an_arff_file_that_cannot_be_read(ev, text):
    Path("t.arff").write_text(text)
    with pytest.raises(evlang.EvlangError, match="cannot be read as ARFF"):
        ev.run('read("t.arff")')


def test_damaged_parquet_files_give_messages(ev):
    ev.run('save({x: range(1, 300), s: [text(i) for i in range(1, 300)]}, "t.parquet")')
    whole, rng, refused = Path("t.parquet").read_bytes(), random.Random(1), 0
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.randrange(256)
        Path("d.parquet").write_bytes(damaged)
        try:
            ev.run('read("d.parquet")')
        except evlang.EvlangError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        (
            [["who", "price", "", "q", ""], ["", 2023, 2024, 2023, 2024], ["A", 1, 2, 3, 4]],
            ["who", "price 2023", "price 2024", "q 2023", "q 2024"],
        ),
        (
            [["site", "", "N", "P"], ["river", "station", "", ""], ["R", "A", 1, 2]],
            ["river", "station", "N", "P"],
        ),
    ],
)
def test_other_headers_of_two_rows(ev, rows, names):
    csv(rows)
    assert ev.eval('t = read("t.csv")\n[columns(t), len(t)]') == [names, 1]


def test_a_wide_column_counts_once_and_a_title_among_the_rows_is_noted(ev, notes):
    rows = [["who", "price", "", "q"], ["A", 10, "", 5], ["dry", "", "", ""], ["B", 12, "", 3]]
    workbook(rows, [(0, 1, 0, 2), (1, 1, 1, 2), (2, 0, 2, 3), (3, 1, 3, 2)])
    assert ev.eval('columns(read("t.xlsx"))') == ["who", "price", "q"]
    assert "`dry` in row 3" in notes()[0]


@pytest.mark.parametrize("label", ["weight", "Weight (%)", "Criteria weights"])
def test_weights_and_directions_outlast_a_filter(ev, label):
    csv(
        [
            ["who", "price", "q"],
            ["A", 10, 3],
            ["B", 12, 5],
            ["C", 9, 4],
            [label, "60%", "40%"],
            ["Direction", "min", "max"],
        ]
    )
    assert ev.eval(
        'table t key who = read("t.csv")\n(rank head(t, 2) using sum).score'
    ) == pytest.approx([0.6, 0.4])
