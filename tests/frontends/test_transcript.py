"""`:save` gives a script that prints what the entries printed."""

from pathlib import Path

import pytest

from evlang.frontends.console import Console
from evlang.frontends.repl import Repl

SESSIONS = {
    "last result of a binding": ["x = 2", "_ + 1"],
    "brackets at the start": ["(1 + 2) * 3", "_ + 1"],
    "brackets at the end": ["x = 3 * (1 + 2)", "_ + 1"],
    "all in brackets": ["(1 + 2)", "_ + 1"],
    "comments": ["4 # four", "# nothing", "# root\n|> sqrt # two", "_"],
    "last result after a definition": ["4", "def f(x) = x + _", "9", "f(1)"],
    "last result after a save": ["[1, 2]", 'save(_, "out.csv")', "|> sum"],
    "several statements": ["1\n2\nassert true", "_ * 5"],
    "a table literal": ["{\n| x |\n| 5 |\n}", "_.x"],
    "explain": ["frame F = {a, b}", "combine mass {a: 1}, mass {*: 1}", "explain _", "_.a"],
    "a pipe after explain": ["1", "explain [4, 5]", "|> sum"],
    "a loaded script": [":load lib/base.ev", "_ + len(t)"],
    "a used script": ['use "lib/base.ev"', "t.x"],
    "a piped path": ['"lib/t.csv" |> read', "_.x"],
    "a piped save": ['[7] |> save("made.csv")', 'read("made.csv").value'],
    "a failed entry": ["x = 1", "x = 2\nx / 0", "x"],
}


@pytest.fixture
def repl(write):
    write("lib/t.csv", "x\n1\n2\n")
    write("lib/base.ev", 't = read("t.csv")\nsum(t.x)')
    return Repl(Console())


@pytest.mark.parametrize("script", ["work.ev", "elsewhere/work.ev"])
@pytest.mark.parametrize("session", SESSIONS)
def test_replay(repl, cli, capsys, session, script):
    for entry in SESSIONS[session]:
        repl.enter(entry)
    printed, errors = capsys.readouterr()
    assert printed and bool(errors) == (session == "a failed entry")
    repl.enter(f":save {script}")
    capsys.readouterr()
    Path("made.csv").unlink(missing_ok=True)
    status, out, err = cli(script)
    assert (status, err, out.split()) == (0, "", printed.split())


def test_a_computed_path_replays_here_and_is_refused_elsewhere(repl, cli, capsys):
    for entry in ['path = "lib/t.csv"', "read(path).x", ":save work.ev", ":save elsewhere/work.ev"]:
        repl.enter(entry)
    assert "this path is computed" in capsys.readouterr().err
    assert not Path("elsewhere").exists()
    assert cli("work.ev") == (0, "[1, 2]\n", "")


def test_save_replaces_only_its_own_file_unless_forced(repl, capsys, write):
    write("old.ev", "precious")
    for entry in ["1", ":reset", "2", ":save old.ev"]:
        repl.enter(entry)
    assert ":save! old.ev" in capsys.readouterr().err
    assert Path("old.ev").read_text() == "precious"
    for entry in [":save! old.ev", "3", ":save old.ev"]:
        repl.enter(entry)
    assert Path("old.ev").read_text() == "2\n3\n"
