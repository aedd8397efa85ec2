"""CSV and its relatives, as people save them. Long files take another path than short ones."""

import json
from pathlib import Path

import pytest

import evlang
from evlang import EvlangError

HEADER = ["site", "ammonia", "oxygen", "bod"]
ROWS = [["Jan", 0.213, 10.8, 0.95], ["Février", 0.387, 10.55, 2], ["三月", 0.37, 10.5, 0.9]]
WATER = """
matter Water = {
  | feature | I       | II     | III  |
  | ammonia | <= 0.15 | <= 0.5 | <= 1 |
  | oxygen  | >= 7.5  | >= 6   | >= 2 |
  | bod     | <= 1.5  | <= 3   | <= 4 |
}
"""


@pytest.fixture(params=[1, 100], ids=["short", "long"])
def times(request):
    return request.param


@pytest.fixture
def clean(times):
    return "".join(",".join(map(str, row)) + "\n" for row in [HEADER, *ROWS * times])


@pytest.fixture
def read(ev):
    def read(content, options="", name="t.csv"):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        ev.run(f't = read("{name}"{options and ", " + options})')
        return json.loads(evlang.render(ev["t"], "json"))

    return read


def expected(times):
    return [dict(zip(HEADER, row)) for row in ROWS * times]


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def european(text):
    return text.replace(",", ";").replace(".", ",")


def quote_all(line):
    return '"' + line.replace(",", '","') + '"'


SAME = {
    "clean": str,
    "semicolons": lambda t: t.replace(",", ";"),
    "tabs": lambda t: t.replace(",", "\t"),
    "decimal commas": european,
    "decimal commas and tabs": lambda t: european(t).replace(";", "\t"),
    "quoted decimal commas": lambda t: each_line(quote_all)(t).replace(".", ","),
    "European Excel": lambda t: "\ufeff" + european(t).replace("\n", "\r\n"),
    "separator line": lambda t: "sep=;\n" + european(t),
    "mark before a quote": lambda t: "\ufeff" + each_line(quote_all)(t),
    "old Mac line ends": lambda t: t.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "title": lambda t: "River survey\n\n" + t,
    "padded title": lambda t: "River survey,,,\n,,,\n" + t,
    "title with a comma": lambda t: "River survey, 2026\n" + t,
    "title with commas, semicolons below": lambda t: "Survey, upper river, 2026\n" + european(t),
    "settings above": lambda t: "Station,Upper river\nExported,2026-03-01\n\n" + t,
    "comments": lambda t: "# exported 2026-03-01\n# units: mg/L\n" + t,
    "comment as wide as the table": lambda t: "# by Li, Wang, Qi, and others\n" + t,
    "comment with an open quote": lambda t: '# pipe, "2 inch\n' + t,
    "comment among the rows": lambda t: t.replace("Février", "# recalibrated\nFévrier"),
    "empty lines": lambda t: "\n" + t.replace("\n", "\n\n"),
    "empty rows": lambda t: t.replace("\n", "\n,,,\n"),
    "lines of spaces": lambda t: t.replace("\n", "\n  \n"),
    "empty last columns": each_line(lambda line: line + ",,"),
    "empty first column": each_line(lambda line: "," + line),
    "empty middle column": each_line(lambda line: line.replace(",", ",,", 1)),
    "separator after the header only": lambda t: t.replace("bod", "bod,"),
    "separator after the rows only": lambda t: t.replace("\n", ",\n").replace("bod,", "bod"),
    "spaces around cells": lambda t: t.replace(",", " , "),
    "no-break spaces": lambda t: t.replace(",", "\u00a0,"),
    "spaces before quotes": lambda t: each_line(quote_all)(t).replace(",", ", "),
    "numbers as text": each_line(quote_all),
    "other spellings": lambda t: t.replace("0.213", "2.13E-01").replace("0.37", "+.37"),
    "full-width digits": lambda t: t.replace("10.8", "１０．８"),
    "row counter": lambda t: "".join(
        f"{i or ''},{line}\n" for i, line in enumerate(t.splitlines())
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_form_reads_as_the_clean_file(read, clean, times, form):
    assert read(SAME[form](clean)) == expected(times)


@pytest.mark.parametrize("name", ["T.CSV", "t.tsv", "t.txt", "a [1] b.csv", "水.csv"])
def test_file_names(read, clean, times, name):
    assert read(clean.replace(",", "\t"), name=name) == expected(times)


def test_a_model_finds_columns_in_any_case_and_order_among_others(ev, read, clean):
    read(clean)
    wanted = ev.eval(WATER + "(infer Water from t using fusion).II")
    rows = [line.split(",") for line in clean.splitlines()]
    rows[0] = ["Site", "AMMONIA ", " Oxygen", "BOD"]
    read("".join(",".join([*row[::-1], "remark"]) + "\n" for row in rows))
    assert ev.eval("(infer Water from t using fusion).II") == wanted


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "100"],
        ["2026-01-05", "2026-02-01", "2026-03-01"],
        ["01/02/2026", "02/02/2026", "13/02/2026"],
        ["01.02.2026", "02.02.2026", "13.02.2026"],
        ["12:30", "13:00", "13:30"],
        ["12345678901234567891", "12345678901234567892", "12345678901234567893"],
        ["#1", "#2", "#3"],
        ["inf", "Infinity", "Nan"],
        ['2" pipe', '3" pipe', "hose"],
    ],
    ids=lambda cells: cells[0],
)
def test_labels_stay_text(read, times, cells):
    rows = read("id,x\n" + "".join(f"{cell},1.5\n" for cell in cells) * times)
    assert rows == [{"id": cell, "x": 1.5} for cell in cells] * times


def test_quoted_separators_quotes_and_line_ends(read, times):
    rows = read("note,x\n" + '"a, b",1\n"say ""no""",2\n"two\n\nlines",3\n' * times)
    assert [row["note"] for row in rows] == ["a, b", 'say "no"', "two\n\nlines"] * times


def test_intervals_limits_and_missing_values(read, times):
    cells = {'"[4.6, 4.9]"': [4.6, 4.9], "≥4.6": [4.6, None], "<2": [None, 2], "−3": -3}
    cells |= dict.fromkeys(["*", "", "NA", "N/A", "NaN", "?", "-", "--"])
    rows = read("id,x\n" + "".join(f"r,{cell}\n" for cell in cells) * times)
    assert [row["x"] for row in rows] == list(cells.values()) * times


def test_laboratory_notation_is_graded(ev, read):
    read("site,ammonia,oxygen,bod\nJan,<0.02,N/A,0.9\nFeb,>20,8,--\n")
    graded = ev.eval(WATER + "infer Water from t using fusion").to_dict()
    assert list(graded["grade"]) == ["I", "beyond"]
    assert "oxygen" in graded["note"][0]


@pytest.mark.parametrize(
    ("body", "options", "numbers"),
    [
        ('a,"1,234"\nb,12\n', 'decimal = "."', [1234, 12]),
        ('a,"1,234"\nb,12\n', 'decimal = ","', [1.234, 12]),
        ('a,"1,234.5"\nb,"2,000"\n', "", [1234.5, 2000]),
        ('a,"1.234,5"\nb,"2.000"\n', "", [1234.5, 2000]),
        ('a,"1 234,5"\nb,"7,25"\n', "", [1234.5, 7.25]),
        ('a,"1,234"\nb,"0,5"\n', "", [1.234, 0.5]),
        ("a,1.234\nb,12\n", "", [1.234, 12]),
        ("a,-999\nb,n.d.\nc,3\n", 'missing = [-999, "n.d."]', [None, None, 3]),
        ("a,-999\nb,2.5\n", 'missing = ["-999"]', [None, 2.5]),
    ],
)
def test_numbers(read, times, body, options, numbers):
    assert [row["x"] for row in read("id,x\n" + body * times, options)] == numbers * times


def test_one_column_with_decimal_commas(read, times):
    assert read("x\n" + "0,5\n1,25\n" * times) == [{"x": 0.5}, {"x": 1.25}] * times


def test_a_number_that_reads_two_ways_is_refused(read, times):
    with pytest.raises(EvlangError, match=rf"`1,234` in row {times + 2} of t.csv.*decimal ="):
        read("id;x\n" + "a;12\n" * times + "b;1,234\n")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Total,0.97,31.85,3.43", "total"),
        ("合计,0.97,31.85,3.43", "total"),
        ("Apr,0.4,9.1", "too few"),
        ("Apr,0.4,9,1,2", "too many"),
    ],
)
def test_a_bad_last_row_is_named_and_can_be_skipped(read, clean, times, row, cause):
    text, number = f"Survey\n\n{clean}{row}\n", 3 * times + 4
    with pytest.raises(EvlangError, match=rf"row {number} of t.csv.*{cause}.*skip = \[{number}\]"):
        read(text)
    assert read(text, f"skip = [{number}]") == expected(times)


def test_a_total_above_a_footer(read, clean, times):
    with pytest.raises(EvlangError, match=f"row {3 * times + 2} of t.csv.*total"):
        read(clean + "Total,0.97,31.85,3.43\nChecked by Li,,,\n")


def test_a_short_row_whose_label_has_a_hash_is_no_comment(read, times):
    with pytest.raises(EvlangError, match=f"row {2 * times + 2} of t.csv has too few"):
        read("id,x,y\n" + "#1,2,3\n#2,3,4\n" * times + "#3,5\n")


def test_a_short_row_and_a_long_one_do_not_cancel(read, clean, times):
    with pytest.raises(EvlangError, match=f"row {3 * times + 2} of t.csv has too few"):
        read(clean + "Apr,0.4,9.1\nMay,0.4,9,1,2\n")


@pytest.mark.parametrize("units", [",mg/L,mg/L,mg/L", "name,(mg/L),(mg/L),%", ",mg/L,,"])
def test_a_row_of_units_is_named_and_can_be_skipped(read, clean, times, units):
    text = clean.replace("bod\n", f"bod\n{units}\n")
    with pytest.raises(EvlangError, match=r"row 2 of t.csv.*units.*skip = \[2\]"):
        read(text)
    assert read(text, "skip = [2]") == expected(times)


@pytest.mark.parametrize("word", ["#DIV/0!", "broken", "inf", "1e999"])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_stray_word_is_named_once_its_column_is_needed(ev, read, clean, times, word, gap):
    text = f"{clean}{gap}Apr,0.4,{word},1\n"
    read(text)
    assert ev.eval("max(t.ammonia)") == 0.4
    place = rf"`{word}` in row {3 * times + 2 + len(gap)} of t.csv, column `oxygen`.*missing ="
    for script in ["sum(t.oxygen)", WATER + "infer Water from t using fusion", "rank t"]:
        with pytest.raises(EvlangError, match=place):
            ev.run(script)
    assert read(text, f'missing = ["{word}"]')[-1]["oxygen"] is None


def test_a_header_with_few_names_is_not_taken_for_a_title(read, times):
    rows = read("site,depth,,\n" + "Jan,1,2,3\nFeb,4,5,6\n" * times)
    assert [row["site"] for row in rows] == ["Jan", "Feb"] * times


def test_a_header_that_starts_with_a_hash(read, times):
    rows = read("#,colour,size\n" + "a,red,big\nb,blue,3XL\nc,red,42\n" * times)
    assert [row["#"] for row in rows] == ["a", "b", "c"] * times


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv is empty"),
        ("\ufeff\n \n,,\n", "t.csv is empty"),
        ("1.5,2.5\n3.5,4.5\n", "row 1 of t.csv should be the header"),
        ("x,x\n1,2\n", "t.csv are named `x`"),
        ('id,x\na,1\n"b,2\nc,3\n', "row 3 of t.csv.*quote"),
    ],
)
def test_files_that_are_not_tables(read, content, message):
    with pytest.raises(EvlangError, match=message):
        read(content)


@pytest.mark.parametrize(("encoding", "row"), [("gbk", 3), ("utf-16", 1), ("utf-16-le", "\\d+")])
def test_an_encoding_is_never_guessed(read, clean, times, encoding, row):
    content = clean.encode(encoding)
    with pytest.raises(EvlangError, match=f'row {row} of t.csv.*encoding = "gbk".*cp1252'):
        read(content)
    assert read(content, f'encoding = "{encoding}"') == expected(times)


@pytest.mark.parametrize("encoding", ["klingon", "hex", ""])
def test_an_unknown_encoding(read, encoding):
    with pytest.raises(EvlangError, match="unknown encoding"):
        read("x\n1\n", f'encoding = "{encoding}"')


def test_a_stated_separator(read, clean, times):
    assert read(clean.replace(",", "  "), 'separator = " "') == expected(times)


def test_a_missing_file_suggests_its_neighbour(ev):
    Path("samples.csv").write_text("x\n1\n")
    with pytest.raises(EvlangError, match=r"no file `sample.csv`.*`samples.csv`"):
        ev.run('read("sample.csv")')
    with pytest.raises(EvlangError, match="not a file"):
        ev.run('read(".")')
