import io
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from frontends.terminal import Terminal

from evlang.frontends.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def write():
    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8", newline="")

    return write


@pytest.fixture
def cli(capsys, monkeypatch):
    """The `evlang` command, in this process."""

    def cli(*words, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(words)
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return cli


@pytest.fixture
def terminal():
    """Starts the `evlang` command on a pseudo-terminal."""
    started = []

    def start(*words, **environment):
        started.append(Terminal(words, environment))
        return started[-1]

    yield start
    for one in started:
        one.child.close(force=True)
