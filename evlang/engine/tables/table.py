"""The table: named columns, their roles and their weights."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from evlang.engine.arrays import Array
from evlang.engine.columns import (
    Column,
    Intervals,
    Labels,
    Numbers,
    Origin,
    Strays,
    column_of,
    counting,
    is_interval,
    is_number,
)
from evlang.engine.errors import EvlangError, plural, unknown
from evlang.engine.labels import label_text, match
from evlang.engine.values import Value

if TYPE_CHECKING:
    from evlang.engine.tables.filling import Filler, Growth

FILL = "complete the table with `fill` first"


class Making(NamedTuple):
    """The operator that gave exactly this table, and what `plot` needs to draw its result."""

    operator: str = ""
    answer: str = ""
    supports: Sequence[str] = ()
    growths: Sequence[tuple[Filler, Growth]] = ()


class Table(Value):
    kind = "a table"

    def __init__(self, columns: Mapping[str, Column], origin: Origin | None = None) -> None:
        self.columns = dict(columns)
        self.origin = origin
        self.key: str | None = None
        self.decision: str | None = None
        self.cost: tuple[str, ...] = ()
        self.weights: dict[str, float] | None = None
        self.made_by = Making()

    @staticmethod
    def of(cells: Mapping[str, Iterable[Any]], origin: Origin | None = None) -> Table:
        """A table from users' lists of cells, checked."""
        columns = {name: column_of(column) for name, column in cells.items()}
        table = Table(columns, origin)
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
                table.columns[name] = Strays(column, name, rows)
        return table

    @staticmethod
    def of_records(records: Sequence[Mapping[str, Any]]) -> Table:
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

    def ends(self, name: str) -> tuple[Array, Array]:
        """The lower and upper ends of a column that must be numeric."""
        column = self.usable(name)
        if isinstance(column, Numbers):
            return column.values, column.values
        if isinstance(column, Intervals):
            return column.low, column.high
        if column.missing().all():
            return np.full(len(self), np.nan), np.full(len(self), np.nan)
        row = int(np.argmin(column.missing()))
        raise EvlangError(f"`{label_text(column[row])}` in {self.cell(row, name)}, is not a number")

    def midpoints(self, name: str) -> Array:
        """A numeric column, NaN where a value or one of its ends is unknown."""
        low, high = self.ends(name)
        return low if low is high else low / 2 + high / 2

    def readings(self, name: str) -> Array:
        """As `midpoints`, but a half-known interval such as `>15` counts as its known end."""
        low, high = self.ends(name)
        return low if low is high else np.fmin(low, high) / 2 + np.fmax(low, high) / 2

    def complete(self, name: str, hint: str = FILL) -> Array:
        """The midpoints of a column in which every value is needed."""
        values = self.midpoints(name)
        if np.isnan(values).any():
            raise self.unknown_value(int(np.argmax(np.isnan(values))), name, hint)
        return values

    def unknown_value(self, row: int, name: str, hint: str = FILL) -> EvlangError:
        what = "is missing" if self.columns[name][row] is None else "has an unknown end"
        return EvlangError(f"the value in {self.cell(row, name)}, {what}", hint)

    def with_columns(self, columns: Mapping[str, Column], origin: Origin | None = None) -> Table:
        """Other columns, under the roles and weights that still apply to them."""
        table = Table(columns, origin or self.origin)
        table.key = self.key if self.key in columns else None
        table.decision = self.decision if self.decision in columns else None
        table.cost = tuple(name for name in self.cost if name in columns)
        if self.weights:
            table.weights = table._weights_among(self.weights)
        return table

    def _weights_among(self, weights: dict[str, float]) -> dict[str, float] | None:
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
        columns = {name: column.take(index) for name, column in self.columns.items()}
        return self.with_columns(columns, self.origin and self.origin.take(index))

    def with_roles(
        self, key: object = None, decision: object = None, cost: Iterable[object] | None = None
    ) -> Table:
        """The table with these roles; a role that is not given stays as it is."""
        table = self.with_columns(self.columns)
        table.key = self.key if key is None else self.name(key)
        table.decision = self.decision if decision is None else self.name(decision)
        table.cost = self.cost if cost is None else tuple(map(self.name, cost))
        roles = [name for name in (table.key, table.decision, *table.cost) if name]
        for name in roles:
            if roles.count(name) > 1:
                raise EvlangError(f"column `{name}` has two roles", "a column takes one role")
        table.weights = self.weights and table._weights_among(self.weights)
        for name in table.cost:
            if type(table.columns[name]) is Labels:
                table.ends(name)
        if key is not None and table.key:
            table.columns[table.key] = self.labels(table.key, "key", unique=True)
        return table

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
        position = self.keys.find(key)
        if position is not None:
            return position
        if not self.key:
            raise EvlangError(
                f"there is no row `{label_text(key)}`: rows count from 1 to {len(self):,}",
                "for a column, write `t.NAME`; to find rows by name, declare a `key`",
            )
        some = self.keys.take(np.arange(min(len(self), 1000)))
        raise unknown("key", label_text(key), map(label_text, some))

    def __getitem__(self, key: object) -> dict[str, Any]:
        position = self.position(key)
        return {name: column[position] for name, column in self.columns.items()}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, cells)) for cells in zip(*self.columns.values()))


def fields_of(records: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """Each field's values, with `*` where a record lacks it."""
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


def is_columns(record: Mapping[str, Any]) -> bool:
    """Whether a record is of lists, and so will do for a table."""
    return bool(record) and all(isinstance(field, list | Column) for field in record.values())


def free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def with_results(given: Table, results: Mapping[str, Column]) -> Table:
    """A table's columns, then an operator's. A given column whose name is taken is NAME_given."""
    taken = {*given.columns, *results}
    names = {n: free_name(f"{n}_given", taken) if n in results else n for n in given.columns}
    table = Table({names[n]: c for n, c in given.columns.items()} | dict(results), given.origin)
    table.key = given.key and names[given.key]
    return table


def _has_strays(column: Labels) -> bool:
    """Whether the column is mostly numbers, but for some words."""
    if column.kinds in ({str}, {bool}, set()):
        return False
    used = np.bincount(column.codes + 1, minlength=len(column.labels) + 1)[1:]
    numeric = sum(n for n, c in zip(used, column.labels) if is_number(c) or is_interval(c))
    words = sum(n for n, cell in zip(used, column.labels) if isinstance(cell, str))
    return bool(0 < words <= numeric)
