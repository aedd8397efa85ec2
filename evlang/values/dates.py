"""Dates: texts that print as they were typed, and are ordered by time."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.values.columns import Column, Labels
from evlang.values.labels import label_text
from evlang.values.scales import Places, Scale
from evlang.values.value import Value

DAY = 86_400_000.0
"""A place on a calendar is in milliseconds since 1970."""

# Each way to write a day, and what it means in each order of the fields that could apply.
_SHAPES = [
    *((rf"\d{{4}}[{s}]\d\d?[{s}]\d\d?", {"ymd": f"%Y{s}%m{s}%d"}) for s in "-/."),
    (r"\d{4}-\d\d", {"ymd": "%Y-%m"}),
    (r"\d{4}年\d\d?月\d\d?日", {"ymd": "%Y年%m月%d日"}),
    *(
        (rf"\d\d?[{s}]\d\d?[{s}]\d{{4}}", {"dmy": f"%d{s}%m{s}%Y", "mdy": f"%m{s}%d{s}%Y"})
        for s in "-/."
    ),
    (r"\d\d?/\d\d?/\d\d", {"dmy": "%d/%m/%y", "mdy": "%m/%d/%y", "ymd": "%y/%m/%d"}),
    (r"\d\d\.\d\d\.\d\d", {"dmy": "%d.%m.%y", "ymd": "%y.%m.%d"}),
    *((rf"\d\d?{s}[A-Za-z]{{3,9}}{s}\d{{4}}", {"dmy": f"%d{s}%B{s}%Y"}) for s in " -"),
    (r"\d\d?-[A-Za-z]{3}-\d\d", {"dmy": "%d-%b-%y"}),
    (r"[A-Za-z]{3,9} \d\d?, \d{4}", {"mdy": "%B %d, %Y"}),
]
_CLOCK = r"(?:[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: [AaPp][Mm])?)?"
_CLOCKS = ("", " %H:%M:%S%.f", " %H:%M", "T%H:%M:%S%.f", "T%H:%M", " %I:%M %p", " %I:%M:%S %p")
_ZONE = r"(Z|[+-]\d\d:?\d\d)?"


def _shape_of(text: str) -> tuple[str, dict[str, str], str] | None:
    """The pattern that all texts like this one have, its formats, and its time zone."""
    if 6 <= len(text) <= 40 and re.search(r"\d\d", text):
        for day, formats in _SHAPES:
            if found := re.fullmatch(day + _CLOCK + _ZONE, text, re.ASCII):
                return day + _CLOCK, formats, found[1] or ""
    return None


def _readings(texts: Sequence[str], order: str | None = None) -> dict[str, Places]:
    """The times under each order of fields that fits all the texts, which must have one shape."""
    if not (shape := _shape_of(texts[0])):
        return {}
    import polars as pl

    pattern, formats, zone = shape
    written = pl.Series(texts, dtype=pl.String)
    if not written.str.contains(f"^{pattern}{_ZONE[:-1] if zone else ''}$").all():
        return {}
    shifts = np.zeros(1)
    if zone:  # all count in the first one's time zone, also across a change to summer time
        zones = written.str.extract(f"{_ZONE[:-1]}$")
        minutes = {own: _minutes_east(own) - _minutes_east(zone) for own in zones.unique()}
        shifts = 60_000.0 * zones.replace_strict(minutes).to_numpy()
        written = written.str.strip_suffix(zones)
    spans = DAY * ~written.str.contains(":", literal=True).to_numpy()
    found = {}
    for name in [order] if order in formats else formats:
        times = pl.Series(dtype=pl.Datetime("ms")).extend_constant(None, len(written))
        for clock in _CLOCKS if not spans.all() else _CLOCKS[:1]:
            if times.has_nulls():
                read = written.str.to_datetime(formats[name] + clock, time_unit="ms", strict=False)
                times = times.fill_null(read)
        if not times.has_nulls():
            found[name] = Places(times.dt.epoch("ms").to_numpy() - shifts, spans)
    return found


def _minutes_east(zone: str) -> int:
    return 0 if zone == "Z" else int(zone[0] + "1") * (60 * int(zone[1:3]) + int(zone[-2:]))


def _settled(readings: Mapping[str, Places]) -> str | None:
    """The order of fields, if all that fit give the same times."""
    first = next(iter(readings), None)
    same = first and all(np.array_equal(t.at, readings[first].at) for t in readings.values())
    return first if same else None


class Calendar(Scale):
    """Dates whose fields come in this order. Without one, it is not known which is the day."""

    def __init__(self, order: str | None) -> None:
        self.order, self.is_time = order, order is not None

    def places(self, labels: Sequence[Value]) -> Places:
        texts = list(map(label_text, labels))
        if self.order is None:
            raise unsure_date(texts[0])
        if len(texts) > 1 and len(found := _readings(texts, self.order)) == 1:
            return next(iter(found.values()))
        singles = np.array([_time_of(text, self.order) for text in texts]).reshape(-1, 2)
        return Places(*singles.T)

    def stranger(self, label: Value) -> EvlangError:
        if isinstance(label, str) and len(_readings([label])) > 1:
            return unsure_date(label)
        return EvlangError(f"`{label_text(label)}` is not a date", 'write it as "2021-12-31"')

    def agrees_with(self, other: Scale) -> bool:
        return isinstance(other, Calendar) and self.is_time == other.is_time


@lru_cache(maxsize=4096)
def _time_of(text: str, order: str) -> tuple[float, float]:
    """A lone text takes its column's order where that fits, and must otherwise be plain."""
    readings = _readings([text])
    if not (name := order if order in readings else _settled(readings)):
        return np.nan, 0
    return readings[name].at[0], readings[name].spans[0]


def unsure_date(text: str) -> EvlangError:
    return EvlangError(
        f"it is not clear which is the day and which the month in dates such as `{text}`",
        'give `read` the option `dates = "dmy"`, "mdy" or "ymd", or write the whole year first',
    )


CALENDARS = {order: Calendar(order) for order in ("ymd", "dmy", "mdy", None)}


def dated(column: Column, order: str | None = None) -> Column:
    """A column of texts as dates, if all are dates in one format; else the column as it is."""
    if type(column) is not Labels or (present := column.codes >= 0).sum() == 0:
        return column
    first = column.labels[column.codes[present.argmax()]]
    if not isinstance(first, str) or not _shape_of(first) or column.kinds != {str}:
        return column
    if column.scale and not (order and isinstance(column.scale, Calendar)):
        return column
    used = np.bincount(column.codes[present], minlength=len(column.labels)) > 0
    texts = column.labels[used].tolist()
    readings = _readings(texts)
    if not readings:
        return column
    if order and order not in readings and order in (_shape_of(first) or ("", {}))[1]:
        raise EvlangError(f'dates such as `{first}` do not fit `dates = "{order}"`', "leave it out")
    order = order if order in readings else _settled(readings)
    codes = np.where(present, (np.cumsum(used) - 1)[column.codes], -1)
    dates = Labels(codes, list(map(CALENDARS[order].text, texts)))
    if order:
        dates.places = readings[order].take(codes)
    return dates


def odd_among_dates(column: Column) -> str | None:
    """In a column of texts that mostly look like dates of one format, one that spoils it."""
    texts = [cell for cell in column.take(column.distinct[1][:200]) if isinstance(cell, str)]
    shapes = [(shape := _shape_of(text)) and shape[0] for text in texts]
    usual = max(shapes, key=shapes.count, default=None)
    if not usual or 2 * shapes.count(usual) <= len(texts):
        return None
    return next(
        (t for t, own in zip(texts, shapes) if own != usual or not _readings([t])), texts[0]
    )


def as_datetimes(places: Places) -> Array:
    """NumPy's own dates, with NaT for a missing one."""
    known = ~np.isnan(places.at)
    times = np.where(known, places.at, 0).astype(np.int64).astype("datetime64[ms]")
    return np.where(known, times, np.datetime64("NaT", "ms"))
