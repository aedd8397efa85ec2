"""Measures one side of a workload, in a process and a working folder of its own."""

import pickle
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import Measurement, Trial, measure

REPEATS = 3
BUDGET_SECONDS = 1


def measure_apart(python: Path, side: Callable[..., Trial], inputs: Callable) -> Measurement:
    """Raises `CalledProcessError`, with the traceback as its `stderr`, if the side fails."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job").write_bytes(pickle.dumps((side, inputs)))
        subprocess.run([python, __file__], cwd=folder, check=True, capture_output=True, text=True)
        return pickle.loads(Path(folder, "measurement").read_bytes())


if __name__ == "__main__":
    side, inputs = pickle.loads(Path("job").read_bytes())
    arguments = inputs()
    measurement = measure(lambda: side(*arguments), REPEATS, BUDGET_SECONDS)
    Path("measurement").write_bytes(pickle.dumps(measurement))
