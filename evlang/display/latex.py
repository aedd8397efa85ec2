"""LaTeX that pdflatex compiles with the package booktabs. Users' text is escaped."""

import re
import unicodedata
from html.entities import name2codepoint

import numpy as np

from evlang.base.errors import EvlangError
from evlang.base.working import Heading
from evlang.display.describe import Code, Piece
from evlang.display.markup import line_of
from evlang.display.spelling import column_texts, harmless, is_numeric
from evlang.display.text import padded, piece_text
from evlang.values.columns import Column, Labels, Numbers
from evlang.values.table import Table
from evlang.values.value import is_number

_MATH = {
    "≥": "geq", "≤": "leq", "≠": "neq", "≈": "approx", "±": "pm", "×": "times", "·": "cdot",
    "∅": "emptyset", "∞": "infty", "∈": "in", "∩": "cap", "∪": "cup", "⊂": "subset", "→": "to",
    "⊆": "subseteq", "←": "leftarrow", "√": "surd", "∑": "sum", "µ": "mu", "•": "bullet",
    "⩾": "geq", "⩽": "leq", "ς": "varsigma", "ϕ": "phi", "Ω": "Omega",
}  # fmt: skip
_SYMBOLS = (
    {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # after \\ they would be read as its arguments
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "…": r"\dots{}"}
    | {"′": "$'$", "−": "$-$", '"': "''", "℃": "°C"}
    | {symbol: f"$\\{name}$" for symbol, name in _MATH.items()}
    | {digit: f"$_{place}$" for place, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {digit: f"$^{place}$" for place, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {"⁺": "$^+$", "⁻": "$^-$"}
)
# TeX has no names for the Greek capitals that look like Latin ones.
_GREEK = {
    chr(code): f"$\\{name}$"
    for name, code in name2codepoint.items()
    if 0x391 <= code <= 0x3C9 and name != "sigmaf"
} | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo"))
_DRAWING = dict(zip("█▒▓░●•│┊└─▏▎▍▌▋▊▉", "#%@.oo|:+-   ####"))
_ESCAPES = str.maketrans(_GREEK | _SYMBOLS)
_CHINESE = (
    r"% Chinese text needs \usepackage{CJKutf8} and \begin{CJK}{UTF8}{gbsn} ... \end{CJK},"
    "\n"
    r"% or xelatex with \usepackage{ctex}."
)


def _escaped(text: str) -> str:
    text = re.sub(
        "[\u2160-\u217f\uff01-\uff5e]", lambda found: unicodedata.normalize("NFKC", found[0]), text
    )
    return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))


def latex(piece: Piece, digits: int, caption: str | None = None, label: str | None = None) -> str:
    """With a caption or a label, a table floats."""
    if isinstance(piece, Code):
        drawn = piece_text(piece, digits).translate(str.maketrans(_DRAWING))
        lines = [_escaped(line).replace(" ", "~") for line in drawn.split("\n")]
        text = (
            "{\\ttfamily\\footnotesize\\noindent\n"
            + "\\\\\n".join(f"\\mbox{{}}{line}" for line in lines)
            + "\\par}"
        )
    elif isinstance(piece, Table):
        text = _floating(_tabular(piece, digits), caption, label)
    else:
        text = _escaped(line_of(piece, digits))
        text = f"\\textbf{{{text}}}" if isinstance(piece, Heading) else text
    return f"{_CHINESE}\n{text}" if re.search("[\u3000-\u9fff]", text) else text


def _floating(tabular: str, caption: str | None, label: str | None) -> str:
    if caption is None and label is None:
        return tabular
    if label is not None and not re.fullmatch(r"[\w:./-]+", label, re.ASCII):
        raise EvlangError(f"`{label}` cannot be a LaTeX label", "use letters, digits and `:._-`")
    lines = [r"\begin{table}", r"\centering", f"\\caption{{{_escaped(harmless(caption or ''))}}}"]
    lines += [f"\\label{{{label}}}"] if label else []
    return "\n".join([*lines, tabular, r"\end{table}"])


def _tabular(table: Table, digits: int) -> str:
    columns = [
        padded([_name(name), *_cells(name, c, digits)], is_numeric(c))
        for name, c in table.columns.items()
    ]
    rows = [" & ".join(row) + r" \\" for row in zip(*columns)]
    alignment = "".join("r" if is_numeric(column) else "l" for column in table.columns.values())
    lines = [
        f"\\begin{{tabular}}{{{alignment or 'l'}}}",
        r"\toprule",
        *rows[:1],
        r"\midrule",
        *rows[1:],
    ]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _name(name: str) -> str:
    return _escaped({"*": "Θ", "{}": "∅"}.get(name) or harmless(name))


def _cells(name: str, column: Column, digits: int) -> list[str]:
    texts = column_texts(column, digits)
    if isinstance(column, Labels):
        numbers = (
            [row for row, cell in enumerate(column) if is_number(cell)]
            if column.kinds & {int, float}
            else []
        )
        spelt = dict(
            zip(numbers, _cells(name, Numbers(np.array([column[row] for row in numbers])), digits))
        )
        words = {
            text: _name(text) if name == "set" or text == "{}" else _escaped(text)
            for text in set(texts)
        }
        gaps = column.missing().tolist()
        return [
            "--" if gaps[row] else spelt.get(row) or words[text] for row, text in enumerate(texts)
        ]
    return [_number(text, digits) for text in texts]


def _number(text: str, digits: int) -> str:
    """One too small for the column's decimals is given as a bound, not with an exponent."""
    if text == "*":
        return "--"
    if text[0] == "[":
        return _escaped(text)
    if "e-" in text:
        least = f"{10.0**-digits:.{digits}f}"
        return f"$>-${least}" if text[0] == "-" else f"$<${least}"
    return text.replace("-", "$-$")
