"""The limit on what the lists of a script hold together, which no single step would notice."""

from __future__ import annotations

from evlang.base import limits
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.values.carriers import PerCase
from evlang.values.columns import Column
from evlang.values.table import Table

_OBJECT = 4
"""A Python object in a list takes about as much memory as this many numbers in an array."""


def require_held(count: int) -> None:
    limits.require(
        count, limits.HELD, "numbers held in lists", "sum up each part as it is made, or make fewer"
    )


class Tally:
    """Counts the numbers in some values. What several of them share is counted once."""

    def __init__(self) -> None:
        self.count = 0
        self._seen: set[tuple[int, int]] = set()

    def add(self, value: object) -> None:
        if isinstance(value, list | dict):
            parts = value.values() if isinstance(value, dict) else value
            # The rounds of a comprehension limit the short ones.
            if len(parts) > 64 and not self._count(value, _OBJECT * len(parts)):
                return
            if not set(map(type, parts)) <= {float, str, bool}:
                for part in parts:
                    self.add(part)
        elif isinstance(value, Table):
            for column in value.columns.values():
                self.add(column)
        elif isinstance(value, Column | PerCase):
            self._count(value, len(value) if isinstance(value, Column) else value.count)
        elif isinstance(value, Mass | Sources) and value.masses.values.flags.owndata:
            self._count(value, value.masses.values.size)

    def _count(self, value: object, size: int) -> bool:
        """Whether it is new."""
        if (id(value), size) in self._seen:
            return False
        self._seen.add((id(value), size))
        self.count += size
        require_held(self.count)
        return True
