"""A wheel holds everything: it runs from another folder, with no source tree in reach."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from setuptools import build_meta

ROOT = Path(__file__).parents[1]


def test_an_unpacked_wheel_runs_an_example(tmp_path, monkeypatch):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("evlang", "grammar", "examples"):
        shutil.copytree(ROOT / folder, source / folder)
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    monkeypatch.chdir(source)
    with zipfile.ZipFile(tmp_path / build_meta.build_wheel(str(tmp_path))) as wheel:
        wheel.extractall(site)
    modules = {path.relative_to(ROOT) for path in (ROOT / "evlang").rglob("*.py")}
    assert modules <= {path.relative_to(site) for path in site.rglob("*.py")}

    # -S leaves out the editable install, so the libraries are named by hand.
    libraries = [entry for entry in sys.path if entry.endswith("site-packages")]
    run = subprocess.run(
        [sys.executable, "-S", "-m", "evlang", "examples", "iris_cases"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(site), *libraries])},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.stderr == ""
    assert run.stdout == (ROOT / "tests/golden/examples/iris_cases.txt").read_text("utf-8")
