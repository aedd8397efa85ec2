"""`--each`: one run for each of many files, and where its output goes."""

from __future__ import annotations

import glob
import os
import sys
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from evlang.base.errors import EvlangError, plural
from evlang.display.formats import EXTENSIONS
from evlang.display.spelling import harmless
from evlang.files import paths
from evlang.files.paths import File
from evlang.frontends.console import Console
from evlang.frontends.job import Job, WrongCall
from evlang.frontends.workers import Task, outcomes_of
from evlang.language.checker import check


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
    with (
        console.progress(lambda: f"{len(lines):,} of {plural(len(tasks), 'file')} done"),
        ExitStack() as stack,
    ):
        stack.callback(_remove_partial_files, tasks)
        outcomes = stack.enter_context(closing(outcomes_of(tasks, jobs or 1, scheduler)))
        for task, outcome in outcomes:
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
    summary = f"{len(tasks) - failures:,} of {plural(len(tasks), 'file')} done, {failures:,} failed"
    console.write("\n".join([*(lines[task.input] for task in tasks), summary, ""]), sys.stderr)
    return 1 if failures else 0


def _remove_partial_files(tasks: list[Task]) -> None:
    """Those of workers that were stopped as they saved."""
    for task in tasks:
        for leftover in task.output.rglob(f".*{paths.PARTIAL}"):
            leftover.unlink(missing_ok=True)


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
