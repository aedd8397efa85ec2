"""An environment for each group of peers, since they conflict and torch is huge."""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).resolve().parent / ".peers"
REQUIREMENTS = {
    "belief": ["torchbelief==0.3.0", "pybelief==0.1.0", "evidencelib==1.3.0", "torch", "numpy"],
    "mcda": ["scikit-criteria==0.10", "scipy", "numpy"],
    "fuzzy": ["pyfuzzylite==8.0.6", "numpy"],
    "models": ["desdeo-brb==1.1.0", "jax", "ertool==0.3.3", "evtools-dst==0.27.1", "scikit-learn"],
}
_PRINT_VERSIONS = """
import sys
from importlib.metadata import version
print(", ".join(f"{name} {version(name)}" for name in sys.argv[1:]))
"""


@cache
def python_of(name: str | None) -> Path | None:
    """The environment's interpreter, or None if it will not install. No name is the project's."""
    if name is None:
        return Path(sys.executable)
    folder = FOLDER / name
    python = folder / "bin" / "python"
    if not python.exists():
        print(f"Installing {', '.join(REQUIREMENTS[name])}", file=sys.stderr)
        try:
            subprocess.run(["uv", "venv", "-q", "-p", sys.executable, folder], check=True)
            install = ["uv", "pip", "install", "-q", "-p", python, *REQUIREMENTS[name]]
            subprocess.run(install, check=True)
        except BaseException as error:
            shutil.rmtree(folder, ignore_errors=True)  # half an environment would be reused
            if not isinstance(error, OSError | subprocess.CalledProcessError):
                raise
            return None
    return python


def versions(name: str) -> str:
    packages = [requirement.split("==")[0] for requirement in REQUIREMENTS[name]]
    command = [python_of(name), "-c", _PRINT_VERSIONS, *packages]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.strip()
