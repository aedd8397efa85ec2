"""The `evlang` command."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from frontends.terminal import COMMAND, SLOW

import evlang

COLOUR = re.compile(r"\x1b\[[\d;]*m")
SCRIPT = """
frame F = {a, b}
rate = 0.5
mass m normalized = {a: 1, b: 2}
table t key site = read("data/t.csv")
rate
m.a
t["Jan"].x
"""


@pytest.fixture
def job(write):
    write("work/job.ev", SCRIPT)
    write("work/data/t.csv", "site,x\nJan,7\n")
    return "work/job.ev"


def test_run_counts_paths_from_the_script(cli, job):
    assert cli("run", job) == cli(job) == (0, "0.5\n0.3333\n7\n", "")


@pytest.mark.parametrize("words", [(), ("run",), ("run", "-"), ("-",)])
def test_a_script_on_standard_input(cli, words):
    assert cli(*words, stdin="1 + 1") == (0, "2\n", "")


def test_a_script_from_windows(cli, write):
    script = "t = {\n | x |\n | 1 |\n}\nt.x # note\n  |> sum\n"
    windows = "\ufeff" + script.replace("\n", "\r\n")
    write("w.ev", windows)
    assert cli("w.ev") == cli(stdin=windows) == cli(stdin=script) == (0, "1\n", "")


def test_set_and_data_keep_the_clauses(cli, job, write):
    write("other.csv", "x,site\n8,Feb\n9,Jan\n")
    given = ["--set", "rate=1/4", "--set", "m={a: 3, b: 1}", "--data", "t=other.csv"]
    assert cli("run", job, *given) == (0, "0.25\n0.75\n9\n", "")


def test_data_takes_any_file_name(cli, job, write):
    write('a "b" \\n=é.csv', "site,x\nJan,3\n")
    assert cli(job, "--data", 't=a "b" \\n=é.csv').out.endswith("\n3\n")


def test_digits(cli, job):
    assert cli(job, "--digits", "2").out == "0.5\n0.33\n7\n"


def test_json_is_a_line_for_each_value_at_full_precision(cli, job):
    lines = cli(job, "--format", "json", "--digits", "2").out.splitlines()
    assert list(map(json.loads, lines)) == [0.5, 1 / 3, 7]


@pytest.mark.parametrize(
    ("format", "row"), [("csv", "1,a"), ("markdown", "|   1 | a   |"), ("latex", r"1 & a \\")]
)
def test_formats(cli, format, row):
    assert row in cli("-", "--format", format, stdin='[{x: 1, y: "a"}]').out.split("\n")


def test_an_error_keeps_earlier_results_and_points_at_its_place(cli):
    status, out, err = cli(stdin="1\n2 / 0\n3")
    assert (status, out) == (1, "1\n")
    assert err.startswith("error: ") and "<stdin>:2:" in err and "^" in err


def test_a_script_is_checked_whole_before_it_runs(cli):
    status, out, err = cli(stdin='1\nsave([1], "t.csv")\nsqr(4)')
    assert (status, out, os.listdir()) == (1, "", [])
    assert "`sqrt`" in err


def test_cases_without_an_answer_get_one_note(cli):
    rows = "| 1 | 1 | 0 |\n| 1 | 0 | 1 |\n| 2 | 1 | 0 |\n| 2 | 1 | 0 |\n"
    script = "frame F = {a, b}\nsources s case id = {\n| id | a | b |\n" + rows + "}\ncombine s"
    status, out, err = cli(stdin=script)
    assert status == 0 and "conflict" in out
    assert re.fullmatch(r"note: 1 of 2 .*\n", err)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nosuch.ev"], "no file `nosuch.ev`"),
        (["chek", "x.ev"], "`check`"),
        (["work"], "not a file"),
        (["work/job.ev", "--set", "rat=1"], "`rate`"),
        (["work/job.ev", "--set", "rate=1 +"], "--set rate"),
        (["work/job.ev", "--set", "rate"], "NAME=VALUE"),
        (["work/job.ev", "--set", "t=1", "--data", "t=x.csv"], "twice"),
        (["work/job.ev", "--digits", "-1"], "--digits"),
        (["work/job.ev", "--format", "doc"], "--format"),
        (["work/job.ev", "--jobs", "2"], "--each"),
        (["examples", "zade"], "`zadeh`"),
        (["help", "dempstr"], "`dempster`"),
        (["check", "nosuch.ev"], "no file"),
    ],
)
def test_a_wrong_call(cli, job, words, message):
    status, out, err = cli(*words)
    assert (status, out) == (2, "")
    assert message in err


def test_check_reports_every_mistake_and_runs_nothing(cli, write):
    write("good.ev", 'save(read("absent.csv"), "t.csv")\n1 / 0')
    write("names.ev", "x = nosuch\ncombine x using yagr\nfill x with stepp = 1")
    write("syntax.ev", "x = (1 +")
    assert cli("check", "good.ev") == (0, "", "")
    status, out, err = cli("check", "names.ev", "syntax.ev", "good.ev")
    assert (status, out) == (1, "")
    places = re.findall(r"--> (\S+):\d+\n", err)
    assert places == ["names.ev:1", "names.ev:2", "names.ev:3", "syntax.ev:1"]


def test_examples_are_listed_copied_and_run(cli, write):
    listed = cli("examples").out.split("\n\n")[0].split("\n")
    assert cli("examples", "--copy", "mine").status == 0
    assert [line.split()[0] for line in listed] == sorted(p.stem for p in Path("mine").glob("*.ev"))
    for name in ("zadeh", "river_water"):
        assert cli(f"mine/{name}.ev")[:2] == (0, cli("examples", name).out)
    write("mine/zadeh.ev", "# edited")
    assert cli("examples", "--copy", "mine").status == 1
    assert Path("mine/zadeh.ev").read_text() == "# edited"


@pytest.mark.parametrize(
    ("topic", "words"),
    [
        ([], "Rough sets"),
        (["combine"], "(default)"),
        (["pcr6"], "> combine sensors using pcr6"),
        (["weight", "entropy"], "weight entropy TABLE"),
        (["sources"], "sources NAME"),
        (["read"], "encoding"),
    ],
)
def test_help(cli, topic, words):
    status, out, _ = cli("help", *topic)
    assert status == 0 and words in out


def test_version(cli):
    assert cli("--version") == (0, f"evlang {evlang.__version__}\n", "")


def test_a_closed_pipe_ends_the_run_quietly(write):
    write("long.ev", "range(1, 200000)\n" * 3)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "long.ev", "--format", "json"], **pipes) as process:
        assert process.stdout.read(5) == b"[1, 2"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_output_is_utf8_in_any_locale():
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    done = subprocess.run(COMMAND, input='"北京"'.encode(), env=environment, capture_output=True)
    assert (done.stdout.decode(), done.returncode) == ("北京\n", 0)


def test_errors_have_colour_on_a_terminal_unless_refused(cli, terminal, write):
    write("bad.ev", "1 / 0")
    coloured, plain = terminal("bad.ev"), terminal("bad.ev", NO_COLOR="1")
    assert coloured.finish() == plain.finish() == 1
    assert COLOUR.search(coloured.raw)
    assert "\x1b" not in plain.raw + cli("bad.ev").err
    assert coloured.text == plain.text


def test_csv_on_a_terminal_has_no_control_code(terminal, write):
    write("t.csv", "x\na\x1b[2Jb\n")
    write("show.ev", 'read("t.csv")')
    shown = terminal("show.ev", "--format", "csv")
    assert shown.finish() == 0
    assert "a\\x1b[2Jb" in shown.raw and "\x1b[2J" not in shown.raw


def test_progress_shows_on_a_terminal_only(terminal, write):
    write("slow.ev", f"1\n{SLOW}")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "slow.ev"], **pipes) as piped:
        try:
            assert piped.stdout.readline() == b"1\n"
            shown = terminal("slow.ev")
            shown.until(lambda: "working: slow.ev, line 2" in shown.text)
        finally:
            piped.kill()
        assert piped.stderr.read() == b""
    shown.child.sendintr()
    assert shown.finish() == 130
    assert shown.text == "1"
