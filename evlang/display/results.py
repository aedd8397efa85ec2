"""Records and lists as Python gets them: its own dicts and lists, which can also become arrays."""

from typing import Any

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.display.describe import as_table
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.values.carriers import PerCase, cases_of
from evlang.values.columns import Labels, Numbers, column_of
from evlang.values.exchange import to_python
from evlang.values.merging import for_all
from evlang.values.table import Structure, Table
from evlang.values.value import Value


class _Convertible:
    def _table(self) -> Table:
        assert isinstance(self, list | dict)
        if (table := as_table(self)) is None:
            raise EvlangError("this holds several tables", "convert each of them")
        return table

    def to_pandas(self) -> Any:
        """The rows that it prints as, in a pandas DataFrame."""
        return self._table().to_pandas()

    def to_polars(self) -> Any:
        """The same in a polars DataFrame."""
        return self._table().to_polars()


def _array_of(parts: list[Value]) -> Array:
    """With shape (parts, …), or (cases, parts, …)."""
    columns = [
        p.column
        for p in parts
        if type(p) is PerCase and not p.failures and p.cases is getattr(parts[0], "cases", None)
    ]
    if len(numbers := [c.values for c in columns if isinstance(c, Numbers)]) == len(parts) > 0:
        return np.array(numbers).T
    if cases := cases_of(parts):
        lined_up = [for_all(part, cases) for part in parts]
        arrays = [
            np.asarray(p.to_numpy()) if isinstance(p, Structure) else for_python(p).to_numpy()
            for p in lined_up
        ]
        return np.moveaxis(np.array(arrays), 0, 1)
    if parts and all(isinstance(part, Mass | Sources) for part in parts):
        return np.array([part.to_numpy() for part in parts if isinstance(part, Structure)])
    if parts and all(isinstance(part, dict) for part in parts):
        return Table.of_records([part for part in parts if isinstance(part, dict)]).to_numpy()
    column = column_of(parts)
    if (
        isinstance(column, Labels)
        and column.kinds == {list}
        and len({len(cell) for cell in column.labels}) == 1
    ):
        return np.array([_array_of(cell) for cell in column.labels])
    return column.to_numpy()


class PythonRecord(dict[str, Any], _Convertible):
    def to_numpy(self) -> Array:
        """Shape (fields,), or (cases, fields)."""
        return _array_of(list(self.values()))


class PythonList(list[Any], _Convertible):
    def to_numpy(self) -> Array:
        """Shape (items,), or (cases, items)."""
        return _array_of(list(self))


def for_python(value: object) -> Any:
    plain = to_python(value)
    return (
        PythonRecord(plain)
        if type(plain) is dict
        else PythonList(plain)
        if type(plain) is list
        else plain
    )
