"""Pages, workbooks, figures and LaTeX that are fit to send."""

import datetime
import re
import zipfile
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

import evlang
from evlang.frontends import examples
from evlang.frontends.cli import main


def test_a_page_has_headings_tables_notes_and_drawings(capsys):
    assert main(["examples", "lab_report", "--format", "html"]) == 0
    page = capsys.readouterr().out
    assert "<title>River quality, 2024 and 2025</title>" in page
    expected = {"<h1>": 1, "<h2>": 3, "<table>": 2, "<svg": 1, 'class="note"': 2}
    assert {tag: page.count(tag) for tag in expected} == expected
    assert not re.search(r'<script|<link|src=|href="[^#]', page)


def test_text_stays_text_in_a_page(ev):
    ev["t"] = {"<b>": ["<i>"], "v": [1]}
    ev.run('save([plot(t, title = "<u>"), t][1], "p.html")\nsave(t, "t.html")')
    assert not re.search("<[biu]>", Path("p.html").read_text() + Path("t.html").read_text())


def test_a_sheet_for_each_table(ev):
    ev.run('save({First: [{day: "2021/3/9", x: 1}], "第二": [{y: 2}, {y: 3}]}, "r.xlsx")')
    book = CalamineWorkbook.from_path("r.xlsx")
    assert book.sheet_names == ["First", "第二"]
    rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows == [["day", "x"], [datetime.date(2021, 3, 9), 1]]
    assert 'state="frozen"' in zipfile.ZipFile("r.xlsx").read("xl/worksheets/sheet2.xml").decode()
    with pytest.raises(evlang.EvlangError, match="sheet cannot have that name"):
        ev.run('save({"a/b": [{x: 1}]}, "r.xlsx")')


@pytest.mark.parametrize(
    "value", ["t", "t.v", "{i: [text(i) for i in t.i], v: t.v}", "cases(s[1].a)", "s[1].a"]
)
def test_a_fault_in_the_middle_of_a_long_run_shows(ev, value):
    ev.run(
        "frame F = {a, b}\ntable t = "
        "{i: range(1, 500), v: if range(1, 500) == 250 then 0.9 else 0.1}\n"
        "sources s case i = {i: t.i, a: t.v, b: 1 - t.v}"
    )
    top = evlang.render(ev.eval(f"plot({value})")).split("\n")[0]
    assert re.fullmatch(r"0.9 │ {29}•", top)


def test_a_sweep_of_two_parameters_is_a_heat_map(ev):
    chart = ev.eval("plot([{a: a, b: b, v: a * b} for a in [1, 2, 5] for b in [3, 4]])").chart
    assert chart.values.tolist() == [[3, 6, 15], [4, 8, 20]]


def test_options(ev):
    ev["t"] = {"day": ["2021/12/1", "2021/2/1", "2021/3/1"], "u": [1, 2, 3], "depth": [6, 4, 5]}
    chart = ev.eval('plot(t, title = "T", y = "depth")').chart
    assert (chart.title, chart.over_time, chart.series["depth"][1].tolist()) == (
        "T",
        True,
        [4, 5, 6],
    )
    assert ev.eval('plot(t, y = "Metres")').chart.y_name == "Metres"
    with pytest.raises(evlang.EvlangError, match="did you mean `depth`"):
        ev.run('plot(t, y = "dept")')
    ev.run('plot(t, "p.png", size = [4, 2], dpi = 50)')
    assert Path("p.png").read_bytes()[16:24] == (200).to_bytes(4) + (100).to_bytes(4)


def test_latex_symbols_captions_and_decimals(ev):
    ev.run('frame F = {"θ≥1", b}\nm = [mass {{}: 1e-9, "θ≥1": 0.5, *: rest}]')
    ev.run('save(m, "m.tex", caption = "50% sure", label = "tab:m")\nsave([{x: "水"}], "c.tex")')
    text = Path("m.tex").read_text()
    for part in [
        r"$\emptyset$",
        r"$\theta$$\geq$1",
        r"$\Theta$",
        "$<$0.0001",
        r"\caption{50\% sure}",
        r"\label{tab:m}",
    ]:
        assert part in text
    assert Path("c.tex").read_text("utf-8").startswith("% Chinese text needs")


@pytest.mark.parametrize("name", examples.scripts())
def test_the_latex_of_every_example_is_ascii(name, capsys):
    """pdflatex stops at most other characters."""
    assert main(["examples", name, "--format", "latex"]) == 0
    assert capsys.readouterr().out.isascii()
