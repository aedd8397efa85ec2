"""Times every operator, method, function and format, and prints the slowest first.

    uv run python benchmarks/survey.py [WORD...]

Words pick the entries whose title or input holds them all. Each entry runs as a script at a tiny
size, at a tenth of the large size and at the large size, and from Python at the tiny and the large
size. Growth is from the tenth to the large size, so 10× is linear. Each figure comes from a process
of its own, on one thread, after a warm-up at the tiny size: the median of several calls at that
size, and one call at the others. Memory is what the call adds. `~` marks a time that is projected
from the smaller sizes, as it would pass the cap. Each group of entries varies one thing, such as
rows, classes or columns, and growth over twice what the job needs is named as a problem. Failures
come first, and stated limits last.
"""

import argparse
import math
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import chdir, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from timing import Trial, measure, use_one_thread

use_one_thread()

# ruff: noqa: E402
import polars  # noqa: F401  (loaded once here, not in each child)
import report
from ours import COMMAND
from survey_entries import Entry, Group
from survey_groups import GROUPS

import evlang
from evlang.library import OPERATORS

CAP_SECONDS = 2
PREPARATION_SECONDS = 5
NOISE_SECONDS = 0.05
BUILTINS = {name: getattr(evlang, name) for name in dir(evlang)}
COLUMNS = (
    *("Entry", "Large input", "Tiny", "Tenth", "Large", "Growth"),
    *("Tenth adds", "Large adds", "Python tiny", "Python large", "Problem"),
)


class Outcome(NamedTuple):
    seconds: float = math.nan
    added_bytes: int | None = None
    mark: str = ""
    problem: str = ""

    @property
    def time(self) -> str:
        return "" if math.isnan(self.seconds) else self.mark + report.duration(self.seconds)

    @property
    def memory(self) -> str:
        return "" if self.added_bytes is None else report.megabytes(self.added_bytes)


OVER_CAP = Outcome(CAP_SECONDS, mark="> ")


def trial_of(entry: Entry, in_python: bool, size: int, ev: evlang.Interpreter) -> Trial:
    signal.alarm(PREPARATION_SECONDS)
    ev.run(entry.before)
    script = entry.script(size) if callable(entry.script) else entry.script
    if in_python:
        code = compile(entry.python, entry.title, "eval")
        call = partial(eval, code, BUILTINS | {n: ev[n] for n in code.co_names if n in ev})
    elif entry.command:
        Path("script.ev").write_text(script)
        arguments = [COMMAND, *entry.command.split(), "script.ev"]
        call = partial(subprocess.run, arguments, stdout=subprocess.DEVNULL, check=True)
    else:
        call = partial(ev.run, script)
    return Trial(call, answer=lambda _: None)


def attempt(entry: Entry, in_python: bool, size: int, loaded: dict) -> Outcome:
    """The child's work. An alarm ends it, even in the middle of a NumPy call."""
    tiny = min(loaded)
    if not entry.command:
        trial_of(entry, in_python, tiny, loaded[tiny]).call()
    trial = trial_of(entry, in_python, size, loaded[size])
    signal.alarm(CAP_SECONDS)
    measured = measure(lambda: trial, repeats=0, budget=0.01 if size == tiny else 0)
    return Outcome(measured.seconds, measured.added_bytes)


def attempt_apart(*job) -> Outcome:
    """Forking gives each attempt the inputs at no cost, with nothing cached on them."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def child():
        os.setpgid(0, 0)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())  # evlang's notes
        try:
            sender.send(attempt(*job))
        except Exception as error:
            sender.send(Outcome(problem=f"{type(error).__name__}: {error}".splitlines()[0]))

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)  # a command that outlived the alarm
    if process.exitcode == -signal.SIGALRM:
        return OVER_CAP
    return receiver.recv() if receiver.poll() else Outcome(problem=f"exit {process.exitcode}")


def at_each_size(entry: Entry, in_python: bool, loaded: dict) -> list[Outcome]:
    """Tiny, tenth and large. Past a failure or the cap, a larger size is not tried."""
    outcomes = []
    for size in (min(loaded), max(loaded) // 10):
        stopped = outcomes and outcomes[-1].added_bytes is None
        outcomes.append(outcomes[-1] if stopped else attempt_apart(entry, in_python, size, loaded))
    tiny, tenth = outcomes
    if tenth.problem or tiny.mark:
        return [*outcomes, tenth]
    projected = max(tenth.seconds, tiny.seconds + 10 * (tenth.seconds - tiny.seconds))
    if projected >= CAP_SECONDS and not entry.command:  # a command's start-up varies too much
        return [*outcomes, Outcome(projected, mark="~" + tenth.mark)]
    return [*outcomes, attempt_apart(entry, in_python, max(loaded), loaded)]


def surveyed(entry: Entry, group: Group, loaded: dict) -> tuple[float, list[str]]:
    """The time to sort by, and the cells of the entry's row."""
    tiny, tenth, large = outcomes = at_each_size(entry, not entry.script, loaded)
    python = [Outcome(), Outcome()]
    for i, size in enumerate([group.tiny, group.large]):
        if entry.script and entry.python and (tiny, large)[i].added_bytes is not None:
            python[i] = attempt_apart(entry, True, size, loaded)
    growth = f"{report.figure(large.seconds / tenth.seconds)}×" if large.memory else ""
    problem = next((outcome.problem for outcome in outcomes + python if outcome.problem), "")
    slower = large.seconds > max(2 * 10**group.power * tenth.seconds, NOISE_SECONDS)
    if not problem and slower:
        problem = f"**grows faster than the {10**group.power}× that it needs**"
    failed = -math.inf if problem.startswith(evlang.LimitError.__name__) else math.inf
    return failed if large.problem else large.seconds, [
        *(f"`{entry.title}`", f"{group.large:,} {group.unit}"),
        *(tiny.time, tenth.time, large.time, growth, tenth.memory, large.memory),
        *(python[0].time, python[1].time, problem),
    ]


def untimed() -> list[str]:
    """The functions and methods that no entry calls."""
    texts = "\n".join(entry.python or "" for group in GROUPS for entry in group.entries)
    patterns = {
        f"{name} {method}".strip(): rf"\b{name}\(" + (method and f".*'{method}'")
        for name in BUILTINS.keys() - evlang.__all__
        for method in (OPERATORS[name].names if name in OPERATORS else [""])
    }
    return sorted(name for name, pattern in patterns.items() if not re.search(pattern, texts))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", metavar="WORD")
    words, rows = parser.parse_args().words, []
    for group in GROUPS:
        entries = [e for e in group.entries if all(w in f"{e.title} {group.unit}" for w in words)]
        if not entries:
            continue
        print(f"{len(entries)} on {group.large:,} {group.unit}", file=sys.stderr)
        try:
            loaded = {n: group.build(n) for n in (group.tiny, group.large // 10, group.large)}
        except Exception as error:
            print(f"Skipped, as the input cannot be built: {error!r}", file=sys.stderr)
            continue
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            rows += [surveyed(entry, group, loaded) for entry in entries]
    print(report.heading(*COLUMNS))
    for _, cells in sorted(rows, reverse=True):
        print(report.line(cells))
    if missing := untimed():
        print(f"\nNo entry times {', '.join(missing)}.")
    print("\n" + report.platform_summary())


if __name__ == "__main__":
    main()
