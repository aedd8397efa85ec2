"""Putting tables together: one under another, results beside data, and rows found by key."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.base.notes import notify
from evlang.values.columns import (
    Column,
    Labels,
    joined,
    joint_codes,
    repeated,
)
from evlang.values.keys import comparable
from evlang.values.labels import folded
from evlang.values.table import Subject, Table


def free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def with_results(
    given: Table, results: Mapping[str, Column], subject: Subject | None = None
) -> Table:
    """A table's columns, then an operator's. A given column whose name is taken is NAME_given."""
    taken = {*given.columns, *results}
    names = {n: free_name(f"{n}_given", taken) if n in results else n for n in given.columns}
    columns = {names[n]: c for n, c in given.columns.items()} | dict(results)
    return Table(columns, given.origin, given.key and names[given.key], subject=subject)


def stacked(tables: Sequence[Table]) -> Table:
    """The rows of all the tables, joined by column name, with `*` where one lacks a column."""
    names = dict.fromkeys(name for table in tables for name in table.columns)

    def cells(table: Table, name: str) -> Column:
        return table.columns[name] if name in table.columns else repeated(None, len(table))

    return Table({name: joined([cells(table, name) for table in tables]) for name in names})


def rows_matching(table: Table, wanted: Mapping[str, Column], count: int) -> Array:
    """For each of `count` combinations of values in some of its columns, the table's row, or −1.

    A missing value matches nothing, and a combination that the table has twice is an error.
    """
    codes = joint_codes(
        (comparable(table.columns[n], c) for n, c in wanted.items()), len(table) + count
    )
    usable = np.flatnonzero(~np.any([table.columns[name].missing() for name in wanted], axis=0))
    rows = np.full(codes.max(initial=0) + 1, -1)
    rows[codes[usable[::-1]]] = usable[::-1]
    if len(again := usable[rows[codes[usable]] != usable]):
        row = int(again[0])
        key = ", ".join(table.columns[name].text(row) for name in wanted)
        raise EvlangError(
            f"`{key}` is in both {table.row_name(rows[codes[row]])} and {table.row_name(row)}",
            "keep one row for each key, or match on more columns",
        )
    return np.asarray(rows[codes[len(table) :]])


def note_lookalikes(table: Table, names: Iterable[str]) -> None:
    """Labels that a slip has made different split one sample or group in two."""
    for name in names:
        if type(column := table.column(name)) is not Labels or column.scale:
            continue
        first: dict[str, str] = {}
        for label in column.take(column.distinct[1]):
            if (
                isinstance(label, str)
                and (other := first.setdefault(folded(label).rstrip("."), label)) != label
            ):
                notify(
                    f"column `{name}` has both `{other}` and `{label}`, which count as different; "
                    "if they are the same, spell them alike"
                )
                break
