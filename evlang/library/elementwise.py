"""Operations that work item by item on lists, and case by case on the hidden axis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from evlang.engine import working
from evlang.engine.arrays import Array
from evlang.engine.cases import (
    Filtered,
    PerCase,
    aligned,
    cased_within,
    cases_of,
    fail,
    first_notes,
)
from evlang.engine.columns import Column, Labels, Numbers, Strays, column_of, is_number, joint_codes
from evlang.engine.errors import EvlangError
from evlang.library.splitting import for_each

Faults = list[tuple[Array, EvlangError]]


class Elementwise:
    """Subclasses say what happens to single values and, for speed, to whole columns."""

    def single(self, *values: Any) -> Any:
        raise NotImplementedError

    def columns(self, *operands: Any) -> tuple[Column, Faults] | None:
        """For operands that are columns of one length or single values; None if it cannot."""
        return None

    def __call__(self, *values: Any) -> Any:
        if not any(isinstance(value, list | Column | PerCase | Filtered) for value in values):
            return self.single(*values)
        lists = [value for value in values if isinstance(value, list | Column)]
        if len({len(value) for value in lists}) > 1:
            sizes = " and ".join(f"{len(value):,}" for value in lists)
            raise EvlangError(f"these lists have different lengths: {sizes}")
        if cases := cases_of(list(values)):
            values = tuple(aligned(list(values), cases))
        if any(isinstance(value, Filtered) for value in values):
            return self._on_filtered(values, bool(lists))
        if not lists:
            return self._on_cases(values)
        if not cases and (result := self._on_lists(values)) is not None:
            return result if any(isinstance(value, Column) for value in values) else result.tolist()
        return [self(*items) for items in _zipped(values, len(lists[0]))]

    def _on_lists(self, values: Sequence[Any]) -> Column | None:
        operands = [column_of(v, intervals=False) if isinstance(v, list) else v for v in values]
        if (computed := self.columns(*operands)) is None:
            return (
                self._by_distinct(operands) if any(isinstance(v, Column) for v in values) else None
            )
        result, faults = computed
        branch = working.wanted.get()
        for where, error in faults:
            where = np.broadcast_to(where, len(result))
            if branch and branch[0] is None and len(branch[1]) == len(where):
                where = where & branch[1]
            if where.any():
                raise EvlangError(f"{error.message}, at item {np.argmax(where) + 1:,}", error.hint)
        return result

    def _by_distinct(self, operands: Sequence[Any]) -> Column:
        columns = [operand for operand in operands if isinstance(operand, Column)]
        codes = joint_codes(columns, len(columns[0]))
        firsts = np.unique(codes, return_index=True)[1]
        some = [
            operand.take(firsts) if isinstance(operand, Column) else operand for operand in operands
        ]
        return column_of([self(*items) for items in _zipped(some, len(firsts))]).take(codes)

    def _on_cases(self, values: Sequence[Any]) -> Any:
        varying = [value for value in values if isinstance(value, PerCase)]
        computed = self.columns(*(v.column if isinstance(v, PerCase) else v for v in values))
        if computed is None:
            return for_each(lambda plain: self(*plain), list(values), varying)
        cases, notes = varying[0].cases, first_notes(value.notes for value in varying)
        for where, error in computed[1]:
            notes = fail(np.broadcast_to(where, cases.count), error, cases, notes)
        return PerCase(computed[0], cases, notes)

    def _on_filtered(self, values: Sequence[Any], with_lists: bool) -> Any:
        first, *others = [value for value in values if isinstance(value, Filtered)]
        if with_lists or not all(np.array_equal(first.present, other.present) for other in others):
            return for_each(
                lambda plain: self(*plain), list(values), list(cased_within(list(values)))
            )
        items = []
        for place, here in enumerate(first.present):
            with working.setting(working.wanted, (first.cases, here)):
                items.append(
                    self(*(v.items[place] if isinstance(v, Filtered) else v for v in values))
                )
        return Filtered(
            items, first.present, first.cases, first_notes(f.notes for f in (first, *others))
        )


def _zipped(values: Sequence[Any], count: int) -> Any:
    return zip(
        *(value if isinstance(value, list | Column) else [value] * count for value in values)
    )


def as_numbers(operand: Any) -> Any:
    """An array or a float, with NaN for `*`; None if the operand is not numeric."""
    if isinstance(operand, Numbers):
        return operand.values
    if isinstance(operand, Strays):
        raise operand.error()
    if isinstance(operand, Labels) and not len(operand.labels):
        return np.full(len(operand), np.nan)
    return np.nan if operand is None else float(operand) if is_number(operand) else None
