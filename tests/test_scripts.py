"""Each script in tests/scripts asserts its own results: the papers' numbers, or the language's."""

from pathlib import Path

import pytest

from evlang.frontends.cli import main


@pytest.mark.parametrize(
    "script", sorted(Path(__file__).with_name("scripts").glob("*.ev")), ids=lambda path: path.stem
)
def test_script_passes_its_assertions(script, capsys):
    assert "assert " in script.read_text("utf-8")
    assert main(["run", str(script)]) == 0, capsys.readouterr().err
