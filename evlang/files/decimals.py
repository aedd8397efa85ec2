"""Decimal commas and thousands separators. A number with two readings is never guessed."""

from __future__ import annotations

from collections.abc import Sequence

import polars as pl

from evlang.base.errors import EvlangError
from evlang.values.columns import Origin

_LEAD = r"^[<>≤≥]?=?\s*[+−-]?"
_TAIL = r"([eE][+-]?\d+)?\s*%?$"
_SPACE = "[ \u00a0\u202f']"


def _pattern(body: str) -> str:
    return f"{_LEAD}({body}){_TAIL}"


def _grouped(mark: str, point: str) -> str:
    """Numbers that show `mark` to separate thousands."""
    return _pattern(rf"[1-9]\d{{0,2}}(({mark}\d{{3}}){{2,}}({point}\d+)?|{mark}\d{{3}}{point}\d+)")


_EITHER = {mark: _pattern(rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}") for mark in ",."}
_GROUPED = {",": _grouped(",", r"\."), ".": _grouped(r"\.", ",")}
_SPACED = _pattern(rf"[1-9]\d{{0,2}}({_SPACE}\d{{3}})+([.,]\d+)?")
_COMMA = _pattern(r"\d+,\d+") + r"|^\[[^;]*;[^;]*\]$"


def with_decimal_points(
    names: Sequence[str],
    columns: Sequence[pl.Series],
    numbers: Sequence[pl.Series],
    origin: Origin,
    decimal: str | None,
    semicolons: bool,
) -> list[pl.Series]:
    """The columns with each number respelt plainly. Unchanged ones are the same object."""
    marked = [
        plain.null_count() > texts.null_count() and _has_marked_numbers(texts, plain)
        for texts, plain in zip(columns, numbers)
    ]
    points_unsure = semicolons and not any(_shows_decimal_point(texts) for texts in columns)
    if not any(marked) and decimal != "," and not points_unsure:
        return list(columns)
    columns = [
        _without(texts, _SPACED, _SPACE) if odd else texts for texts, odd in zip(columns, marked)
    ]
    commas = any(_shows_decimal_comma(texts) for texts, odd in zip(columns, marked) if odd)
    result = []
    for name, texts, odd, plain in zip(names, columns, marked, numbers):
        if not odd and not (
            (commas or points_unsure or decimal == ",") and plain.null_count() < len(plain)
        ):
            result.append(texts)
            continue
        for mark, other in (",.", ".,"):
            grouped = odd and texts.str.contains(_GROUPED[mark]).any()
            thousands = decimal == other or (decimal is None and grouped)
            either = texts.str.contains(_EITHER[mark])
            if (
                not thousands
                and decimal is None
                and either.any()
                and _in_doubt(mark, commas or (points_unsure and mark == "."), texts)
            ):
                row = int(either.arg_true()[0])
                raise EvlangError(
                    f"`{texts[row]}` in {origin.row(row)}, column `{name}`, "
                    "could be read two ways: "
                    f"{texts[row].replace(mark, '')} or {texts[row].replace(mark, '.')}",
                    'name the decimal mark: `read(…, decimal = ".")` or `decimal = ","`',
                )
            if thousands:
                texts = _without(texts, f"{_GROUPED[mark]}|{_EITHER[mark]}", f"[{mark}]")
        result.append(texts if decimal == "." else _without(texts, _COMMA, ",", "."))
    return result


def _has_marked_numbers(texts: pl.Series, plain: pl.Series) -> bool:
    """Whether a column has numbers with commas or spaces in them, and is not mostly other text."""
    odd = texts.filter(plain.is_null()).drop_nulls()
    if not odd.str.contains(rf"\d([,.]|{_SPACE})\d").any():
        return False
    marked = int(odd.str.contains("|".join([_COMMA, _SPACED, *_GROUPED.values()])).sum())
    words = int(odd.str.contains(r"\p{L}{2}").sum()) - int(odd.is_in(["NA", "NaN", "nan"]).sum())
    return marked > 0 and words <= marked + len(plain) - plain.null_count()


def _shows_decimal_comma(texts: pl.Series) -> bool:
    certain = texts.str.contains(_COMMA) & ~texts.str.contains(_EITHER[","])
    return bool(certain.any() or texts.str.contains(_GROUPED["."]).any())


def _shows_decimal_point(texts: pl.Series) -> bool:
    return bool(
        (texts.str.contains(_pattern(r"\d*\.\d+")) & ~texts.str.contains(_EITHER["."])).any()
    )


def _in_doubt(mark: str, commas: bool, texts: pl.Series) -> bool:
    """`1,234` is in doubt unless the file has decimal commas; `1.234` only if it may have."""
    points = _shows_decimal_point(texts)
    return (not commas or points) if mark == "," else (commas and not points)


def _without(texts: pl.Series, where: str, old: str, new: str = "") -> pl.Series:
    cell = pl.lit(texts)
    return pl.select(
        pl.when(cell.str.contains(where)).then(cell.str.replace_all(old, new)).otherwise(cell)
    ).to_series()
