"""Changes to each source on its own, before combination."""

from __future__ import annotations

import numpy as np

from evlang.base.arrays import Array, slices
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.storage import Dense, Masses, Sparse, build, require_dense, stack


def has_every_set(m: Masses) -> Array:
    return np.asarray(
        m.measure(lambda part: part.total((part.values > 0) & part.sets.any(axis=0)))
        == 2**m.size - 1
    )


def add_base(m: Masses, base: Array) -> Masses:
    """(m(A) + base) / (1 + (2ⁿ − 1) · base) for every non-empty A (Ni et al. 2020, eq. 8)."""
    require_dense(m.size, m.count)
    old = m.dense().values
    values = old + base
    values[0] = old[0]
    values /= 1 + (2**m.size - 1) * base
    return Dense(m.size, values)


def discount(m: Masses, rate: Array) -> Masses:
    """Shafer 1976."""
    return m.scaled_plus(1 - rate, rate)


def discount_context(m: Masses, context: int, reliability: Array) -> Masses:
    """Union with {∅: reliability, context: the rest} (Mercier, Quost and Denœux 2008)."""
    doubted = m.scaled(1 - reliability).moved(lambda sets: sets | bits.like(context, sets))
    return m.scaled(reliability).plus(doubted)


def summarize(m: Masses, keep: int) -> Masses:
    """The `keep` − 1 heaviest sets, and the rest on their union (Lowrance et al. 1986)."""
    runs = slices(m.count, m.values.size // m.count)
    return stack([_summarized(m.take(rows).sparse(), keep) for rows in runs])


def _summarized(entries: Sparse, keep: int) -> Masses:
    focal, codes = bits.distinct(entries.sets)
    position = np.argsort(bits.reading_order(focal))[codes]  # so that ties fall the same way
    entries = entries.entries(np.lexsort((position, -entries.values, entries.rows)))
    light = np.flatnonzero(np.arange(len(entries.rows)) - entries.starts[entries.rows] >= keep - 1)
    sets = entries.sets.copy()
    if len(light):
        starts = np.flatnonzero(np.diff(entries.rows[light], prepend=-1))
        unions = np.bitwise_or.reduceat(sets[:, light], starts, axis=1)
        sets[:, light] = np.repeat(unions, np.diff(starts, append=len(light)), axis=1)
    return build(entries.size, entries.count, entries.rows, sets, entries.values)
