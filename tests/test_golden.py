"""Outputs that must not change unnoticed. `pytest --update-golden` rewrites them."""

import io
import re
from pathlib import Path

import pytest

from evlang.frontends import examples, reference, stubs
from evlang.frontends.cli import main
from evlang.frontends.topics import SAMPLES

GOLDEN = Path(__file__).parent / "golden"
SECTION = re.compile(r"^=== (.*)\n((?s:.*?))^---\n((?s:.*?))\n(?====|\Z)", re.M)
SCRIPTS = [
    pytest.param(path, found[1], id=f"{path.stem}: {found[1]}")
    for path in sorted(GOLDEN.glob("*.txt"))
    for found in SECTION.finditer(path.read_text("utf-8"))
]


@pytest.fixture
def updating(request):
    return request.config.getoption("--update-golden")


def compare(path, text, updating):
    if updating:
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")


@pytest.mark.parametrize("name", examples.scripts())
def test_example(name, capsys, updating):
    assert main(["examples", name]) == 0
    printed = capsys.readouterr()
    compare(GOLDEN / "examples" / f"{name}.txt", printed.out + printed.err, updating)


def test_every_golden_output_has_its_example():
    assert {path.stem for path in (GOLDEN / "examples").iterdir()} == set(examples.scripts())


def test_reference_page_is_current(updating):
    compare(GOLDEN.parents[1] / "docs" / "reference.md", reference.page(), updating)


def test_the_python_stub_is_current(updating):
    compare(GOLDEN.parents[1] / "evlang" / "__init__.pyi", stubs.stub(), updating)


@pytest.mark.parametrize(("path", "title"), SCRIPTS)
def test_script(path, title, capsys, monkeypatch, updating, standard_input):
    whole = path.read_text("utf-8")
    section = next(found for found in SECTION.finditer(whole) if found[1] == title)
    monkeypatch.chdir(GOLDEN)
    standard_input(SAMPLES * (path.stem == "explain") + section[2])
    status = main(["run", "-"])
    printed = capsys.readouterr()
    assert status == ("error:" in printed.err)
    if updating:
        before, after = whole[: section.start(3)], whole[section.end(3) :]
        path.write_text(before + printed.out + printed.err + after, "utf-8")
    else:
        assert printed.out + printed.err == section[3]


@pytest.fixture
def standard_input(monkeypatch):
    return lambda text: monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode()))
    )
