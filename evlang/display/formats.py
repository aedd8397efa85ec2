"""The output formats, and the spacing between one printed value and the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from evlang.base.errors import unknown
from evlang.base.working import Heading
from evlang.display.describe import Piece, Plain, Remark, as_table, describe
from evlang.display.text import piece_text
from evlang.values.table import Table
from evlang.values.value import Value

EXTENSIONS = {
    "text": ".txt",
    "json": ".json",
    "csv": ".csv",
    "markdown": ".md",
    "latex": ".tex",
    "html": ".html",
}


def render(value: Any, format: str = "text", digits: int = 4, shorten: bool = True) -> str:
    return "".join(stream([value], format, digits, shorten)).removesuffix("\n")


def document(
    values: Iterable[Value | Heading], format: str, digits: int, shorten: bool, name: str
) -> Iterator[str]:
    """As `stream`, for all that a script prints or a file holds. In HTML that is a whole page."""
    if format == "html":
        from evlang.display.page import page

        yield page(values, digits, name)
    else:
        yield from stream(values, format, digits, shorten)


def stream(
    values: Iterable[Value | Heading], format: str, digits: int, shorten: bool = True
) -> Iterator[str]:
    """Whole lines, as the values come. Only text and HTML shorten long tables."""
    if format not in EXTENSIONS:
        raise unknown("format", format, EXTENSIONS)
    if format == "json":
        from evlang.display.json_text import json_text

        yield from (json_text(value) + "\n" for value in values)
        return
    last: tuple[Piece, str] | None = None
    for value in values:
        for piece in _csv_pieces(value) if format == "csv" else describe(value):
            text = _piece(piece, format, digits, shorten)
            tight = format == "text" and last is not None and _follows_closely(*last, piece, text)
            yield ("" if last is None or tight else "\n") + text + "\n"
            last = piece, text


def _follows_closely(before: Piece, its_text: str, piece: Piece, text: str) -> bool:
    """A title keeps its value with it, and single lines need no gaps."""
    if isinstance(before, Remark):
        return isinstance(piece, Remark)
    if isinstance(before, Heading):
        return not before.major and not isinstance(piece, Heading)
    if not isinstance(before, Plain) or isinstance(piece, Heading):
        return False
    is_title, next_is_title = (
        isinstance(b, Plain) and isinstance(b.value, str) for b in (before, piece)
    )
    return is_title or ("\n" not in its_text + text and not next_is_title)


def _csv_pieces(value: Value | Heading) -> list[Piece]:
    table = None if isinstance(value, str | int | float | Heading | None) else as_table(value)
    return describe(value) if table is None else [table]


def _piece(piece: Piece, format: str, digits: int, shorten: bool) -> str:
    if format == "text":
        return piece_text(piece, digits, shorten)
    if format == "csv":
        from evlang.files.writing import delimited

        if isinstance(piece, Table):
            return delimited(piece).removesuffix("\n")
        cell = piece.value if isinstance(piece, Plain) else piece.text
        return delimited(as_table([cell]) or Table({}), header=False).removesuffix("\n")
    from evlang.display import latex, markup

    if format == "html":
        return markup.html_piece(piece, digits, shorten)
    return (markup.markdown if format == "markdown" else latex.latex)(piece, digits)
