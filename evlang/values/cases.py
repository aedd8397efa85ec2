"""The hidden case axis: which cases a value stands for, and how two such axes line up."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError, unknown
from evlang.base.working import Working
from evlang.values.columns import Column, Numbers, column_of, counting
from evlang.values.keys import Compound, positions_among
from evlang.values.labels import label_text


class Positions(Numbers):
    """What stands for the keys of cases that have none."""

    def take(self, index: Array) -> Positions:
        return Positions(self.values[index])


class Cases:
    """The keys of a batch, in order of first appearance. By default they count from 1.

    An inner axis has a `parent`, and each of its cases belongs to the parent's case at `owner`.
    It may be some of the parent's cases, or the items of a list in each of them.
    """

    def __init__(self, count: int, keys: Column | None = None) -> None:
        self.count, self._keys = count, keys
        self.parent: Cases | None = None
        self.owner: Array = np.empty(0, np.intp)
        self.depth = 0
        self.is_private = False
        """Whether it only stands for the rounds of a comprehension, and so joins with no other."""
        self.place_of: Callable[[int], int] | None = None
        """If these are the items of lists, the place of each in its list, from 0."""

    def within(self, owner: Array) -> Cases:
        inner = Cases(len(owner))
        inner.parent, inner.owner, inner.depth = self, owner, self.depth + 1
        if place_of := self.place_of:
            inner.place_of = lambda position: place_of(int(owner[position]))
        return inner

    @cached_property
    def keys(self) -> Column:
        if self.parent:
            return self.parent.keys.take(self.owner)
        return Positions(counting(self.count).values) if self._keys is None else self._keys

    @property
    def root(self) -> Cases:
        return self.parent.root if self.parent else self

    def position(self, key: object) -> int:
        position = self.keys.find(key)
        if position is None:
            if isinstance(self.keys, Compound):
                given = (
                    Compound({n: column_of([v]) for n, v in key.items()}).text(0)
                    if isinstance(key, dict)
                    else label_text(key)
                )
                raise EvlangError(f"unknown case `{given}`", f"the first is `{self.keys.text(0)}`")
            some = self.keys.take(np.arange(min(self.count, 1000)))
            raise unknown("case", label_text(key), map(label_text, some))
        return position

    def positions_in(self, other: Cases) -> Array | None:
        """Where each of these cases stands among the others; None if they are the very same."""
        axis, positions = self, None
        while axis is not other and axis.parent:
            positions = axis.owner if positions is None else axis.owner[positions]
            axis = axis.parent
        if axis is other:
            return positions
        if other.parent or axis.is_private or other.is_private:
            raise nested_cases()
        by_key = axis._by_key(other)
        return by_key if positions is None else by_key[positions]

    def _by_key(self, other: Cases) -> Array:
        positions = positions_among(self.keys, other.keys)
        if self.count != other.count and positions.min() >= 0:
            return other._by_key(self)  # which names the key that these lack
        if positions.min() < 0:
            raise UnmatchedKeys(
                f"case `{self.keys.text(int(positions.argmin()))}` is in one operand "
                "but not in another",
                "cases are joined by key, so every operand needs every key",
            )
        return positions

    def shown(self, work: Working) -> int:
        """The position of the case whose working `explain` shows."""
        work.pick(self.root.keys, "case", "explain case(x, KEY)")
        return work.wanted(self.keys) or 0


class UnmatchedKeys(EvlangError):
    """Two batches that cannot be joined, which is never the fault of one case."""


def nested_cases() -> EvlangError:
    return UnmatchedKeys(
        "this would give cases within cases",
        "take one case with `case(x, KEY)`, or go through them with `for one in cases(x)`",
    )


def key_columns(keys: Column) -> Mapping[str, Column]:
    return keys.parts if isinstance(keys, Compound) else {"case": keys}
