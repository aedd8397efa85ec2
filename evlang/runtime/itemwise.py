"""Operations that work item by item on lists. The items are lifted over as cases are."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from evlang.base.arrays import Array, runs, starts_of
from evlang.base.errors import EvlangError
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import attempt, pending_errors, settled
from evlang.values.carriers import Cased, PerCase, aligned, carriers_in, cases_of, each, failures_in
from evlang.values.cases import Cases
from evlang.values.columns import Column, Labels, Numbers, Strays, column_of
from evlang.values.failures import collecting, fail
from evlang.values.merging import Mixed, as_lists, for_all, holds_scalars, is_list
from evlang.values.ragged import CaseList, Form, no_values
from evlang.values.value import Value, is_number


class Itemwise:
    """Subclasses say what happens to single values and, for speed, to whole columns.

    The result may be an unsettled list, whose failed items an enclosing `if` can still pass over.
    """

    def single(self, *values: Value) -> Value:
        raise NotImplementedError

    def takes(self, *operands: Value) -> bool:
        """Whether `columns` can do these, which are columns of one length or single values."""
        return False

    def columns(self, cases: Cases, *operands: Value) -> Column:
        raise NotImplementedError

    def __call__(self, *values: Value) -> Value:
        if not any(isinstance(value, list | dict | Column | Cased) for value in values):
            return self.single(*values)
        if (plain := self._without_failures(values)) is not None:
            return plain
        return lift(self.apply, values, self.keeps)

    def _without_failures(self, values: Sequence[Value]) -> Value:
        """The usual case, of plain lists of numbers in which no item fails, needs no lifting."""
        operands = [column_of(v, intervals=False) if isinstance(v, list) else v for v in values]
        sizes = {len(operand) for operand in operands if isinstance(operand, Numbers)}
        if len(sizes) != 1 or not all(isinstance(v, Numbers | float) for v in operands):
            return None
        if not self.takes(*operands):
            return None
        with collecting() as found:
            result = self.columns(Cases(sizes.pop()), *operands)
        if found.failures:
            return None
        return result if any(isinstance(value, Column) for value in values) else result.tolist()

    def keeps(self, *values: Value) -> Sequence[bool]:
        if any(map(is_list, values)):
            return [not _is_irregular(value) for value in values]
        batched = all(isinstance(v, PerCase) or not carriers_in(v) for v in values)
        return [batched and self.takes(*_operands(values))] * len(values)

    def apply(self, *values: Value) -> Value:
        if any(map(is_list, values)):
            return self._on_lists(values)
        for value in values:
            if isinstance(value, PerCase):
                return PerCase(self.columns(value.cases, *_operands(values)), value.cases)
        return self.single(*values)

    def on_items(self, *items: Value) -> Value:
        """Each argument has a case for each item, or is the same for all."""
        return self(*items)

    def _on_lists(self, values: Sequence[Value]) -> Value:
        cases = cases_of(list(values))
        outer = cases or Cases(1)
        lists = {i: as_lists(value, outer) for i, value in enumerate(values) if is_list(value)}
        counts = _common_lengths(list(lists.values()), cases)
        axis = item_axis(counts, cases)
        operands = [
            _first_items(lists[i], counts, axis) if i in lists else aligned(value, axis)
            for i, value in enumerate(values)
        ]
        items: Value = no_values(axis)
        if axis.count:
            items = attempt(lambda: settled(self.on_items(*operands)), axis, bool(counts.all()))
        form = _form_of([part.form for part in lists.values()])
        if form == "column" and not isinstance(items, PerCase):
            cells = column_of(each(items := for_all(items, axis), np.arange(axis.count)))
            items = PerCase(cells, axis).under(axis, failures_in(items, axis))
        result = CaseList(for_all(items, axis), counts, cases, form)
        return result if cases or pending_errors(result) else settled(result)


def item_axis(counts: Array, cases: Cases | None) -> Cases:
    """A case for each item of lists of these lengths. Without `cases`, there is one list."""
    if not cases:
        axis = Cases(int(counts[0]))
        axis.place_of = lambda position: position
        return axis
    axis, starts = cases.within(np.arange(cases.count).repeat(counts)), starts_of(counts)
    axis.place_of = lambda position: position - int(starts[axis.owner[position]])
    return axis


def _operands(values: Sequence[Value]) -> list[Value]:
    return [value.column if isinstance(value, PerCase) else value for value in values]


def _is_irregular(value: Value) -> bool:
    """Whether it is a list in some cases only, or a column that only some cases may use."""
    if isinstance(value, CaseList) and isinstance(value.items, PerCase):
        return isinstance(value.items.column, Strays)
    if isinstance(value, PerCase):
        return not holds_scalars(value.column)
    return isinstance(value, Mixed) and not is_list(value)


def _form_of(forms: Sequence[Form]) -> Form:
    return "column" if "column" in forms else "list" if "list" in forms else "even"


def _common_lengths(lists: Sequence[CaseList], cases: Cases | None) -> Array:
    """A case whose lists differ in length fails, and is left with no items."""
    if len(lists) == 1:
        return lists[0].counts
    counts = np.array([part.counts for part in lists])
    differ = (counts != counts[0]).any(axis=0)

    def mismatch(case: int) -> EvlangError:
        sizes = " and ".join(f"{size:,}" for size in counts[:, case])
        return EvlangError(f"these lists have different lengths: {sizes}")

    if differ.all() and (counts == counts[:, :1]).all():
        raise mismatch(0)
    fail(differ, mismatch, cases)
    return np.where(differ, 0, counts[0])


def _first_items(lists: CaseList, counts: Array, axis: Cases) -> Value:
    whole = counts is lists.counts or np.array_equal(counts, lists.counts)
    return lists.items_at(None if whole else runs(lists.starts, counts), axis)


def as_numbers(operand: Value) -> Array | None:
    """With NaN for `*`, and no axis for a single number; None if the operand is not numeric."""
    if isinstance(operand, Numbers):
        return operand.values
    if isinstance(operand, Strays):
        raise operand.error()
    if isinstance(operand, Labels) and not len(operand.labels):
        return np.full(len(operand), np.nan)
    return np.array(operand, float) if operand is None or is_number(operand) else None
