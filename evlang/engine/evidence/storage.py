"""Rows of masses, stored as a matrix whose rows share their sets, or by each row's focal sets.

`values`, `sets` and `spread(per_row)` broadcast against each other in each form, and `total` sums
over the sets of each row. A formula written with these four needs no other version.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from evlang.base import limits
from evlang.base.arrays import CACHE, Array, runs, slices
from evlang.engine.evidence import sets as bits


class Masses:
    size: int
    """How many hypotheses."""
    count: int
    """How many rows."""
    values: Array
    sets: Array

    def total(self, terms: Array) -> Array:
        raise NotImplementedError

    def spread(self, per_row: Array) -> Array:
        raise NotImplementedError

    def by_hypothesis(self, terms: Array) -> Array:
        """For each hypothesis and row, the sum of `terms` over the sets that hold it."""
        raise NotImplementedError

    def with_values(self, values: Array) -> Self:
        raise NotImplementedError

    def take(self, rows: Array | slice) -> Self:
        raise NotImplementedError

    def window(self, width: int, cases: slice) -> Self:
        """Some of the cases, out of rows that are `width` runs of cases."""
        starts = np.arange(width)[:, None] * (self.count // width)
        return self.take((starts + np.arange(cases.start, cases.stop)).ravel())

    def folded(self, width: int) -> Masses:
        """The sum of `width` runs of rows."""
        raise NotImplementedError

    def focal(self) -> Array:
        """The sets with mass in any row, in reading order."""
        raise NotImplementedError

    def sparse(self) -> Sparse:
        raise NotImplementedError

    def dense(self) -> Dense:
        raise NotImplementedError

    def of(self, mask: int) -> Array:
        """The mass of one set in each row."""
        return self.where((self.sets == bits.like(mask, self.sets)).all(axis=0))

    def where(self, weights: Array) -> Array:
        """Σ m(A) · weight(A) for each row."""
        return self.total(self.values * weights)

    def scaled(self, per_row: Array) -> Self:
        return self.with_values(self.values * self.spread(per_row))

    def normalized(self, totals: Array | None = None) -> Self:
        """A row with no mass stays so."""
        totals = self.total(self.values) if totals is None else totals
        return self.with_values(self.values / self.spread(np.where(totals == 0, 1, totals)))

    def moved(self, move: Callable[[Array], Array], size: int | None = None) -> Masses:
        """Each mass moved from its set to `move(set)`, perhaps on a frame of another size."""
        old = self.sparse()
        size = size or self.size
        sets = move(old.sets)[: bits.word_count(size)]
        sets = np.pad(sets, ((0, bits.word_count(size) - len(sets)), (0, 0)))
        return build(size, self.count, old.rows, sets, old.values)

    def complemented(self) -> Masses:
        return self.moved(lambda sets: sets ^ bits.like(2**self.size - 1, sets))

    def plus(self, other: Masses) -> Masses:
        return stack([self, other]).folded(2)

    def minus(self, other: Masses) -> Masses:
        return self.plus(other.with_values(-other.values))

    def plus_at(self, mask: int, amounts: Array) -> Masses:
        """With more mass on one set."""
        return self.plus(from_matrix(self.size, [mask], amounts[None]))

    def scaled_plus(self, per_row: Array, amounts: Array) -> Masses:
        """Scaled, and then with more mass on the whole frame."""
        return self.scaled(per_row).plus_at(2**self.size - 1, amounts)

    def measure(self, formula: Callable[[Masses], Array]) -> Array:
        """A row-by-row formula, applied in runs that fit the cache."""
        if self.values.size <= CACHE:
            return formula(self)
        cost = self.values.size // self.count
        # Short runs of a matrix's rows are slow to step through.
        parts = slices(self.count, cost, max(CACHE, min(256 * cost, 64 * CACHE)))
        return np.concatenate([formula(self.take(rows)) for rows in parts], axis=-1)


class Matrix(Masses):
    """`values[place, row]`, where all rows have the same sets in the same places."""

    def __init__(self, size: int, values: Array) -> None:
        self.size, self.values, self.count = size, values, values.shape[1]

    def place(self, mask: int) -> int | None:
        """Where a set stands, if it is one of them."""
        raise NotImplementedError

    def total(self, terms: Array) -> Array:
        return np.asarray(terms.sum(axis=0))

    def where(self, weights: Array) -> Array:
        return np.asarray(weights[:, 0].astype(float) @ self.values)

    def spread(self, per_row: Array) -> Array:
        return per_row

    def with_values(self, values: Array) -> Self:
        return type(self)(self.size, values)

    def take(self, rows: Array | slice) -> Self:
        return self.with_values(
            self.values[:, rows] if isinstance(rows, slice) else self.values.take(rows, axis=1)
        )

    def window(self, width: int, cases: slice) -> Self:
        values = self.values.reshape(len(self.values), width, -1)[:, :, cases]
        return self.with_values(values.reshape(len(values), -1))

    def folded(self, width: int) -> Self:
        return self.with_values(self.values.reshape(len(self.values), width, -1).sum(axis=1))

    def focal(self) -> Array:
        sets = self.sets[:, self.values.any(axis=1), 0]
        return sets[:, bits.reading_order(sets)]

    def of(self, mask: int) -> Array:
        place = self.place(mask)
        return np.zeros(self.count) if place is None else np.asarray(self.values[place])

    def plus_at(self, mask: int, amounts: Array) -> Masses:
        if (place := self.place(mask)) is None:
            return super().plus_at(mask, amounts)
        values = self.values.copy()
        values[place] += amounts
        return self.with_values(values)

    def scaled_plus(self, per_row: Array, amounts: Array) -> Self:
        values = self.values * per_row
        values[-1] += amounts
        return self.with_values(values)

    def sparse(self) -> Sparse:
        rows, places = np.nonzero(self.values.T)
        return Sparse(
            self.size,
            self.count,
            rows,
            self.sets[:, :, 0].take(places, axis=1),
            self.values[places, rows],
        )

    def dense(self) -> Dense:
        return self.sparse().dense()


class Singles(Matrix):
    """The empty set, each single hypothesis, and the frame: probabilities, perhaps discounted."""

    @property
    def sets(self) -> Array:  # type: ignore[override]
        return bits.singles(self.size)

    def place(self, mask: int) -> int | None:
        return _single_place(mask, self.size)

    def by_hypothesis(self, terms: Array) -> Array:
        return np.asarray(terms[1:-1] + terms[-1])


def _single_place(mask: int, size: int) -> int | None:
    if mask.bit_count() <= 1:
        return mask.bit_length()
    return size + 1 if mask.bit_count() == size else None


class Shared(Matrix):
    """Any sets, with the frame last."""

    def __init__(self, size: int, values: Array, sets: Array) -> None:
        super().__init__(size, values)
        self.sets = sets

    def with_values(self, values: Array) -> Self:
        return type(self)(self.size, values, self.sets)

    def place(self, mask: int) -> int | None:
        places = np.flatnonzero((self.sets == bits.like(mask, self.sets)).all(axis=0))
        return int(places[0]) if len(places) else None

    def by_hypothesis(self, terms: Array) -> Array:
        runs = slices(len(terms), self.size, 16 * CACHE)
        return np.asarray(
            sum(1.0 * bits.members(self.sets[:, some, 0], self.size) @ terms[some] for some in runs)
        )


class Dense(Matrix):
    """`values[A, row]`, where bit i of A stands for hypothesis i."""

    @property
    def sets(self) -> Array:  # type: ignore[override]
        return bits.power_set(self.size)

    def by_hypothesis(self, terms: Array) -> Array:
        sums = np.empty((self.size, self.count))
        for position in reversed(range(self.size)):
            without, within = terms[: 2**position], terms[2**position :]
            sums[position] = within.sum(axis=0)
            terms = without + within
        return sums

    def place(self, mask: int) -> int:
        return mask

    def complemented(self) -> Dense:
        return Dense(self.size, self.values[::-1].copy())

    def dense(self) -> Dense:
        return self


class Sparse(Masses):
    """One entry (row, set, value) for each positive mass, sorted by row."""

    def __init__(self, size: int, count: int, rows: Array, sets: Array, values: Array) -> None:
        self.size, self.count = size, count
        self.rows, self.sets, self.values = rows, sets, values

    @cached_property
    def starts(self) -> Array:
        """Where each row's entries start, and the last one's end."""
        return np.searchsorted(self.rows, np.arange(self.count + 1))

    def total(self, terms: Array) -> Array:
        sums = np.zeros(self.count)
        filled = self.starts[:-1] < self.starts[1:]
        if len(terms):
            sums[filled] = np.add.reduceat(terms, self.starts[:-1][filled], dtype=float)
        return sums

    def spread(self, per_row: Array) -> Array:
        return per_row if self.count == 1 else np.asarray(per_row[self.rows])

    def by_hypothesis(self, terms: Array) -> Array:
        if 16 * bits.cardinality(self.sets).sum() < self.size * len(terms):  # mostly small sets
            hypotheses, which = bits.listed(self.sets, self.size)
            cells = hypotheses * self.count + self.rows[which]
            return 1.0 * np.bincount(cells, terms[which], self.size * self.count).reshape(
                self.size, -1
            )
        return np.array([self.total(terms * held) for held in bits.members(self.sets, self.size)])

    def with_values(self, values: Array) -> Sparse:
        changed = Sparse(self.size, self.count, self.rows, self.sets, values)
        return changed if values.all() else changed.entries(np.flatnonzero(values))

    def entries(self, index: Array | slice) -> Sparse:
        sets = self.sets[:, index] if isinstance(index, slice) else self.sets.take(index, axis=1)
        return Sparse(self.size, self.count, self.rows[index], sets, self.values[index])

    def take(self, rows: Array | slice) -> Sparse:
        if isinstance(rows, slice):
            part = self.entries(slice(self.starts[rows.start], self.starts[rows.stop]))
            part.rows, part.count = part.rows - rows.start, rows.stop - rows.start
        else:
            lengths = self.starts[rows + 1] - self.starts[rows]
            part = self.entries(runs(self.starts[rows], lengths))
            part.rows, part.count = np.repeat(np.arange(len(rows)), lengths), len(rows)
        return part

    def folded(self, width: int) -> Masses:
        count = self.count // width
        return build(self.size, count, self.rows % count, self.sets, self.values)

    def focal(self) -> Array:
        sets = bits.distinct(self.sets)[0]
        return sets[:, bits.reading_order(sets)]

    def sparse(self) -> Sparse:
        return self

    def dense(self) -> Dense:
        require_dense(self.size, self.count)
        return _scattered(self.size, self.count, self.rows, self.sets, self.values)


def require_dense(size: int, count: int) -> None:
    """Refuse to give a mass to each of too many sets."""
    instead = "this takes a mass for every subset; merge some hypotheses"
    limits.require(size, limits.DENSE_HYPOTHESES, "hypotheses", instead)
    limits.require(2**size * count, limits.DENSE_MASSES, "masses", instead + ", or split the cases")


def suits_dense(size: int, count: int, entries: int) -> bool:
    return size <= 5 or (size <= limits.DENSE_HYPOTHESES and 2**size * count <= 8 * entries)


def build(size: int, count: int, rows: Array, sets: Array, values: Array) -> Masses:
    """Masses from entries in any order; those for the same row and set are added."""
    if suits_dense(size, count, len(rows)):
        return _scattered(size, count, rows, sets, values)
    order, starts = bits.group(rows, sets)
    sums = np.add.reduceat(values[order], starts) if len(order) else values
    kept = order[starts]
    return Sparse(size, count, rows[kept], sets.take(kept, axis=1), sums).with_values(sums)


def _scattered(size: int, count: int, rows: Array, sets: Array, values: Array) -> Dense:
    cells = np.bincount(sets[0].astype(np.intp) * count + rows, values, 2**size * count)
    return Dense(size, cells.astype(float, copy=False).reshape(2**size, count))


def from_matrix(size: int, masks: Sequence[int], values: Array) -> Masses:
    """Masses from `values[i, row]`, the mass of the set `masks[i]`."""
    count = values.shape[1]
    entries = int(np.count_nonzero(values))
    if size > 5 and size * count <= 8 * entries and (singles := as_singles(size, masks, values)):
        return singles
    if suits_dense(size, count, entries):
        dense = np.zeros((2**size, count))
        dense[list(masks)] = values
        return Dense(size, dense)
    rows, which = np.nonzero(values.T)
    return Sparse(
        size, count, rows, bits.encode(masks, size).take(which, axis=1), values[which, rows]
    )


def as_singles(size: int, masks: Sequence[int], values: Array) -> Singles | None:
    """As `from_matrix`, if no set is between a single hypothesis and the frame."""
    if size < 2 or None in (places := [_single_place(mask, size) for mask in masks]):
        return None
    singles = np.zeros((size + 2, values.shape[1]))
    singles[np.array(places, np.intp)] = values
    return Singles(size, singles)


def to_matrix(masses: Masses, sets: Array) -> Array:
    """The inverse of `from_matrix`, for distinct `sets` that include every focal one."""
    if isinstance(masses, Dense):
        return np.asarray(masses.values[sets[0].astype(np.intp)])
    if isinstance(masses, Singles):
        return np.array([masses.of(mask) for mask in bits.decode(sets)]).reshape(-1, masses.count)
    entries, known = masses.sparse(), sets.shape[1]
    codes = bits.distinct(np.concatenate([sets, entries.sets], axis=1))[1]
    values = np.zeros((known, masses.count))
    values[np.argsort(codes[:known])[codes[known:]], entries.rows] = entries.values
    return values


def stack(parts: Sequence[Masses]) -> Masses:
    """The rows of all parts, one after another."""
    size = parts[0].size
    if len(parts) == 1:
        return parts[0]
    if all(isinstance(part, Matrix) and part.sets is parts[0].sets for part in parts):
        return parts[0].with_values(np.concatenate([part.values for part in parts], axis=1))
    if suits_dense(size, sum(p.count for p in parts), sum(p.values.size for p in parts)):
        return Dense(size, np.concatenate([part.dense().values for part in parts], axis=1))
    sparse = [part.sparse() for part in parts]
    offsets = np.cumsum([0, *(part.count for part in parts)])
    return Sparse(
        size,
        int(offsets[-1]),
        np.concatenate([part.rows + offset for part, offset in zip(sparse, offsets)]),
        np.concatenate([part.sets for part in sparse], axis=1),
        np.concatenate([part.values for part in sparse]),
    )
