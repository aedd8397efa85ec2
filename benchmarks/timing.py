"""Times a call and watches its memory. Peers import this too, so it needs nothing installed."""

import ctypes
import os
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS",
     "POLARS_MAX_THREADS"],
    "1",
)  # fmt: skip
STATUS = Path("/proc/self/status")
LONG_SECONDS = 6
"""A call this long gains nothing from a warm-up, and is not repeated."""


class Trial(NamedTuple):
    """A call from plain data to plain data. A model, such as a set of rules, is declared before."""

    call: Callable[[], Any]
    answer: Callable[[Any], Any] = lambda result: result
    """Brings the call's result into the form in which the sides are compared."""
    scale: float = 1
    """How many times larger the whole job is, if the call does a sample of it."""


class Measurement(NamedTuple):
    seconds: float
    peak_bytes: int
    """Of the whole process, with its input."""
    added_bytes: int
    """How far the first call raised the process's memory."""
    answer: Any


def use_one_thread() -> None:
    """For the libraries that are loaded after this, here or in a child process."""
    os.environ.update(ONE_THREAD)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or start-up would time the compiler
    # These pin OpenBLAS to an older, slower kernel than it would choose.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)


def measure(build: Callable[[], Trial], repeats: int, budget: float) -> Measurement:
    """The median of `repeats` calls after a first, or of as many as fit into `budget` seconds.

    Each call gets new input objects, so that nothing cached on them shortens the next.
    """
    bytes(2**24)  # as importing evlang does, so that glibc keeps freed pages for every side alike
    deadline = time.perf_counter() + budget
    trial = build()
    building_peak = _peak_bytes()
    _restart_peak()
    before = _peak_bytes()
    first, result = _timed(trial.call)
    peak = _peak_bytes()
    answer = trial.answer(result)
    times: list[float] = []
    while first < LONG_SECONDS and (
        len(times) < repeats or time.perf_counter() + (times or [first])[-1] < deadline
    ):
        times.append(_timed(build().call)[0])
    return Measurement(
        statistics.median(times or [first]) * trial.scale,
        max(building_peak, peak),
        peak - before,
        answer,
    )


def _timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def _restart_peak() -> None:
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)  # or the call would reuse freed memory unseen
    if STATUS.exists():
        STATUS.with_name("clear_refs").write_text("5")


def _peak_bytes() -> int:
    """Of this process, or of a command that it ran."""
    unit = 1 if sys.platform == "darwin" else 1024
    if STATUS.exists():  # on Linux, `getrusage` would count the parent's memory too
        own = int(STATUS.read_text().split("VmHWM:")[1].split()[0])
    else:
        own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return unit * max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
