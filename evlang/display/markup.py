"""Markdown, LaTeX and HTML. Users' text is escaped, so that it stays text."""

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
_LATEX = str.maketrans(
    {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # after \\ they would be read as its arguments
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "…": r"\dots{}"}
    | {"Θ": r"$\Theta$", "Ω": r"$\Omega$", "λ": r"$\lambda$", "σ": r"$\sigma$"}
    | {"′": "$'$", "₀": "$_0$", "−": "$-$"}
)


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(_LATEX))


def _cells(name: str, column: Column, digits: int, escape: Callable[[str], str]) -> list[str]:
    cells = column_texts(column, digits)
    escaped = {cell: escape(cell) for cell in (set(cells) if isinstance(column, Labels) else {"*"})}
    if any(cell != safe for cell, safe in escaped.items()):
        cells = [escaped.get(cell, cell) for cell in cells]
    if escape is _latex and not isinstance(column, Labels):
        cells = [_latex(cell) if cell[0] == "[" else cell for cell in cells]
    return [escape(harmless(name)), *cells]


def _line(piece: Heading | Plain | Remark, digits: int) -> str:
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
        text = _markdown(_line(piece, digits))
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


def latex(piece: Piece, digits: int) -> str:
    if isinstance(piece, Code):
        lines = [_latex(line).replace(" ", "~") for line in piece_text(piece, digits).split("\n")]
        return "{\\ttfamily\\noindent\n" + "\\\\\n".join(line or "~" for line in lines) + "\\par}"
    if not isinstance(piece, Table):
        text = _latex(_line(piece, digits))
        return f"\\textbf{{{text}}}" if isinstance(piece, Heading) else text
    columns = [
        padded(_cells(n, c, digits, _latex), is_numeric(c)) for n, c in piece.columns.items()
    ]
    rows = [" & ".join(row) + r" \\" for row in zip(*columns)]
    alignment = "".join("r" if is_numeric(column) else "l" for column in piece.columns.values())
    lines = [f"\\begin{{tabular}}{{{alignment}}}", r"\toprule", *rows[:1], r"\midrule", *rows[1:]]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _html(text: str) -> str:
    return html.escape(text).replace("$", "<span>$</span>")  # notebooks would typeset $…$


def html_piece(piece: Piece, digits: int, shorten: bool = False) -> str:
    if isinstance(piece, Code):
        return f"<pre>{_html(piece_text(piece, digits))}</pre>"
    if not isinstance(piece, Table):
        tag = ("h4" if piece.major else "h5") if isinstance(piece, Heading) else "p"
        return f"<{tag}>{_html(_line(piece, digits))}</{tag}>"
    table, gap = shortened(piece) if shorten else (piece, None)
    columns = []
    for name, column in table.columns.items():
        header, *cells = _cells(name, column, digits, _html)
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
