"""`==` and `!=`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.engine.evidence.frame import Frame, common_frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.runtime.branching import all_true, picked
from evlang.runtime.itemwise import Itemwise, as_numbers
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import settled
from evlang.values.carriers import PerCase, carriers_in, cases_of, failures_in
from evlang.values.cases import Cases
from evlang.values.columns import Column, Labels, Strays, joined, truths
from evlang.values.labels import LabelSet, are_labels, label_text
from evlang.values.merging import Mixed, is_list
from evlang.values.ordering import is_dated, on_one_scale, side_by_side_on_scale, sort_key
from evlang.values.ragged import CaseList, CaseTable
from evlang.values.table import Structure, Table
from evlang.values.value import Value, is_number, kind_of

TOLERANCE = 1e-9
DUST = 1e-15


def close(a: Array, b: Array, tolerance: float | None) -> Array:
    """Within the tolerance or else relatively so, but whole numbers, which may be keys, exactly."""
    with np.errstate(over="ignore"):
        gap, size = abs(a - b), np.maximum(abs(a), abs(b))
    if tolerance is None:
        near = (gap <= TOLERANCE * size) & ((a != np.rint(a)) | (b != np.rint(b)) | (size > 2**53))
    else:
        near = gap <= tolerance + DUST * size
    return np.asarray((a == b) | near | (np.isnan(a) & np.isnan(b)))


def equal(a: Value, b: Value, tolerance: float | None = None) -> Value:
    if a is None or b is None:
        return _is_unknown(b if a is None else a)
    return _Equal(tolerance)(a, b)


def _is_unknown(value: Value) -> Value:
    """`x == *`, the one comparison that has an answer for a case that failed."""
    if isinstance(value, list) and carriers_in(value):
        return list(map(_is_unknown, value))
    same = _Equal(None)(value, None)
    if not ((cases := cases_of(value)) and (failures := failures_in(value, cases))):
        return same
    return picked(PerCase(truths(failures.failed), cases), True, settled(same))


class _Equal(Itemwise):
    def __init__(self, tolerance: float | None) -> None:
        self.tolerance = tolerance

    def keeps(self, *values: Value) -> Sequence[bool]:
        a, b = values
        if any(map(is_list, values)) and any(map(_may_be_set, values)):
            return [False, False]
        if isinstance(a, Sources) and isinstance(b, Sources):
            return [a.layout.width is not None and b.layout.width is not None] * 2
        whole = isinstance(a, Mass | dict) and type(a) is type(b)
        if whole or (b is None and isinstance(a, Mass | Sources | CaseTable | dict)):
            return [True, True]
        return super().keeps(a, b)

    def apply(self, *values: Value) -> Value:
        a, b = map(_as_set, values)
        for value, other in ((a, b), (b, a)):
            if isinstance(value, LabelSet) and isinstance(other, list) and are_labels(other):
                return value == LabelSet(other)
        return super().apply(a, b)

    def takes(self, *operands: Value) -> bool:
        a, b = operands if isinstance(operands[0], Column) else operands[::-1]
        if b is None:
            return _is_plain(a) or not isinstance(a, Labels)
        if isinstance(a, Strays) or isinstance(b, Strays):
            return False
        if is_dated(a) or is_dated(b):
            return on_one_scale(a, b)
        if _is_plain(a) and (isinstance(b, str | bool) or _is_plain(b)):
            return True
        return as_numbers(a) is not None and as_numbers(b) is not None

    def columns(self, cases: Cases, *operands: Value) -> Column:
        a, b = operands if isinstance(operands[0], Column) else operands[::-1]
        assert isinstance(a, Column)
        if b is None:
            return truths(a.missing())
        if (is_dated(a) or is_dated(b)) and (times := side_by_side_on_scale(a, b)):
            return truths(close(times[0], times[1], 0))
        if (x := as_numbers(a)) is not None and (y := as_numbers(b)) is not None:
            return truths(close(x, y, self.tolerance))
        assert isinstance(a, Labels)
        if not isinstance(b, Column):
            return truths(np.append(a.labels == b, False)[a.codes])
        codes = joined([a, b]).identity()
        return truths(codes[: len(a)] == codes[len(a) :])

    def single(self, *values: Value) -> Value:
        a, b = map(_as_set, values)
        if is_number(a) and is_number(b):
            return a == b or bool(close(np.array(a, float), np.array(b, float), self.tolerance))
        if isinstance(a, Mass | Sources) and isinstance(b, Mass | Sources) and type(a) is type(b):
            return self._evidence(a, b)
        if isinstance(a, dict) and isinstance(b, dict):
            return a.keys() == b.keys() and all_true([self._whole(a[key], b[key]) for key in a])
        if isinstance(a, Table) and isinstance(b, Table):
            shape = list(a.columns) == list(b.columns) and len(a) == len(b)
            return shape and all(self._same_cells(a.columns[n], b.columns[n]) for n in a.columns)
        if a is None or b is None:
            return a is b
        if (is_dated(a) or is_dated(b)) and on_one_scale(a, b):
            return bool(np.array_equal(*side_by_side_on_scale(a, b) or ()))
        if isinstance(a, Mass | Sources) != isinstance(b, Mass | Sources):
            raise EvlangError(f"`==` cannot compare {kind_of(a)} with {kind_of(b)}")
        if isinstance(a, Structure) and isinstance(b, Structure) and type(a) is type(b):
            return a.source() == b.source() and self(a.rows(), b.rows())
        return isinstance(a, bool) == isinstance(b, bool) and a == b

    def _whole(self, a: Value, b: Value) -> Value:
        """One truth, also for lists."""

        def same(x: Value, y: Value) -> Value:
            sizes = {len(v) if isinstance(v, list | Column) else None for v in (x, y)}
            return len(sizes) == 1 and all_true(self(x, y))

        return lift(same, [a, b], lambda *pair: [not isinstance(v, CaseList | Mixed) for v in pair])

    def _same_cells(self, a: Column, b: Column) -> bool:
        """Files do not tell empty text from missing, and they hold a set as its spelling."""
        if is_dated(a) and is_dated(b):
            return np.array_equal(sort_key(a), sort_key(b), equal_nan=True)
        if isinstance(a, Labels) or isinstance(b, Labels):
            ours, theirs = ([None if x in ("", None) else label_text(x) for x in c] for c in (a, b))
            return ours == theirs
        x, y = (np.array(Table({"cells": column}).ends("cells")) for column in (a, b))
        return bool(close(x, y, self.tolerance).all())

    def _evidence(self, a: Mass | Sources, b: Mass | Sources) -> Value:
        common_frame([a.frame, b.frame])
        if cases := a.cases or b.cases:
            a, b = a.over(cases), b.over(cases)
        limit = (TOLERANCE if self.tolerance is None else self.tolerance) + DUST
        if a.masses.count != b.masses.count:
            return False
        gaps = a.masses.minus(b.masses)
        differ = gaps.total(abs(gaps.values) > limit) > 0
        if isinstance(a, Sources) and isinstance(b, Sources):
            if (a.weights is None) != (b.weights is None):
                return False
            differ = a.layout.reduce(np.logical_or, differ | (abs(a.shares() - b.shares()) > limit))
        return a.by_case(truths(~differ))


def _as_set(value: Value) -> Value:
    plain_frame = isinstance(value, Frame) and not isinstance(value, Fuzzy)
    return LabelSet(value.hypotheses) if isinstance(value, Frame) and plain_frame else value


def _may_be_set(value: Value) -> bool:
    """A set equals the list of its members as a whole, not item by item."""
    if isinstance(value, PerCase):
        return isinstance(value.column, Labels) and LabelSet in value.column.kinds
    return isinstance(_as_set(value), LabelSet)


def _is_plain(operand: Value) -> bool:
    """Whether this is a column whose cells are equal only if they are the same."""
    return isinstance(operand, Labels) and operand.kinds <= {str, bool, LabelSet}
