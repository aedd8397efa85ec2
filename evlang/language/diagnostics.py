"""The one renderer of errors."""

from __future__ import annotations

from evlang.base.errors import EvlangError, Place
from evlang.display.spelling import harmless
from evlang.values.labels import width

_CONTEXT = 60
"""How many characters of a long line to show on each side."""


def position(place: Place) -> tuple[int, int]:
    """Line and column, counted from 1."""
    return place.text.count("\n", 0, place.start) + 1, place.start - place.text.rfind(
        "\n", 0, place.start
    )


def draw(error: EvlangError, colour: bool = False) -> str:
    def paint(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    first, *details = error.message.split("\n")
    lines = [paint("error", "1;31") + paint(f": {harmless(first)}", "1")]
    margin = ""
    if place := error.place:
        line, column = position(place)
        margin = " " * (len(str(line)) + 1)
        source = place.text.split("\n")[line - 1].replace("\t", " ")
        before, after = source[: column - 1], source[column - 1 :]
        marked = after[: min(place.end - place.start, 2 * _CONTEXT)].rstrip()
        if len(before) > _CONTEXT + 20:
            before = "…" + before[-_CONTEXT:]
        if len(after) > len(marked) + _CONTEXT:
            after = after[: len(marked) + _CONTEXT] + "…"
        carets = " " * width(harmless(before)) + paint(
            "^" * max(1, width(harmless(marked))), "1;31"
        )
        lines += [
            f"{margin}{paint('-->', '34')} {harmless(place.script)}:{line}:{column}",
            paint(f"{margin} |", "34"),
            f"{paint(f' {line} |', '34')} {harmless(before + after)}".rstrip(),
            f"{paint(f'{margin} |', '34')} {carets}",
        ]
    notes = [harmless(detail) for detail in details]
    notes += [f"called at {harmless(c.script)}:{position(c)[0]}" for c in error.callers[-3:]]
    notes += [f"help: {harmless(error.hint)}"] if error.hint else []
    return "\n".join(lines + [f"{margin} {paint('=', '34')} {note}" for note in notes])
