"""All that a script prints, as one HTML page that needs no other file."""

import html
import re
from collections.abc import Iterable

from evlang.base.notes import also_noting, notify
from evlang.base.working import Heading
from evlang.display.describe import Piece, describe
from evlang.display.markup import escaped, html_piece
from evlang.display.plots.figures import NoMatplotlib, inline_svg
from evlang.display.plots.terminal import Picture
from evlang.display.spelling import harmless
from evlang.values.table import Table
from evlang.values.value import Value

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2329; max-width: 62rem;
       margin: 2.5rem auto; padding: 0 1.5rem; }
h1 { font-size: 1.7rem; line-height: 1.2; padding-bottom: .5rem; border-bottom: 2px solid #0072b2; }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .6rem; }
h4, h5 { font-size: 1rem; margin: 1.4rem 0 .4rem; }
h1, h2, h4, h5 { break-after: avoid; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .92rem;
        margin: .6rem 0; border-block: 1.5px solid #1c2329; }
th, td { padding: .28rem .7rem; vertical-align: top; }
th { border-bottom: 1px solid #1c2329; }
tbody tr:nth-child(even) { background: #f3f6f8; }
tr, figure { break-inside: avoid; }
figure { margin: 1rem 0; }
svg { max-width: 100%; height: auto; }
pre { line-height: 1.2; overflow-x: auto; }
.remark, .note { color: #55606a; font-size: .88rem; margin: .3rem 0; overflow-wrap: anywhere; }
.note { border-left: 3px solid #e69f00; padding-left: .6rem; }
@page { margin: 18mm; }
@media print {
  body { font-size: 10pt; margin: 0; padding: 0; max-width: none; }
  .wide { overflow: visible; }
  table { font-size: 8.5pt; }
  th, td { padding: .15rem .35rem; overflow-wrap: break-word; }
}
"""
_LONGEST_HEADING = 120


def page(values: Iterable[Value | Heading], digits: int, name: str) -> str:
    """The first text is the title, and later ones are headings. Notes follow the next result."""
    parts: list[str] = []
    notes: list[str] = []
    title = None

    def add_notes() -> None:
        parts.extend(map(_note, notes))
        notes.clear()

    with also_noting(notes.append):
        for value in values:
            if isinstance(value, str) and "\n" not in value and len(value) <= _LONGEST_HEADING:
                tag, title = ("h2", title) if parts else ("h1", value)
                parts.append(f"<{tag}>{escaped(harmless(value))}</{tag}>")
                continue
            parts += _figure(value) or (_block(piece, digits) for piece in describe(value))
            add_notes()
    add_notes()
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{html.escape(harmless(title or name))}</title>",
        f"<style>{_STYLE}</style>",
    ]
    lines = [
        "<!doctype html>",
        "<html>",
        "<head>",
        *head,
        "</head>",
        "<body>",
        *parts,
        "</body>",
        "</html>",
    ]
    return "\n".join(lines) + "\n"


def _note(text: str) -> str:
    marked = re.sub("`(.*?)`", r"<code>\1</code>", escaped(harmless(text)))
    return f'<p class="note">{marked}</p>'


def _block(piece: Piece, digits: int) -> str:
    text = html_piece(piece, digits)
    return f'<div class="wide">{text}</div>' if isinstance(piece, Table) else text


def _figure(value: Value | Heading) -> list[str]:
    """Without matplotlib, a plot stays in characters."""
    if not isinstance(value, Picture):
        return []
    try:
        return [f"<figure>{inline_svg(value.chart, value.look)}</figure>"]
    except NoMatplotlib as error:
        notify(f"{error.message}; {error.hint}")
        return []
