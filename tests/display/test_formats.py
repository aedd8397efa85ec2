"""Each output format: its layout, and that users' text stays text."""

import html
import re
from pathlib import Path

import pytest

import evlang
from evlang.frontends.topics import SAMPLES
from evlang.language.diagnostics import draw

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
CODES = "a\x1b[2J\x07\x9b\r\u202eb"


@pytest.fixture
def show(ev):
    ev.run(SAMPLES)
    return lambda script, *options: evlang.render(ev.eval(script), *options)


def test_csv(show):
    assert show("mass {a: 0.25, {a, b}: rest}", "csv") == 'set,mass\na,0.25\n"{a, b}",0.75'
    assert show("[{x: 1 / 3, y: *}]", "csv") == f"x,y\n{1 / 3},"


def test_markdown(show):
    assert show("head(offers, 2)", "markdown").split("\n") == [
        "| name  | price | quality |",
        "| ----- | ----: | ------: |",
        "| Alder |   120 |       9 |",
        "| Birch |    80 |       7 |",
    ]


def test_latex(show):
    assert show("head(offers, 1)", "latex").split("\n") == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"name  & price & quality \\",
        r"\midrule",
        r"Alder &   120 &       9 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


@pytest.mark.parametrize(
    ("format", "text", "escaped"),
    [
        ("latex", r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("latex", "5% & $1 #2 a_b", r"5\% \& \$1 \#2 a\_b"),
        ("latex", "^^5c~", r"\textasciicircum{}\textasciicircum{}5c\textasciitilde{}"),
        ("latex", "[1cm]", "{[}1cm{]}"),
        ("markdown", "a|b", r"a\|b"),
        ("markdown", "**bold** _it_ `code`", r"\*\*bold\*\* \_it\_ \`code\`"),
        ("markdown", "![x](y) <b> &lt;", r"!\[x\](y) \<b\> \&lt;"),
        ("html", "<script>&\"'", html.escape("<script>&\"'")),
    ],
)
def test_text_is_escaped_wherever_it_stands(ev, format, text, escaped):
    ev["t"], ev["x"] = {text: [text]}, text
    assert evlang.render(ev["t"], format).count(escaped) == 2
    assert escaped in evlang.render(text, format)
    assert escaped in evlang.render({text: ev.eval("[t, t]")}, format).split("\n")[0]


@pytest.mark.parametrize("text", ["# title", "- item", "1. item", "+ item", "a\n==="])
def test_a_line_of_text_starts_no_markdown_block(text):
    assert "\\" in evlang.render(text, "markdown")


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
def test_a_line_end_in_a_cell_adds_no_row(ev, format):
    ev["t"], ev["u"] = {"x": ["a\nb"]}, {"x": ["ab"]}
    assert evlang.render(ev["t"], format).count("\n") == evlang.render(ev["u"], format).count("\n")


@pytest.mark.parametrize("format", ["text", "json", "markdown", "latex", "html"])
def test_no_control_code_is_printed(ev, format):
    frame = evlang.Frame([CODES, "b"])
    ev["x"], ev["m"] = CODES, frame.mass({CODES: 0.5, "b": 0.5})
    ev["t"] = {CODES: [CODES, "b"], "n": [1, 2]}
    ev["long"] = {CODES: [CODES] * 6000}
    script = "x\n[x]\n{p: [x]}\nt\nlong\nt[1]\ncolumns(t)\nm\n[m, m]\n[m, 1]\npignistic(m)\n"
    for value in [frame, *ev.run(script + "explain combine m, m\nplot(m)\nplot(t)\nplot([m, m])")]:
        assert not CONTROL.search(evlang.render(value, format))


def test_no_control_code_in_an_error(ev):
    ev["t"] = {CODES: [1]}
    with pytest.raises(evlang.EvlangError) as caught:
        ev.run("t.other # \x1b[2J")
    assert "\\x1b" in draw(caught.value)
    assert not CONTROL.search(draw(caught.value))


def test_chinese_takes_two_columns(ev):
    ev["t"] = {"site": ["北京", "Paris"], "x": [1, 22]}
    assert evlang.render(ev["t"]) == "site    x\n北京    1\nParis  22"


def test_digits(show):
    assert show("1 / 3") == "0.3333"
    assert show("1 / 3", "text", 8) == "0.33333333"
    assert show("0 * -1") == "0"
    assert show("100", "text", 0) == "100"


@pytest.mark.parametrize("small", ["1e-9", "0.00005", "0.00004999"])
def test_a_small_mass_never_prints_as_zero(show, small):
    printed = show(f"mass {{a: {small}, b: rest}}").split("\n")[1].split()[1]
    assert float(printed) > 0


def test_a_long_table_is_shortened_on_screen_only(ev):
    ev["t"] = {"x": list(range(1000, 1500))}
    assert evlang.render(ev["t"]).endswith("1499\n(500 rows)")
    assert "1250" not in evlang.render(ev["t"])
    for extension in ("txt", "md", "tex", "html"):
        ev.run(f'save(t, "t.{extension}")\nsave(t.x, "x.{extension}")')
        for name in "tx":
            assert len(re.findall(r"1\d{3}", Path(f"{name}.{extension}").read_text())) == 500


@pytest.mark.parametrize("format", ["csv", "markdown", "latex"])
def test_a_long_list_is_whole_in_formats_for_other_programs(show, format):
    assert len(re.findall(r"1\d{3}", show("range(1000, 1499)", format))) == 500


def test_saved_documents_take_digits(ev):
    ev.run('save([{x: 1 / 3}], "t.md", digits = 2)')
    assert Path("t.md").read_text().endswith("| 0.33 |\n")
