"""The hidden case axis: values that stand for one value in each of many cases."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from evlang.engine import working
from evlang.engine.arrays import Array, first_seen, positions_by_code
from evlang.engine.columns import (
    Column,
    Labels,
    Numbers,
    column_of,
    counting,
    joined,
    joint_codes,
    positions_among,
    repeated,
    truths,
)
from evlang.engine.errors import EvlangError, unknown
from evlang.engine.labels import label_text
from evlang.engine.values import Value

if TYPE_CHECKING:
    from evlang.engine.tables.table import Table

Notes = Labels | None
"""Why some cases have no answer: missing where all is well, None if all is well everywhere."""


class Cases:
    """The keys of a batch, in order of first appearance. By default they count from 1."""

    def __init__(self, count: int, keys: Column | None = None) -> None:
        self.count = count
        self._keys = keys

    @cached_property
    def keys(self) -> Column:
        return counting(self.count) if self._keys is None else self._keys

    def take(self, positions: Array) -> Cases:
        return Cases(len(positions), self.keys.take(positions))

    def position(self, key: object) -> int:
        position = self.keys.find(key)
        if position is None:
            some = self.keys.take(np.arange(min(self.count, 1000)))
            raise unknown("case", label_text(key), map(label_text, some))
        return position

    def positions_in(self, other: Cases) -> Array:
        """Where each of these cases stands among the others, which must have the same keys."""
        positions = positions_among(self.keys, other.keys)
        if self.count != other.count and positions.min() >= 0:
            return other.positions_in(self)  # which names the key that these lack
        if positions.min() < 0:
            raise EvlangError(
                f"case `{label_text(self.keys[int(positions.argmin())])}` is in one operand "
                "but not in another",
                "cases are joined by key, so every operand needs every key",
            )
        return positions


class Cased(Value):
    """A value that may have the case axis. Without it, `cases` is None."""

    cases: Cases | None
    notes: Notes = None

    def select(self, positions: Array, cases: Cases | None) -> Self:
        """The cases at these positions, under new keys."""
        raise NotImplementedError

    def one(self, position: int) -> Any:
        """One case, as a plain value."""
        answered = self.notes is None or self.notes.codes[position] < 0
        return self._alone(position) if answered else None

    def _alone(self, position: int) -> Any:
        return self.select(np.array([position]), None)

    def over(self, cases: Cases) -> Self:
        """In these cases: joined by key, or repeated if it has no cases of its own."""
        if self.cases is cases:
            return self
        positions = cases.positions_in(self.cases) if self.cases else np.zeros(cases.count, np.intp)
        return self.select(positions, cases)

    def alike(self) -> Array:
        """A code for each case. Cases with one code have one `shared` value."""
        return np.arange(self.count)

    def shared(self, positions: Array, cases: Cases) -> Any:
        return self.one(positions[0])

    @property
    def count(self) -> int:
        return self.cases.count if self.cases else 1

    def lift(self, column: Column | Array) -> Any:
        """One cell for each of these cases, as a value of the language."""
        if not isinstance(column, Column):
            column = Numbers(column, computed=True)
        return PerCase(column, self.cases, self.notes) if self.cases else column[0]

    def labelled(self, columns: dict[str, Column], owner: Array) -> Table:
        """A table whose rows belong to the cases at `owner`, with their keys and notes."""
        from evlang.engine.tables.table import Table, free_name

        if self.cases:
            columns = {free_name("case", columns): self.cases.keys.take(owner), **columns}
        if self.notes is not None:
            columns[free_name("note", columns)] = note_column(self.notes, owner)
        return Table(columns)


class PerCase(Cased):
    """One number, label or other value for each case."""

    kind = "a value for each case"
    cases: Cases

    def __init__(self, column: Column, cases: Cases, notes: Notes = None) -> None:
        self.column = column if notes is None else column.masked(notes.codes >= 0)
        self.cases, self.notes = cases, notes

    def select(self, positions: Array, cases: Cases | None) -> Any:
        assert cases
        return PerCase(self.column.take(positions), cases, select_notes(self.notes, positions))

    def _alone(self, position: int) -> Any:
        return self.column[position]

    def alike(self) -> Array:
        return self.column.distinct[0]

    def rows(self) -> Table:
        return self.labelled({"value": self.column}, np.arange(self.count))

    def to_numpy(self) -> Array:
        return self.column.to_numpy()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self.column.__array__(dtype)


class Filtered(Cased):
    """A list whose items are present in some cases only: a comprehension with a per-case `if`."""

    kind = "a list"
    cases: Cases

    def __init__(self, items: list[Any], present: Array, cases: Cases, notes: Notes) -> None:
        self.items, self.present, self.cases, self.notes = items, present, cases, notes

    def select(self, positions: Array, cases: Cases | None) -> Any:
        assert cases
        items = restrict(self.items, positions, cases)
        return Filtered(
            items, self.present[:, positions], cases, select_notes(self.notes, positions)
        )

    def _alone(self, position: int) -> Any:
        return one_case(self._kept(position), position)

    def _kept(self, position: int) -> list[Any]:
        return [item for item, here in zip(self.items, self.present[:, position]) if here]

    def alike(self) -> Array:
        return joint_codes(map(truths, self.present), self.count)

    def shared(self, positions: Array, cases: Cases) -> Any:
        return restrict(self._kept(positions[0]), positions, cases)

    def rows(self) -> Table:
        return PerCase(as_column(self, self.cases), self.cases, self.notes).rows()


def cased_within(value: Any) -> Iterator[Cased]:
    """The values with a case axis in a value, its lists and its records."""
    if isinstance(value, Cased):
        if value.cases:
            yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, Cased | list | dict):
                yield from cased_within(item)


def cases_of(value: Any) -> Cases | None:
    return next((found.cases for found in cased_within(value)), None)


def map_cased(value: Any, change: Callable[[Cased], Any]) -> Any:
    if isinstance(value, list):
        return [map_cased(item, change) for item in value]
    if isinstance(value, dict):
        return {name: map_cased(item, change) for name, item in value.items()}
    return change(value) if isinstance(value, Cased) and value.cases else value


def aligned(value: Any, cases: Cases) -> Any:
    """The value with its cases in this order, joined by key."""
    return map_cased(value, lambda item: item.over(cases))


def restrict(value: Any, positions: Array, cases: Cases) -> Any:
    return map_cased(value, lambda item: item.select(positions, cases))


def one_case(value: Any, position: int) -> Any:
    return map_cased(value, lambda item: item.one(position))


def as_column(value: Any, cases: Cases) -> Column:
    """One cell for each case."""
    value = aligned(value, cases)
    if isinstance(value, PerCase):
        return value.column
    if cases_of(value) is None:
        return repeated(value, cases.count)
    return column_of([one_case(value, i) for i in range(cases.count)], intervals=False)


def groups_of(values: Sequence[Cased]) -> list[Array]:
    """The positions of the cases, grouped so that each of `values` is constant within a group."""
    codes = np.zeros(values[0].count, np.intp)
    for value in values:
        own = value.alike()
        codes = first_seen(codes * (own.max() + 1) + own)[0]
    return positions_by_code(codes)


def select_notes(notes: Notes, positions: Array) -> Notes:
    return None if notes is None else any_notes(notes.pick(positions))


def joined_notes(parts: Sequence[tuple[Notes, int]], order: Array) -> Notes:
    """The notes of several runs of cases, each with its length, in a new order."""
    if all(notes is None for notes, _ in parts):
        return None
    whole = joined([Labels(np.full(n, -1), []) if notes is None else notes for notes, n in parts])
    assert isinstance(whole, Labels)
    return whole.pick(order)


def note_column(notes: Labels, owner: Array) -> Labels:
    """Empty, not missing, where all is well."""
    return Labels(notes.codes[owner] + 1, ["", *notes.labels])


def any_notes(notes: Labels) -> Notes:
    return notes if (notes.codes >= 0).any() else None


def first_notes(all_notes: Iterable[Notes]) -> Notes:
    """For each case, the first reason that it has no answer."""
    first = None
    for notes in all_notes:
        if first is None or notes is None or notes is first:
            first = notes if first is None else first
        else:
            later = np.where(notes.codes < 0, -1, notes.codes + len(first.labels))
            codes = np.where(first.codes >= 0, first.codes, later)
            first = Labels(codes, np.concatenate([first.labels, notes.labels]))
    return first


def fail(where: Array, error: EvlangError, cases: Cases | None, notes: Notes = None) -> Notes:
    """Mark some cases as having no answer. For a lone case, that is the error itself."""
    if notes is not None:
        where = where & (notes.codes < 0)
    if not where.any():
        return notes
    if cases is None:
        raise error
    notes = first_notes([notes, Labels(np.where(where, 0, -1), [error.message])])
    report(where, notes, cases)
    return notes


def report(where: Array, notes: Notes, cases: Cases) -> None:
    """One line about these cases, less any in a branch that they do not take."""
    branch = working.wanted.get()
    reported = np.flatnonzero(where & branch[1] if branch and branch[0] is cases else where)
    if notes is not None and len(reported):
        first = int(reported[0])
        example = f"case {label_text(cases.keys[first])}: {notes[first]}"
        working.report_unanswered(len(reported), cases.count, "case", example)


def failed(notes: Notes, count: int) -> Array:
    return np.zeros(count, bool) if notes is None else notes.codes >= 0


def shown_case(work: working.Working, value: Cased) -> int:
    """The position of the case whose working `explain` shows."""
    return work.pick(value.cases.keys, "case", "explain case(x, KEY)") if value.cases else 0
