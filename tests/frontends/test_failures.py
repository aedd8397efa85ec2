"""Whatever goes wrong gives a message, and the rest goes on."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from evlang.frontends import workers
from evlang.frontends.console import Console
from evlang.frontends.repl import Repl
from evlang.language import parser
from evlang.library import FUNCTIONS


@pytest.fixture
def broken(monkeypatch):
    """`columns` fails in a way that nothing foresees, on a table with a column `bad`."""

    def columns(t):
        return list(t.columns) if "bad" not in t.columns else 1 // 0

    builtin = FUNCTIONS["columns"]
    assert builtin.signature
    monkeypatch.setattr(builtin, "function", columns)


def test_an_unexpected_exception_is_a_message(cli, broken):
    status, _, err = cli("run", "-", stdin="columns([{bad: 1}])")
    assert (status, "Traceback" in err) == (1, False)
    assert "unexpectedly: ZeroDivisionError" in err


def test_it_does_not_end_the_repl(broken, capsys):
    repl = Repl(Console())
    repl.enter("columns([{bad: 1}])")
    repl.enter("1 + 1")
    assert capsys.readouterr().out == "2\n"


def test_it_does_not_stop_the_other_files(cli, write, broken):
    write("job.ev", "t = 1\ncolumns(t)")
    write("a.csv", "bad\n1\n")
    write("b.csv", "good\n1\n")
    assert (
        "1 of 2 files done, 1 failed" in cli("run", "job.ev", "--each", "t=*.csv", "--out", "o").err
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the size of files")
@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "csv"])
def test_a_failed_write_keeps_the_old_file(write, suffix):
    write(f"t.{suffix}", "old")
    write("job.ev", f'save({{x: sqrt(range(1, 50000))}}, "t.{suffix}")')
    start = "import resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))"
    run = "from evlang.frontends.cli import main; sys.exit(main(['job.ev']))"
    done = subprocess.run([sys.executable, "-c", f"{start}; {run}"], capture_output=True, text=True)
    assert done.stderr.startswith(f"error: cannot write `t.{suffix}`")
    assert "Traceback" not in done.stderr
    assert Path(f"t.{suffix}").read_text() == "old"


def test_another_oserror_is_not_blamed_on_standard_output(cli, write):
    write("taken", "a file")
    status, _, err = cli("examples", "--copy", "taken")
    assert status == 1
    assert "taken" in err and "standard output" not in err


def test_a_worker_with_another_version_says_so():
    assert "and this is 0.0.1" in workers.perform(None, "0.0.1").failure


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_stops_a_pool_and_starts_no_other_file(write):
    write("job.ev", 't = 1\nsave(t, "started.csv")\nlen([[x, text(x)] for x in range(1, 9e6)][1])')
    for name in "abcdef":
        write(f"data/{name}.csv", "x\n1\n")
    words = ["job.ev", "--each", "t=data/*.csv", "--out", "out", "--jobs", "2"]
    child = subprocess.Popen(
        [sys.executable, "-m", "evlang", *words], start_new_session=True, stderr=subprocess.PIPE
    )
    while len(list(Path().glob("out/*/started.csv"))) < 2 and child.poll() is None:
        time.sleep(0.05)
    os.killpg(child.pid, signal.SIGINT)
    assert b"Traceback" not in child.communicate()[1]
    assert child.returncode == 130
    assert len(list(Path().glob("out/*"))) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs file modes")
def test_the_parser_cache_is_not_read_from_a_shared_folder(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    assert parser._cache_file()
    (tmp_path / "evlang").chmod(0o777)
    assert parser._cache_file() is False
