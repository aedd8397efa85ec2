"""What every structured value can do: name its kind and describe itself as rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from evlang.engine.columns import Column
from evlang.engine.labels import LabelSet

if TYPE_CHECKING:
    from evlang.engine.tables.table import Table


class Value:
    kind: ClassVar[str]
    render: ClassVar[Callable[[Any, str], str]]
    """Set by the Python interface, which may import the display layer."""

    def rows(self) -> Table:
        """The one description that every output format renders."""
        raise NotImplementedError

    def records(self) -> Table:
        """The rows for JSON, where they differ."""
        return self.rows()

    def source(self) -> str | None:
        """The text to print in place of the rows, for values that read better as code."""
        return None

    def to_dict(self) -> dict[Any, Any]:
        """The columns as NumPy arrays. A missing number is NaN; an interval is a row of two."""
        return {name: column.to_numpy() for name, column in self.rows().columns.items()}

    def to_pandas(self) -> Any:
        import pandas

        arrays = self.rows().to_dict()
        return pandas.DataFrame({n: a.tolist() if a.ndim > 1 else a for n, a in arrays.items()})

    def to_polars(self) -> Any:
        from evlang.engine.tables.series import to_polars

        return to_polars(self.rows())

    def __repr__(self) -> str:
        return Value.render(self, "text")

    def _repr_html_(self) -> str:
        return Value.render(self, "html")


_KINDS: list[tuple[type | tuple[type, ...], str]] = [
    (bool, "a truth value"),
    ((int, float), "a number"),
    (str, "text"),
    (type(None), "`*`"),
    ((list, Column), "a list"),
    (LabelSet, "a set"),
    (dict, "a record"),
]


def kind_of(value: object) -> str:
    """How an error message calls a value."""
    if isinstance(value, Value):
        return value.kind
    for kind, name in _KINDS:
        if isinstance(value, kind):
            return name
    return "a function" if callable(value) else f"a Python {type(value).__name__}"
