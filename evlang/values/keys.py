"""Matching the keys of rows and cases: numbers with texts, dates, and keys of several columns."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from evlang.base.arrays import Array
from evlang.values.columns import (
    Column,
    Labels,
    Numbers,
    column_of,
    counting,
    joined,
    joint_codes,
    repeated,
)
from evlang.values.labels import label_source, label_text, match
from evlang.values.value import Value


def as_texts(column: Column) -> Labels:
    codes, firsts = column.distinct
    return Labels(codes, list(map(label_text, column.take(firsts))))


def _as_times(*columns: Column) -> list[Column] | None:
    """Dates are the same key however they are spelt."""
    scale = next((c.scale for c in columns if c.scale and c.scale.is_time), None)
    texts = [column for column in columns if isinstance(column, Labels)]
    if (
        not scale
        or len(texts) < len(columns)
        or any(c.scale and not c.scale.is_time for c in texts)
    ):
        return None
    times = [
        c.places.at if c.scale else scale.places(c.labels.tolist()).take(c.codes).at for c in texts
    ]
    readable = all(np.array_equal(np.isnan(at), c.missing()) for at, c in zip(times, texts))
    return list(map(Numbers, times)) if readable else None


def comparable(keys: Column, wanted: Column) -> Column:
    """The two, end to end, with equal cells where they match. The number 7 is the text 7."""
    if isinstance(keys, Compound):
        return keys.beside(wanted)
    both = [keys, wanted]
    if (times := _as_times(keys, wanted)) is not None:
        both = times
    elif not all(isinstance(column, Numbers) for column in both):
        both = list(map(as_texts, both))
    return joined(both)


def positions_among(wanted: Column, keys: Column) -> Array:
    """Where each wanted cell stands among distinct keys, or −1."""
    codes = comparable(keys, wanted).distinct[0][len(keys) :]
    return np.where(codes < len(keys), codes, -1)


def with_gaps(column: Column, rows: Array) -> Column:
    """The cells at these rows, and `*` for the row −1."""
    if not (found := rows >= 0).any():
        return repeated(None, len(rows))
    if found.all():
        return column.take(rows)
    return column.take(np.where(found, rows, rows[found.argmax()])).masked(~found)


class Compound(Column):
    """Keys that are made of several columns. Each cell is a record."""

    def __init__(self, parts: Mapping[str, Column]) -> None:
        self.parts = parts

    def __len__(self) -> int:
        return len(next(iter(self.parts.values())))

    def take(self, index: Array) -> Compound:
        return Compound({name: part.take(index) for name, part in self.parts.items()})

    def tolist(self) -> list[Value]:
        return [dict(zip(self.parts, cells)) for cells in zip(*self.parts.values())]

    def identity(self) -> Array:
        return joint_codes(self.parts.values(), len(self))

    def text(self, position: int) -> str:
        cells = (
            f"{label_source(name)}: {part.text(position)}" for name, part in self.parts.items()
        )
        return "{" + ", ".join(cells) + "}"

    def find(self, value: object) -> int | None:
        if not isinstance(value, dict):
            return None
        one = Compound({name: column_of([cell]) for name, cell in value.items()})
        return None if (position := int(positions_among(one, self)[0])) < 0 else position

    def beside(self, wanted: Column) -> Column:
        """As `comparable`. Keys of other columns match none of these."""
        names = (
            [match(name, wanted.parts) for name in self.parts]
            if isinstance(wanted, Compound)
            else []
        )
        if not isinstance(wanted, Compound) or None in names or len(names) != len(wanted.parts):
            return counting(len(self) + len(wanted))
        return Compound(
            {
                own: comparable(self.parts[own], wanted.parts[str(n)])
                for own, n in zip(self.parts, names)
            }
        )
