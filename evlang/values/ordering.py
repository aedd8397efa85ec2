"""Setting ordered labels and dates against each other, and against plain labels."""

from __future__ import annotations

import re

import numpy as np

from evlang.base.arrays import Array, known_middles
from evlang.base.errors import EvlangError
from evlang.base.notes import notify
from evlang.values.columns import Column, Intervals, Labels, Numbers, ends_in
from evlang.values.dates import odd_among_dates
from evlang.values.labels import label_text
from evlang.values.scales import Ladder, OnScale, Places, Scale, place_on
from evlang.values.value import Value, is_number


def scale_of(value: object) -> Scale | None:
    return value.scale if isinstance(value, OnScale | Column) else None


def is_dated(value: object) -> bool:
    return bool((scale := scale_of(value)) and scale.is_time)


def _places(value: Value, scale: Scale) -> Places:
    if not isinstance(value, Column):
        return place_on(scale, value)
    if isinstance(value, Labels) and value.scale:
        return value.places
    codes, firsts = value.distinct
    return scale.places(value.take(firsts).tolist()).take(codes)


def _strangers(value: Value, places: Places) -> Array:
    return np.asarray(
        np.isnan(places.at)
        & ~(value.missing() if isinstance(value, Column) else np.array(value is None))
    )


def on_one_scale(a: Value, b: Value) -> bool:
    """Whether one has a scale, and all the labels of both are on it."""
    scales = [scale for scale in map(scale_of, (a, b)) if scale]
    if not scales or not scales[0].agrees_with(scales[-1]):
        return False
    labels = all(isinstance(v, str | int | float | Labels | Numbers | None) for v in (a, b))
    return labels and not any(_strangers(v, _places(v, scales[0])).any() for v in (a, b))


def side_by_side_on_scale(a: Value, b: Value) -> list[Array] | None:
    """Numbers that compare as the two do, if either has a scale. A date without a time stands for
    its whole day, so a time beside it counts by its day."""
    scales = [scale for scale in map(scale_of, (a, b)) if scale]
    if not scales:
        return None
    both = [_places(value, scale_of(value) or scales[0]) for value in (a, b)]
    if not scales[0].agrees_with(scales[-1]):
        raise EvlangError(
            "these labels are in two different orders", "give both one, with `ordered`"
        )
    for value, places in zip((a, b), both):
        if (strange := _strangers(value, places)).any():
            if is_number(a) and is_number(b):
                return None  # a grade that is a number is still a number
            raise scales[0].stranger(
                value[int(strange.argmax())] if isinstance(value, Column) else value
            )
    unit = np.maximum(np.maximum(both[0].spans, both[1].spans), 1)
    return [np.floor(places.at / unit) for places in both]


def sort_key(column: Column) -> Array:
    """Numbers that sort as the cells do, with NaN for missing ones."""
    if isinstance(column, Numbers | Intervals):
        return known_middles(*ends_in(column))
    if isinstance(column, Labels) and column.scale:
        return column.ordinals()
    if odd := odd_among_dates(column):
        notify(
            f"these sort as text, not by time, since they are not all dates of one format: "
            f"see `{odd}`"
        )
    codes, firsts = column.distinct
    keys = list(map(_natural, column.take(firsts)))
    places = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
    return np.where(column.missing(), np.nan, places[codes])


_DIGITS = re.compile("([0-9]+)")


def _natural(label: object) -> str:
    """Digits count by their value, so that C2 comes before C10."""
    parts = _DIGITS.split(text := label_text(label))
    parts[1::2] = [digits.zfill(24) for digits in parts[1::2]]
    return f"{''.join(parts).casefold()}\0{text}"


def tally(column: Column) -> tuple[Column, Array]:
    """The distinct cells and how often each occurs: in their own order, or else as they appear."""
    codes, firsts = column.distinct
    cells, times = column.take(firsts), np.bincount(codes)
    if not (isinstance(cells, Labels) and (isinstance(cells.scale, Ladder) or is_dated(cells))):
        return cells, times
    order = np.argsort(cells.places.at, kind="stable")
    return cells.take(order), times[order]
