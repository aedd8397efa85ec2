"""The output formats, and the spacing between one printed value and the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from evlang.display.describe import Block, Plain, as_table, describe
from evlang.display.text import block_text
from evlang.engine.errors import unknown
from evlang.engine.tables.table import Table
from evlang.engine.working import Heading

EXTENSIONS = {"text": ".txt", "json": ".json", "csv": ".csv", "markdown": ".md", "latex": ".tex"}


def render(value: Any, format: str = "text", digits: int = 4, shorten: bool = True) -> str:
    return "".join(stream([value], format, digits, shorten)).removesuffix("\n")


def stream(values: Iterable[Any], format: str, digits: int, shorten: bool = True) -> Iterator[str]:
    """Whole lines, as the values come. Only text and HTML shorten long tables."""
    if format not in (*EXTENSIONS, "html"):
        raise unknown("format", format, [*EXTENSIONS, "html"])
    if format == "json":
        from evlang.display.json_text import json_text

        yield from (json_text(value) + "\n" for value in values)
        return
    last: tuple[Block, str] | None = None
    for value in values:
        for block in _csv_blocks(value) if format == "csv" else describe(value):
            text = _block(block, format, digits, shorten)
            tight = format == "text" and last is not None and _follows_closely(*last, block, text)
            yield ("" if last is None or tight else "\n") + text + "\n"
            last = block, text


def _follows_closely(before: Block, its_text: str, block: Block, text: str) -> bool:
    """A title keeps its value with it, and single lines need no gaps."""
    if isinstance(before, Heading):
        return not before.major and not isinstance(block, Heading)
    if not isinstance(before, Plain) or isinstance(block, Heading):
        return False
    is_title, next_is_title = (
        isinstance(b, Plain) and isinstance(b.value, str) for b in (before, block)
    )
    return is_title or ("\n" not in its_text + text and not next_is_title)


def _csv_blocks(value: Any) -> list[Block]:
    single = isinstance(value, str | int | float | Heading | None)
    table = None if single else as_table(value)
    return describe(value) if table is None else [table]


def _block(block: Block, format: str, digits: int, shorten: bool) -> str:
    if format == "text":
        return block_text(block, digits, shorten)
    if format == "csv":
        from evlang.files.writing import delimited

        if isinstance(block, Table):
            return delimited(block).removesuffix("\n")
        cell = block.value if isinstance(block, Plain) else block.text
        return delimited(as_table([cell]) or Table({}), header=False).removesuffix("\n")
    from evlang.display import markup

    if format == "html":
        return markup.html_block(block, digits, shorten)
    return (markup.markdown if format == "markdown" else markup.latex)(block, digits)
