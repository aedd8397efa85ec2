"""Functions on texts, ordered labels and dates."""

from collections.abc import Callable

import numpy as np

from evlang.base.errors import EvlangError
from evlang.display.spelling import inline
from evlang.runtime.calls import BATCH
from evlang.runtime.itemwise import Itemwise
from evlang.runtime.kinds import Items, Names, Size
from evlang.runtime.registry import function
from evlang.values.carriers import PerCase
from evlang.values.cases import Cases
from evlang.values.columns import Column, Interval, Intervals, Labels, Numbers, Strays, truths
from evlang.values.dates import as_datetimes, dated
from evlang.values.labels import label_text, match
from evlang.values.notation import reading_text
from evlang.values.ordering import is_dated, on_one_scale
from evlang.values.scales import Ladder
from evlang.values.value import Value, is_number, kind_of

AREA = "Texts and dates"


class _ByLabel(Itemwise):
    """A function of one label, which is computed once for each distinct one."""

    def __init__(self, compute: Callable[[Value], Value]) -> None:
        self.compute = compute

    def single(self, *values: Value) -> Value:
        return None if values[0] is None else self.compute(values[0])


@function(AREA, 'ordered(["low", "high", "mid"], {low, mid, high}) >= "mid"', sees=BATCH)
def ordered(xs: Items, levels: Names) -> Value:
    """The labels with an order, lowest first, for `<`, `sort`, `min`, `max`, `counts` and plots.
    Such a column is a criterion, by the place of each label."""
    ladder = Ladder(levels, is_criterion=True)
    if len(ladder.place) < len(levels):
        raise EvlangError("a level is written twice")

    def on_ladder(label: Value) -> Value:
        if not isinstance(label, str | int | float):
            raise EvlangError(f"`ordered` needs labels, not {kind_of(label)}")
        if (name := match(label_text(label), ladder.place)) is None:
            raise ladder.stranger(label)
        return ladder.cells[ladder.place[name]]

    return _ByLabel(on_ladder)(xs)


class _DatePart(Itemwise):
    def __init__(self, name: str, unit: str, within: str | None) -> None:
        self.name, self.unit, self.within = name, unit, within

    def single(self, *values: Value) -> Value:
        (date,) = values
        if date is None:
            return None
        if not (column := dated(Labels.of([date]))).scale or isinstance(column.scale, Ladder):
            found = f"`{date}`" if isinstance(date, str) else kind_of(date)
            raise EvlangError(f"`{self.name}` needs a date, not {found}")
        return self.columns(Cases(1), column)[0]

    def takes(self, *operands: Value) -> bool:
        return is_dated(operands[0]) and on_one_scale(operands[0], None)

    def columns(self, cases: Cases, *operands: Value) -> Column:
        (dates,) = operands
        assert isinstance(dates, Labels)
        times = as_datetimes(dates.places).astype(f"datetime64[{self.unit}]")
        start = times.astype(f"datetime64[{self.within}]") if self.within else np.datetime64("0001")
        return Numbers((times - start).astype(np.int64) + 1).masked(dates.missing())


@function(AREA, 'year("2021-03-09")', sees=BATCH)
def year(date: Items) -> Value:
    """The year of a date."""
    return _DatePart("year", "Y", None)(date)


@function(AREA, 'month(["2021/3/9", "9 Nov 2021"])', sees=BATCH)
def month(date: Items) -> Value:
    """The month of a date, from 1 to 12."""
    return _DatePart("month", "M", "Y")(date)


@function(AREA, 'day("2021-03-09 14:30")', sees=BATCH)
def day(date: Items) -> Value:
    """The day of the month of a date."""
    return _DatePart("day", "D", "M")(date)


@function(AREA, '"n = " + text(1 / 3, digits = 2)', sees=BATCH)
def text(x: Items, digits: Size = 4) -> Value:
    """A number, label or set as text, with at most `digits` decimals."""
    return _AsText(min(digits, 17))(x)


class _AsText(Itemwise):
    def __init__(self, digits: int) -> None:
        self.digits = digits

    def __call__(self, *values: Value) -> Value:
        return (
            reading_text(values[0])
            if isinstance(values[0], Interval)
            else super().__call__(*values)
        )

    def on_items(self, *items: Value) -> Value:
        """An interval in a column is one cell, not two items."""
        if isinstance(cells := items[0], PerCase) and isinstance(cells.column, Intervals | Strays):
            return PerCase(Labels.of(list(map(self, cells.column))), cells.cases)
        return self(*items)

    def single(self, *values: Value) -> Value:
        (value,) = values
        return str(value) if isinstance(value, str) else inline(value, self.digits, shorten=False)


class _Contains(Itemwise):
    def single(self, *values: Value) -> Value:
        whole, part = values
        for value in values:
            if not isinstance(value, str | None) and not is_number(value):
                raise EvlangError(f"`contains` needs texts, not {kind_of(value)}")
        return None not in values and label_text(part) in label_text(whole)

    def takes(self, *operands: Value) -> bool:
        whole, part = operands
        return isinstance(whole, Labels) and whole.kinds == {str} and isinstance(part, str)

    def columns(self, cases: Cases, *operands: Value) -> Column:
        whole, part = operands
        assert isinstance(whole, Labels)
        return truths(np.array([*(part in label for label in whole.labels), False])[whole.codes])


@function(AREA, 'contains(["Upper Weir", "Pond"], "Weir")', sees=BATCH)
def contains(text: Items, part: Items) -> Value:
    """Whether a text holds another, in the same letter case. `*` holds none."""
    return _Contains()(text, part)
