"""Plain text, to read and to paste into reports."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

import numpy as np

from evlang.base.working import Heading
from evlang.display.describe import Code, Piece, Plain, Remark
from evlang.display.spelling import column_texts, harmless, inline, is_numeric
from evlang.values.labels import width
from evlang.values.table import Table

_LONGEST, _HEAD, _TAIL = 40, 15, 5
_WIDEST_RECORD = 100


def padded(cells: Sequence[str], right: bool) -> list[str]:
    if all(map(str.isascii, cells)):
        size = max(map(len, cells))
        return [cell.rjust(size) if right else cell.ljust(size) for cell in cells]
    widths = list(map(width, cells))
    size = max(widths)
    return [
        " " * (size - w) + cell if right else cell + " " * (size - w)
        for cell, w in zip(cells, widths)
    ]


def shortened(table: Table) -> tuple[Table, int | None]:
    """A long table's head and tail, and the row before which the rest is left out."""
    count = len(table)
    if count <= _LONGEST:
        return table, None
    return table.take(np.r_[:_HEAD, count - _TAIL : count]), _HEAD


def table_text(whole: Table, digits: int, shorten: bool = True) -> str:
    table, gap = shortened(whole) if shorten else (whole, None)
    columns = []
    for name, column in table.columns.items():
        cells = column_texts(column, digits, shorten)
        if gap:
            cells.insert(gap, "…")
        columns.append(padded([harmless(name), *cells], is_numeric(column) and name != table.key))
    lines = ["  ".join(row).rstrip() for row in zip(*columns)]
    if len(table) == 1 and width(lines[0]) > _WIDEST_RECORD:
        names = padded([column[0].strip() for column in columns], right=False)
        lines = [f"{name}  {column[1].strip()}".rstrip() for name, column in zip(names, columns)]
    if gap is not None or not len(whole):
        lines.append(f"({len(whole):,} rows)")
    return "\n".join(lines)


def piece_text(piece: Piece, digits: int, shorten: bool = True) -> str:
    if isinstance(piece, Heading):
        return f"── {harmless(piece.text)} ──" if piece.major else f"{harmless(piece.text)}:"
    if isinstance(piece, Remark):
        return textwrap.fill(harmless(piece.text), _WIDEST_RECORD, subsequent_indent="  ")
    if isinstance(piece, Plain | Code):
        text = piece.text if isinstance(piece, Code) else piece.value
        if not isinstance(text, str):
            return inline(text, digits, shorten)
        return "\n".join(map(harmless, text.split("\n")))
    return table_text(piece, digits, shorten)
