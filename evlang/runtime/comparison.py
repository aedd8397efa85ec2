"""The order comparisons and `in`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.engine.evidence.frame import Frame
from evlang.runtime.branching import all_true, negate
from evlang.runtime.equality import DUST, close, equal
from evlang.runtime.itemwise import Itemwise, as_numbers
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import settled
from evlang.values.carriers import carriers_in
from evlang.values.cases import Cases
from evlang.values.columns import Column, Intervals, Labels, Numbers, column_of, truths
from evlang.values.dates import dated
from evlang.values.labels import LabelSet
from evlang.values.merging import Mixed, is_list
from evlang.values.ordering import is_dated, on_one_scale, scale_of, side_by_side_on_scale
from evlang.values.value import Value, is_number, kind_of


class _Order(Itemwise):
    """Dust decides nothing, so 0.1 + 0.2 <= 0.3. With `*`, every order comparison is false."""

    def __init__(self, symbol: str, below: bool, or_equal: bool) -> None:
        self.symbol, self.below, self.or_equal = symbol, below, or_equal

    def __call__(self, *values: Value) -> Value:
        a, b = values
        if type(a) is float and type(b) is float:
            return self.single(a, b)
        return super().__call__(a, b)

    def single(self, *values: Value) -> Value:
        a, b = values
        if a is None or b is None:
            return False
        if (places := side_by_side_on_scale(*_dates_or_as_they_are(a, b))) is not None:
            return bool(self._holds(*places)[0])
        if isinstance(a, str) and isinstance(b, str):
            raise EvlangError(
                f"`{self.symbol}` cannot tell the order of the texts `{a}` and `{b}`",
                "give them one with `ordered(xs, {low, middle, high})`",
            )
        if not (is_number(a) and is_number(b)):
            raise EvlangError(
                f"`{self.symbol}` needs two numbers, dates or ordered labels, "
                f"not {kind_of(a)} and {kind_of(b)}"
            )
        lead, dust = b - a if self.below else a - b, min(0.5, DUST * math.fabs(b))
        return lead >= -dust if self.or_equal else lead > dust

    def _ends(self, a: Value, b: Value) -> list[Array | None]:
        """An interval is below or above something only if all of it is."""
        return [
            (v.high if upper else v.low) if isinstance(v, Intervals) else as_numbers(v)
            for v, upper in ((a, self.below), (b, not self.below))
        ]

    def takes(self, *operands: Value) -> bool:
        return on_one_scale(*operands) or all(end is not None for end in self._ends(*operands))

    def columns(self, cases: Cases, *operands: Value) -> Column:
        ends = side_by_side_on_scale(*operands) or self._ends(*operands)
        return truths(self._holds(*(end for end in ends if end is not None)))

    def _holds(self, a: Array, b: Array) -> Array:
        with np.errstate(over="ignore"):
            lead, dust = b - a if self.below else a - b, np.minimum(0.5, DUST * abs(b))
        return np.asarray(lead >= -dust if self.or_equal else lead > dust)


def _dates_or_as_they_are(*values: Value) -> Sequence[Value]:
    """Two plain texts are compared as dates if both are."""
    if not all(type(value) is str for value in values):
        return values
    dates = [dated(Labels.of([value])) for value in values]
    return [date[0] for date in dates] if all(date.scale for date in dates) else values


class _Member(Itemwise):
    """Membership of one plain set or list."""

    def __init__(self, collection: LabelSet | Sequence[Value] | Column) -> None:
        self.collection = collection

    def single(self, *values: Value) -> Value:
        (item,) = values
        if isinstance(self.collection, LabelSet):
            if isinstance(item, LabelSet | Frame):
                raise EvlangError(
                    "`in` looks for one label in a set, and this is a set",
                    "to test for a subset, write `subset(A, B)`",
                )
            if not (scale := scale_of(item)) or not scale.is_time:
                return isinstance(item, str | int | float) and item in self.collection.members
            return _equals_any(item, list(self.collection))
        return _equals_any(item, self.collection)

    def takes(self, *operands: Value) -> bool:
        (items,) = operands
        if isinstance(self.collection, LabelSet):
            return False
        both = (items, self._cells)
        texts = all(
            type(column) is Labels and column.kinds <= {str} and not is_dated(column)
            for column in both
        )
        return texts or all(isinstance(column, Numbers) for column in both)

    @cached_property
    def _cells(self) -> Column:
        return column_of(self.collection, intervals=False)

    def columns(self, cases: Cases, *operands: Value) -> Column:
        (items,), cells = operands, self._cells
        if isinstance(items, Labels):
            known = set(cells)
            hits = np.fromiter(map(known.__contains__, [*items.labels.tolist(), None]), bool)
            return truths(hits[items.codes])
        assert isinstance(items, Numbers) and isinstance(cells, Numbers)
        if not len(cells):
            return truths(np.zeros(len(items), bool))
        # Only the two neighbours of a number can be equal to it. NaN sorts last, and meets NaN.
        ordered = np.sort(cells.values)
        above = np.searchsorted(ordered, items.values).clip(max=len(ordered) - 1)
        below = (above - 1).clip(min=0)
        return truths(
            close(items.values, ordered[below], None) | close(items.values, ordered[above], None)
        )


def _equals_any(item: Value, collection: Value) -> Value:
    return negate(all_true(negate(equal(collection, item))))


def _member(item: Value, collection: Value) -> Value:
    if isinstance(collection, Frame):
        collection = LabelSet(collection.hypotheses)
    if carriers_in(collection):
        return _equals_any(item, collection)
    if not isinstance(collection, LabelSet | list | Column):
        raise EvlangError(f"`in` needs a set or a list on its right, not {kind_of(collection)}")
    return _Member(collection)(item)


def member(item: Value, collection: Value) -> Value:
    def keeps(item: Value, collection: Value) -> list[bool]:
        single = not is_list(item) and not isinstance(item, Mixed)
        return [True, single and is_list(collection)]

    return lift(_member, [item, settled(collection)], keeps)


COMPARISONS: dict[str, Callable[[Value, Value], Value]] = {
    "<": _Order("<", below=True, or_equal=False),
    "<=": _Order("<=", below=True, or_equal=True),
    ">": _Order(">", below=False, or_equal=False),
    ">=": _Order(">=", below=False, or_equal=True),
    "in": member,
}
