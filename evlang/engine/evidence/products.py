"""The conjunctive rule as a sum of products. Nothing is subtracted, so nothing cancels."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple, TypeVar

import numpy as np

from evlang.base import limits
from evlang.base.arrays import CACHE, Array, runs
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.storage import Masses, Sparse

Rows = TypeVar("Rows")
_THIN = "thin the sources with `modify summarize`"


class Crowded(Exception):
    """The focal sets have become so many that the power set is the cheaper way."""


class Scaled(NamedTuple):
    """Sparse masses times 2^exponents. The exponents appear only when a product might underflow."""

    masses: Sparse
    exponents: Array | None = None

    def take(self, rows: slice) -> Scaled:
        entries = slice(self.masses.starts[rows.start], self.masses.starts[rows.stop])
        exponents = None if self.exponents is None else self.exponents[entries]
        return Scaled(self.masses.take(rows), exponents)

    def split(self) -> tuple[Array, Array]:
        mantissas, exponents = np.frexp(self.masses.values)
        return mantissas, exponents.astype(np.int64) + (
            0 if self.exponents is None else self.exponents
        )


def sparse_product(
    block: Block, most_pairs: float = np.inf, powers: Array | None = None
) -> tuple[Masses, Array]:
    """The non-empty part of the conjunction, and the factor that each row must be multiplied by.

    Each sparse entry counts times 2 to its one of the `powers`.
    """
    masses, exponents = _fold(
        Scaled(block.masses.sparse(), powers),
        block,
        Scaled.take,
        lambda a, b: _intersected(a, b, most_pairs),
        lambda part: len(part.masses.rows) > 64 * part.masses.count,
    )
    if block.width == block.copies == 1:
        masses = masses.with_values(masses.values * masses.sets.any(axis=0))
    if exponents is None:
        return masses, np.ones(masses.count)
    top = np.full(masses.count, exponents.min(initial=0))
    np.maximum.at(top, masses.rows, exponents)
    return masses.with_values(np.ldexp(masses.values, exponents - top[masses.rows])), np.ldexp(
        1.0, top
    )


def dense_product(block: Block) -> Array:
    """The same on all 2ⁿ sets, in 3ⁿ multiplications, with no guard against underflow."""
    values = block.masses.dense().values
    return _fold(values, block, lambda part, rows: part[:, rows], _halve, lambda part: False)


def _halve(a: Array, b: Array) -> Array:
    """An intersection holds the last hypothesis only if both sets do."""
    half, count = len(a) // 2, a.shape[1]
    if not half:
        return np.asarray(a * b)
    lefts = [a[:half], a[half:], a[half:]]
    rights = [b[:half] + b[half:], b[:half], b[half:]]
    if a.size > CACHE:
        parts = list(map(_halve, lefts, rights))
    else:
        both = _halve(np.concatenate(lefts, axis=1), np.concatenate(rights, axis=1))
        parts = [both[:, i * count : (i + 1) * count] for i in range(3)]
    return np.concatenate([parts[0] + parts[1], parts[2]])


def singles_product(block: Block) -> Array:
    """The same on `Singles`, in closed form, with no guard against underflow."""
    if block.copies == 1 and not (values := block.masses.values)[-1].any():
        return np.asarray(values.reshape(len(values), block.width, -1).prod(axis=1))
    return _fold(
        block.masses.values,
        block,
        lambda part, rows: part[:, rows],
        _singles_met,
        lambda part: False,
    )


def _singles_met(a: Array, b: Array) -> Array:
    """A hypothesis is left where both sets are it or the frame, but not both the frame."""
    both = b + b[-1]
    both *= a
    both += a[-1] * b
    both[-1] = a[-1] * b[-1]
    return np.asarray(both)


def _fold(
    rows: Rows,
    block: Block,
    take: Callable[[Rows, slice], Rows],
    meet: Callable[[Rows, Rows], Rows],
    heavy: Callable[[Rows], bool],
) -> Rows:
    """Meet half of the sources with the other half, which takes few and long array operations.

    Two heavy halves would make too many pairs, so from there on the sources join one at a time.
    """
    width, cases, later = block.width, block.cases, []

    def sources(start: int, stop: int) -> Rows:
        return take(rows, slice(start * cases, stop * cases))

    while width > 2 and not heavy(rows):
        half = width // 2
        if width % 2:
            later.append(sources(width - 1, width))
        rows, width = meet(sources(0, half), sources(half, 2 * half)), half
    once = sources(0, 1)
    for other in [*(sources(place, place + 1) for place in range(1, width)), *reversed(later)]:
        once = meet(once, other)
    power = once
    for digit in bin(block.copies)[3:]:
        power = meet(power, power)
        power = meet(power, once) if digit == "1" else power
    return power


def pair_up(a: Sparse, b: Sparse) -> Iterator[tuple[Array, Array]]:
    """Each entry of `a` with each entry of the same row of `b`, as indices that broadcast."""
    partners = np.diff(b.starts)[a.rows]
    ends = np.cumsum(partners)
    cuts = np.searchsorted(ends, np.arange(CACHE, partners.sum(), CACHE))
    for left in np.split(np.arange(len(a.rows)), cuts):
        if a.count == 1:
            yield left[:, None], np.arange(len(b.rows))[None]
        else:
            yield np.repeat(left, partners[left]), runs(b.starts[a.rows[left]], partners[left])


def _intersected(a: Scaled, b: Scaled, most_pairs: float) -> Scaled:
    """In each row, the product of every pair of masses, on the intersection of their sets."""
    left, right = a.masses, b.masses
    pairs = np.diff(left.starts) * np.diff(right.starts)
    if pairs.mean() > most_pairs:
        raise Crowded
    limits.require(pairs.max(), limits.PAIRS, "pairs of focal sets", _THIN)
    smallest = float(left.values.min(initial=1)) * float(right.values.min(initial=1))
    plain = a.exponents is None and b.exponents is None and smallest > 1e-290
    (x, x_powers), (y, y_powers) = (
        ((left.values, left.rows), (right.values, right.rows)) if plain else (a.split(), b.split())
    )
    parts: list[Scaled] = []
    waiting, merge_at, shrinking = 0, limits.FOCAL_SETS, True
    for i, j in pair_up(left, right):
        sets = (left.sets.take(i, axis=1) & right.sets.take(j, axis=1)).reshape(len(left.sets), -1)
        kept = np.flatnonzero(reduce(np.bitwise_or, sets) != 0)
        rows = np.zeros(len(kept), np.intp) if left.count == 1 else left.rows[i[kept]]
        values = (x[i] * y[j]).take(kept)
        products = Sparse(left.size, left.count, rows, sets.take(kept, axis=1), values)
        parts.append(Scaled(products, None if plain else (x_powers[i] + y_powers[j]).take(kept)))
        if shrinking:  # merging in the cache pays for as long as it halves the entries
            parts[-1] = _merged(*parts[-1])
            shrinking = 2 * len(parts[-1].masses.rows) < len(kept)
        if (waiting := waiting + len(parts[-1].masses.rows)) > merge_at:
            parts, waiting = [_joined(parts)], 0
            merge_at = max(merge_at, len(parts[0].masses.rows))
    return parts[0] if len(parts) == 1 else _joined(parts)


def _joined(parts: list[Scaled]) -> Scaled:
    pieces = [part.masses for part in parts]
    entries = Sparse(
        pieces[0].size,
        pieces[0].count,
        np.concatenate([piece.rows for piece in pieces]),
        np.concatenate([piece.sets for piece in pieces], axis=1),
        np.concatenate([piece.values for piece in pieces]),
    )
    powers = [part.exponents for part in parts if part.exponents is not None]
    parts.clear()  # their memory can serve what follows
    del pieces
    whole = _merged(entries, np.concatenate(powers) if powers else None)
    limits.require(np.diff(whole.masses.starts).max(), limits.FOCAL_SETS, "focal sets", _THIN)
    limits.require(whole.masses.sets.size, limits.DENSE_MASSES, "masses", _THIN)
    return whole


def _merged(entries: Sparse, exponents: Array | None) -> Scaled:
    """Add up, in place, the entries that have the same row and set."""
    order, starts = bits.repeats(entries.rows, entries.sets)
    if len(starts) == len(order):
        return Scaled(entries, exponents)
    values, firsts = entries.values[order], order[starts]
    if exponents is not None:
        top = np.maximum.reduceat(exponents[order], starts)
        values = np.ldexp(values, exponents[order] - top.repeat(np.diff(starts, append=len(order))))
        exponents[firsts] = top
    entries.values[firsts] = np.add.reduceat(values, starts)
    keep = np.ones(len(entries.rows), bool)
    keep[order], keep[firsts] = False, True
    kept = np.flatnonzero(keep)
    return Scaled(entries.entries(kept), None if exponents is None else exponents[kept])
