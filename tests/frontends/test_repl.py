"""The real REPL, through a pseudo-terminal."""

import re

import pytest
from frontends.terminal import SLOW

SCRIPT = """frame F = {a, b}
sources s = {
  | a   | *   |
  | 0.5 | 0.5 |
  | 0.5 | 0.5 |
}

fused = s   # a comment
  |> combine
fused.a"""
UP, CTRL_C, CTRL_D, CTRL_R = "\x1b[A", "\x03", "\x04", "\x12"


@pytest.fixture
def start(terminal):
    def start(*words, **environment):
        repl = terminal(*words, **environment)
        repl.until(lambda: repl.text.endswith("ev>"))
        return repl

    return start


def test_entries_errors_and_the_last_result(start):
    repl = start()
    assert "no last result" in repl.enter("|> sum")
    repl.type("xs = [1,\r", "\n...")
    repl.type("2,\r", "2,\n...")
    assert repl.enter("3]") == ""
    assert repl.enter("xs * 2") == "[2, 4, 6]"
    assert repl.enter("|> sum") == "12"
    assert "did you mean `xs`" in repl.enter("xss")
    assert "division by zero" in repl.enter("xs = 0\x1b\r1 / xs").lower()
    assert repl.enter("[_, len(xs)]") == "[12, 3]"
    assert re.search(r"xs +a list +\[1, 2, 3\]", repl.enter(":names"))
    assert "> combine sensors using yager" in repl.enter(":help yager")
    assert "`:save`" in repl.enter(":sav")
    repl.enter(":reset")
    assert "unknown name" in repl.enter("xs")
    repl.child.send(":quit\r")
    assert repl.finish() == 0


@pytest.mark.parametrize("wrap", ["\x1b[200~{}\x1b[201~", "{}"], ids=["bracketed", "as keys"])
def test_a_pasted_script_works_whole(start, wrap):
    repl = start()
    repl.type(wrap.format(SCRIPT.replace("\n", "\r")) + "\r", "\n0.75\nev>")
    assert "error" not in repl.text


def test_completion(start, write):
    write("first.ev", SCRIPT)
    repl = start("repl", "first.ev")
    repl.child.send("\\Theta\t")
    repl.until(lambda: "ev> Θ" in repl.text)
    repl.type(" = combine s using yag\t", "using yager")
    repl.enter("")
    assert repl.enter("Θ.a") == "0.75"


def test_an_interrupt_keeps_every_name(start):
    repl = start()
    repl.enter("kept = 1")
    repl.child.send(f"\x1b[200~kept = 2\r{SLOW}\x1b[201~\r")
    repl.until(lambda: "working:" in repl.text)
    repl.type(CTRL_C, "every name is as it was\nev>")
    assert "working:" not in repl.text
    repl.type("half typed", "half typed")
    repl.type(CTRL_C, "\nev>")
    assert repl.enter("kept") == "1"


def test_history_lasts_between_runs_and_colour_can_be_refused(start):
    first = start()
    first.enter("sqrt(49)")
    first.enter("1 + 1")
    first.child.send(CTRL_D)
    assert first.finish() == 0
    second = start(NO_COLOR="1")
    second.type(UP, "ev> 1 + 1")
    second.type(CTRL_C, "\nev>")
    second.child.send(CTRL_R + "sqr")
    second.until(lambda: "sqrt(49)" in second.text and second.text.endswith("sqr"))
    second.type("\r", "ev> sqrt(49)")
    assert second.enter("") == "7"
    colour = re.compile(r"\x1b\[(\d+;)*[39][0-8](;\d+)*m")
    assert colour.search(first.raw) and not colour.search(second.raw)


def test_save_and_replay_from_another_folder(start, cli, write, monkeypatch):
    write("t.csv", "x\n1\n2\n")
    repl = start()
    entries = ['t = read("t.csv")', "t.x", "|> sum", "_ * 10"]
    printed = [repl.enter(entry) for entry in entries]
    assert printed == ["", "[1, 2]", "3", "30"]
    repl.enter("1 / 0")
    assert repl.enter(":save kept/work.ev") == "saved kept/work.ev"
    monkeypatch.chdir("kept")
    assert cli("work.ev") == (0, "[1, 2]\n3\n30\n", "")
