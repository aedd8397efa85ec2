"""Each script in tests/scripts asserts its own results, or says at its top what must happen.

`# refused:` names words of its error, `# prints:` words of its output, and `# notes:` words of a
note. Scripts whose names start with `_` are only used by others.
"""

import re
import shutil
from pathlib import Path

import pytest

from evlang.frontends.cli import main

FOLDER = Path(__file__).with_name("scripts")
SCRIPTS = sorted(path.relative_to(FOLDER) for path in FOLDER.rglob("[!_]*.ev"))


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    """A copy, since some scripts save files."""
    root = tmp_path_factory.mktemp("project")
    shutil.copytree(FOLDER.parents[1] / "examples", root / "examples")
    return shutil.copytree(FOLDER, root / "tests" / "scripts")


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.with_suffix("").as_posix())
def test_script_holds(script, scratch, capsys):
    text = (scratch / script).read_text("utf-8")
    wanted = dict(re.findall(r"^# (refused|prints|notes): (.*)", text, re.M))
    assert wanted or "assert " in text
    status, (out, err) = main(["run", str(scratch / script)]), capsys.readouterr()
    assert status == ("refused" in wanted), err
    assert "unexpectedly" not in err
    message = re.sub(r"(?m)^\s*(\d* \||-->).*", "", err)
    for kind, words in wanted.items():
        for word in words.split(";"):
            assert word.strip().lower() in (out if kind == "prints" else message).lower()
