"""Markdown and HTML. Users' text is escaped, so that it stays text."""

from __future__ import annotations

import html
import re
from collections.abc import Callable

from evlang.base.working import Heading
from evlang.display.describe import Code, Piece, Plain, Remark
from evlang.display.spelling import column_texts, harmless, is_numeric
from evlang.display.text import padded, piece_text, shortened
from evlang.values.columns import Column, Labels
from evlang.values.table import Table

_MARKDOWN = re.compile(r"[\\`|\[\]<>&~$]|(?<![^\W_])_|_(?![^\W_])|\*(?=.)|(?<=.)\*")


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def _cells(name: str, column: Column, digits: int, escape: Callable[[str], str]) -> list[str]:
    cells = column_texts(column, digits)
    safe = {cell: escape(cell) for cell in (set(cells) if isinstance(column, Labels) else {"*"})}
    if any(cell != text for cell, text in safe.items()):
        cells = [safe.get(cell, cell) for cell in cells]
    return [escape(harmless(name)), *cells]


def line_of(piece: Heading | Plain | Remark, digits: int) -> str:
    return (
        harmless(piece.text)
        if isinstance(piece, Heading | Remark)
        else piece_text(piece, digits, False)
    )


def markdown(piece: Piece, digits: int) -> str:
    if isinstance(piece, Code):
        text = piece_text(piece, digits)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}\n{text}\n{fence}"
    if not isinstance(piece, Table):
        text = _markdown(line_of(piece, digits))
        if isinstance(piece, Heading):
            return f"### {text}" if piece.major else f"**{text}**"
        return re.sub(r"(?m)^\s*(\d*)([#*+=]|-(?!\d)|(?<=\d)[.)](?!\d))", r"\1\\\2", text)
    columns = []
    for name, column in piece.columns.items():
        right = is_numeric(column)
        cells = padded([*_cells(name, column, digits, _markdown), "---"], right)
        size = len(cells.pop())
        columns.append([cells[0], "-" * (size - 1) + (":" if right else "-"), *cells[1:]])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns))


def escaped(text: str) -> str:
    return html.escape(text).replace("$", "<span>$</span>")  # notebooks would typeset $…$


def html_piece(piece: Piece, digits: int, shorten: bool = False) -> str:
    if isinstance(piece, Code):
        return f"<pre>{escaped(piece_text(piece, digits))}</pre>"
    if not isinstance(piece, Table):
        tag = ("h4" if piece.major else "h5") if isinstance(piece, Heading) else "p"
        style = ' class="remark"' * isinstance(piece, Remark)
        text = escaped(line_of(piece, digits)).replace("\n", "<br>")
        return f"<{tag}{style}>{text}</{tag}>"
    table, gap = shortened(piece) if shorten else (piece, None)
    columns = []
    for name, column in table.columns.items():
        header, *cells = _cells(name, column, digits, escaped)
        if gap:
            cells.insert(gap, "…")
        style = f'style="text-align: {"right" if is_numeric(column) else "left"}"'
        columns.append(
            [f"<th {style}>{header}</th>", *(f"<td {style}>{cell}</td>" for cell in cells)]
        )
    rows = [f"<tr>{''.join(row)}</tr>" for row in zip(*columns)]
    lines = [
        "<table>",
        "<thead>",
        *rows[:1],
        "</thead>",
        "<tbody>",
        *rows[1:],
        "</tbody>",
        "</table>",
    ]
    return "\n".join([*lines, f"<p>{len(piece):,} rows</p>"] if gap else lines)
