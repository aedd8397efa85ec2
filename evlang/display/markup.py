"""Markdown, LaTeX and HTML. Users' text is escaped, so that it stays text."""

from __future__ import annotations

import html
import re
from collections.abc import Callable

from evlang.display.cells import column_texts, harmless, is_numeric
from evlang.display.describe import Block, Code, Plain
from evlang.display.text import block_text, padded, shortened
from evlang.engine.columns import Column, Labels
from evlang.engine.tables.table import Table
from evlang.engine.working import Heading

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


def _line(block: Heading | Plain, digits: int) -> str:
    return harmless(block.text) if isinstance(block, Heading) else block_text(block, digits, False)


def markdown(block: Block, digits: int) -> str:
    if isinstance(block, Code):
        text = block_text(block, digits)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}\n{text}\n{fence}"
    if not isinstance(block, Table):
        text = _markdown(_line(block, digits))
        if isinstance(block, Heading):
            return f"### {text}" if block.major else f"**{text}**"
        return re.sub(r"(?m)^\s*(\d*)([#*+=]|-(?!\d)|(?<=\d)[.)](?!\d))", r"\1\\\2", text)
    columns = []
    for name, column in block.columns.items():
        right = is_numeric(column)
        cells = padded([*_cells(name, column, digits, _markdown), "---"], right)
        size = len(cells.pop())
        columns.append([cells[0], "-" * (size - 1) + (":" if right else "-"), *cells[1:]])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns))


def latex(block: Block, digits: int) -> str:
    if isinstance(block, Code):
        lines = [_latex(line).replace(" ", "~") for line in block_text(block, digits).split("\n")]
        return "{\\ttfamily\\noindent\n" + "\\\\\n".join(line or "~" for line in lines) + "\\par}"
    if not isinstance(block, Table):
        text = _latex(_line(block, digits))
        return f"\\textbf{{{text}}}" if isinstance(block, Heading) else text
    columns = [
        padded(_cells(n, c, digits, _latex), is_numeric(c)) for n, c in block.columns.items()
    ]
    rows = [" & ".join(row) + r" \\" for row in zip(*columns)]
    alignment = "".join("r" if is_numeric(column) else "l" for column in block.columns.values())
    lines = [f"\\begin{{tabular}}{{{alignment}}}", r"\toprule", *rows[:1], r"\midrule", *rows[1:]]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _html(text: str) -> str:
    return html.escape(text).replace("$", "<span>$</span>")  # notebooks would typeset $…$


def html_block(block: Block, digits: int, shorten: bool = False) -> str:
    if isinstance(block, Code):
        return f"<pre>{_html(block_text(block, digits))}</pre>"
    if not isinstance(block, Table):
        tag = ("h4" if block.major else "h5") if isinstance(block, Heading) else "p"
        return f"<{tag}>{_html(_line(block, digits))}</{tag}>"
    table, gap = shortened(block) if shorten else (block, None)
    columns = []
    for name, column in table.columns.items():
        header, *cells = _cells(name, column, digits, _html)
        cells[gap or 0 : gap or 0] = ["…"] * bool(gap)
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
    return "\n".join(lines + [f"<p>{len(block):,} rows</p>"] * bool(gap))
