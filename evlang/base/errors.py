"""Errors as data: the engine gives cause and hint, the interpreter adds the place."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self


class Place(NamedTuple):
    """A stretch of a script, by character offsets."""

    script: str
    text: str
    start: int
    end: int


class EvlangError(Exception):
    """A mistake in a script or in its data."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.place: Place | None = None
        self.callers: list[Place] = []
        self.told = False
        """Whether a note has said that some cases have no answer for this reason."""

    def at(self, place: Place) -> "EvlangError":
        """Keep the innermost place."""
        self.place = self.place or place
        return self

    @classmethod
    def like(cls, error: "EvlangError") -> Self:
        """The same error, as one of this class."""
        copy = cls(error.message, error.hint)
        copy.place, copy.callers = error.place, error.callers
        return copy

    def about(self, row: int) -> "EvlangError":
        """The error as one of the cases that share it would have it alone."""
        return self

    def __str__(self) -> str:
        where = ""
        if self.place:
            line = self.place.text.count("\n", 0, self.place.start) + 1
            where = f"{self.place.script}:{line}: "
        return where + self.message + (f" ({self.hint})" if self.hint else "")


class LimitError(EvlangError):
    """A job beyond a stated limit."""


class NoAnswer(EvlangError):
    """The data has no answer, although the script may be right: total conflict, for one."""


def explained(error: BaseException) -> EvlangError:
    """Any exception as a message. One that evlang did not foresee says so."""
    if isinstance(error, EvlangError):
        return error
    if isinstance(error, OSError):
        cause = error.strerror or str(error)
        return EvlangError(f"{error.filename}: {cause}" if error.filename else cause)
    return EvlangError(
        f"evlang failed unexpectedly: {type(error).__name__}: {error}",
        "this is a fault in evlang, not in your script; please report it, with the script",
    )


@contextmanager
def as_messages() -> Iterator[None]:
    """For front ends. Rust libraries panic with exceptions that are not an `Exception`."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, GeneratorExit, BrokenPipeError):
        raise
    except BaseException as error:
        raise explained(error) from None


def listing(names: Iterable[object], last: str = "and", most: int = 12) -> str:
    """`a`, `b` and `c`."""
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def nearest(name: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_folded = {other.casefold(): other for other in known}
    matches = get_close_matches(name.casefold(), by_folded, n=5)
    close = (
        other
        for other in matches
        if _slips(name.casefold(), other) <= min(1 + len(name) // 6, len(name) - 2)
        or other == name.casefold()
    )
    return next((by_folded[other] for other in close), None)


def _slips(typed: str, meant: str) -> int:
    """How many letters are missing, added, wrong or swapped."""
    from difflib import SequenceMatcher

    if min(len(typed), len(meant)) >= 4 and (typed.startswith(meant) or meant.startswith(typed)):
        return 1
    if sorted(typed) == sorted(meant):
        return sum(a != b for a, b in zip(typed, meant)) // 2
    edits = SequenceMatcher(None, typed, meant).get_opcodes()
    return sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")


def suggest(name: str, known: Iterable[str]) -> str | None:
    """A hint for a name that is not among `known`."""
    known = list(known)
    if match := nearest(name, known[:5000]):
        return f"did you mean `{match}`?"
    return f"choose from {listing(known)}" if known else None


def unknown(kind: str, name: str, known: Iterable[str], where: str = "") -> EvlangError:
    return EvlangError(f"unknown {kind} `{name}`{where and ' ' + where}", suggest(name, known))
