"""The table: named columns, their roles and their weights."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, TypeGuard

import numpy as np

from evlang.base.arrays import Array, known_middles
from evlang.base.errors import EvlangError, plural, suggest, unknown
from evlang.values.columns import (
    Column,
    Intervals,
    Labels,
    Numbers,
    Origin,
    Strays,
    column_of,
    counting,
    ends_in,
    is_interval,
    objects,
)
from evlang.values.dates import dated
from evlang.values.labels import label_text, match
from evlang.values.notation import as_intervals, interval_in, printed
from evlang.values.value import Object, Record, Value, is_number

if TYPE_CHECKING:
    import polars as pl

FILL = "complete the table with `fill` first"


class Structure(Object):
    """A value that describes itself as rows, which is what every output format renders."""

    render: ClassVar[Callable[[Value, str], str]]
    """Set by the Python interface, which may import the display layer."""

    def rows(self) -> Table:
        raise NotImplementedError

    def records(self) -> Table:
        """The rows for JSON, where they differ."""
        return self.rows()

    def to_dict(self) -> dict[Any, Any]:
        """The columns as NumPy arrays. A missing number is NaN; an interval is a row of two."""
        return {name: column.to_numpy() for name, column in self.rows().columns.items()}

    def to_numpy(self) -> Array:
        """Shape (rows, columns), without the key: floats if all are numbers, and else objects."""
        rows = self.rows()
        columns = [column for name, column in rows.columns.items() if name != rows.key]
        if all(isinstance(column, Numbers) for column in columns):
            return np.array([column.to_numpy() for column in columns]).T
        return np.array([objects(column.tolist()) for column in columns]).T

    def to_pandas(self) -> Any:
        """The rows as a pandas DataFrame."""
        import pandas

        arrays = self.rows().to_dict()
        return pandas.DataFrame({n: a.tolist() if a.ndim > 1 else a for n, a in arrays.items()})

    def to_polars(self) -> pl.DataFrame:
        """The rows as a polars DataFrame."""
        from evlang.values.series import to_polars

        return to_polars(self.rows().columns)

    def __repr__(self) -> str:
        return Structure.render(self, "text")

    def _repr_html_(self) -> str:
        return Structure.render(self, "html")


class Subject:
    """What a table is, such as a ranking or an inference. `plot` draws it accordingly."""

    def remarks(self) -> list[str]:
        """Lines to print under the rows."""
        return []

    def in_rows(self, index: Array) -> Subject:
        """What some of the rows are."""
        return self

    def in_columns(self, names: Mapping[str, str]) -> Subject | None:
        """What is left of it in these columns, which are given with their new names."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, repr=False)
class Table(Structure):
    kind = "a table"

    columns: Mapping[str, Column]
    origin: Origin | None = None
    key: str | None = None
    decision: str | None = None
    cost: tuple[str, ...] = ()
    benefit: tuple[str, ...] | None = None
    """If given, these and the costs are all the criteria."""
    weights: Mapping[str, float] | None = None
    subject: Subject | None = None

    @staticmethod
    def of(cells: Mapping[str, Iterable[Value]], origin: Origin | None = None) -> Table:
        """A table from users' lists of cells, checked."""
        columns = {name: column_of(column) for name, column in cells.items()}
        table, checked = Table(columns, origin), dict(columns)
        for name, column in columns.items():
            if len(column) != len(table):
                raise EvlangError(
                    f"column `{name}` has {plural(len(column), 'row')}, "
                    f"but column `{next(iter(columns))}` has {len(table):,}"
                )
            if isinstance(column, Intervals) and (column.low > column.high).any():
                row = int(np.argmax(column.low > column.high))
                raise EvlangError(
                    f"the interval {label_text(column[row])} in {table.cell(row, name)} "
                    "has its ends reversed",
                    "write the lower end first",
                )
            if type(column) is Labels and _has_strays(column):
                rows = origin or Origin(None, np.arange(1, len(column) + 1))
                checked[name] = Strays(column, name, rows)
            else:
                checked[name] = dated(column)
        return Table(checked, origin)

    @staticmethod
    def of_records(records: Sequence[Mapping[str, Value]]) -> Table:
        return Table.of(fields_of(records))

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def rows(self) -> Table:
        return self

    def name(self, name: object) -> str:
        """The column's own name, for a name that may differ in case or spaces."""
        found = match(label_text(name), self.columns)
        if found is None:
            where = f"in {self.origin.file}" if self.origin and self.origin.file else ""
            raise unknown("column", label_text(name), self.columns, where)
        return found

    def column(self, name: object) -> Column:
        return self.columns[self.name(name)]

    @property
    def conditions(self) -> list[str]:
        return [name for name in self.columns if name not in (self.key, self.decision)]

    @property
    def numeric_conditions(self) -> list[str]:
        return [n for n in self.conditions if isinstance(self.measured(n), Numbers | Intervals)]

    @property
    def keys(self) -> Column:
        return self.columns[self.key] if self.key else counting(len(self))

    def decision_for(self, what: str) -> str:
        if not self.decision:
            raise EvlangError(
                f"{what} needs a table with a decision column",
                "declare one: `table t decision COLUMN = …`",
            )
        if not len(self):
            raise EvlangError(f"{what} needs a table with rows")
        self.usable(self.decision)
        return self.decision

    def row_name(self, position: int) -> str:
        """How an error message calls a row."""
        key = self.key and f"`{label_text(self.keys[position])}`"
        if self.origin and (self.origin.file or not key):
            return self.origin.row(position) + (f" ({key})" if key else "")
        return f"row {key or position + 1}"

    def cell(self, position: int, name: str) -> str:
        return f"{self.row_name(position)}, column `{name}`"

    def usable(self, name: str) -> Column:
        """A column that a method is about to need."""
        column = self.columns[name]
        if isinstance(column, Strays):
            raise column.error()
        return column

    def measured(self, name: str, also: re.Pattern[str] | None = None) -> Column:
        """As `usable`, but a column of intervals as papers print them, such as `[0, 4)`, is
        numeric."""
        column = self.columns[name]
        if not isinstance(column, Labels) or column.scale or str not in column.kinds:
            return column
        if (numbers := as_intervals(column, also)) is not None and (
            isinstance(column, Strays)
            or any(printed(text, also) for text in column.labels if isinstance(text, str))
        ):
            return numbers
        if isinstance(column, Strays):
            raise column.error(lambda word: interval_in(word, also) is None)
        return column

    def ends(self, name: str, also: re.Pattern[str] | None = None) -> tuple[Array, Array]:
        """The lower and upper ends of a column that must be numeric."""
        column = self.measured(name, also)
        if isinstance(column, Numbers | Intervals):
            return ends_in(column)
        if column.missing().all():
            return np.full(len(self), np.nan), np.full(len(self), np.nan)
        odd = (row for row, cell in enumerate(column) if interval_in(cell, also) is None)
        row = next(odd, int(np.argmin(column.missing())))
        raise EvlangError(f"`{column.text(row)}` in {self.cell(row, name)}, is not a number")

    def midpoints(self, name: str) -> Array:
        """A numeric column, NaN where a value or one of its ends is unknown."""
        low, high = self.ends(name)
        return low if low is high else low / 2 + high / 2

    def readings(self, name: str) -> Array:
        """As `midpoints`, but a half-known interval such as `>15` counts as its known end."""
        return known_middles(*self.ends(name))

    def complete(self, name: str, hint: str = FILL) -> Array:
        """The midpoints of a column in which every value is needed."""
        values = self.midpoints(name)
        if np.isnan(values).any():
            raise self.unknown_value(int(np.argmax(np.isnan(values))), name, hint)
        return values

    def unknown_value(self, row: int, name: str, hint: str = FILL) -> EvlangError:
        what = "is missing" if self.columns[name][row] is None else "has an unknown end"
        return EvlangError(f"the value in {self.cell(row, name)}, {what}", hint)

    def with_columns(self, columns: Mapping[str, Column]) -> Table:
        """Other columns, under the roles and weights that still apply to them."""
        table = Table(
            columns,
            self.origin,
            self.key if self.key in columns else None,
            self.decision if self.decision in columns else None,
            tuple(name for name in self.cost if name in columns),
            self.benefit and tuple(name for name in self.benefit if name in columns),
        )
        return replace(table, weights=table._weights_among(self.weights)) if self.weights else table

    def showing(self, columns: Mapping[str, Column]) -> Table:
        """As `with_columns`, but it is still what it was, if the columns for that are unchanged."""
        same = {name: name for name, column in columns.items() if self.columns.get(name) is column}
        subject = self.subject and self.subject.in_columns(same)
        return replace(self.with_columns(columns), subject=subject)

    def renamed(self, new: Mapping[str, str]) -> Table:
        """`new` has a name for every column."""
        return Table(
            {new[name]: column for name, column in self.columns.items()},
            self.origin,
            self.key and new[self.key],
            self.decision and new[self.decision],
            tuple(new[name] for name in self.cost),
            self.benefit and tuple(new[name] for name in self.benefit),
            self.weights and {new[name]: weight for name, weight in self.weights.items()},
            self.subject and self.subject.in_columns(new),
        )

    def _weights_among(self, weights: Mapping[str, float]) -> dict[str, float] | None:
        """Those of the conditions, rescaled to sum 1 if any are gone."""
        kept = {name: weights[name] for name in self.conditions if name in weights}
        total = sum(kept.values()) if len(kept) < len(weights) else 1
        return {name: weight / (total or 1) for name, weight in kept.items()} or None

    def keeping(self, names: Container[str]) -> Table:
        """These conditions, with the key and the decision."""
        roles = (self.key, self.decision)
        return self.with_columns(
            {n: c for n, c in self.columns.items() if n in names or n in roles}
        )

    def take(self, index: Array) -> Table:
        return Table(
            {name: column.take(index) for name, column in self.columns.items()},
            self.origin and self.origin.take(index),
            self.key,
            self.decision,
            self.cost,
            self.benefit,
            self.weights,
            self.subject and self.subject.in_rows(index),
        )

    def with_roles(
        self,
        key: object = None,
        decision: object = None,
        cost: Iterable[object] | None = None,
        benefit: Iterable[object] | None = None,
    ) -> Table:
        """The table with these roles; a role that is not given stays as it is."""
        table = replace(
            self.showing(self.columns),
            key=self.key if key is None else self.name(key),
            decision=self.decision if decision is None else self.name(decision),
            cost=self.cost if cost is None else tuple(map(self.name, cost)),
            benefit=self.benefit if benefit is None else tuple(map(self.name, benefit)),
        )
        roles = [
            name
            for name in (table.key, table.decision, *table.cost, *(table.benefit or ()))
            if name
        ]
        for name in roles:
            if roles.count(name) > 1:
                raise EvlangError(f"column `{name}` has two roles", "a column takes one role")
        columns = dict(table.columns)
        if key is not None and table.key:
            columns[table.key] = self.labels(table.key, "key", unique=True)
        weights = self.weights and table._weights_among(self.weights)
        return replace(table, columns=columns, weights=weights)

    def labels(self, name: str, role: str, unique: bool = False) -> Column:
        """A column that names its rows, so that none may be missing."""
        column = self.columns[name]
        if isinstance(column, Strays):
            column = Labels(column.codes, column.labels)
        if isinstance(column, Intervals) or (isinstance(column, Labels) and list in column.kinds):
            row = next(i for i, cell in enumerate(column) if isinstance(cell, list))
            raise EvlangError(f"the {role} in {self.cell(row, name)}, is an interval, not a label")
        if column.missing().any():
            raise EvlangError(
                f"the {role} in {self.cell(int(np.argmax(column.missing())), name)}, is missing"
            )
        if unique and len(column.distinct[1]) < len(column):
            codes, firsts = column.distinct
            again = int(np.argmax(firsts[codes] != np.arange(len(codes))))
            raise EvlangError(
                f"the {role} `{label_text(column[again])}` in {self.cell(again, name)}, "
                f"is already in {self.row_name(firsts[codes[again]])}",
                f"each row needs its own {role}",
            )
        return column

    def weight_rows(self, weights: Mapping[str, float]) -> Table:
        """Each criterion with its weight and its direction."""
        directions = ["cost" if name in self.cost else "benefit" for name in weights]
        shares = Numbers(np.array(list(weights.values())), computed=True)
        return Table(
            {
                "criterion": Labels.of(list(weights)),
                "weight": shares,
                "direction": Labels.of(directions),
            }
        )

    def position(self, key: object) -> int:
        if (position := self.keys.find(key)) is not None:
            return position
        error = self.no_row(key, len(self))
        if self.key:
            some = self.keys.take(np.arange(min(len(self), 1000)))
            error.hint = suggest(label_text(key), map(label_text, some))
        raise error

    def no_row(self, key: object, count: int) -> EvlangError:
        if self.key:
            return EvlangError(f"unknown key `{label_text(key)}`")
        return EvlangError(
            f"there is no row `{label_text(key)}`: rows count from 1 to {count:,}",
            "for a column, write `t.NAME`; to find rows by name, declare a `key`",
        )

    def __getitem__(self, key: object) -> Record:
        position = self.position(key)
        return {name: column[position] for name, column in self.columns.items()}

    def __iter__(self) -> Iterator[Record]:
        return (dict(zip(self.columns, cells)) for cells in zip(*self.columns.values()))


def fields_of(records: Sequence[Mapping[str, Value]]) -> dict[str, list[Value]]:
    """Each field's values, with `*` where a record lacks it."""
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


def is_columns(record: Mapping[str, Value]) -> TypeGuard[dict[str, list[Value] | Column]]:
    """Whether a record is of lists, and so will do for a table."""
    return bool(record) and all(isinstance(field, list | Column) for field in record.values())


def _has_strays(column: Labels) -> bool:
    """Whether the column is mostly numbers, but for some words."""
    if column.kinds in ({str}, {bool}, set()) or column.scale:
        return False
    used = np.bincount(column.codes + 1, minlength=len(column.labels) + 1)[1:]
    numeric = sum(n for n, c in zip(used, column.labels) if is_number(c) or is_interval(c))
    words = sum(n for n, cell in zip(used, column.labels) if isinstance(cell, str))
    return bool(0 < words <= numeric)
