"""Running the tasks of `--each`: in this process, in a pool or on a cluster."""

import multiprocessing
import signal
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any, NamedTuple

from evlang.base.context import setting
from evlang.base.errors import EvlangError, as_messages
from evlang.base.limits import guarded
from evlang.base.notes import noting
from evlang.base.version import VERSION
from evlang.display.formats import document
from evlang.files import paths
from evlang.files.paths import Diversion
from evlang.frontends.job import Job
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


def perform(task: Task, version: str = VERSION) -> Outcome:
    if version != VERSION:
        return Outcome(failure=f"its worker has evlang {VERSION}, and this is {version}")
    job, notes = task.job, list[str]()
    saves = Diversion(job.folder / task.output, {})
    try:
        with (
            noting(notes.append),
            setting(paths.diversion, saves),
            as_messages(),
            guarded(),
        ):
            values = Interpreter().execute(job.script())
            return Outcome(
                "".join(document(values, job.format, job.digits, False, Path(task.input).stem)),
                tuple(notes),
            )
    except EvlangError as error:
        return Outcome(failure=str(error).replace("\n", "; "))


def outcomes_of(
    tasks: list[Task], jobs: int, scheduler: str | None
) -> Generator[tuple[Task, Outcome], None, None]:
    if scheduler:
        return _spread(tasks, lambda: _cluster(scheduler))
    if jobs == 1:
        return ((task, perform(task)) for task in tasks)
    return _spread(tasks, lambda: _pool(min(jobs, len(tasks))))


def _spread(
    tasks: list[Task], connect: Callable[[], AbstractContextManager[Executor]]
) -> Generator[tuple[Task, Outcome], None, None]:
    """A process that dies breaks its whole pool, so what was left is tried again, in halves."""
    broken = []
    with connect() as executor:
        futures = {executor.submit(perform, task, VERSION): task for task in tasks}
        try:
            for future in as_completed(futures):
                task = futures.pop(future)
                error = None if future.cancelled() else future.exception()
                if isinstance(error, BrokenExecutor) and len(tasks) > 1:
                    broken.append(task)
                elif error or future.cancelled():
                    yield task, Outcome(failure=_why_lost(error))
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
    with client:
        _require_same_version(client)
        yield client.get_executor(pure=False)


def _require_same_version(client: Any) -> None:
    """Asked through the standard library, since another evlang may not unpickle a task at all."""
    for worker, found in client.run(installed_version, "evlang", on_error="return").items():
        if found != VERSION:
            has = f"evlang {found}" if isinstance(found, str) else "no evlang"
            raise EvlangError(
                f"the worker at {worker} has {has}, and this is {VERSION}",
                "install the same version on every worker",
            )


def _why_lost(error: BaseException | None) -> str:
    """Dask cancels what is left when its scheduler goes away."""
    kind = type(error).__name__
    if error is None or "Cancelled" in kind or "CommClosed" in kind:
        return "the connection to the scheduler was lost"
    if isinstance(error, ImportError | AttributeError | TypeError):
        return (
            f"its worker could not load the job, so it may have another version of evlang ({error})"
        )
    return f"its worker stopped ({kind})"


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    """Ctrl-C is for this process alone, which then ends the workers wherever they are."""
    before = set(multiprocessing.active_children())
    # Not forked, since polars' threads do not survive that.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - before:
                worker.terminate()
            raise
