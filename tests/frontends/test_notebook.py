"""`%%ev` cells in IPython."""

import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("load_ext", "evlang")
    yield shell
    shell.cleanup()
    InteractiveShell.clear_instance()


def shown(shell, cell):
    with capture_output() as captured:
        shell.run_cell(f"%%ev\n{cell}").raise_error()
    return [output.data for output in captured.outputs]


def test_tables_go_both_ways_and_show_as_html(shell):
    shell.user_ns["samples"] = pd.DataFrame({"site": ["<b>", "c"], "x": [1, 2]})
    (table,) = shown(shell, "more = extend(samples, y = samples.x * 2)\nmore")
    assert table["text/html"].startswith("<table>") and "&lt;b&gt;" in table["text/html"]
    assert table["text/plain"].startswith("site  x  y")
    assert shell.user_ns["more"].to_pandas()["y"].tolist() == [2, 4]


def test_cells_share_names_and_see_changes_from_python(shell):
    shown(shell, "frame F = {a, b}\np = 0.25\ndef twice(x) = 2 * x")
    shell.run_cell("p = p + 0.125")
    assert shown(shell, "twice((mass {a: p, *: rest}).a)")[0]["text/plain"] == "0.75"


def test_python_namesakes_do_not_hide_builtins(shell):
    shell.run_cell("import math as mean\nfrom math import sqrt\nbest = 'model'")
    assert shown(shell, "mean(sqrt([4, 16]))")[0]["text/plain"] == "3"
    assert shown(shell, "best({a: 1, b: 2})")[0]["text/plain"] == "b"


def test_an_error_stops_the_cell_without_a_traceback(shell):
    shown(shell, "x = 1")
    with capture_output() as captured:
        assert not shell.run_cell("%%ev\nx = 2\nx / 0").success
    assert "<cell>:2:" in captured.stdout and "Traceback" not in captured.stdout
    assert shell.user_ns["x"] == 1
    assert shown(shell, "x")[0]["text/plain"] == "1"


def test_the_line_magic_leaves_braces_alone(shell):
    shell.user_ns["a"] = 5
    shell.run_cell("%ev s = {a}").raise_error()
    assert shell.user_ns["s"] == {"a"}
