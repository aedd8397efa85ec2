"""`==`, the order comparisons and `in`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from evlang.engine.cases import (
    Filtered,
    PerCase,
    aligned,
    cased_within,
    cases_of,
    failed,
    first_notes,
)
from evlang.engine.columns import Column, Intervals, Labels, Strays, is_number, joined, truths
from evlang.engine.errors import EvlangError
from evlang.engine.evidence.frame import Frame, common_frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import Masses
from evlang.engine.labels import LabelSet, label_text
from evlang.engine.tables.table import Table
from evlang.engine.values import Value, kind_of
from evlang.library import kinds
from evlang.library.branching import all_true, negate
from evlang.library.elementwise import Elementwise, Faults, as_numbers
from evlang.library.splitting import for_each

TOLERANCE = 1e-9
_DUST = 1e-15


def _close(a: Any, b: Any, tolerance: float | None) -> Any:
    """Within the tolerance or else relatively so, but whole numbers, which may be keys, exactly."""
    with np.errstate(over="ignore"):
        gap, size = abs(a - b), np.maximum(abs(a), abs(b))
    if tolerance is None:
        near = (gap <= TOLERANCE * size) & ((a != np.rint(a)) | (b != np.rint(b)) | (size > 2**53))
    else:
        near = gap <= tolerance + _DUST * size
    return (a == b) | near | (np.isnan(a) & np.isnan(b))


class _Equal(Elementwise):
    def __init__(self, tolerance: float | None) -> None:
        self.tolerance = tolerance

    def __call__(self, *values: Any) -> Any:
        a, b = (LabelSet(v.hypotheses) if type(v) is Frame else v for v in values)
        for value, other in ((a, b), (b, a)):
            if other is None and isinstance(value, PerCase | Mass | Sources) and value.cases:
                unknown = failed(value.notes, value.count)
                unknown = value.column.missing() if isinstance(value, PerCase) else unknown
                return PerCase(truths(unknown), value.cases)
            if (
                isinstance(value, LabelSet)
                and isinstance(other, list)
                and kinds.LABELS.accepts(other)
            ):
                return value == LabelSet(other)
        return super().__call__(a, b)

    def columns(self, *operands: Any) -> tuple[Column, Faults] | None:
        a, b = operands if isinstance(operands[0], Column) else operands[::-1]
        if b is None and (_is_plain(a) or not isinstance(a, Labels)):
            return truths(a.missing()), []
        if not isinstance(a, Strays) and not isinstance(b, Strays):
            x, y = as_numbers(a), as_numbers(b)
            if x is not None and y is not None:
                return truths(_close(x, y, self.tolerance)), []
        if _is_plain(a) and isinstance(b, str | bool):
            return truths(np.append(a.labels == b, False)[a.codes]), []
        if _is_plain(a) and _is_plain(b):
            codes = joined([a, b]).identity()
            return truths(codes[: len(a)] == codes[len(a) :]), []
        return None

    def single(self, *values: Any) -> Any:
        a, b = values
        if is_number(a) and is_number(b):
            return a == b or bool(_close(float(a), float(b), self.tolerance))
        if isinstance(a, Mass | Sources) and type(a) is type(b):
            return self._evidence(a, b)
        if isinstance(a, dict) and isinstance(b, dict):
            return a.keys() == b.keys() and all_true([self._whole(a[key], b[key]) for key in a])
        if isinstance(a, Table) and isinstance(b, Table):
            shape = list(a.columns) == list(b.columns) and len(a) == len(b)
            return shape and all(self._same_cells(a.columns[n], b.columns[n]) for n in a.columns)
        if None not in (a, b) and isinstance(a, Mass | Sources) != isinstance(b, Mass | Sources):
            raise EvlangError(f"`==` cannot compare {kind_of(a)} with {kind_of(b)}")
        if type(a) is type(b) and (cases := cases_of([a, b])):
            pair = aligned([a, b], cases)
            return for_each(lambda plain: self(*plain), pair, list(cased_within(pair)))
        if isinstance(a, Value) and type(a) is type(b):
            return a.source() == b.source() and self(a.rows(), b.rows())
        return isinstance(a, bool) == isinstance(b, bool) and a == b

    def _whole(self, a: Any, b: Any) -> Any:
        """One truth, also for lists."""
        sizes = {len(v) if isinstance(v, list | Column) else None for v in (a, b)}
        return len(sizes) == 1 and all_true(self(a, b))

    def _same_cells(self, a: Column, b: Column) -> bool:
        """Files do not tell empty text from missing, and they hold a set as its spelling."""
        if isinstance(a, Labels) or isinstance(b, Labels):
            ours, theirs = ([None if x in ("", None) else label_text(x) for x in c] for c in (a, b))
            return ours == theirs
        ends = [
            (c.low, c.high) if isinstance(c, Intervals) else (as_numbers(c),) * 2 for c in (a, b)
        ]
        x, y = np.array(ends)
        return bool(_close(x, y, self.tolerance).all())

    def _evidence(self, a: Any, b: Any) -> Any:
        common_frame([a.frame, b.frame])
        if cases := a.cases or b.cases:
            a, b = a.over(cases), b.over(cases)
        limit = (TOLERANCE if self.tolerance is None else self.tolerance) + _DUST

        def differing(x: Masses, y: Masses) -> Any:
            gaps = x.minus(y)
            return gaps.total(abs(gaps.values) > limit) > 0

        if isinstance(a, Mass):
            differ = differing(a.masses, b.masses)
        elif np.array_equal(a.layout.counts, b.layout.counts) and (a.weights is None) == (
            b.weights is None
        ):
            rows = differing(a.masses, b.masses) | (abs(a.shares() - b.shares()) > limit)
            differ = a.layout.reduce(np.logical_or, rows)
        elif cases and a.count > 1:
            return for_each(lambda plain: self(*plain), [a, b], [a, b])
        else:
            differ = np.ones(1, bool)
        return (
            PerCase(truths(~differ), cases, first_notes([a.notes, b.notes]))
            if cases
            else not differ[0]
        )


def _is_plain(operand: Any) -> bool:
    """Whether this is a column whose cells are equal only if they are the same."""
    return isinstance(operand, Labels) and operand.kinds <= {str, bool, LabelSet}


def equal(a: Any, b: Any, tolerance: float | None = None) -> Any:
    return _Equal(tolerance)(a, b)


class _Order(Elementwise):
    """Dust decides nothing, so 0.1 + 0.2 <= 0.3. With `*`, every order comparison is false."""

    def __init__(self, symbol: str, holds: Callable[[Any, Any], Any]) -> None:
        self.symbol, self.holds = symbol, holds

    def __call__(self, *values: Any) -> Any:
        a, b = values
        return (
            self.single(a, b) if type(a) is float and type(b) is float else super().__call__(a, b)
        )

    def single(self, *values: Any) -> Any:
        a, b = values
        if a is None or b is None:
            return False
        if isinstance(a, str) and isinstance(b, str):
            return self.holds((a > b) - (a < b), 0)
        if not (is_number(a) and is_number(b)):
            raise EvlangError(
                f"`{self.symbol}` needs two numbers or two texts, not {kind_of(a)} and {kind_of(b)}"
            )
        return bool(self.holds(a - b, min(0.5, _DUST * math.fabs(b))))

    def columns(self, *operands: Any) -> tuple[Column, Faults] | None:
        # An interval is below or above something only if all of it is.
        ends = ("high", "low") if "<" in self.symbol else ("low", "high")
        a, b = (
            getattr(v, end) if isinstance(v, Intervals) else as_numbers(v)
            for v, end in zip(operands, ends)
        )
        if a is None or b is None:
            return None
        with np.errstate(over="ignore"):
            return truths(self.holds(a - b, np.minimum(0.5, _DUST * abs(b)))), []


class _Member(Elementwise):
    def __init__(self, collection: Any) -> None:
        self.collection = collection

    def single(self, *values: Any) -> Any:
        (item,) = values
        if isinstance(self.collection, LabelSet):
            return isinstance(item, str | int | float) and item in self.collection.members
        return negate(all_true(negate(equal(self.collection, item))))


def _member(item: Any, collection: Any) -> Any:
    if isinstance(collection, PerCase):
        values = aligned([item, collection], collection.cases)
        return for_each(lambda plain: _member(*plain), values, [collection])
    if isinstance(collection, Frame):
        collection = LabelSet(collection.hypotheses)
    if not isinstance(collection, LabelSet | list | Column | Filtered):
        raise EvlangError(f"`in` needs a set or a list on its right, not {kind_of(collection)}")
    member = _Member(collection)
    return (
        member.single(item)
        if cases_of(collection) and not isinstance(item, list | Column)
        else member(item)
    )


INFIX: dict[str, Callable[[Any, Any], Any]] = {
    "<": _Order("<", lambda gap, dust: gap < -dust),
    "<=": _Order("<=", lambda gap, dust: gap <= dust),
    ">": _Order(">", lambda gap, dust: gap > dust),
    ">=": _Order(">=", lambda gap, dust: gap >= -dust),
    "in": _member,
}
