"""Table literals: Markdown rows."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from evlang.base.errors import EvlangError, plural
from evlang.files.cells import Cells, column_from, column_names
from evlang.values.columns import Origin
from evlang.values.labels import setting_named
from evlang.values.table import Table


class RowError(EvlangError):
    """A mistake in the row at this position of a literal."""

    row = 0


def table_from_rows(lines: Sequence[str]) -> Table:
    header, *rows = (
        [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line[1:-1])]
        for line in lines
    )
    for position, row in enumerate(rows, 1):
        if len(row) != len(header) and not (position == 1 and _is_rule(row)):
            error = RowError(
                f"this row has {plural(len(row), 'cell')}, but the header has {len(header)}",
                "leave a missing value empty, or write `*`",
            )
            error.row = position
            raise error
    rows = rows[1:] if rows and _is_rule(rows[0]) else rows
    origin = Origin(None, np.arange(1, len(rows) + 1))
    columns = {
        name: column_from(
            name,
            Cells.of([row[place] for row in rows]),
            origin,
            may_be_share=lambda row: "weight" in map(setting_named, rows[row]),
        )
        for place, name in enumerate(column_names(header, ""))
    }
    return Table.of(columns, origin)


def _is_rule(row: list[str]) -> bool:
    return all(re.fullmatch(r":?-+:?", cell) for cell in row)
