"""The working that operators report while `explain` listens."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any, NamedTuple, Protocol


class Heading(NamedTuple):
    """A line of the working that is not a value. A major one names an operator."""

    text: str
    major: bool = False


class Keys(Protocol):
    """The keys of some cases or rows."""

    def __len__(self) -> int: ...

    def find(self, value: object) -> int | None: ...

    def text(self, position: int) -> str: ...


class Working:
    """Collects the tables of an `explain`. `focus` is the key of the case or row to show."""

    def __init__(self, focus: object = None) -> None:
        self.focus = focus
        self.items: list[Any] = []

    def begin(self, title: str) -> None:
        self.items.append(Heading(title, major=True))

    def show(self, title: str, *values: object) -> None:
        self.items += [Heading(title), *values]

    def wanted(self, keys: Keys) -> int | None:
        """The position of the case or row that the user asked for, if it is among these."""
        return None if self.focus is None else keys.find(self.focus)

    def pick(self, keys: Keys, noun: str, how: str) -> int:
        """The position of the one case or row to show, out of many."""
        position = self.wanted(keys)
        if position is None and len(keys) > 1:
            first = f"{noun} {keys.text(0)}, the first of {len(keys):,}"
            line = f"This is the working for {first}. For another, write `{how}`."
            if not (self.items and isinstance(self.items[0], str)):
                self.items.insert(0, line)
        return position or 0


listener: ContextVar[Working | None] = ContextVar("listener", default=None)
