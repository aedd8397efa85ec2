"""Numbers and other cells as short texts."""

from __future__ import annotations

import re

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import plural
from evlang.engine.evidence.mass import Mass
from evlang.values.carriers import cases_of
from evlang.values.columns import Column, Intervals, Labels, Numbers
from evlang.values.labels import label_source, label_text, number_text, quoted
from evlang.values.table import Structure
from evlang.values.value import is_number, kind_of

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_LIST = 40


def harmless(text: str) -> str:
    """With control codes spelt out, so that a terminal shows them and does not obey them."""
    return text if text.isprintable() else _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def _needs_exponent(size: Array | float, digits: int) -> Array:
    """A number that is not zero never prints as zero."""
    return np.asarray(((size > 0) & (size <= 0.5 * 10.0**-digits)) | (size >= 1e16))


def number(value: float, digits: int | None) -> str:
    """With at most `digits` decimals, or all of them."""
    if digits is None:
        return number_text(value)
    if _needs_exponent(abs(value), digits):
        return re.sub(r"\.?0*e", "e", f"{value:.{max(1, min(digits, 16) - 2)}e}")
    text = f"{value + 0.0:.{digits}f}"
    return text.rstrip("0").rstrip(".") if digits else text


def _decimals(values: Array, digits: int) -> int:
    """The fewest decimals that show these values as well as `digits` would.

    Readings as small as 0.00012 get up to four more, if that shows them exactly.
    """
    values = values[abs(values) < 1e15]
    small = digits >= 4 and bool(((values != 0) & (abs(values) < 10.0 ** (2 - digits))).any())
    for places in range(min(digits + 5 * small, 15)):
        if (abs(np.round(values, places) - values) <= 1e-14 * abs(values)).all():
            return places
    return digits


def _numbers(values: Array, places: int, digits: int) -> list[str]:
    digits = max(digits, places)
    texts = list(map(f"%.{places}f".__mod__, (values + 0.0).tolist()))
    for row in np.flatnonzero(np.isnan(values)).tolist():
        texts[row] = "*"
    for row in np.flatnonzero(_needs_exponent(abs(values), digits)).tolist():
        texts[row] = number(values[row], digits)
    return texts


def column_texts(column: Column, digits: int, shorten: bool = False) -> list[str]:
    """A column's cells, its numbers all with the same decimals."""
    if isinstance(column, Numbers):
        return _numbers(
            column.values, digits if column.computed else _decimals(column.values, digits), digits
        )
    if isinstance(column, Intervals):
        places = _decimals(np.concatenate([column.low, column.high]), digits)
        lows, highs = (_numbers(end, places, digits) for end in (column.low, column.high))
        single = ((column.low == column.high) | column.missing()).tolist()
        return [low if same else f"[{low}, {high}]" for low, high, same in zip(lows, highs, single)]
    assert isinstance(column, Labels)
    labels = [
        harmless(c) if isinstance(c, str) else inline(c, digits, shorten)
        for c in column.labels.tolist()
    ]
    return list(np.array([*labels, "*"], object)[column.codes].tolist())


def is_numeric(column: Column) -> bool:
    return not isinstance(column, Labels)


def inline(value: object, digits: int | None, shorten: bool = True) -> str:
    """Any value on one line, much as a script would write it."""
    if is_number(value):
        return number(value, digits)
    if isinstance(value, str):
        return harmless(quoted(value))
    if isinstance(value, list | Column):
        count = len(value)
        if count <= _LONGEST_LIST or not shorten:
            return "[" + ", ".join(inline(item, digits, shorten) for item in value) + "]"
        head, tail = (
            [inline(value[i], digits) for i in some]
            for some in (range(10), range(count - 3, count))
        )
        return f"[{', '.join([*head, '…', *tail])}] ({count:,} items)"
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(
                f"{harmless(label_source(k))}: {inline(v, digits)}" for k, v in value.items()
            )
            + "}"
        )
    if cases := cases_of(value):
        kind = kind_of(value).removesuffix(" for each case")
        return f"({kind} for each of {plural(cases.count, 'case')})"
    if isinstance(value, Mass):
        entries = [
            f"{harmless(str(row['set']))}: {inline(row['mass'], digits)}" for row in value.rows()
        ]
        if len(entries) > _LONGEST_LIST:
            entries[_LONGEST_LIST:] = ["…"]
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, Structure):
        text = value.source()
        return (
            harmless(text)
            if text and "\n" not in text
            else f"({value.kind}, {plural(len(value.rows()), 'row')})"
        )
    return harmless(label_text(value))
