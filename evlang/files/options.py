"""The options of `read`, as the readers take them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from evlang.base.errors import EvlangError, plural
from evlang.files.cells import MISSING
from evlang.values.columns import Origin, column_of
from evlang.values.dates import dated
from evlang.values.table import Table
from evlang.values.value import Value


class ReadOptions(NamedTuple):
    skip: Collection[int] = ()
    missing: Collection[str] = MISSING
    decimal: str | None = None
    dates: str | None = None
    names: Sequence[str] | None = None
    header: bool | None = None
    """Whether the user says that there is one. With `names`, there is none unless so said."""
    semicolons: bool = False
    """Whether they separate the cells, as they do where `1.234` often means a thousand and more."""

    def renamed(self, own: Sequence[str], file: str) -> Sequence[str]:
        """The user's names in place of the file's, if there are any."""
        if self.names is not None and len(self.names) != len(own):
            raise EvlangError(
                f"`names` has {plural(len(self.names), 'name')}, "
                f"but {file} has {plural(len(own), 'column')}"
            )
        return own if self.names is None else self.names

    def table(self, columns: Mapping[str, Iterable[Value]], origin: Origin) -> Table:
        if self.dates:
            columns = {name: dated(column_of(cells), self.dates) for name, cells in columns.items()}
        return Table.of(columns, origin)
