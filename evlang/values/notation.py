"""Numbers and intervals as people write them."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from evlang.values.columns import Interval, Intervals, Labels, Numbers, numeric
from evlang.values.labels import label_text
from evlang.values.value import Value, is_number

_NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"


INTERVAL = rf"\[\s*(?P<low>{_NUMBER}|\*)\s*[,;]\s*(?P<high>{_NUMBER}|\*)\s*\]"


_CELL = re.compile(
    rf"(?P<sign>[<>]=?)?\s*(?P<number>{_NUMBER})(\s*(±|\+/-)\s*(?P<spread>[0-9]+\.?[0-9]*))?(?P<percent>\s*%)?"
    rf"|{INTERVAL}"
)
_PLAIN = str.maketrans(
    {"≤": "<=", "≥": ">=", "⩽": "<=", "⩾": ">=", "−": "-"}
    | {chr(0xFEE0 + c): chr(c) for c in range(33, 127)}
)
NUMBER_STARTS = frozenset("0123456789+-.<>[#") | {
    chr(c) for c, plain in _PLAIN.items() if not plain.isalpha()
}


def ends_of(text: str) -> tuple[float, float] | None:
    """The ends of a number or an interval, with NaN for an unknown one; None for any other text."""
    if text[:1] not in NUMBER_STARTS or not (found := _CELL.fullmatch(text.translate(_PLAIN))):
        return None
    if found["number"]:
        centre = Decimal(found["number"]) if found["percent"] or found["spread"] else None
        low = high = float(found["number"])
        if centre is not None and math.isfinite(low):  # in decimals, so that 7% is exactly 0.07
            spread, scale = Decimal(found["spread"] or 0), 100 if found["percent"] else 1
            low, high = float((centre - spread) / scale), float((centre + spread) / scale)
        if sign := found["sign"]:
            low, high = (math.nan, high) if sign[0] == "<" else (low, math.nan)
    else:
        low, high = (float(end.replace("*", "nan")) for end in (found["low"], found["high"]))
    return None if math.isinf(low) or math.isinf(high) else (low, high)


_END = rf"{_NUMBER}|[+-]?[0-9]+,(?:[0-9]{{1,2}}|[0-9]{{4,}})|0,[0-9]{{3}}"
_ENDLESS = r"[+-]?(?:∞|[Ii]nf)"
_BRACKETED = [
    re.compile(rf"([\[(])\s*({end}|{_ENDLESS})\s*{between}\s*({end}|{_ENDLESS})\s*([\])])")
    for end, between in ((_NUMBER, ","), (_END, "[;:]"))
]
STRICT = re.compile("[<>＜＞](?![=＝])")
_TILDE = re.compile(rf"({_END})\s*[~〜]\s*({_END})")
RANGE = re.compile(rf"({_END})\s*(?:[-–—]|to)\s*({_END})")
"""`36-48`, which may as well be a code or a date, and so is an interval only where one is due."""
BELOW_DETECTION = re.compile(rf"({_END}) ?L")
"""`0.03L`: below the detection limit 0.03, as Chinese laboratories write it."""


class Printed(NamedTuple):
    """An interval as papers print it. An end that is not given is NaN."""

    low: float
    high: float
    low_open: bool = False
    high_open: bool = False


def _end(text: str) -> float:
    return math.nan if re.fullmatch(_ENDLESS, text) else float(text.replace(",", "."))


def printed(text: str, also: re.Pattern[str] | None = None) -> Printed | None:
    """`[a, b)`, `(a, b]`, `a~b` or `[a : b]`. It may `also` be a RANGE, or BELOW_DETECTION."""
    text = text.translate(_PLAIN)
    if found := _BRACKETED[0].fullmatch(text) or _BRACKETED[1].fullmatch(text):
        low, high = _end(found[2]), _end(found[3])
        return None if low > high else Printed(low, high, found[1] == "(", found[4] == ")")
    if found := _TILDE.fullmatch(text) or (also and also.fullmatch(text)):
        ends = sorted(map(_end, found.groups()))  # standards print falling ranges too: 7.5~6
        return Printed(ends[0] if len(ends) == 2 else math.nan, ends[-1])
    return None


def interval_in(cell: Value, also: re.Pattern[str] | None = None) -> Printed | None:
    """Any cell that stands for a number or an interval, in whatever notation."""
    if isinstance(cell, str):
        ends = ends_of(cell) or (
            ends_of(cell.replace(",", ".")) if re.fullmatch(rf"[<>≤≥=\s]*({_END})", cell) else None
        )
        strict = bool(STRICT.match(cell))
        return _limit(*ends, strict) if ends else printed(cell, also)
    pair = cell if isinstance(cell, list) else [cell, cell]
    if len(pair) != 2 or not all(end is None or is_number(end) for end in pair):
        return None
    low, high = np.array(pair, float).tolist()
    return _limit(low, high, getattr(cell, "strict", False))


def _limit(low: float, high: float, strict: bool) -> Printed:
    return Printed(low, high, strict and math.isnan(high), strict and math.isnan(low))


def as_intervals(column: Labels, also: re.Pattern[str] | None = None) -> Numbers | Intervals | None:
    """A column of texts as numbers, if each of its cells can be read so."""
    if (
        interval_in(column[int(np.argmax(column.codes >= 0))] if len(column) else None, also)
        is None
    ):
        return None
    codes, firsts = column.distinct
    cells = [interval_in(cell, also) for cell in column.pick(firsts)]
    if None in cells:
        return None
    low, high = np.array(cells, float).reshape(-1, 4)[codes, :2].T.copy()
    return numeric(low, high)


def reading_text(cell: Value) -> str:
    """As `label_text`, but `<2` and `>15` keep their signs."""
    if not (isinstance(cell, Interval) and cell.strict):
        return label_text(cell)
    return f"<{label_text(cell[1])}" if cell[0] is None else f">{label_text(cell[0])}"
