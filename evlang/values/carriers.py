"""Values that carry cases, and the lists and records that hold them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from evlang.base.arrays import Array
from evlang.values.cases import Cases, key_columns
from evlang.values.columns import Column, Labels, Numbers, column_of, joined, repeated
from evlang.values.failures import Failures, failed, first_failures
from evlang.values.joins import free_name
from evlang.values.keys import with_gaps
from evlang.values.labels import LabelSet
from evlang.values.table import Structure, Table
from evlang.values.value import Value

CaseRows = tuple[Array, Mapping[str, Column]]
"""For each row the position of its case, in order, and the columns."""


class Cased(Structure):
    """A value that may stand for one value in each of many cases. If not, `cases` is None.

    A case that failed holds a stand-in, which nothing may show or compute with.
    """

    cases: Cases | None = None
    failures: Failures | None = None
    item_name: ClassVar[str] = "item"
    """The column that numbers such values where a list of them is printed."""
    python_index: ClassVar[Callable[[Value, object], Any]]
    python_items: ClassVar[Callable[[Value], Iterator[Any]]]
    """Set by the Python interface, so that `[]` and `for` mean there what they do in a script."""

    def _at(self, positions: Array) -> Self:
        """The data of the cases at these positions."""
        raise NotImplementedError

    def _each(self, positions: Array) -> list[Value]:
        return [self.alone(position) for position in positions.tolist()]

    def concatenate(self, others: Sequence[Self]) -> Self | None:
        """The data of these cases and then of the others', if one value can hold them all."""
        return None

    def case_rows(self, exact: bool) -> CaseRows:
        """What prints for each case. The `exact` form is that for JSON."""
        raise NotImplementedError

    def alike(self) -> Array:
        """A code for each case. Cases with one code have the same value."""
        return np.arange(self.count)

    def shapes(self) -> Array | None:
        """Codes for the groups of cases that `opened` can give a more regular form, if any."""
        return None

    def opened(self, positions: Array, cases: Cases) -> Value:
        raise NotImplementedError

    @property
    def count(self) -> int:
        return self.cases.count if self.cases else 1

    def under(self, cases: Cases | None, failures: Failures | None = None) -> Self:
        """The same data, for these cases."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), cases=cases, failures=failures)
        return other

    def take(self, positions: Array | None, cases: Cases) -> Self:
        """The cases at these positions, or all, as the given ones."""
        if positions is None:
            return self if cases is self.cases else self.under(cases, self.failures)
        return self._at(positions).under(cases, self.failures and self.failures.take(positions))

    def over(self, cases: Cases) -> Self:
        """In these cases: joined by key, or repeated if it has no cases of its own."""
        if self.cases is cases:
            return self
        if self.cases:
            return self.take(cases.positions_in(self.cases), cases)
        return self.take(np.zeros(cases.count, np.intp), cases)

    def each(self, positions: Array) -> list[Value]:
        """These cases as plain values, with `*` for one that failed."""
        if not self.failures:
            return self._each(positions)
        lost = self.failures.failed[positions]
        answers = iter(self._each(positions[~lost]))
        return [None if gone else next(answers) for gone in lost.tolist()]

    def alone(self, position: int) -> Self:
        """One case of a value that, like a mass, can do without cases."""
        return self._at(np.array([position])).under(None)

    def by_case(self, cells: Column | Array) -> Value:
        """One cell for each of these cases, as a value of the language."""
        column = cells if isinstance(cells, Column) else Numbers(cells, computed=True)
        return PerCase(column, self.cases) if self.cases else column[0]

    def rows(self) -> Table:
        return labelled(self, lambda live: live.case_rows(exact=False))

    def records(self) -> Table:
        return labelled(self, lambda live: live.case_rows(exact=True))

    def __getitem__(self, key: object) -> Any:
        return Cased.python_index(self, key)

    def __iter__(self) -> Iterator[Any]:
        return Cased.python_items(self)


class PerCase(Cased):
    """One number, text, truth or set for each case."""

    kind = "a value for each case"
    cases: Cases

    def __init__(self, column: Column, cases: Cases) -> None:
        self.column, self.cases = column, cases

    def _at(self, positions: Array) -> Self:
        return type(self)(self.column.take(positions), self.cases)

    def _each(self, positions: Array) -> list[Value]:
        return self.column.take(positions).tolist()

    def concatenate(self, others: Sequence[Self]) -> Self:
        return type(self)(joined([part.column for part in (self, *others)]), self.cases)

    def case_rows(self, exact: bool) -> CaseRows:
        return np.arange(self.count), {"value": self.column}

    def alike(self) -> Array:
        return self.column.distinct[0]

    def answers(self) -> Column:
        """The cells, with `*` for a case that failed."""
        return self.column.masked(self.failures.failed) if self.failures else self.column

    def to_numpy(self) -> Array:
        """Shape (cases,). For a case with no answer it holds NaN or, among labels, None."""
        return self.answers().to_numpy()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self.to_numpy(), dtype)


_SCALARS = frozenset({float, int, str, bool, type(None), LabelSet})
V = TypeVar("V", bound=Value)


def carriers_in(value: object) -> list[Cased]:
    """The values with cases in a value, in its lists and in its records."""
    if isinstance(value, Cased):
        return [value] if value.cases else []
    if not isinstance(value, list | dict):
        return []
    parts = value.values() if isinstance(value, dict) else value
    kinds = set(map(type, parts))
    if kinds == {dict}:  # a long list of records is looked through in one go
        kinds = set(map(type, chain.from_iterable(map(dict.values, parts))))
    if kinds <= _SCALARS:
        return []
    if kinds == {PerCase} and type(next(iter(parts))) is PerCase:
        return list(parts)
    return [found for part in parts for found in carriers_in(part)]


def innermost(carriers: Iterable[Cased]) -> Cases | None:
    axes = [carrier.cases for carrier in carriers if carrier.cases]
    return max(axes, key=lambda cases: cases.depth, default=None)


def cases_of(value: object) -> Cases | None:
    """The axis on which all parts of a value can be lined up."""
    return innermost(found) if (found := carriers_in(value)) else None


def map_carriers(value: Value, change: Callable[[Cased], Value]) -> Value:
    if isinstance(value, Cased):
        return change(value) if value.cases else value
    if isinstance(value, dict):
        return {name: map_carriers(part, change) for name, part in value.items()}
    if isinstance(value, list) and not set(map(type, value)) <= _SCALARS:
        return [map_carriers(part, change) for part in value]
    return value


def aligned(value: Value, cases: Cases) -> Value:
    """The value with its cases in this order, joined by key."""
    return map_carriers(value, lambda carrier: carrier.over(cases))


def taken(value: Value, positions: Array | None, cases: Cases) -> Value:
    """Some cases of a value whose parts are aligned."""
    return map_carriers(value, lambda carrier: carrier.take(positions, cases))


def each(value: Value, positions: Array) -> list[Value]:
    """Some cases of a value whose parts are aligned, as plain values."""
    if isinstance(value, Cased) and value.cases:
        return value.each(positions)
    if not carriers_in(value):
        return [value] * len(positions)
    if isinstance(value, dict):
        fields = [each(part, positions) for part in value.values()]
        return [dict(zip(value, cells)) for cells in zip(*fields)]
    assert isinstance(value, list)
    return list(map(list, zip(*(each(part, positions) for part in value))))


def failures_in(value: object, cases: Cases) -> Failures | None:
    """For each of these cases, the first failure in any part of the value."""

    def lined_up(carrier: Cased) -> Failures | None:
        if not (carrier.cases and carrier.failures):
            return None
        positions = cases.positions_in(carrier.cases)
        return carrier.failures if positions is None else carrier.failures.take(positions)

    return first_failures(map(lined_up, carriers_in(value)))


def as_column(value: Value, cases: Cases) -> Column:
    """One cell for each case."""
    value = aligned(value, cases)
    if isinstance(value, PerCase):
        return value.answers()
    if not carriers_in(value):
        return repeated(value, cases.count)
    return column_of(each(value, np.arange(cases.count)), intervals=False)


def labelled(value: V, describe: Callable[[V], CaseRows]) -> Table:
    """The rows of every case, beside its key. A case that failed has one row, with its note."""
    if not (cases := cases_of(value)):
        return Table(describe(value)[1])
    failures = failures_in(value, cases)
    live = np.flatnonzero(~failed(failures, cases.count))
    # If all failed, the stand-ins still tell which columns there would have been.
    shown = live if len(live) else np.zeros(1, np.intp)
    some = cases.within(shown) if failures else cases
    answered = map_carriers(value, lambda carrier: carrier.over(some).under(some))
    owner, columns = describe(answered)  # type: ignore[arg-type]
    if failures:
        lost = np.flatnonzero(failures.failed)
        owner = np.concatenate([shown[owner][: len(owner) if len(live) else 0], lost])
        order = np.argsort(owner, kind="stable")
        blank, owner = order >= len(owner) - len(lost), owner[order]
        columns = {
            name: with_gaps(column, np.where(blank, -1, order)) for name, column in columns.items()
        }
    return beside_keys(columns, owner, cases, failures)


def beside_keys(
    columns: Mapping[str, Column], owner: Array, cases: Cases, failures: Failures | None
) -> Table:
    """Rows that belong to the cases at `owner`, between their keys and their notes."""
    if failures:
        columns = _with_notes(columns, failures.notes().pick(owner))
    keys = {
        free_name(name, columns): cells
        for name, cells in key_columns(cases.keys.take(owner)).items()
    }
    return Table({**keys, **columns})


def _with_notes(columns: Mapping[str, Column], notes: Labels) -> dict[str, Column]:
    """A table's own column of notes, which is its last, takes the failures too."""
    own = columns["note"] if list(columns)[-1:] == ["note"] else None
    if not isinstance(own, Labels):
        return {**columns, free_name("note", columns): notes}
    rows = np.arange(len(own))
    return {**columns, "note": joined([own, notes]).take(rows + len(own) * (notes.codes > 0))}
