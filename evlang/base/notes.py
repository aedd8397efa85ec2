"""Notes: what a user should know about a result, although it is no error."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar

from evlang.base.context import setting
from evlang.base.errors import plural

_taker: ContextVar[Callable[[str], object]] = ContextVar(
    "note_taker", default=logging.getLogger("evlang").warning
)
"""Where notes go. Unless told otherwise, Python's logging puts them on standard error."""


def notify(text: str) -> None:
    _taker.get()(text)


def noting(taker: Callable[[str], object]) -> AbstractContextManager[None]:
    return setting(_taker, taker)


def also_noting(taker: Callable[[str], object]) -> AbstractContextManager[None]:
    """Notes go where they went before, too."""
    before = _taker.get()
    return noting(lambda note: (before(note), taker(note)))


def quietly() -> AbstractContextManager[None]:
    """Without notes, because they were given before or the result lists them."""
    return noting(lambda note: None)


def report_unanswered(count: int, total: int, noun: str, example: str) -> None:
    if count:
        verb = "has" if count == 1 else "have"
        notify(f"{count:,} of {plural(total, noun)} {verb} no answer ({example})")


progress = [""]
"""What a long computation is doing. A progress display reads it from another thread."""


def report_progress(text: str) -> None:
    progress[0] = text
