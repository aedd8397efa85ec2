"""What a computation says besides its result: its working, for `explain`, and its notes."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from evlang.engine.arrays import Array
from evlang.engine.columns import Column
from evlang.engine.errors import plural
from evlang.engine.labels import label_text

T = TypeVar("T")


class Heading(NamedTuple):
    """A line of the working that is not a value. A major one names an operator."""

    text: str
    major: bool = False


class Working:
    """Collects the tables of an `explain`. `focus` is the key of the case or row to show."""

    def __init__(self, focus: Any = None) -> None:
        self.focus = focus
        self.items: list[Any] = []

    def begin(self, title: str) -> None:
        self.items.append(Heading(title, major=True))

    def show(self, title: str, *values: Any) -> None:
        self.items += [Heading(title), *values]

    def pick(self, keys: Column, noun: str, how: str) -> int:
        """The position of the one case or row to show, out of many."""
        position = None if self.focus is None else keys.find(self.focus)
        if position is None and len(keys) > 1:
            first = f"{noun} {label_text(keys[0])}, the first of {len(keys):,}"
            line = f"This is the working for {first}. For another, write `{how}`."
            if not (self.items and isinstance(self.items[0], str)):
                self.items.insert(0, line)
        return position or 0


listener: ContextVar[Working | None] = ContextVar("listener", default=None)
wanted: ContextVar[tuple[object, Array] | None] = ContextVar("wanted", default=None)
"""Inside an `if` over cases (or, with None, over a list): which take this branch. Only their
failures count."""
_log = logging.getLogger("evlang").warning
notify: ContextVar[Callable[[str], object]] = ContextVar("notify", default=_log)
"""Where notes go. Unless told otherwise, Python's logging puts them on standard error."""


@contextmanager
def setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def quietly() -> AbstractContextManager[None]:
    """Without notes, because they were given before or the result lists them."""
    return setting(notify, lambda note: None)


def report_unanswered(count: int, total: int, noun: str, example: str) -> None:
    if count:
        verb = "has" if count == 1 else "have"
        notify.get()(f"{count:,} of {plural(total, noun)} {verb} no answer ({example})")
