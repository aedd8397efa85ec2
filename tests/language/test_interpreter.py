import numpy as np
import pandas as pd
import pytest

import evlang
from evlang import EvlangError
from evlang.base.keywords import RESERVED
from evlang.language.checker import check
from evlang.language.parser import parse
from evlang.language.scripts import Script
from evlang.language.syntax_errors import Incomplete


def test_run_gives_the_printed_values_and_keeps_names(ev):
    assert ev.run('x = 2\nx + 1\n"text"\nrange(1, 2)') == [3, "text", [1, 2]]
    assert ev["x"] == ev.eval("x") == 2


def test_a_failed_run_changes_no_name(ev):
    ev.run("x = 1")
    with pytest.raises(EvlangError, match="division by zero"):
        ev.run("x = 2\ny = 3\n1 / 0")
    assert ev["x"] == 1
    assert "y" not in ev


def test_values_from_python_are_copied(ev):
    readings = np.array([1.0, 2.0])
    ev["t"] = {"x": readings}
    readings[0] = 99
    assert ev.eval("t.x") == [1, 2]


def test_nothing_runs_before_the_whole_script_is_checked(ev, tmp_path):
    with pytest.raises(EvlangError, match="unknown name"):
        ev.run('save([1], "out.csv")\noops')
    assert not (tmp_path / "out.csv").exists()


def test_check_reports_one_mistake_for_each_statement():
    errors = check(Script.of("a = nope\nb = a + 1\ncombine b using nothing"))
    assert [error.message.split()[1] for error in errors] == ["name", "method"]


@pytest.mark.parametrize("word", sorted(RESERVED))
def test_every_reserved_word_is_refused_as_a_name_and_accepted_as_a_label(ev, word):
    with pytest.raises(EvlangError, match="reserved"):
        ev.run(f"{word} = 1")
    assert ev.eval(f"{{{word}: 1}}.{word}") == 1
    assert ev.eval(f"{word}s = 2\n{word}s") == 2


@pytest.mark.parametrize("text", ["[1,", "t = {\n| a |", "x |>", "rules R = {\nif x is a"])
def test_an_unfinished_text_is_incomplete(text):
    with pytest.raises(Incomplete):
        parse(text)


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(ev):
    assert ev.run("\ufefft = {\r\n| a |\r\n| 1 |\r\n}\r\nt.a\r\n  |> sum\r\n") == [1]


def test_use_takes_names_and_frame_without_output_and_keeps_its_own_folder(ev, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "data.csv").write_text("x\n7\n")
    (tmp_path / "lib" / "tools.ev").write_text(
        'frame F = {a, b}\ndef load() = read("data.csv")\n"not printed"'
    )
    assert ev.run('use "lib/tools.ev"\nload().x\nmass {a: 1}.a') == [[7], 1]


def test_explain_of_a_name_neither_reads_nor_writes_again(ev, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,4\n2,9\n7,5\n")
    ev.run('best_first = rank read("t.csv")')
    (tmp_path / "t.csv").unlink()
    *working, result = ev.run("explain best_first")
    assert working
    assert result is ev["best_first"]


def test_explain_uses_names_as_they_stood(ev):
    ev.run("t = [{x: 1}, {x: 2}]\nw = weight equal t\nt = 0")
    assert "x          1.0000" in evlang.render(ev.run("explain w"))


def test_a_function_applied_to_itself_ends_with_an_error(ev):
    with pytest.raises(EvlangError, match="nested deeper"):
        ev.run("def spin(f) = f(f)\nspin(spin)")


def test_python_calls_the_same_builtins_as_scripts():
    frame = evlang.Frame(["a", "b", "c"])
    first = frame.mass({"a": 0.6, ("a", "b"): 0.4})
    second = frame.mass(np.array([0, 0, 0.5, 0, 0, 0, 0, 0.5]))
    fused = evlang.combine(first, second, using="yager")
    assert fused.to_numpy() == pytest.approx([0, 0.3, 0.2, 0.2, 0, 0, 0, 0.3])
    assert evlang.belief(fused, {"a", "b"}) == pytest.approx(0.7)
    assert evlang.best(fused) == "a"
    with pytest.raises(EvlangError, match="did you mean `yager`"):
        evlang.combine(first, second, using="yagre")
    with pytest.raises(EvlangError, match="unknown option `cout`"):
        evlang.modify("base", first, cout=1)


def test_a_named_pandas_index_is_the_key_and_no_criterion():
    frame = pd.DataFrame({"q": [9, 5, 1]}, index=pd.Index([1, 2, 3], name="id"))
    ranking = evlang.rank(frame).to_pandas()
    assert ranking["id"].tolist() == [1, 2, 3]
    assert ranking["score"].tolist() == [1, 0.5, 0]


def test_roles_and_sources_from_data_frames():
    offers = evlang.table(pd.DataFrame({"n": ["x", "y"], "p": [9, 5]}), key="n", cost="p")
    assert evlang.best(evlang.rank(offers)) == "y"
    rows = pd.DataFrame({"id": [7, 7, 8], "a": [0.5, 0.5, 0], "*": [0.5, 0.5, 1]})
    fused = evlang.combine(evlang.Frame(["a", "b"]).sources(rows, case="id"))
    assert fused.to_pandas()["a"].tolist() == [0.75, 0]
    assert evlang.rank(fused).to_polars()["case"].to_list() == [7, 7, 8, 8]


def test_python_calls_convert_their_arguments_and_never_overflow_silently(ev):
    ev.run("def double(x) = 2 * x")
    assert ev["double"](np.array([1, 2])) == [2, 4]
    with pytest.raises(EvlangError, match="too large"):
        evlang.sum(np.array([1e308, 1e308]))
