"""What editors and type checkers see of the module `evlang`."""

import inspect
import pickle
import pkgutil
import re
from pathlib import Path

from mypy import api

import evlang
from evlang.frontends.python import NAMES

ROOT = Path(__file__).parents[2]
MISTAKES = """
evlang.combnie(m)
evlang.combine([m, m], usign=1)
evlang.combine([m, m], using="yagger")
evlang.combine([m, m], using="yager", reliability=0.5)
evlang.modify("discount", m)
evlang.entropy(m, kind="shannon")
evlang.pignistic("m")
evlang.combine([m, m]).to_nmupy()
""".strip().split("\n")


def test_mypy_accepts_the_manual_and_refuses_each_mistake(tmp_path, monkeypatch):
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    lines = "".join(re.findall(r"```python\n(.*?)```", manual, re.S)).splitlines()
    lines.append("m = m1")
    (tmp_path / "program.py").write_text("\n".join([*lines, *MISTAKES]), "utf-8")
    monkeypatch.chdir(ROOT)
    report, _, _ = api.run(["--strict", "--follow-imports=silent", str(tmp_path / "program.py")])
    refused = {int(line) for line in re.findall(r"program.py:(\d+): error", report)}
    assert refused == set(range(len(lines) + 1, len(lines) + len(MISTAKES) + 1)), report


def test_every_builtin_has_a_signature_and_a_docstring():
    for name in NAMES:
        function = getattr(evlang, name)
        assert function.__name__ == name and len(function.__doc__) > 10
        assert inspect.signature(function).parameters
        assert pickle.loads(pickle.dumps(function)) is function
    assert str(inspect.signature(evlang.entropy)) == "(m, kind='deng')"
    assert "pcr6" in evlang.combine.__doc__


def test_no_folder_hides_a_builtin():
    assert not {module.name for module in pkgutil.iter_modules(evlang.__path__)} & set(NAMES)
