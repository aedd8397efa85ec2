"""What a cell's text means. Table literals and files both come through here."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.values.columns import (
    Column,
    Intervals,
    Labels,
    Numbers,
    Origin,
    Strays,
    column_of,
    numeric,
)
from evlang.values.labels import label_text
from evlang.values.notation import BELOW_DETECTION, NUMBER_STARTS, STRICT, ends_of, printed

MISSING = frozenset({"", "*", "NA", "N/A", "NaN", "?", "-", "--", "n/a", "nan", "#N/A", "–", "—"})
CODE = r"^(0[0-9]+|[0-9]{16,})$"
"""Digits that are a label: they start with a zero, or are too many for a number to keep."""
TOTAL = re.compile(
    r"(((grand|sub)[ -]?)?totals?|summe|gesamt|合计|总计|小计)( ?\(.*\))?[:： ]*", re.I
)
"""A label that marks a row as a total, wherever it stands."""
SUMMARY = re.compile(r"(total|sum|mean|average|平均)(\W.*|值)?", re.I)
"""One that does so on a last row whose numbers are the sums or means of those above."""
HINTS_AT_SUMMARY = re.compile(
    r"total|sum|mean|average|avg|overall|mittel|schnitt|gesamt|moyenne|somme|medi[ao]|均|合计|总|小计",
    re.I,
)
"""One that gets a note there."""

_NAME_THEM = (
    "give each its own name; if the file has no header, write `read(…, names = {a, b, …})`, "
    "and to replace its header, add `header = true`"
)
FORMULA = ("=", "+", "-", "@", "\t", "\r")

_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|Err:\d+")
TRUTHS = {"true": True, "false": False, "TRUE": True, "FALSE": False, "True": True, "False": False}


class Cells(NamedTuple):
    """A column as written. A reader may convert the plainest cells ahead, for speed."""

    low: Array
    high: Array
    """The ends of those numbers and intervals, and NaN elsewhere."""
    words: Labels
    """The other cells, stripped."""
    texts: Callable[[], Labels]
    """Every cell as written, in case the column turns out not to be numeric."""
    has_codes: bool

    @staticmethod
    def of(texts: Sequence[str]) -> Cells:
        words = Labels(np.arange(len(texts)), texts)
        none = np.full(len(texts), np.nan)
        return Cells(none, none, words, lambda: words, any(re.match(CODE, t) for t in texts))


def missing_numbers(missing: Collection[str]) -> list[float]:
    """Those of the words for a missing value that are numbers, such as −999."""
    return [ends[0] for word in missing if (ends := ends_of(word)) and ends[0] == ends[1]]


def column_from(
    name: str,
    cells: Cells,
    origin: Origin,
    missing: Collection[str] = MISSING,
    may_be_share: Callable[[int], bool] = lambda row: False,
) -> Column:
    """A column that is mostly numbers is numeric, and any word in it is a stray.

    Among bare numbers, only a row that `may_be_share` may have a percentage.
    """
    words = cells.words
    labels = words.labels.tolist()
    ends = np.full((2, len(labels) + 1), np.nan)
    is_word = np.append(np.ones(len(labels), bool), False)
    errors = np.zeros(len(labels) + 1, bool)
    special = [i for i, text in enumerate(labels) if text[:1] in NUMBER_STARTS or text in missing]
    for i in special:
        if labels[i] in missing:
            is_word[i] = False
        elif found := ends_of(labels[i]):
            ends[:, i], is_word[i] = found, False
        else:
            errors[i] = bool(_SPREADSHEET_ERROR.fullmatch(labels[i]))
    below = [i for i in special if is_word[i] and BELOW_DETECTION.fullmatch(labels[i])]
    labelled = any(
        is_word[i] and re.fullmatch(r"\d+[A-KM-Z]", labels[i]) for i in special
    )  # 2L, 2R
    if below and not labelled and ((ends[0] == ends[1]).any() or (cells.low == cells.high).any()):
        for i in below:  # with no bare number beside it, 1.6L is an engine
            ends[:, i], is_word[i] = (printed(labels[i], BELOW_DETECTION) or ())[:2], False
    low, high = cells.low, cells.high
    if labels:
        low, high = (
            np.where(words.codes < 0, own, end[words.codes]) for own, end in zip((low, high), ends)
        )
    if len(codes := missing_numbers(missing)):
        absent = np.isin(low, codes) & (low == high)
        low, high = np.where(absent, np.nan, low), np.where(absent, np.nan, high)
    known, stray = ~(np.isnan(low) & np.isnan(high)), is_word[words.codes]
    coded = cells.has_codes and (low[known] == np.rint(high[known])).all()
    if coded or (stray & ~errors[words.codes]).sum() > known.sum():
        return _text_column(cells.texts(), known | stray)
    percents = known & np.array([*(text[-1:] == "%" for text in labels), False])[words.codes]
    if (
        percents.any()
        and (bare := ~percents & (abs(high) > 1)).any()
        and not all(map(may_be_share, np.flatnonzero(percents).tolist()))
    ):
        raise EvlangError(
            f"column `{name}` has percentages, but not in {origin.row(int(bare.argmax()))}",
            "write `%` in every cell, or in none",
        )
    column = Numbers(low) if low is high else numeric(low, high)
    if isinstance(column, Intervals) and any(
        strict := [bool(STRICT.match(text)) for text in labels]
    ):
        column.strict = np.array([*strict, False])[words.codes]
    if not stray.any():
        return column
    mixed = [word if odd else cell for cell, word, odd in zip(column, words, stray.tolist())]
    return Strays(Labels.of(mixed), name, origin)


def _text_column(texts: Labels, present: Array) -> Column:
    labels: list[str] = texts.labels.tolist()
    column = texts.masked(~present)
    if labels[column.codes.max()] in TRUTHS and set(column.tolist()) <= {None, *TRUTHS}:
        return column_of([TRUTHS.get(label_text(cell)) for cell in column])
    return Labels(
        column.codes, [without_apostrophe(text) if text[:1] == "'" else text for text in labels]
    )


def _is_misread(text: str) -> bool:
    """Whether `read` could take this text for something else."""
    number = re.sub(
        r"(?<=\d)[,. \u00a0\u202f'](?=\d+[,.]\d)|(?<=\d)[, \u00a0\u202f'](?=\d)", "", text
    )
    special = text in MISSING or text in TRUTHS or text != text.strip() or text[:1] == "#"
    dated = re.fullmatch(r"\d+\.\d\d?\.\d+", text)
    return special or bool(
        TOTAL.fullmatch(text)
        or ends_of(text)
        or (ends_of(number) and not dated)
        or BELOW_DETECTION.fullmatch(text)
    )


def without_apostrophe(text: str) -> str:
    """Without the apostrophe that marks a cell as text, as it does in spreadsheets."""
    bare = text.lstrip("'")
    guard = bare != text and (
        bare.startswith(FORMULA) or _is_misread(bare) or SUMMARY.fullmatch(bare)
    )
    return text[1:] if guard else text


def with_apostrophe(text: str, formulas: bool) -> str:
    """With an apostrophe, if it would not read back as it is or a spreadsheet would run it."""
    if text[:1] == "'":
        return text if without_apostrophe(text) == text else "'" + text
    if not text or re.match(CODE, text):
        return text
    return "'" + text if _is_misread(text) or (formulas and text.startswith(FORMULA)) else text


def column_names(headers: Sequence[str], where: str) -> list[str]:
    names = [
        without_apostrophe(header if header[:1] == "'" else header.strip()) or f"column_{i}"
        for i, header in enumerate(headers, 1)
    ]
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise EvlangError(
                f"two columns{where} are named `{name}`",
                _NAME_THEM if where else "give each its own name",
            )
        seen.add(name)
    return names
