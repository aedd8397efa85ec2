"""`--each`: one run for each of many files, in this process, in a pool or on a cluster."""

from __future__ import annotations

import glob
import multiprocessing
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    ProcessPoolExecutor,
    as_completed,
)
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from evlang.base.context import setting
from evlang.base.errors import EvlangError, plural
from evlang.base.limits import guarded
from evlang.base.notes import noting
from evlang.display.formats import EXTENSIONS, stream
from evlang.display.spelling import harmless
from evlang.files import paths
from evlang.files.paths import Diversion, File
from evlang.frontends.console import Console
from evlang.frontends.job import Job, WrongCall
from evlang.language.checker import check
from evlang.language.interpreter import Interpreter


class Task(NamedTuple):
    input: str
    job: Job
    output: Path
    """Without its extension. A folder of this name takes whatever the script saves."""


class Outcome(NamedTuple):
    """Workers hand their text back, so a worker that dies leaves no half-written output."""

    text: str = ""
    notes: tuple[str, ...] = ()
    failure: str | None = None


def perform(task: Task) -> Outcome:
    job, notes = task.job, list[str]()
    saves = Diversion(job.folder / task.output, {})
    try:
        with (
            noting(notes.append),
            setting(paths.diversion, saves),
            guarded(),
        ):
            values = Interpreter().execute(job.script())
            return Outcome(
                "".join(stream(values, job.format, job.digits, shorten=False)), tuple(notes)
            )
    except EvlangError as error:
        return Outcome(failure=str(error).replace("\n", "; "))


def run_each(
    job: Job,
    name: str,
    pattern: str,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    console: Console,
) -> int:
    inputs = [
        path
        for path in sorted(glob.glob(os.path.expanduser(pattern), recursive=True))
        if os.path.isfile(path)
    ]
    if not inputs:
        raise WrongCall(
            f"no file matches `{pattern}`", "quote the pattern, so that the shell leaves it alone"
        )
    job = job._replace(folder=Path.cwd(), file=job.file._replace(path=job.file.path.absolute()))
    extension = EXTENSIONS[job.format]
    tasks = [
        Task(path, job._replace(data=(*job.data, (name, path))), out / stem)
        for path, stem in zip(inputs, output_stems(inputs))
    ]
    taken = {os.path.realpath(path) for path in (*inputs, *(file for _, file in job.data))}
    for task in tasks:
        if os.path.realpath(f"{task.output}{extension}") in taken:
            raise WrongCall(
                f"the output for `{task.input}` would replace an input",
                "choose another `--out` folder",
            )
    for error in check(tasks[0].job.script()):
        raise error

    lines: dict[str, str] = {}
    failures = 0
    with console.progress(lambda: f"{len(lines):,} of {plural(len(tasks), 'file')} done"):
        for task, outcome in _outcomes(tasks, jobs or 1, scheduler):
            failure = outcome.failure or _write(
                File(output := f"{task.output}{extension}", Path(output)), outcome.text
            )
            failures += failure is not None
            result = (
                f"failed  {task.input}: {failure}"
                if failure
                else f"ok      {task.input} → {output}"
            )
            lines[task.input] = "\n".join(
                map(harmless, [result, *(f"        note: {note}" for note in outcome.notes)])
            )
            for leftover in task.output.rglob(f".*{paths.PARTIAL}"):
                leftover.unlink(missing_ok=True)
    summary = f"{len(tasks) - failures:,} of {plural(len(tasks), 'file')} done, {failures:,} failed"
    console.write("\n".join([*(lines[task.input] for task in tasks), summary, ""]), sys.stderr)
    return 1 if failures else 0


def output_stems(inputs: list[str]) -> list[str]:
    """A name for each input's output: its stem or, where that is shared, more of its path."""
    files = [Path(path).absolute() for path in inputs]
    root = os.path.commonpath([file.parent for file in files])
    shared = Counter(file.stem.casefold() for file in files)
    stems, used = [], set()
    for file in files:
        wanted = (
            file.stem
            if shared[file.stem.casefold()] == 1
            else "-".join(file.relative_to(root).parts)
        )
        stem, number = (wanted := wanted.replace(".", "-")), 1  # or a folder could end in `.txt`
        while stem.casefold() in used:
            stem, number = f"{wanted}-{number + 1}", number + 1
        used.add(stem.casefold())
        stems.append(stem)
    return stems


def _write(file: File, text: str) -> str | None:
    try:
        with file.replacing() as temporary:
            temporary.write_text(text, "utf-8", newline="\n")
    except EvlangError as error:
        return error.message
    return None


def _outcomes(
    tasks: list[Task], jobs: int, scheduler: str | None
) -> Iterator[tuple[Task, Outcome]]:
    if scheduler:
        return _spread(tasks, lambda: _cluster(scheduler))
    if jobs == 1:
        return ((task, perform(task)) for task in tasks)
    # Not forked, since polars' threads do not survive that.
    return _spread(
        tasks,
        lambda: ProcessPoolExecutor(min(jobs, len(tasks)), multiprocessing.get_context("spawn")),
    )


def _spread(
    tasks: list[Task], connect: Callable[[], AbstractContextManager[Executor]]
) -> Iterator[tuple[Task, Outcome]]:
    """A process that dies breaks its whole pool, so what was left is tried again, in halves."""
    broken = []
    with connect() as executor:
        futures = {executor.submit(perform, task): task for task in tasks}
        try:
            for future in as_completed(futures):
                task, error = (
                    futures.pop(future),
                    None if future.cancelled() else future.exception(),
                )
                if isinstance(error, BrokenExecutor) and len(tasks) > 1:
                    broken.append(task)
                elif error or future.cancelled():
                    cause = type(error).__name__ if error else "cancelled"
                    yield (
                        task,
                        Outcome(failure=f"its worker stopped ({cause})"),
                    )
                else:
                    yield task, future.result()
        finally:
            for future in futures:
                future.cancel()
    for half in (broken[: len(broken) // 2], broken[len(broken) // 2 :]):
        yield from _spread(half, connect) if half else ()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        hint = 'run `pip install distributed`, or in a clone `pip install ".[cluster]"`'
        raise EvlangError("`--scheduler` needs Dask", hint) from None
    connect: Callable[..., Any] = Client
    try:
        client = connect(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EvlangError(f"cannot reach the scheduler at `{address}`: {error}") from None
    with client, client.get_executor(pure=False) as executor:
        yield executor
